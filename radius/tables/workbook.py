"""Workbooks in the xlsx format."""

import io
import zipfile
import zlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from itertools import repeat
from typing import Any
from xml.parsers.expat import ExpatError

import numpy as np
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from radius.checks import InputError
from radius.display import listing
from radius.tables.frames import column_of
from radius.tables.header import HEAD_ROWS, Layout, find_layout
from radius.tables.limits import MOST_BYTES, refuse_beyond
from radius.tables.sheet_looks import sheet_looks
from radius.tables.table import Table, fold, suggestion, tidy_label
from radius.tables.text_column import convention_of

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


def visible_sheets(data: bytes) -> list[str]:
    """Return the names of the sheets that could hold a table."""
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


def read_workbook(
    data: bytes, wanted: Collection[str], decimal: str | None, sheet: str | None
) -> Table:
    """Read the named sheet, or else the only one that holds a table with the wanted columns."""
    with _opened(data) as (book, archive):
        looks = sheet_looks(archive, _candidates(book, sheet))
        sheets = {name: book.get_sheet_by_name(name, load_merged_cells=True) for name in looks}
        layouts = {name: find_layout(_head(content), wanted) for name, content in sheets.items()}
        name = _chosen(layouts, wanted)
        layout = layouts[name]
        body = _body(sheets[name], layout.start)
    if not body:
        raise InputError(f"the sheet {name!r} has no rows of data")
    texts = (row[at] for row in body[:HEAD_ROWS] for at in layout.numeric)
    convention = convention_of((text for text in texts if isinstance(text, str)), decimal)
    shown = [looks[name].shown(at + 1, layout.start) for at in range(len(layout.names))]
    columns = tuple(map(column_of, zip(*body, strict=True), repeat(convention), shown))
    notes = (f"Read the sheet {name}.", *layout.notes) if book.sheet_names[1:] else layout.notes
    lines = np.arange(len(body)) + layout.start + 1
    return Table(tuple(layout.names), columns, lines, notes, frozenset(looks[name].hidden_rows))


def _candidates(book: CalamineWorkbook, sheet: str | None) -> list[str]:
    grids = [info for info in book.sheets_metadata if info.typ == SheetTypeEnum.WorkSheet]
    if sheet is None:
        return [info.name for info in grids if info.visible == SheetVisibleEnum.Visible]
    if not (found := [info.name for info in grids if fold(info.name) == fold(sheet)]):
        raise InputError(f"there is no sheet {sheet!r}. {suggestion(sheet, book.sheet_names)}")
    return found[:1]


def _head(content: Any) -> list[list[str]]:
    rows = content.to_python(skip_empty_area=False, nrows=HEAD_ROWS)
    return [[tidy_label(str(cell)) for cell in row] for row in rows]


def _body(content: Any, start: int) -> list[list[Any]]:
    """Return the rows from `start` on. A cell merged down its column counts in each of its rows."""
    rows = content.to_python(skip_empty_area=False)
    for (top, left), (bottom, _) in content.merged_cell_ranges or []:
        for row in rows[top + 1 : bottom + 1] if top >= start else []:
            row[left : left + 1] = rows[top][left : left + 1]
    return rows[start:]


def _chosen(layouts: dict[str, Layout], wanted: Collection[str]) -> str:
    def promise(name: str) -> tuple[int, bool, bool]:
        layout = layouts[name]
        known = set(map(fold, layout.names)) & set(map(fold, wanted))
        return len(known), layout.full_rows > 1, layout.full_rows > 0

    if not layouts:
        raise InputError("the workbook has no visible sheet")
    best = max(map(promise, layouts))
    names = [name for name in layouts if promise(name) == best]
    if len(names) > 1 and any(best):
        sheets = listing([repr(name) for name in names], most=12)
        raise InputError(f"the sheets {sheets} each hold a table: choose one with --sheet")
    return names[0]
