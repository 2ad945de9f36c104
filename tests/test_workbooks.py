"""Workbooks are read as they show, whichever program saved them."""

import io
import os
import re
import shutil
import subprocess
import zipfile

import openpyxl
import pytest
from openpyxl.styles.numbers import BUILTIN_FORMATS

import radius as rd

ROWS = [["model", "acc", "cost"], ["A", 0.9, 5000], ["B", 0.8, 3000], ["C", 0.7, 2500]]


def new_book(cost_format="General"):
    book = openpyxl.Workbook()
    for row in ROWS:
        book.active.append(row)
    for cell in book.active["C"][1:]:
        cell.number_format = cost_format
    return book


def saved(book, *changes):
    """Return a workbook's bytes, with some patterns replaced in its XML."""
    plain, changed = io.BytesIO(), io.BytesIO()
    book.save(plain)
    with zipfile.ZipFile(plain) as source, zipfile.ZipFile(changed, "w") as target:
        parts = {name: source.read(name).decode() for name in source.namelist()}
        for pattern, replacement in changes:
            assert any(re.search(pattern, text) for text in parts.values())
            parts = {name: re.sub(pattern, replacement, text) for name, text in parts.items()}
        for name, text in parts.items():
            target.writestr(name, text)
    return changed.getvalue()


def read(data):
    return rd.decide(data, "acc", "cost")


@pytest.mark.parametrize("cost", [1, "about 5"])
def test_a_hidden_row_cannot_win(cost):
    book = new_book()
    book.active.append(["old", 0.99, cost])
    book.active.row_dimensions[5].hidden = True
    decision = read(saved(book))
    assert decision.measured.options == ["A", "B", "C"]
    assert "Left out row 5 (old): it is hidden or filtered out." in repr(decision)


@pytest.mark.parametrize("footer", [["Average", 0.8, 3500], ["Average", 0.85, 4000]])
def test_a_footer_may_count_hidden_rows_or_not(footer):
    book = new_book()
    book.active.append(footer)
    book.active.row_dimensions[4].hidden = True
    assert read(saved(book)).measured.options == ["A", "B"]


@pytest.mark.parametrize(
    ("number_format", "value", "unit"),
    [
        ('"$"#,##0,"K"', 5000, "$"),
        ('0.0,," M€"', 5000, "€"),
        ('0.0," km"', 5, "km"),
        ('[>=1000000]"$"0.0,,"M";[>=1000]"$"0,"K";"$"0', 5000, "$"),
        (BUILTIN_FORMATS[44], 5000, "$"),
        (BUILTIN_FORMATS[43], 5000, ""),
        (r"_-* #,##0.00\ [$€-407]_-;\-* #,##0.00\ [$€-407]_-", 5000, "€"),
        (r"\+0;\-0", 5000, ""),
        ('0 "a;b"', 5000, "a;b"),
    ],
)
def test_a_format_gives_a_unit_that_fits_the_number(number_format, value, unit):
    decision = read(saved(new_book(number_format)))
    assert (decision.measured.means[0, 1], decision.scale.units[1]) == (value, unit)


def test_a_change_of_unit_far_down_is_seen():
    book = new_book('"$"0')
    book.active["A2000"], book.active["B2000"], book.active["C2000"] = "far", 0.5, 9
    book.active["C2000"].number_format = '"¥"0'
    with pytest.raises(rd.InputError, match=r"\$ in row 2 and ¥ in row 2000"):
        read(saved(book))


STRICT = [
    (
        r"schemas.openxmlformats.org/spreadsheetml/2006/main",
        "purl.oclc.org/ooxml/spreadsheetml/main",
    ),
    (
        r"schemas.openxmlformats.org/officeDocument/2006/rel",
        "purl.oclc.org/ooxml/officeDocument/rel",
    ),
]


@pytest.mark.parametrize(
    "changes",
    [
        STRICT,
        [("<fill><patternFill ?/></fill>", "<fill/>")],
        [('<family val="2"', '<family val="34"')],
        [(r'(<row|<c) r="\w+"', r"\1")],
    ],
    ids=["strict", "empty fill", "font family", "no addresses"],
)
def test_what_calamine_reads_keeps_its_units(changes):
    decision = read(saved(new_book('0 "ms"'), *changes))
    assert (decision.measured.means[:, 1].tolist(), decision.scale.units) == (
        [5000, 3000, 2500],
        ["", "ms"],
    )


def test_only_values_count_towards_the_size_of_a_sheet():
    book = new_book()
    book.active["Z1048576"].number_format = "0.00"
    assert read(saved(book)).measured.options == ["A", "B", "C"]
    book.active["Z1048576"] = 1
    with pytest.raises(rd.InputError, match="cells in a sheet"):
        read(saved(book, ('<dimension ref=".*?"', '<dimension ref="A1"')))


@pytest.mark.skipif(not (shutil.which("soffice") or os.getenv("CI")), reason="no LibreOffice")
def test_a_workbook_that_libreoffice_saved(tmp_path):
    book = new_book('"$"#,##0,"K"')
    book.active.append(["old", 0.99, 1])
    book.active.append(["Total", "=AVERAGE(B2:B5)", "=SUM(C2:C5)"])
    book.active.row_dimensions[5].hidden = True
    for cell in book.active["B"][1:]:
        cell.number_format = "0%"
    book.save(tmp_path / "book.xlsx")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    convert = ["--headless", "--convert-to", "xlsx", "--outdir", "out", "book.xlsx"]
    subprocess.run(["soffice", profile, *convert], cwd=tmp_path, check=True, capture_output=True)
    decision = read(tmp_path / "out" / "book.xlsx")
    assert decision.measured.means.tolist() == [[90, 5000], [80, 3000], [70, 2500]]
    assert decision.scale.units == ["%", "$"]
    assert [row.name for row in decision.excluded] == ["old", "Total"]
