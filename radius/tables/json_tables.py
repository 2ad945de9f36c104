"""JSON, and JSON lines.

Python's `json` module defines how they are read, as it takes the NaN that Python writes. Arrow is
several times as fast, and reads the lines whose columns each hold one type.
"""

import json
import re
from dataclasses import replace
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.json

from radius.checks import InputError
from radius.output.text import listing
from radius.remedies import Remedy
from radius.tables.decoding import decoded
from radius.tables.formats import Hints
from radius.tables.frames import flattened, frame_of, read_frame
from radius.tables.grid import table_from_grid
from radius.tables.limits import MOST_CELLS
from radius.tables.table import Table, fold
from radius.tables.tools.benchmarks import benchmark_table

_TWO_OBJECTS = re.compile(r"\s*\{[^\r\n]*\}[ \t]*[\r\n]\s*\{")
_MANY_BYTES = 2**20
_FIRST_LINES = 200


def read_json(data: bytes, hints: Hints) -> Table:
    """Read a benchmark's export, or a table in any of the usual shapes."""
    text, findings = decoded(data, hints.encoding)
    if text.lstrip().startswith(("```", "//", "#")):
        text = re.sub(r"(?m)^[ \t]*(```|//|#).*", "", text)  # the lines keep their numbers
    if _TWO_OBJECTS.match(text):
        table = read_frame(flattened(_lines(text)), hints.decimal)
    else:
        document = _parsed(text)
        table = benchmark_table(document) or _table(document, hints)
    if not len(table.lines):
        raise InputError("the file is JSON, but has no rows of data")
    return replace(table, findings=(*findings, *table.findings))


def _parsed(text: str, first_line: int = 1) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        line = first_line + error.lineno - 1
        raise InputError(
            f"the file seems to be JSON, but is damaged in line {line}: {error.msg}"
        ) from None
    except ValueError, RecursionError:
        raise InputError(
            "the file is JSON that is nested too deeply, or has a huge number"
        ) from None


def _lines(text: str) -> pd.DataFrame:
    if len(text) > _MANY_BYTES and (regular := _regular_lines(text)) is not None:
        return regular
    return frame_of(_records(re.split("\r\n?|\n", text)))


def _records(lines: list[str]) -> list[dict[str, Any]]:
    records = {at: _parsed(line, at) for at, line in enumerate(lines, 1) if line.strip()}
    for at, record in records.items():
        if not isinstance(record, dict):
            raise InputError(f"line {at} is not a JSON object, as the lines above it are")
    return list(records.values())


def _regular_lines(text: str) -> pd.DataFrame | None:
    """Return the lines if they have only the keys and types of the first ones."""
    first = _records(text[: text.rfind("\n", 0, _MANY_BYTES) + 1].split("\n")[:_FIRST_LINES])
    try:
        schema = pa.schema(pa.array(first).type)
        if len(schema) * text.count("\n") > MOST_CELLS:
            return None
        options = pyarrow.json.ParseOptions(schema, unexpected_field_behavior="error")
        table = pyarrow.json.read_json(pa.BufferReader(text.encode()), parse_options=options)
    except pa.ArrowException, OverflowError, TypeError:
        return None
    return table.flatten().to_pandas()


def _table(document: Any, hints: Hints) -> Table:
    if isinstance(document, dict) and {"columns", "data"} <= document.keys():  # pandas's "split"
        document = _split(document)
    if isinstance(document, list) and all(isinstance(row, list) for row in document):
        rows = [["" if cell is None else cell for cell in row] for row in document]
        return table_from_grid(rows, hints)
    return read_frame(flattened(_frame(document, hints)), hints.decimal)


def _split(document: dict[str, Any]) -> Any:
    try:
        return pd.DataFrame(document["data"], document.get("index"), document["columns"])
    except TypeError, ValueError:
        return document


def _frame(document: Any, hints: Hints) -> pd.DataFrame:
    if isinstance(document, pd.DataFrame):
        return document
    if _is_records(document):
        return frame_of(document)
    if not isinstance(document, dict):
        raise InputError("the file is a JSON list, but not every entry is a row")
    values = list(document.values())
    lists = {key: value for key, value in document.items() if _is_records(value)}
    are_lists = all(isinstance(value, list) for value in values)
    if are_lists and len(lists) < len(values) and len(set(map(len, values))) == 1:
        return pd.DataFrame(document)
    if lists:
        return _from_lists(lists, hints)
    if all(isinstance(value, dict) for value in values):
        return _upright(frame_of(values).set_axis(pd.Index(document)), hints)
    has_text = any(isinstance(value, str) for value in values)
    if (has_text and not any(isinstance(value, list) for value in values)) or set(
        hints.wanted
    ) & document.keys():
        return frame_of([document])  # one run
    if not any(isinstance(value, dict | list) for value in values):
        return pd.DataFrame({"name": list(document), "value": values})
    raise InputError(
        f"the file is JSON, but holds no table: it has {listing(list(map(repr, document)))}, and "
        "none of them is a list of rows"
    )


def _is_records(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(row, dict) for row in value)


def _from_lists(lists: dict[str, list[dict[str, Any]]], hints: Hints) -> pd.DataFrame:
    """Take the one list of rows, or else lists with the same keys as each option's runs."""
    if hints.sheet in lists or len(lists) == 1:
        return frame_of(lists.get(hints.sheet or "") or next(iter(lists.values())))
    if len({frozenset(rows[0]) for rows in lists.values()}) > 1:
        names = listing(list(map(repr, lists)), most=12)
        raise InputError(f"{names} each hold a table: choose one with ", Remedy("sheet"))
    names_of_rows = pd.Index([key for key, rows in lists.items() for _ in rows], name="key")
    return frame_of([row for rows in lists.values() for row in rows]).set_axis(names_of_rows)


def _upright(frame: pd.DataFrame, hints: Hints) -> pd.DataFrame:
    """Turn a mapping of mappings so that options are rows. pandas writes the columns outermost."""
    wanted = set(map(fold, hints.wanted))
    is_turned = wanted & set(map(fold, frame.index)) or all(map(str.isdigit, frame.columns))
    if is_turned and not wanted & set(map(fold, frame.columns)):
        frame = frame.T.infer_objects()
    has_names = any(isinstance(cell, str) for row in frame.head(1).to_numpy() for cell in row)
    if has_names and all(map(str.isdigit, frame.index)):
        return frame.reset_index(drop=True)
    return frame.rename_axis("key" if "name" in frame else "name")
