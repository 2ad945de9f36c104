"""Validation that every layer shares: the one error type, and arrays made safe to keep."""

import difflib
import math
from collections.abc import Sequence
from numbers import Integral, Real

import numpy as np
from numpy.typing import NDArray

from radius.remedies import Remedy, Speller, as_keyword

Array = NDArray[np.float64]
Mask = NDArray[np.bool_]
Indices = NDArray[np.intp]
Key = int | str
"""An option or an objective: a position from 0, or a name."""


class InputError(ValueError):
    """Input that cannot be used. The message names the cause and is fit to show to a user.

    Its `parts` are text and remedies, so that each front end can spell those in its own way.
    """

    def __init__(self, *parts: str | Remedy) -> None:
        super().__init__(*parts)

    def text(self, spell: Speller) -> str:
        """Return the message, with each remedy written by `spell`."""
        return "".join(spell(part) if isinstance(part, Remedy) else part for part in self.args)

    def __str__(self) -> str:
        return self.text(as_keyword)


def as_floats(values: object, what: str) -> Array:
    """Return a read-only float64 copy, so that later changes to the original reach no result."""
    try:
        if np.iscomplexobj(np.asarray(values)):
            raise TypeError("complex numbers have no order")
        array = np.array(values, dtype=np.float64)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"{what} must be real numbers in rows of equal length: {error}") from None
    if hasattr(values, "recordmask") and np.ma.is_masked(values):  # spares loading numpy.ma
        raise InputError(f"{what} must not have masked entries")
    array.flags.writeable = False
    return array


def finite_floats(values: object, what: str) -> Array:
    """Like `as_floats`, and refuse NaN and infinity."""
    array = as_floats(values, what)
    if not np.isfinite(array).all():
        culprit = "NaN" if np.isnan(array).any() else "infinity"
        raise InputError(f"{what} must be finite, but found {culprit}")
    return array


def finite_number(value: object, what: str, *, least: float = -math.inf) -> float:
    """Return one finite number that is at least `least`."""
    if not isinstance(value, Real) or not math.isfinite(value):
        raise InputError(f"{what} must be a finite number, not {value!r}")
    if value < least:
        raise InputError(f"{what} must be at least {least:g}, not {float(value):g}")
    return float(value)


def whole_number(value: object, what: str, *, least: int = 1, most: float = math.inf) -> int:
    """Return a whole number within its limits. A float such as 1e4 counts as whole."""
    if isinstance(value, Integral):
        number = int(value)
    elif isinstance(value, Real) and float(value).is_integer():
        number = int(float(value))
    else:
        raise InputError(f"{what} must be a whole number, not {value!r}")
    if number < least:
        raise InputError(f"{what} must be at least {least:,}, not {number:,}")
    if number > most:
        raise InputError(f"{what} must be at most {int(most):,}, not {number:,}")
    return number


def position(key: Key, names: Sequence[str], what: str) -> int:
    """Find an option or an objective by its position from 0 or by its name."""
    if isinstance(key, Integral):
        if not 0 <= int(key) < len(names):
            raise InputError(f"there is no {what} {key}: positions run from 0 to {len(names) - 1}")
        return int(key)
    if (count := names.count(key)) > 1:
        raise InputError(f"{count} {what}s are named {key!r}: give a position instead")
    if count == 0:
        nearest = difflib.get_close_matches(str(key), names[:1000], n=1, cutoff=0)
        raise InputError(f"there is no {what} named {key!r}; the nearest is {nearest[0]!r}")
    return names.index(key)


def assign[Frozen](instance: Frozen, **fields: object) -> Frozen:
    """Set the fields of a frozen dataclass while it is being built."""
    for name, value in fields.items():
        object.__setattr__(instance, name, value)
    return instance
