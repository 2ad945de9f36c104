"""Workbooks in the xlsx format."""

import io
import zipfile
import zlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any
from xml.parsers.expat import ExpatError

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from radius.checks import InputError
from radius.findings.reading import SheetChosen
from radius.output.text import listing
from radius.remedies import Remedy
from radius.tables.formats import Hints, file_format
from radius.tables.formats.xlsx_looks import sheet_looks
from radius.tables.grid import grid_layout, table_from_grid
from radius.tables.header import HEAD_ROWS, Layout
from radius.tables.limits import MOST_BYTES, refuse_beyond
from radius.tables.table import Table, fold, suggestion

_DAMAGE = (
    CalamineError,
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    RuntimeError,
    KeyError,
    ExpatError,
    SyntaxError,
)


def is_archive(data: bytes) -> bool:
    """Say whether a file is a zip archive, as every xlsx file is."""
    return data.startswith(b"PK\x03\x04")


def visible_sheets(data: bytes) -> list[str]:
    """Return the names of the sheets that could hold a table, and none for another kind of file."""
    if not is_archive(data):
        return []
    with _opened(data) as (book, _):
        return _candidates(book, None)


@contextmanager
def _opened(data: bytes) -> Iterator[tuple[CalamineWorkbook, zipfile.ZipFile]]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            unpacked = sum(part.file_size for part in archive.infolist())
            refuse_beyond(unpacked, MOST_BYTES, "bytes unpacked")
            yield CalamineWorkbook.from_filelike(io.BytesIO(data)), archive
    except _DAMAGE as error:
        raise InputError(f"the workbook cannot be opened as xlsx: {error}") from None


@file_format(is_archive, last_resort=True)
def read_xlsx(data: bytes, hints: Hints) -> Table:
    """Read the named sheet, or else the only one that holds a table with the wanted columns."""
    with _opened(data) as (book, archive):
        looks = sheet_looks(archive, _candidates(book, hints.sheet))
        sheets = {name: book.get_sheet_by_name(name, load_merged_cells=True) for name in looks}
        layouts = {
            name: grid_layout(sheet.to_python(skip_empty_area=False, nrows=HEAD_ROWS), hints)
            for name, sheet in sheets.items()
        }
        name = _likeliest_sheet(layouts, hints.wanted)
        header = layouts[name].start
        rows = _rows(sheets[name], header)
    table = table_from_grid(rows, hints, lambda column: looks[name].shown(column + 1, header))
    chosen = [SheetChosen(name)] if len(book.sheet_names) > 1 else []
    hidden = frozenset(looks[name].hidden_rows)
    return replace(table, findings=(*chosen, *table.findings), hidden=hidden)


def _candidates(book: CalamineWorkbook, sheet: str | None) -> list[str]:
    grids = [info for info in book.sheets_metadata if info.typ == SheetTypeEnum.WorkSheet]
    if sheet is None:
        return [info.name for info in grids if info.visible == SheetVisibleEnum.Visible]
    if not (found := [info.name for info in grids if fold(info.name) == fold(sheet)]):
        raise InputError(f"there is no sheet {sheet!r}. {suggestion(sheet, book.sheet_names)}")
    return found[:1]


def _rows(sheet: Any, header: int) -> list[list[Any]]:
    """Return the rows. Below the header, a cell merged down its column counts in each of them."""
    rows = sheet.to_python(skip_empty_area=False)
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or []:
        if top >= header:
            for row in rows[top + 1 : bottom + 1]:
                row[left : left + 1] = rows[top][left : left + 1]
    return rows


def _likeliest_sheet(layouts: dict[str, Layout], wanted: Collection[str]) -> str:
    def rank(name: str) -> tuple[int, bool, bool]:
        """Rank by the wanted columns that a sheet has, and then by its rows of numbers."""
        layout = layouts[name]
        known = set(map(fold, layout.names)) & set(map(fold, wanted))
        return len(known), layout.full_rows > 1, layout.full_rows > 0

    if not layouts:
        raise InputError("the workbook has no visible sheet")
    best = max(map(rank, layouts))
    names = [name for name in layouts if rank(name) == best]
    if len(names) > 1 and any(best):
        sheets = listing([repr(name) for name in names], most=12)
        raise InputError(
            f"the sheets {sheets} each hold a table: choose one with ", Remedy("sheet")
        )
    return names[0]
