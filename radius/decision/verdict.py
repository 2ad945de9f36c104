"""The verdict: whether the runs settle the choice, and if not, what keeps it open."""

from dataclasses import dataclass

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
    open_rivals: Indices
    """The options that may still be better, the most threatening first."""
    open_thresholds: list[str]
    """The objectives in which the winner may miss its threshold."""
    runs: Indices
    more_runs: Indices | None
    """The plan, a forecast. None if no practical number of runs will settle the choice."""
    p_best: Array
    draws: int
    """How many draws `p_best` is estimated from."""
    low: Array
    high: Array
    """With `low`, the K × d ends of every mean's interval, on the scale."""
    findings: list[Finding]
    """The ruling first, then its reasons, the plan and the assumptions."""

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
