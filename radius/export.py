"""Tables as CSV, LaTeX and JSON in which users' text stays text, and files written whole."""

import csv
import io
import math
import re
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import orjson

from radius.checks import InputError
from radius.display import Columns, cell

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_LATEX = str.maketrans(
    {symbol: "\\" + symbol for symbol in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
    # After the \\ that ends a row, a bare [ or * would be read as its argument.
    | {"[": "{[}", "]": "{]}", "*": "{*}", "–": "--", "−": "$-$"}
    | {"ρ": r"$\rho$", "Δ": r"$\Delta$", "Λ": r"$\Lambda$", "σ": r"$\sigma$", "κ": r"$\kappa$"}
    | {"ε": r"$\varepsilon$", "⋆": r"$_\star$", "∞": r"$\infty$", "²": "$^2$", "·": r"$\cdot$"}
    | {"≤": r"$\le$", "≥": r"$\ge$", "×": r"$\times$"}
)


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


def latex_text(text: str) -> str:
    """Escape text for LaTeX."""
    return cell(text).translate(_LATEX)


def latex_number(text: str) -> str:
    r"""Turn a number as `display.number` writes it into LaTeX mathematics.

    >>> print(latex_number("1.8e14"), latex_number("2,092"))
    1.8\times10^{14} 2{,}092
    """
    text = text.replace(",", "{,}").replace("∞", r"\infty").replace("−", "-")
    return re.sub(r"e(-?\d+)$", r"\\times10^{\1}", text)


def latex_table(columns: Columns) -> str:
    """Return a table as a `tabular` environment that needs no package."""

    def typeset(value: object) -> str:
        text = cell(value)
        is_number = re.fullmatch(r"-?[\d,.]+e-?\d+", text)
        return f"${latex_number(text)}$" if is_number else text.translate(_LATEX)

    def line(row: tuple[object, ...]) -> str:
        return " & ".join(map(typeset, row)) + r" \\"

    body = [line(row) for row in zip(*columns.values(), strict=True)]
    opening = rf"\begin{{tabular}}{{l{'r' * (len(columns) - 1)}}}"
    rule = r"\hline"
    return "\n".join([opening, rule, line(tuple(columns)), rule, *body, rule, r"\end{tabular}"])


def json_text(document: Mapping[str, object]) -> str:
    """Return strict JSON, in which infinity and NaN are null.

    >>> json_text({"radius": np.array([0.5, np.inf])})
    '{"radius":[0.5,null]}'
    """
    return orjson.dumps(document, default=lambda value: value.tolist()).decode()


def json_rows(count: int, rows: Callable[[slice], list[Any]]) -> orjson.Fragment:
    """Return a long list for `json_text`, built a piece at a time to keep the memory low."""
    pieces = (orjson.dumps(rows(slice(at, at + 200)))[1:-1] for at in range(0, count, 200))
    return orjson.Fragment(b"[%b]" % b",".join(pieces))


def write_whole(path: str | Path, content: bytes) -> None:
    """Write a file so that an interruption leaves the old one, or none, and never half of one."""
    target = Path(path).resolve()
    try:
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".radius-") as folder:
            draft = Path(folder, target.name)
            draft.write_bytes(content)
            draft.replace(target)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
