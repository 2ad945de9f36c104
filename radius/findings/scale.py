"""What to know about the scale, and how the winner can hang on it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from radius.findings import Finding
from radius.output.text import listing
from radius.remedies import Blank, Remedy, Speller


@dataclass(frozen=True)
class ConstantColumns(Finding):
    names: Sequence[str]
    has_threshold: bool

    def text(self, spell: Speller) -> str:
        text = f"Constant, and so left out of the score: {listing(self.names, 10)}."
        return f"{text} Its threshold is still checked." if self.has_threshold else text


@dataclass(frozen=True)
class MeansOutsideRange(Finding):
    objective: str
    remedies = (Remedy("ranges"),)

    def text(self, spell: Speller) -> str:
        return (
            f"Every mean of {self.objective} is outside its {spell(*self.remedies)}. Is the unit "
            "right?"
        )


@dataclass(frozen=True)
class RangesToFix(Finding):
    """The ranges that came from the data, for the user to adjust."""

    ranges: Mapping[str, tuple[float, float]]

    @property
    def remedies(self) -> tuple[Remedy, ...]:
        return (Remedy("ranges", self.ranges),)

    def text(self, spell: Speller) -> str:
        return (
            "Fix the scale with the ranges that matter to you. Today's are: "
            f"{spell(*self.remedies)}"
        )


@dataclass(frozen=True)
class RangesWithinNoise(RangesToFix):
    def text(self, spell: Speller) -> str:
        return (
            f"The range of {listing(list(self.ranges))} is within the noise. {super().text(spell)}"
        )


@dataclass(frozen=True)
class ScaleDecides(Finding):
    """The heading of the findings below."""

    def text(self, spell: Speller) -> str:
        return "The winner hangs on a scale taken from the data."


@dataclass(frozen=True)
class NoiseDecides(Finding):
    objective: str
    best_without: Sequence[str]

    def text(self, spell: Speller) -> str:
        return (
            f"The options differ in {self.objective} by no more than the noise, yet that range "
            f"gets its full weight; without it the best is {listing(self.best_without)}."
        )


@dataclass(frozen=True)
class LoserDecides(Finding):
    loser: str
    best_without: Sequence[str]

    def text(self, spell: Speller) -> str:
        return (
            f"Without {self.loser}, which does not win, the best would be "
            f"{listing(self.best_without)}."
        )


@dataclass(frozen=True)
class StretchedIntoTie(Finding):
    def text(self, spell: Speller) -> str:
        return "The options tie only because each range is stretched from 0 to 1."


@dataclass(frozen=True)
class NoisyColumnIsConstant(Finding):
    objective: str

    @property
    def remedies(self) -> tuple[Remedy, ...]:
        return (Remedy("ranges", {self.objective: (Blank("LO"), Blank("HI"))}),)

    def text(self, spell: Speller) -> str:
        return (
            f"The means of {self.objective} are equal, so it does not count, but they may truly "
            f"differ. To make it count, give {spell(*self.remedies)}."
        )


@dataclass(frozen=True)
class NoiseOrigin(Finding):
    """Where the noise of a table's options comes from."""

    estimated: bool
    default_sigma: float | None

    def text(self, spell: Speller) -> str:
        if not self.estimated:
            return "assumed, on the scale"
        if self.default_sigma is None:
            return "estimated from the runs, on the scale"
        return (
            f"estimated from the runs, on the scale, with σ = {self.default_sigma} where they "
            "show none"
        )
