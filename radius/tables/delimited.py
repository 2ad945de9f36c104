"""CSV and TSV files."""

import csv
import io
import re
from collections.abc import Collection
from itertools import islice
from typing import Any

import charset_normalizer
import clevercsv
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from radius.checks import InputError
from radius.tables.header import HEAD_ROWS, find_layout
from radius.tables.table import Table
from radius.tables.text_column import TextColumn, convention_of


def read_delimited(data: bytes, wanted: Collection[str], decimal: str | None) -> Table:
    """Read text in UTF-8, UTF-16 or cp1252 whose cells are split by commas, semicolons or tabs."""
    encodings = ["utf_8", "utf_16", "cp1252"]
    readings = charset_normalizer.from_bytes(data, cp_isolation=encodings, threshold=1)
    # Its own ranking takes short UTF-8 files for cp1252, which nearly any bytes are valid in.
    text = str(min(readings, key=lambda reading: reading.encoding == "cp1252", default="\0"))
    opening = text[:1_000_000]
    if opening.count("\0") > len(opening) / 4:
        raise InputError(
            "the file is neither a workbook nor text in UTF-8, cp1252, or UTF-16 with a "
            "byte-order mark"
        )
    dialect = clevercsv.Sniffer().sniff(_sample(opening), delimiters=[",", ";", "\t"])
    delimiter = (dialect and dialect.delimiter) or ","
    head = _rows(opening, delimiter, HEAD_ROWS)
    layout = find_layout(head, wanted)
    if not any(map(any, head[layout.start :])):
        raise InputError("the file has no rows of data")
    encoded = text.encode()
    del text, readings
    body = _cells(encoded, delimiter, len(layout.names), layout.start)
    sample = (row[at] for row in head[layout.start :] for at in layout.numeric if at < len(row))
    convention = convention_of(sample, decimal, delimiter)
    columns = tuple(TextColumn(cells, convention) for cells in body.columns)
    lines = np.arange(len(body)) + layout.start + 1
    return Table(tuple(layout.names), columns, lines, layout.notes)


def _sample(text: str) -> str:
    lines = text[:20_000].splitlines()
    return "\n".join(lines[: min(60, len(lines) - (len(text) > 20_000)) or 1]).replace("\0", "")


def _rows(text: str, delimiter: str, most: int) -> list[list[str]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    try:
        return list(islice(reader, most))
    except csv.Error:
        raise InputError(
            f"a cell near line {reader.line_num} is too long: is a quote left open?"
        ) from None


def _cells(data: bytes, delimiter: str, width: int, start: int) -> Any:
    """Return the rows from `start` on. Arrow reads those of full width, and `csv` the rest."""
    ragged: dict[int, str] = {}

    def set_aside(row: Any) -> str:
        ragged[row.number - 1] = row.text
        return "skip"

    names = [str(at) for at in range(width)]
    table = pyarrow.csv.read_csv(
        pa.BufferReader(data),
        pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=len(data) + 1),
        pyarrow.csv.ParseOptions(
            delimiter=delimiter,
            newlines_in_values=True,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        ),
        pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
    )
    if ragged:
        mended = [_fitted(text, index, delimiter, width, start) for index, text in ragged.items()]
        regular = np.delete(np.arange(len(table) + len(ragged)), list(ragged))
        extra = pa.table([pa.array(cells) for cells in zip(*mended, strict=True)], names=names)
        table = pa.concat_tables([table, extra]).take(np.argsort(np.append(regular, list(ragged))))
    swallowed = any(re.search("[\r\n]", cells[-1].as_py()) for cells in table.columns)
    if swallowed and data.count(b'"') % 2:
        raise InputError(f"row {len(table)} opens a quote that is never closed")
    if f'{delimiter} "'.encode() in data:  # Arrow takes a quote after a space for text
        unquoted = [
            pc.replace_substring_regex(cells, '^ +"(.*)"$', r"\1") for cells in table.columns
        ]
        table = pa.table(unquoted, names=names)
    return table.slice(start)


def _fitted(text: str, index: int, delimiter: str, width: int, start: int) -> list[str]:
    [row] = _rows(text, delimiter, 1)
    if index >= start and any(cell.strip() for cell in row[width:]):
        raise InputError(
            f"row {index + 1} has {len(row)} cells, but the header has {width}. "
            f"Put quotes around any value that holds a {delimiter!r}"
        )
    return (row + [""] * width)[:width]
