"""One bound, and the premises it rests on."""

import math
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from radius.checks import Array
from radius.display import number


@dataclass(frozen=True)
class Premise:
    claim: str
    holds: bool
    evidence: str
    """The figures on this instance."""


@dataclass(frozen=True, eq=False, repr=False)
class Bound:
    """`value` and `log10` are floats for one horizon, and arrays for many.

    Where the value does not fit a float it is infinite, and `log10` still holds it.
    """

    value: Any
    log10: Any
    applies: bool
    reason: str
    """Why it does not apply, or what else a reader must know. Empty if there is nothing."""

    @classmethod
    def of(cls, value: Array, applies: bool = True, reason: str = "") -> Self:
        """Make a bound from its value."""
        with np.errstate(divide="ignore"):
            return cls(_unwrapped(value), _unwrapped(np.log10(value)), applies, reason)

    @classmethod
    def from_log(cls, log: Array, premises: list[Premise]) -> Self:
        """Make a bound from its natural logarithm."""
        failed = [premise.evidence for premise in premises if not premise.holds]
        with np.errstate(over="ignore"):
            value = np.exp(log)
        return cls(_unwrapped(value), _unwrapped(log / math.log(10)), not failed, " ".join(failed))

    @property
    def last_log10(self) -> float:
        """The logarithm of the value at the last horizon."""
        return float(np.ravel(self.log10)[-1])

    @property
    def text(self) -> str:
        """The value at the last horizon, however large."""
        return power_of_ten(self.last_log10)

    def __repr__(self) -> str:
        return (
            f"{self.text} ({'applies' if self.applies else 'does not apply'}) {self.reason}".strip()
        )


def power_of_ten(log10: float, digits: int = 5) -> str:
    """Write a number from its logarithm.

    >>> power_of_ten(2), power_of_ten(1000.5, 3), power_of_ten(-math.inf)
    ('100', '3.16e1000', '0')
    """
    if log10 < 300 or math.isinf(log10):
        return number(10**log10, digits)
    mantissa, carry = f"{10 ** (log10 % 1):.{digits - 1}e}".split("e")
    return f"{float(mantissa):g}e{math.floor(log10) + int(carry)}"


def table_entry(log10: float) -> float | str:
    """Return a number from its logarithm: as a float if it fits one, and otherwise as text."""
    return float(f"{10**log10:.12g}") if log10 < 300 or math.isinf(log10) else power_of_ten(log10)


def _unwrapped(array: Array) -> Array | float:
    return float(array) if np.ndim(array) == 0 else array
