"""The verdict: whether the runs settle the choice, and if not, what keeps it open."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from radius.checks import Array, Indices
from radius.findings import Finding, sentences
from radius.output.cells import Columns
from radius.output.text import Result
from radius.problem import Problem


@dataclass(frozen=True, eq=False, repr=False)
class Verdict(Result):
    problem: Problem
    settled: bool
    runs_suffice: bool
    """Whether the runs would settle it, were the trade-off the user's and no run left blank."""
    open_rivals: Indices
    """The options that may still be better, the most threatening first."""
    open_thresholds: list[str]
    """The objectives in which the winner may miss its threshold."""
    runs: Indices
    more_runs: Indices | None
    """The plan, a forecast with a reserve. None if no practical number of runs will do."""
    next_runs: Indices | None
    """The plan's first batch."""
    findings: list[Finding]
    """The ruling first, then its reasons, the plan and the assumptions."""
    _draw_chances: Callable[[], tuple[Array, int]]

    @property
    def p_best(self) -> Array:
        """Each option's probability of being best, which is an estimate."""
        return self._chances[0]

    @property
    def draws(self) -> int:
        """How many draws `p_best` is estimated from."""
        return self._chances[1]

    @cached_property
    def _chances(self) -> tuple[Array, int]:
        return self._draw_chances()

    def summary(self) -> list[str]:
        return sentences(self.findings)

    def columns(self) -> Columns:
        unplanned = np.full(len(self.runs), np.nan)
        return {
            "option": self.problem.options,
            "runs": self.runs,
            "more_runs": unplanned if self.more_runs is None else self.more_runs,
            "p_best": self.p_best,
        }
