"""One value as text: a number, or a user's name made harmless."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Columns = Mapping[str, Sequence[Any] | NDArray[Any]]
"""A table as headings and their columns. The first column names the rows."""

PRINTED_ROWS = 40

# Control codes move the cursor or recolour a terminal; direction overrides reorder the line.
# Surrogates stand for the bytes of a file's name that are not UTF-8, and cannot be encoded.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    r"""Spell out control characters, so that a user's text cannot steer a terminal.

    >>> print(printable("red\x1b[31m"))
    red\x1b[31m
    """
    return _UNPRINTABLE.sub(lambda found: ascii(found.group())[1:-1], text)


def number(value: float, digits: int = 5) -> str:
    """Write a number to some significant digits, with an exponent only if it is extreme.

    >>> [number(x) for x in (0.021320000001, 2092.2, 123456.7, 1.7722e14, 3.5e-7, math.inf)]
    ['0.02132', '2,092.2', '123,457', '1.7722e14', '3.5e-7', '∞']
    """
    if math.isnan(value):
        return "–"
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    if 10**digits - 0.5 <= abs(value) < 1e9:
        return f"{value:,.0f}"
    return re.sub(r"e\+?(-?)0*", r"e\1", f"{value + 0.0:,.{digits}g}")


def cell(value: object) -> str:
    """Write one table cell."""
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if isinstance(value, int | np.integer):
        return f"{value:,}"
    if isinstance(value, float | np.floating):
        return number(float(value))
    return "–" if value is None else printable(str(value))
