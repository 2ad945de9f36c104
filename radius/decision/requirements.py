"""Thresholds as users write them, such as "latency <= 120 ms"."""

import re
from typing import NamedTuple

from radius.checks import InputError, finite_number
from radius.tables.notation import QUANTITY


class Requirement(NamedTuple):
    column: str
    sign: int
    """1 for at least, −1 for at most."""
    limit: float
    unit: str


def parse_requirement(text: str) -> Requirement:
    """Read "COLUMN <= NUMBER" or "COLUMN >= NUMBER".

    >>> parse_requirement("latency <= 120 ms")
    Requirement(column='latency', sign=-1, limit=120.0, unit='ms')
    """
    parts = re.fullmatch(r"(.+)(<=|>=|≤|≥)\s*(.+)", text.strip(), re.DOTALL)
    quantity = parts and re.match(QUANTITY, parts[3])
    if not parts or not quantity:
        raise InputError(
            f"write the requirement {text!r} as 'COLUMN <= NUMBER' or 'COLUMN >= NUMBER'"
        )
    if re.fullmatch(r"[-\d.]+\s*(<=?|>=?|≤|≥).+", parts[1]):
        raise InputError(f"{text!r} is a band, which is not monotone: require one side only")
    if not re.fullmatch(r"\d*\.?\d*", quantity["digits"]):
        raise InputError(f"write the number in {text!r} with a decimal point and no separators")
    limit = float(quantity["digits"] + (quantity["exponent"] or ""))
    negative = quantity["inner_sign"] or quantity["sign"] not in {"", "+"}
    limit = finite_number(-limit if negative else limit, f"the limit in {text!r}")
    unit = (quantity["prefix"] or "") + (quantity["suffix"] or "")
    return Requirement(parts[1].strip(), 1 if parts[2] in {">=", "≥"} else -1, limit, unit)


def parse_range(text: str) -> tuple[float, float]:
    """Read "LO:HI"."""
    try:
        low, high = map(float, text.split(":"))
    except ValueError:
        raise InputError(f"write the range {text!r} as two numbers, such as 0:100") from None
    return finite_number(low, "a range's end"), finite_number(high, "a range's end")
