"""The premises of the paper's bounds, each with its figures on an instance."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from typing import ClassVar

from radius.findings import Finding
from radius.output.cells import number
from radius.output.text import listing, plural, subject
from radius.remedies import Speller, as_keyword


class Monotony(Enum):
    """Whether a preference is monotone wherever posterior samples can fall, or why not."""

    HOLDS = "doing better in an objective never lowers the score"
    UNDECLARED = "the preference is not declared monotone"
    DISPROVED = "the preference is not monotone everywhere that posterior samples can fall"
    BELOW_FLOOR = "a feasible option scores below the floor: f is not monotone"


@dataclass(frozen=True)
class Premise(Finding):
    """Something that a bound assumes, and whether it `holds`."""

    claim: ClassVar[str]
    denial: ClassVar[str]
    holds: bool

    @property
    def evidence(self) -> str:
        """The figures on this instance, in a sentence."""
        return self.text(as_keyword)


@dataclass(frozen=True)
class OneWinner(Premise):
    claim = "One option is optimal"
    denial = "Several options are optimal"
    best: Sequence[str]

    def text(self, spell: Speller) -> str:
        if self.holds:
            return f"Only {subject(self.best[0])} is."
        return f"Options {listing(self.best)} tie for best."


@dataclass(frozen=True)
class Monotone(Premise):
    claim = "The preference is monotone"
    denial = "Monotony is not established"
    monotony: Monotony

    def text(self, spell: Speller) -> str:
        return f"{self.monotony.value.capitalize()}."


@dataclass(frozen=True)
class MeansInRange(Premise):
    claim = "The means lie in [0, 1]"
    denial = "Some means are out of range"
    low: float
    high: float

    def text(self, spell: Speller) -> str:
        text = f"The means run from {number(self.low)} to {number(self.high)}"
        return f"{text}." if self.holds else f"{text}, outside [0, 1]."


@dataclass(frozen=True)
class SmallNoise(Premise):
    claim = "The noise is small: σ² ≤ 1/(4d)"
    denial = "The noise is too large"
    variance: float
    allowed: float

    def text(self, spell: Speller) -> str:
        place = "within" if self.holds else "above"
        return f"σ² = {number(self.variance)} is {place} 1/(4d) = {number(self.allowed)}."


@dataclass(frozen=True)
class LargeConstant(Premise):
    claim = "C(d) is large enough"
    denial = "C(d) is too small"
    log_given: float
    log_needed: int

    def text(self, spell: Speller) -> str:
        return f"ln C(d) is set to {number(self.log_given, 3)}; the proof needs {self.log_needed}."


@dataclass(frozen=True)
class PositiveRadii(Premise):
    claim = "Proposition 1: the radii are positive"
    denial = "Proposition 1 does not apply"
    option: str
    radius: float

    def text(self, spell: Speller) -> str:
        text = f"The smallest radius, that of {subject(self.option)}, is {number(self.radius)}"
        return f"{text}." if self.holds else f"{text}, so the bound is infinite."


@dataclass(frozen=True)
class HalfGapsValid(Premise):
    claim = "Theorem 1: the radii Δ/2 are valid"
    denial = "Theorem 1 does not apply"
    failures: Sequence[str]
    slack: float
    half_gap: float

    def text(self, spell: Speller) -> str:
        if self.holds:
            return "For each option, the winner's ball of radius Δ/2 beats its own."
        if not self.failures:
            return "The radii Δ/2 can be confirmed for a monotone f only."
        rivals = f"{plural('option', len(self.failures))} {listing(self.failures)}"
        if self.slack >= self.half_gap:
            return f"The radii Δ/2 are not valid against {rivals}."
        return (
            f"The radii Δ/2 are not valid against {rivals}: the winner is {number(self.slack)} "
            f"from its threshold, and Δ/2 is {number(self.half_gap)} or more."
        )
