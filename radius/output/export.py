"""Tables as CSV and JSON, in which users' text stays text."""

import csv
import io
import math
import re
from collections.abc import Callable, Mapping
from typing import Any

import msgspec
import numpy as np

from radius.output.cells import Columns

_JSON = msgspec.json.Encoder(enc_hook=lambda numpy_value: numpy_value.tolist())
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")


def csv_text(columns: Columns) -> str:
    """Return a table as CSV at full precision.

    Text that a spreadsheet would run as a formula gets a leading apostrophe.

    >>> print(csv_text({"option": ["=1+1"], "gap": [-0.5]}).splitlines())
    ['option,gap', "'=1+1,-0.5"]
    """

    def inert(value: object) -> object:
        if isinstance(value, str):
            return "'" + value if _FORMULA.match(value) else value
        return "" if isinstance(value, float) and math.isnan(value) else value

    def written(cells: Any) -> Any:
        plain = (
            isinstance(cells, np.ndarray)
            and cells.dtype.kind in "fib"
            and not np.isnan(cells).any()
        )
        return cells.tolist() if plain else map(inert, cells)

    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(inert, columns))
    writer.writerows(zip(*map(written, columns.values()), strict=True))
    return text.getvalue()


def csv_file(columns: Columns) -> bytes:
    """Return a table as a CSV file, with the byte-order mark that Excel needs to read UTF-8."""
    return csv_text(columns).encode("utf-8-sig")


def json_text(document: Mapping[str, object]) -> str:
    """Return strict JSON, in which infinity and NaN are null.

    >>> json_text({"radius": np.array([0.5, np.inf])})
    '{"radius":[0.5,null]}'
    """
    return _JSON.encode(document).decode()


def json_rows(count: int, rows: Callable[[slice], list[Any]]) -> msgspec.Raw:
    """Return a long list for `json_text`, built a piece at a time to keep the memory low."""
    pieces = (_JSON.encode(rows(slice(at, at + 200)))[1:-1] for at in range(0, count, 200))
    return msgspec.Raw(b"[%b]" % b",".join(pieces))
