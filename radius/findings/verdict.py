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
    margin: str | None

    def text(self, spell: Speller) -> str:
        level = f"at {number(100 * self.confidence, 8)}% confidence"
        claim = "no option is feasible" if self.champion is None else f"{self.champion} is best"
        if self.margin and self.champion is not None:
            claim += f", or behind by at most {self.margin}"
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
    safe_option: str | None

    def text(self, spell: Speller) -> str:
        text = f"It is too close to its threshold on {listing(self.objectives)}, and may miss it."
        if self.safe_option is None:
            return text
        return f"{text} The best option that surely meets every threshold is {self.safe_option}."


@dataclass(frozen=True)
class RunsSuffice(Finding):
    def text(self, spell: Speller) -> str:
        return "Apart from that, the runs would suffice."


@dataclass(frozen=True)
class FailedRuns(Finding):
    option: str
    failed: int
    runs: int
    most: float
    is_barred: bool
    """Whether it was left out for that."""
    means: tuple[float, ...]
    """Of its other runs, which are NaN if it has none."""

    @property
    def remedies(self) -> tuple[Remedy, ...]:
        return (Remedy("failures"),)

    def text(self, spell: Speller) -> str:
        text = f"{self.option} failed {self.failed:,} of {self.runs:,} runs"
        if not self.is_barred:
            return f"{text}, which its means leave out."
        limit = f"{number(100 * self.most)}% that {spell(*self.remedies)} allows"
        return f"{text}, so it cannot win: that is over the {limit}."


@dataclass(frozen=True)
class AllFailTooOften(Finding):
    remedies = (Remedy("failures"),)

    def text(self, spell: Speller) -> str:
        return f"Every option fails more often than {spell(*self.remedies)} allows."


@dataclass(frozen=True)
class MayFailRarely(Finding):
    """Options that were left out for failures which may be bad luck, and which would lead."""

    options: Sequence[str]

    def text(self, spell: Speller) -> str:
        return (
            f"{listing(self.options)} would lead but for failures that may be bad luck. More runs "
            "would show how common they are."
        )


@dataclass(frozen=True)
class BlankRuns(Finding):
    option: str
    blank: int
    runs: int

    def text(self, spell: Speller) -> str:
        return (
            f"{self.option} has no value in {self.blank:,} of {self.runs:,} runs, which may have "
            "been failures. Fill them in, or delete those rows if they were never run."
        )


@dataclass(frozen=True)
class CrossValidation(Finding):
    count: int
    is_guess: bool
    remedies = (Remedy("folds"),)

    def text(self, spell: Speller) -> str:
        guess = ", a cautious guess" if self.is_guess else ""
        return (
            f"The runs are taken as folds of {self.count}-fold cross-validation{guess}, which "
            f"share training data. {spell(*self.remedies)} sets that number, and 0 makes them "
            "independent."
        )


@dataclass(frozen=True)
class MeansAdjusted(Finding):
    def text(self, spell: Speller) -> str:
        return (
            "The options do not all share the same folds, so each mean is adjusted to what it "
            "would be on the folds that most of them ran."
        )


@dataclass(frozen=True)
class BorrowedSpreads(Finding):
    objectives: Sequence[str]
    options: Sequence[str]

    def text(self, spell: Speller) -> str:
        return (
            f"Identical runs in {listing(self.objectives)} ({listing(self.options)}) are taken to "
            "vary as much as the other options' do."
        )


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
class PairingUnused(Finding):
    rivals: Sequence[str]
    has_pieces: bool

    def text(self, spell: Speller) -> str:
        if not self.has_pieces:
            return "The pairing is not used, as this score is not made of linear pieces."
        return (
            f"The pairing is of no use against {listing(self.rivals)}: too few shared folds, or "
            "the same difference on each."
        )


class NextStep(Finding):
    """What to do about a choice that is open."""


@dataclass(frozen=True)
class Plan(NextStep):
    """The options that need more runs, the most first."""

    options: Sequence[str]
    in_all: Sequence[int]
    first: Sequence[int]
    only_to_learn_errors: bool
    paired: bool

    def text(self, spell: Speller) -> str:
        first, in_all = (self._runs(counts) for counts in (self.first, self.in_all))
        folds = ", on new folds or seeds that they share" if self.paired else ""
        if self.only_to_learn_errors:
            return f"Next: to learn the errors, make more runs ({first}) and ask again."
        forecast = "If today's means are right, "
        if self.first == self.in_all:
            return f"Next: make more runs ({first}){folds}. {forecast}that should settle it."
        return f"Next: make more runs ({first}){folds}. {forecast}{in_all} in all should settle it."

    def _runs(self, counts: Sequence[int]) -> str:
        pairs = zip(counts, self.options, strict=True)
        return listing([f"{count:,} of {name}" for count, name in pairs], most=6)


@dataclass(frozen=True)
class TooManyRivalsToPlan(NextStep):
    limit: int

    def text(self, spell: Speller) -> str:
        return f"Next: make a shortlist. There is no plan for over {self.limit:,} open rivals."


@dataclass(frozen=True)
class NoPlanWithoutErrors(NextStep):
    def text(self, spell: Speller) -> str:
        return "No plan can be made while that error is unknown."


@dataclass(frozen=True)
class FoldsCannotHelp(NextStep):
    def text(self, spell: Speller) -> str:
        return "More folds of the same data are unlikely to settle it. That takes more data."


@dataclass(frozen=True)
class NoPracticalPlan(NextStep):
    limit: int

    def text(self, spell: Speller) -> str:
        return f"No practical number of runs (up to {self.limit:,} more of each) should settle it."


@dataclass(frozen=True)
class SettledMargin(NextStep):
    champion: str
    margin: str
    indifference: float | str

    @property
    def remedies(self) -> tuple[Remedy, ...]:
        return (Remedy("indifference", self.indifference),)

    def text(self, spell: Speller) -> str:
        return (
            f"The runs already show that {self.champion} is behind by at most {self.margin}. If "
            f"that will do, give {spell(*self.remedies)}"
        )


@dataclass(frozen=True)
class Assumptions(Finding):
    sequential: bool
    remedies = (Remedy("sequential", True),)

    def text(self, spell: Speller) -> str:
        text = "This assumes the stated score, and runs that are normal, log-normal or 0/1."
        if self.sequential:
            return f"{text} It holds however often you ask."
        return f"{text} To ask again after every few runs, use {spell(*self.remedies)}."
