"""Every example in the manual and in the help runs, and prints what the manual says."""

import doctest
import re
import shlex
from pathlib import Path

import pytest
from radius.dashboard import launch, state

import radius as rd
from radius import figures
from radius.cli import main
from radius.cli.parser import EXAMPLES, build_parser

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")), ROOT / "gallery" / "README.md"]
LOOSELY = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
REFERENCE = (ROOT / "docs" / "reference.md").read_text(encoding="utf-8")


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    """Work in an empty folder, and let `radius dashboard` do all but serve."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(state, "OPENING", state.Opening())
    monkeypatch.setattr(launch, "_start", lambda host, port: None)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_examples(page, capsys):
    text, names = page.read_text(encoding="utf-8"), {}
    for link in re.findall(r"\]\((?!http)([^)#]+)", text):
        assert (page.parent / link).exists()
    for language, title, body in re.findall(r"^```(\w+) ?(\S*)\n(.*?)^```", text, re.S | re.M):
        if language == "csv":
            Path(title).write_text(body, encoding="utf-8")
        elif language == "python":
            exec(body, names)
        elif language == "pycon":
            example, report = (
                doctest.DocTestParser().get_doctest(body, names, page.name, None, 0),
                [],
            )
            failed, _ = doctest.DocTestRunner(optionflags=LOOSELY).run(
                example, out=report.append, clear_globs=False
            )
            assert not failed, "".join(report)
            names = example.globs
        elif language == "console":
            for command, shown in re.findall(
                r"^\$ radius ((?:.*\\\n)*.*)\n((?:[^$].*\n)*)", body.replace("\n\n", "\n"), re.M
            ):
                capsys.readouterr()
                assert main(shlex.split(command.replace("\\\n", ""))) == 0
                printed = f"start {capsys.readouterr().out} end"
                assert doctest.OutputChecker().check_output(f"... {shown} ...", printed, LOOSELY), (
                    printed
                )
        else:  # installing and benchmarking, which .ci/run and a person do
            assert language in {"sh", "text"}
            assert not re.search(r"^radius ", body, re.M)


@pytest.mark.parametrize("example", "\n".join(EXAMPLES.values()).splitlines())
def test_examples_in_the_help(example):
    for name in ("runs.csv", "models.csv"):
        Path(name).write_text(
            "m,accuracy,latency,cost\nA,0.9,5,1\nA,0.8,6,2\nB,0.7,3,3\nB,0.6,4,1\n"
        )
    assert main(shlex.split(example)[1:]) == 0


def test_the_reference_names_everything(capsys):
    for command in EXAMPLES:
        with pytest.raises(SystemExit):
            build_parser().parse_args([command, "--help"])
    flags = set(re.findall(r"--[a-z][a-z-]*", capsys.readouterr().out)) - {"--help"}
    for name in [*flags, *rd.__all__, *figures.__all__]:
        assert re.search(rf"(?<![\w-]){name}(?![\w-])", REFERENCE), name
