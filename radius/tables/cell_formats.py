"""The units that a workbook shows through its number formats: percent, a currency, or a word."""

import io
import re
import warnings

import openpyxl

from radius.tables.table import Shown

_ROWS_READ = 1_000  # openpyxl is slow, and a column rarely changes its format further down
_LITERAL = r'"([^"]*)"|\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].|\\(.)|([$€£¥₹])'


def shown_units(data: bytes, sheet: str, start: int, width: int) -> list[Shown]:
    """Return how each column shows its numbers, from the row with index `start` on."""
    first_rows: list[dict[Shown, int]] = [{} for _ in range(width)]
    if not re.search(rb"xl/styles\.xml", data):  # the archive lists its parts' names in the clear
        return [Shown()] * width
    with warnings.catch_warnings(action="ignore"):  # about features that are not read here
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        for row in book[sheet].iter_rows(start + 1, start + _ROWS_READ, 1, width):
            for found, cell in zip(first_rows, row, strict=False):
                if type(cell.value) in {int, float} and (shown := _shown(cell.number_format)).unit:
                    found.setdefault(shown, cell.row or 0)
    clashes = (
        " and ".join(f"{s.unit} in row {at}" for s, at in list(found.items())[:2])
        for found in first_rows
    )
    return [
        next(iter(found), Shown())._replace(clash=clash * (len(found) > 1))
        for found, clash in zip(first_rows, clashes, strict=True)
    ]


def _shown(number_format: str) -> Shown:
    r"""Read the unit of a format.

    >>> [_shown(form).unit for form in ("0.0%", '0 "ms"', r"#,##0\ [$€-407]", "[Red]0.00")]
    ['%', 'ms', '€', '']
    """
    positive = number_format.split(";")[0]
    if "%" in re.sub(_LITERAL, "", positive):
        return Shown("%", 100)
    return Shown("".join(map("".join, re.findall(_LITERAL, positive))).strip())
