"""What to know about the scale, and how the winner can hang on it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from radius.findings import Finding
from radius.output.cells import number
from radius.output.text import listing, subject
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


class Rate(NamedTuple):
    """What an `amount` of one objective is worth in another: now, and where the winner changes."""

    amount: str
    now: str
    below: tuple[str, str] | None
    """The least worth at which the winner wins, and who wins below it."""
    above: tuple[str, str] | None

    def span(self) -> str:
        """Say between which worths the winner wins."""
        if self.below and self.above:
            ends = self.below[0].partition(" of ")[0], self.above[0]
            return ends[1] if self.below[0] == self.above[0] else " to ".join(ends)
        if self.above:
            return f"at most {self.above[0]}"
        return (
            f"at least {self.below[0]}"
            if self.below
            else f"any amount of {self.now.partition(' of ')[2]}"
        )

    def beyond(self) -> str:
        """Say who wins outside that span."""
        sides = {"below that": self.below, "above it" if self.below else "above that": self.above}
        return ", ".join(f"{words} {edge[1]}" for words, edge in sides.items() if edge)


@dataclass(frozen=True)
class DependsOnRates(Finding):
    """A linear score's winner, under exchange rates that the data's ranges only propose."""

    best: Sequence[str]
    rates: Sequence[Rate]
    score: str
    """The formula that fixes those rates."""

    @property
    def remedies(self) -> tuple[Remedy, ...]:
        return (Remedy("score", self.score),)

    def text(self, spell: Speller) -> str:
        opening = f"{_who(self.best)} if {self.rates[0].amount} is worth"
        if len(self.rates) == 1:
            return (
                "; ".join(
                    filter(None, [f"{opening} {self.rates[0].span()}", self.rates[0].beyond()])
                )
                + "."
            )
        spans = [f"{rate.span()} ({rate.beyond()})" for rate in self.rates if rate.beyond()]
        if not spans:
            return f"{opening} about {listing([rate.now for rate in self.rates], 4)}."
        return f"{opening} {listing(spans, 4)}, moving one rate at a time."

    def advice(self, spell: Speller) -> str:
        """Say how to make the trade-off one's own."""
        now = listing([rate.now for rate in self.rates], 4)
        return (
            f"The data's ranges make {self.rates[0].amount} worth {now}. To fix that, or your own "
            f"rate, give {spell(*self.remedies)}"
        )


@dataclass(frozen=True)
class DependsOnRanges(Finding):
    """Like `DependsOnRates`, for a score that has no fixed rates."""

    best: Sequence[str]
    ranges: Mapping[str, tuple[float, float]]

    @property
    def remedies(self) -> tuple[Remedy, ...]:
        return (Remedy("ranges", self.ranges),)

    def text(self, spell: Speller) -> str:
        spans = [
            f"{name} {number(low)} to {number(high)}" for name, (low, high) in self.ranges.items()
        ]
        return f"{_who(self.best)} if the ranges that matter are the data's: {listing(spans, 4)}."

    def advice(self, spell: Speller) -> str:
        """Say how to make the trade-off one's own."""
        return f"To fix these ranges, or your own, give {spell(*self.remedies)}"


def _who(best: Sequence[str]) -> str:
    return f"{listing(best)} tie" if len(best) > 1 else f"{subject(best[0], 'Option')} is best"


@dataclass(frozen=True)
class ScaleDecides(Finding):
    by_percent: Sequence[str]
    """The winners if the weights trade percentages, or none if a column reaches or crosses 0."""

    def text(self, spell: Speller) -> str:
        text = "Only the data's own ranges make this choice"
        if not self.by_percent:
            return f"{text}: a column reaches or crosses 0, so its percentages cannot check them."
        return f"{text}: if the weights trade percentages, the best is {listing(self.by_percent)}."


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
