"""One bound, and what is to be said about it."""

import math
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from radius.checks import Array
from radius.findings import Finding, sentences
from radius.findings.premises import Premise
from radius.output.html import html_text, notebook_output, typeset
from radius.output.text import power_of_ten


@dataclass(frozen=True, eq=False, repr=False)
class Bound:
    """`value` and `log10` are floats for one horizon, and arrays for many.

    Where the value does not fit a float it is infinite, and `log10` still holds it.
    """

    value: Any
    log10: Any
    applies: bool
    findings: tuple[Finding, ...]
    """Why it does not apply, or what else a reader must know."""

    @classmethod
    def of(cls, value: Array, *findings: Finding, applies: bool = True) -> Self:
        """Make a bound from its value."""
        with np.errstate(divide="ignore"):
            return cls(_unwrapped(value), _unwrapped(np.log10(value)), applies, findings)

    @classmethod
    def from_log(cls, log: Array, premises: list[Premise]) -> Self:
        """Make a bound from its natural logarithm. It applies if all the premises hold."""
        failed = tuple(premise for premise in premises if not premise.holds)
        with np.errstate(over="ignore"):
            value = np.exp(log)
        return cls(_unwrapped(value), _unwrapped(log / math.log(10)), not failed, failed)

    @property
    def reason(self) -> str:
        """The findings in words. Empty if there are none."""
        return " ".join(sentences(self.findings))

    @property
    def last_log10(self) -> float:
        """The logarithm of the value at the last horizon."""
        return float(np.ravel(self.log10)[-1])

    @property
    def text(self) -> str:
        """The value at the last horizon, however large."""
        return power_of_ten(self.last_log10)

    def _remarks(self) -> str:
        status = "applies" if self.applies else "does not apply"
        return f"({status}) {self.reason}".strip()

    def __repr__(self) -> str:
        return f"{self.text} {self._remarks()}"

    def _repr_html_(self) -> str:
        # The remarks may quote a name such as 1e-3, so only the value is typeset.
        return notebook_output(f"<p>{typeset(self.text)} {html_text(self._remarks())}</p>")


def _unwrapped(array: Array) -> Array | float:
    return float(array) if np.ndim(array) == 0 else array
