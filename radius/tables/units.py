"""Units: which can be converted, and by how much. Pint loads slowly, so only a mixture asks it."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np

from radius.checks import Array, Indices, InputError
from radius.findings.reading import UnitsConverted
from radius.tables.table import Numbers

_KINDS = ("s", "B", "B/s", "1/s", "m", "kg", "J", "W")
_SPELLINGS = {"KB": "kB", "kb": "kB", "mb": "MB", "gb": "GB", "tb": "TB", "ops": "1", "op": "1"}
_PLAIN = re.compile(r"[A-Za-zµμ]{1,15}(/[A-Za-zµμ]{1,15})?")
_SURELY_A_SLIP = re.compile(
    r"(kilo|mega|giga|tera|peta)second|(deci|milli|micro|nano|pico)(byte|bit)"
)
_IN_HEADING = re.compile(
    r"(.+?)\s*(?:\(([^()]+)\)|\[([^\[\]]+)\]|(?:_| in | / )([A-Za-zµμ%]{1,7}))"
)


def factor(source: str, target: str) -> float | None:
    """Return how many of one unit make another, or None if they are not of one kind.

    >>> factor("min", "ms"), factor("MiB", "kB"), factor("s", "kB"), factor("$", "€")
    (60000.0, 1048.576, None, None)
    """
    if source == target:
        return 1.0
    given, wanted = _in_base_units(source), _in_base_units(target)
    if given is None or wanted is None or given[1] != wanted[1]:
        return None
    return float(f"{given[0] / wanted[0]:.12g}")


def is_unit(text: str) -> bool:
    """Say whether a text is a currency, a percent sign, or a unit that can be converted."""
    return text in {*"%$€£¥", "USD", "EUR", "GBP"} or _in_base_units(text) is not None


def heading_unit(name: str) -> str:
    """Return what may be a unit at the end of a column's name.

    >>> [heading_unit(name) for name in ("Mean [ms]", "size (kB)", "latency_ms", "cost")]
    ['ms', 'kB', 'ms', '']
    """
    found = _IN_HEADING.fullmatch(name)
    return (found[2] or found[3] or found[4]).strip() if found else ""


def in_one_unit(
    values: Array, codes: Indices, units: Sequence[str], name: str, quoted: Callable[[int], str]
) -> Numbers:
    """Convert values to the heading's unit, or else to the smallest of their own.

    `codes` are their places in `units`, and `quoted` describes the value at a position.
    """
    has_no_unit = np.array([not unit for unit in units], dtype=bool)[codes]
    counted = np.flatnonzero(np.isfinite(values) & ~(has_no_unit & (values == 0)))  # 0 suits any
    used, firsts = np.unique(codes[counted], return_index=True)
    used, firsts = used[np.argsort(firsts)].tolist(), counted[np.sort(firsts)].tolist()
    if len({units[code] for code in used}) < 2:
        return Numbers(values, units[used[0]] if used else "")
    sizes = {}
    for code, first in zip(used, firsts, strict=True):
        if (size := factor(units[code], units[used[0]])) is None:
            raise InputError(
                f"column {name!r} mixes units that cannot be converted: {quoted(firsts[0])} and "
                f"{quoted(first)}. Use one kind of unit throughout"
            )
        sizes[units[code]] = size
    target = min(sizes, key=lambda unit: (sizes[unit], unit))
    if factor(heading_unit(name), target):
        target = heading_unit(name)
    factors = np.ones(len(units))
    factors[used] = [factor(units[code], target) for code in used]
    return Numbers(values * factors[codes], target, (UnitsConverted(name, sorted(sizes), target),))


@cache
def _in_base_units(unit: str) -> tuple[float, str] | None:
    """Return a unit's size and kind. A slip such as Ms, which would be 12 days, has none."""
    if not _PLAIN.fullmatch(unit):
        return None
    from pint import PintError

    registry = _registry()
    try:
        parsed = registry.parse_units("/".join(_SPELLINGS.get(at, at) for at in unit.split("/")))
        size, kind = registry.get_root_units(parsed)
    except PintError, ValueError:
        return None
    is_known = any(kind == registry.get_root_units(each)[1] for each in _KINDS)
    return (size, str(kind)) if is_known and not _SURELY_A_SLIP.search(str(parsed)) else None


@cache
def _registry() -> Any:
    from pint import UnitRegistry

    return UnitRegistry()
