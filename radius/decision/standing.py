"""The state of a race: who is out and why, who leads, and how it came to that."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np

from radius.checks import Array, Indices, Mask
from radius.decision.measurements import in_order_of_appearance
from radius.output.cells import Columns
from radius.output.text import Result, listing, plural, subject
from radius.statistics.samples import Runs

_GROWTH = 1.04  # of the rounds between two looks, so that all looks together take linear time


class RaceRuns(NamedTuple):
    """Every run so far, failed ones too."""

    names: Sequence[str]
    option: Indices
    round: Indices
    values: Array
    """N × d, with NaN for a failed run."""

    @property
    def has_failed(self) -> Mask:
        return np.isnan(self.values.sum(axis=1))

    def select(self, kept: Mask) -> RaceRuns:
        return RaceRuns(self.names, self.option[kept], self.round[kept], self.values[kept])

    def of_options(self, names: Collection[str]) -> Mask:
        """Say which runs are of these options."""
        wanted = set(names)
        return np.array([name in wanted for name in self.names])[self.option]

    def finished(self) -> tuple[list[str], Runs]:
        """Return the runs that did not fail, and the names of the options that have any."""
        good = self.select(~self.has_failed)
        codes, option = in_order_of_appearance(good.option)
        rounds = np.unique(good.round, return_inverse=True)[1]
        return [self.names[code] for code in codes.tolist()], Runs(option, good.values, rounds)


class Exit(NamedTuple):
    """When and why an option was dropped."""

    rounds: int
    cause: Literal["beaten", "threshold", "failures", "score"]
    by: str = ""

    def reason(self) -> str:
        """Return the cause in a few words."""
        others = {
            "threshold": "misses a threshold",
            "failures": "fails too often",
            "score": "has no score",
        }
        return others.get(self.cause, f"beaten by {subject(self.by)}")


class Look(NamedTuple):
    """How the options that were still in compared with the leader, in the score's own unit."""

    rounds: int
    leader: str
    options: list[str]
    behind: Array
    reach: Array
    """An option is surely behind by `behind` − `reach`. It is infinite while nothing is known."""


@dataclass(frozen=True, eq=False, repr=False)
class Standing(Result):
    entrants: int
    rounds: int = 0
    runs: int = 0
    left: tuple[str, ...] = ()
    """The options that have run and are still in, the best first."""
    exits: Mapping[str, Exit] = field(default_factory=dict)
    champion: str | None = None
    """The best of those left that, so far, meets every threshold and fails seldom enough."""
    open_rivals: tuple[str, ...] = ()
    """Those left that may be ahead of the champion by more than the margin."""
    is_over: bool = False
    since: int = 0
    """The first round that is compared. Comparisons start afresh when an option comes back."""
    steady: tuple[str, ...] = ()
    """The columns that are taken as exact, as they have not varied."""
    looks: tuple[Look, ...] = ()
    unit: str = "score"
    """What the looks measure, such as "time (s)"."""

    @property
    def next_look(self) -> int:
        """After how many rounds the runs are next looked at."""
        return max(self.rounds + 1, math.floor(self.rounds * _GROWTH))

    @property
    def runs_saved(self) -> int:
        """How many more runs it would have taken to run every option in every round."""
        return max(self.entrants * self.rounds - self.runs, 0)

    def summary(self) -> list[str]:
        length = f"{self.runs:,} runs in {self.rounds:,} {plural('round', self.rounds)}"
        if not self.is_over:
            return [f"Not settled after {length}. Left: {listing(self.left)}."]
        winner = "no option can win" if self.champion is None else f"{subject(self.champion)} wins"
        return [f"Settled after {length}: {winner}."]

    def columns(self) -> Columns:
        out = sorted(self.exits.items(), key=lambda pair: -pair[1].rounds)
        staying = [
            "wins" if self.is_over and name == self.champion else "still in" for name in self.left
        ]
        return {
            "option": [*self.left, *(name for name, _ in out)],
            "rounds": [*(self.rounds for _ in self.left), *(each.rounds for _, each in out)],
            "outcome": [*staying, *(each.reason() for _, each in out)],
        }
