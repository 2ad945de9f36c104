"""Thresholds as users write them, such as "latency <= 120 ms"."""

import re
from typing import NamedTuple

from radius.checks import InputError, finite_number
from radius.tables.notation import QUANTITY

_SIGNS = {">=": 1, "≥": 1, "<=": -1, "≤": -1}


class Requirement(NamedTuple):
    column: str
    sign: int
    """1 for at least, −1 for at most."""
    limit: float
    unit: str


def parse_requirements(text: str) -> list[Requirement]:
    """Read "COLUMN <= NUMBER", "COLUMN >= NUMBER", or the band "NUMBER <= COLUMN <= NUMBER".

    >>> parse_requirements("latency <= 120 ms")
    [Requirement(column='latency', sign=-1, limit=120.0, unit='ms')]
    >>> [(each.sign, each.limit) for each in parse_requirements("6.5 <= pH <= 7.5")]
    [(1, 6.5), (-1, 7.5)]
    """
    parts = re.fullmatch(r"(.+)(<=|>=|≤|≥)\s*(.+)", text.strip(), re.DOTALL)
    if not parts:
        raise _unreadable(text)
    column, sign = parts[1], _SIGNS[parts[2]]
    band = re.fullmatch(r"(.+?)\s*(<=|>=|≤|≥)(.+)", column, re.DOTALL)
    if not band or not re.match(QUANTITY, band[1]):
        return [_requirement(column, sign, parts[3], text)]
    if _SIGNS[band[2]] != sign:
        raise _unreadable(text)
    return [
        _requirement(band[3], -sign, band[1], text),
        _requirement(band[3], sign, parts[3], text),
    ]


def _unreadable(text: str) -> InputError:
    return InputError(
        f"write the requirement {text!r} as 'COLUMN <= NUMBER', 'COLUMN >= NUMBER' or "
        f"'NUMBER <= COLUMN <= NUMBER'"
    )


def _requirement(column: str, sign: int, amount: str, text: str) -> Requirement:
    if not (quantity := re.match(QUANTITY, amount)):
        raise _unreadable(text)
    if not re.fullmatch(r"\d*\.?\d*", quantity["digits"]):
        raise InputError(f"write the number in {text!r} with a decimal point and no separators")
    limit = float(quantity["digits"] + (quantity["exponent"] or ""))
    negative = quantity["inner_sign"] or quantity["sign"] not in {"", "+"}
    limit = finite_number(-limit if negative else limit, f"the limit in {text!r}")
    unit = (quantity["prefix"] or "") + (quantity["suffix"] or "")
    return Requirement(column.strip(), sign, limit, unit)


def parse_range(text: str) -> tuple[float, float]:
    """Read "LO:HI"."""
    try:
        low, high = map(float, text.split(":"))
    except ValueError:
        raise InputError(f"write the range {text!r} as two numbers, such as 0:100") from None
    return finite_number(low, "a range's end"), finite_number(high, "a range's end")
