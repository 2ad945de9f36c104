"""Tables as CSV and JSON, in which users' text stays text."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

import msgspec
import numpy as np

from radius.output.cells import Columns

_JSON = msgspec.json.Encoder(enc_hook=lambda numpy_value: numpy_value.tolist())
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NEEDS_QUOTES = re.compile(r'[",\r\n]')
_ESCAPED = re.compile(r'["\\\x00-\x1f]')
_ROWS_AT_ONCE = 2_000  # which keeps the memory low, and the work in the cache


def csv_pieces(columns: Columns) -> Iterator[bytes]:
    """Yield a table as a CSV file, with the byte-order mark that Excel needs to read UTF-8."""
    yield (",".join(map(_csv_cell, columns)) + "\r\n").encode("utf-8-sig")
    for rows in _blocks(len(next(iter(columns.values())))):
        cells = [_csv_cells(column[rows]) for column in columns.values()]
        yield ("\r\n".join(map(",".join, zip(*cells, strict=True))) + "\r\n").encode()


def csv_file(columns: Columns) -> bytes:
    """Return the whole of `csv_pieces`."""
    return b"".join(csv_pieces(columns))


def csv_text(columns: Columns) -> str:
    """Return a table as CSV at full precision.

    Text that a spreadsheet would run as a formula gets a leading apostrophe.

    >>> print(csv_text({"option": ["=1+1"], "gap": [-0.5]}).splitlines())
    ['option,gap', "'=1+1,-0.5"]
    """
    return csv_file(columns).decode("utf-8-sig")


def _csv_cells(cells: Any) -> list[str]:
    """Write floats through JSON, whose encoder is ten times as fast as Python's own."""
    if not isinstance(cells, np.ndarray) or cells.dtype.kind not in "fib":
        return list(map(_csv_cell, cells))
    if cells.dtype.kind != "f":
        return list(map(str, cells.tolist()))
    texts = _JSON.encode(cells.tolist()).decode()[1:-1].split(",")
    for at in np.flatnonzero(~np.isfinite(cells)).tolist():
        texts[at] = _csv_cell(cells[at])
    return texts


def _csv_cell(value: object) -> str:
    if not isinstance(value, str):
        return (
            "" if value is None or (isinstance(value, float) and math.isnan(value)) else str(value)
        )
    text = f"'{value}" if _FORMULA.match(value) else value
    return '"{}"'.format(text.replace('"', '""')) if _NEEDS_QUOTES.search(text) else text


def json_text(document: Mapping[str, object]) -> str:
    """Return strict JSON, in which infinity and NaN are null.

    >>> json_text({"radius": np.array([0.5, np.inf])})
    '{"radius":[0.5,null]}'
    """
    return _JSON.encode(document).decode()


def json_pieces(
    document: Mapping[str, object], key: str, table: Mapping[str, Any]
) -> Iterator[str]:
    """Yield a document whose last key is a table, as a list of objects. A table may hold tables.

    >>> "".join(json_pieces({"n": 1}, "rows", {"name": ["a"], "means": {"x": np.ones(1)}}))
    '{"n":1,"rows":[{"name":"a","means":{"x":1.0}}]}'
    """
    yield json_text({**document, key: []}).removesuffix("]}")
    for rows in _blocks(len(next(iter(table.values())))):
        yield ("," if rows.start else "") + _JSON.encode(list(_objects(table, rows))).decode()[1:-1]
    yield "]}"


def _objects(table: Mapping[str, Any], rows: slice) -> Iterable[object]:
    columns = [
        _objects(cells, rows) if isinstance(cells, Mapping) else _plain(cells[rows])
        for cells in table.values()
    ]
    if not columns or _ESCAPED.search("".join(table)):  # which a Struct's field cannot have
        cells = (
            zip(*columns, strict=True) if columns else (() for _ in range(rows.start, rows.stop))
        )
        return (dict(zip(table, row, strict=True)) for row in cells)
    return map(_struct(tuple(table)), *columns, strict=True)


@lru_cache(maxsize=16)
def _struct(keys: tuple[str, ...]) -> type[msgspec.Struct]:
    """Return a class of objects with these keys, which are far quicker to make than dicts."""
    names = {f"field_{at}": key for at, key in enumerate(keys)}
    return msgspec.defstruct("Row", list(names), rename=names, gc=False)


def _plain(cells: Any) -> Sequence[Any]:
    return cells.tolist() if isinstance(cells, np.ndarray) else cells


def _blocks(count: int) -> Iterator[slice]:
    return (slice(at, min(at + _ROWS_AT_ONCE, count)) for at in range(0, count, _ROWS_AT_ONCE))
