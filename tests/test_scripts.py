"""Names in any script come out readable in figures and in LaTeX, or the user is told."""

import os
import shutil
import subprocess
import warnings

import pytest
from matplotlib import font_manager
from matplotlib.figure import Figure

import radius as rd
from radius import figures
from radius.cli import main


def radii_of(name):
    return rd.preference_radii(rd.Problem([[0.8, 0.7], [0.2, 0.3]], options=[name, "B"]))


def needs(found, what):
    return pytest.mark.skipif(not (found or os.getenv("CI")), reason=f"no {what}")


@needs(any("CJK" in path for path in font_manager.findSystemFonts()), "Noto CJK font")
def test_an_installed_font_shows_chinese_and_japanese():
    ax = figures.balls(radii_of("模型 モデル"), ax=Figure().add_subplot())
    with warnings.catch_warnings(
        action="error", category=UserWarning
    ):  # matplotlib warns of each missing glyph
        ax.figure.draw_without_rendering()
    pictures = {figures.image(figures.balls.chart(radii_of(name)), "png") for name in "模型"}
    assert len(pictures) == 2


@pytest.mark.parametrize("file_format", ["png", "pdf"])
def test_a_letter_that_no_font_has_is_announced(file_format):
    chart = figures.balls.chart(radii_of("\U00018b00"))  # Khitan small script
    with pytest.warns(UserWarning, match="No installed font has"):
        figures.image(chart, file_format)


@needs(shutil.which("pdflatex"), "pdflatex")
def test_the_latex_compiles_with_names_in_any_script(tmp_path, capsys):
    names = ["best", "αβγ Ωμέγα", "Модель Їж", "Łódź ą þ", "模型 😀", "«x» 5 €", "a\u0301 ½"]
    rows = "".join(f"{name},{9 - at}\n" for at, name in enumerate(names))
    (tmp_path / "t.csv").write_text("m,x\n" + rows, encoding="utf-8")
    assert main(["bound", str(tmp_path / "t.csv"), "--max", "x", "--horizon=9", "--latex"]) == 0
    body = capsys.readouterr().out
    assert r"$\alpha$$\beta$$\gamma$" in body
    document = r"\documentclass{article}\usepackage{amsmath}\begin{document}" + "\n" + body
    (tmp_path / "h.tex").write_text(document + r"\end{document}", encoding="utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "h.tex"]
    ended = subprocess.run(command, cwd=tmp_path, capture_output=True, errors="replace")
    assert ended.returncode == 0, ended.stdout[-600:]
