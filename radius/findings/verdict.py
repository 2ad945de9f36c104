"""Whether the runs settle the choice, what keeps it open, and what to do next."""

from collections.abc import Sequence
from dataclasses import dataclass

from radius.findings import Finding
from radius.output.cells import number
from radius.output.text import listing
from radius.remedies import Remedy, Speller


@dataclass(frozen=True)
class NoErrorsGiven(Finding):
    remedies = (
        Remedy("runs", True),
        Remedy("sd"),
        Remedy("count"),
    )

    def text(self, spell: Speller) -> str:
        runs, sd, count = map(spell, self.remedies)
        return f"There is no verdict without errors: give {runs}, or {sd} and {count}."


@dataclass(frozen=True)
class Ruling(Finding):
    """`champion` is None if the claim is that no option is feasible."""

    settled: bool
    champion: str | None
    confidence: float
    indifference: float

    def text(self, spell: Speller) -> str:
        level = f"at {number(100 * self.confidence, 8)}% confidence"
        claim = "no option is feasible" if self.champion is None else f"{self.champion} is best"
        if self.indifference and self.champion is not None:
            claim += f", or within {number(self.indifference)} of the best score"
        return (
            f"Settled {level}: {claim}." if self.settled else f"Not settled {level} that {claim}."
        )


@dataclass(frozen=True)
class OpenRivals(Finding):
    names: Sequence[str]
    has_champion: bool

    def text(self, spell: Speller) -> str:
        return (
            f"{listing(self.names)} may still be {'better' if self.has_champion else 'feasible'}."
        )


@dataclass(frozen=True)
class OpenThresholds(Finding):
    objectives: Sequence[str]

    def text(self, spell: Speller) -> str:
        return f"It may miss the threshold on {listing(self.objectives)}."


@dataclass(frozen=True)
class StricterThanChance(Finding):
    def text(self, spell: Speller) -> str:
        return "The verdict is stricter than P(best): it takes every error at its worst."


@dataclass(frozen=True)
class UnknownErrors(Finding):
    objectives: Sequence[str]
    options: Sequence[str]
    remedies = (
        Remedy("exact"),
        Remedy("ranges"),
    )

    def text(self, spell: Speller) -> str:
        exact, ranges = map(spell, self.remedies)
        return (
            f"The error in {listing(self.objectives)} is unknown for {listing(self.options)}: one "
            f"run, or identical runs, do not show it. If a column has no error, declare it with "
            f"{exact}. If it holds 0/1 outcomes and shows only 0, give its {ranges}."
        )


@dataclass(frozen=True)
class FoldsNotAllShared(Finding):
    def text(self, spell: Speller) -> str:
        return (
            "The options do not all share the same folds. The means and P(best) take every run, "
            "and the verdict compares two options on the folds that they share."
        )


@dataclass(frozen=True)
class BehindOnSharedFolds(Finding):
    champion: str
    rivals: Sequence[str]

    def text(self, spell: Speller) -> str:
        return f"On the folds that they share, {self.champion} is behind {listing(self.rivals)}."


@dataclass(frozen=True)
class PairingUnused(Finding):
    rivals: Sequence[str]

    def text(self, spell: Speller) -> str:
        return (
            f"The pairing is of no use against {listing(self.rivals)}: too few shared folds, the "
            f"same difference on each, or 0/1 outcomes. The plan does without it."
        )


@dataclass(frozen=True)
class Plan(Finding):
    """`more_runs` pairs options with their further runs, the most first."""

    more_runs: Sequence[tuple[str, int]]
    only_to_learn_errors: bool
    paired: bool

    def text(self, spell: Speller) -> str:
        runs = listing([f"{count:,} of {name}" for name, count in self.more_runs], most=8)
        if self.only_to_learn_errors:
            return f"Plan: to learn the errors, make more runs ({runs}) and ask again."
        folds = ", on new folds or seeds that they share" if self.paired else ""
        return (
            f"Plan, a forecast if today's means and spreads hold: make more runs ({runs}){folds}."
        )


@dataclass(frozen=True)
class TooManyRivalsToPlan(Finding):
    limit: int

    def text(self, spell: Speller) -> str:
        return f"Plan: none, as over {self.limit:,} rivals are open. Shortlist first."


@dataclass(frozen=True)
class NoPlanWithoutErrors(Finding):
    def text(self, spell: Speller) -> str:
        return "Plan: none can be made while that error is unknown."


@dataclass(frozen=True)
class NoPracticalPlan(Finding):
    limit: int
    has_open_rivals: bool
    remedies = (Remedy("indifference"),)

    def text(self, spell: Speller) -> str:
        text = (
            f"Plan: no practical number of runs (up to {self.limit:,} more of each) should settle "
            "it."
        )
        if self.has_open_rivals:
            text += f" An {spell(*self.remedies)} margin lets a near-tie settle."
        return text


@dataclass(frozen=True)
class Assumptions(Finding):
    sequential: bool
    draws: int
    spreads_borrowed: bool
    remedies = (Remedy("sequential", True),)

    def text(self, spell: Speller) -> str:
        text = (
            "This assumes the stated scale, and independent runs that are normal or 0/1; "
            "rare large failures defeat it."
        )
        if self.sequential:
            text += " It holds however often you ask."
        else:
            text += f" To ask again after every few runs, use {spell(*self.remedies)}."
        if self.draws:
            text += f" P(best) is an estimate from {self.draws:,} draws."
        if self.draws and self.spreads_borrowed:
            text += " In it, an unknown spread is borrowed from the other options."
        return text
