"""Where a table can come from. Readers load slowly, so each is imported when needed."""

import io
import os
from collections.abc import Collection
from pathlib import Path
from typing import Any

import numpy as np

from radius.checks import InputError
from radius.paper import MEANS, WEIGHTS
from radius.tables.limits import MOST_BYTES, refuse_beyond
from radius.tables.table import NumberColumn, Table

_ZIP = b"PK\x03\x04"

Source = Any
"""A path, an example's name, an open file, bytes, a DataFrame, or a `Table`."""

EXAMPLES: dict[str, dict[str, Any]] = {
    "paper": {"weights": WEIGHTS},
    "compressors": {
        "maximize": ["ratio"],
        "minimize": ["compress_ms", "decompress_ms"],
        "runs": True,
        "pair": "round",
        "exact": ["ratio"],
    },
}
"""The built-in tables, with the arguments of `decide` that apply unless columns are named."""


def read_table(
    source: Source,
    *,
    sheet: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    wanted: Collection[str] = (),
) -> Table:
    """Read a CSV, TSV or xlsx file, or a DataFrame.

    `decimal` is "." or ",", for a file that does not show which it uses. `encoding` is for text
    that is not in UTF-8, UTF-16 or cp1252. `wanted` names columns
    that will be asked for, which helps to find the sheet and the header.
    """
    if decimal not in {None, ".", ","}:
        raise InputError(f"the decimal mark must be '.' or ',', not {decimal!r}")
    if isinstance(source, Table):
        return source
    if isinstance(source, str) and source == "paper":
        columns = tuple(map(NumberColumn, np.transpose(MEANS)))
        return Table(("x1", "x2"), columns, np.arange(len(MEANS)) + 1)
    if not isinstance(source, str | os.PathLike | bytes) and not hasattr(source, "read"):
        from radius.tables.frames import read_frame

        return read_frame(source, decimal)
    data = source_bytes(source)
    if isinstance(source, io.TextIOBase):  # it was decoded when it was opened
        encoding = None
    if data.startswith(_ZIP):
        from radius.tables.workbook import read_workbook

        return read_workbook(data, wanted, decimal, sheet)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(
            "this is an old .xls or a password-protected workbook: save it as .xlsx or CSV"
        )
    if sheet is not None:
        raise InputError("--sheet is for workbooks, and this file is text")
    from radius.tables.delimited import read_delimited

    return read_delimited(data, wanted, decimal, encoding)


def sheet_names(data: bytes) -> list[str]:
    """Return a workbook's sheets, and none for any other file."""
    from radius.tables.workbook import visible_sheets

    return visible_sheets(data) if data.startswith(_ZIP) else []


def source_bytes(source: Source) -> bytes:
    """Return a file's content, reading no further than the limit."""
    if isinstance(source, str) and source in EXAMPLES:
        source = Path(__file__).parents[1] / "data" / f"{source}.csv"
    if isinstance(source, str | os.PathLike):
        try:
            refuse_beyond(Path(source).stat().st_size, MOST_BYTES, "bytes")
            with Path(source).open("rb") as file:
                return source_bytes(file)
        except OSError as error:
            raise InputError(f"cannot read {source}: {error.strerror}") from None
    data = source if isinstance(source, bytes) else source.read(MOST_BYTES + 1)
    refuse_beyond(len(data), MOST_BYTES, "bytes")
    return data.encode() if isinstance(data, str) else data
