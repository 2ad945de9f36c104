"""Numbers as people type them into a box: 0,6 and 10,000, but also 10^4 and e^14."""

import math
import re
import unicodedata

from radius import InputError
from radius.tables.notation import DIGITS, EITHER_WAY, GROUPING

_POWER = re.compile(
    r"(?:(?P<factor>[^x×*·]+)[x×*·])?(?P<base>e|[0-9]+)\^[({]?(?P<power>[^)}]+)[)}]?"
)
_PLAIN = re.compile(
    r"(?P<sign>[-+]?)(?P<digits>[0-9.,' ]*[0-9][0-9.,' ]*)(?P<exponent>e[-+]?[0-9]+)?"
)


def read_number(text: str, *, usually_large: bool = False) -> float:
    """Read one number. In one that is `usually_large`, the comma of 10,000 groups thousands.

    >>> [read_number(text, usually_large=True) for text in ("0,6", "10,000", "10^4", "2×10³")]
    [0.6, 10000.0, 10000.0, 2000.0]
    """
    raised = re.sub("(?=[⁻⁰¹²³⁴-⁹])", "^", text, count=1)
    tidy = (
        unicodedata.normalize("NFKC", raised).strip().lower().replace("−", "-").replace("**", "^")
    )
    try:
        if power := _POWER.fullmatch(tidy.replace(" ", "")):
            base = math.e if power["base"] == "e" else float(power["base"])
            value = _plain(power["factor"] or "1", False) * base ** _plain(power["power"], False)
        else:
            value = _plain(tidy, usually_large)
    except ArithmeticError:
        value = math.inf
    if not math.isfinite(value):
        raise InputError(f"{text.strip()[:40]!r} is too large a number")
    return value


def _plain(text: str, usually_large: bool) -> float:
    found = _PLAIN.fullmatch(text)
    marks = [mark for mark in ".," if found and re.match(DIGITS[mark], found["digits"])]
    if not found or not marks:
        raise InputError(f"{text[:40]!r} is not a number" if text else "a number is missing")
    # 1.234 is the usual form of a small number, and 1,234 of a large one.
    if re.match(EITHER_WAY, found["digits"]) and ("," in text) != usually_large:
        whole, fraction = re.split("[.,]", found["digits"])
        raise InputError(
            f"{text!r} can be read in two ways: write {whole}{fraction} or {whole}.{fraction}0"
        )
    digits = re.sub(GROUPING[marks[0]], "", found["digits"]).replace(",", ".")
    return float(found["sign"] + digits + (found["exponent"] or ""))


def read_list(text: str) -> list[float]:
    """Read numbers with semicolons, spaces or commas between.

    >>> read_list("0,1; 0,2"), read_list("0.1,0.2"), read_list("0,1, 0,2")
    ([0.1, 0.2], [0.1, 0.2], [0.1, 0.2])
    """
    text = text.strip(",; ")
    if re.fullmatch("[0-9]+(,[0-9]+)+", text):
        raise InputError(
            f"{text[:40]!r} can be read in two ways: use decimal points, or put semicolons between "
            f"the numbers"
        )
    has_decimal_commas = ";" in text or not re.search("[.e]", text)
    separator = r",?\s+|;" if has_decimal_commas else r"[,\s]"
    return [read_number(part) for part in re.split(separator, text) if part or not text]
