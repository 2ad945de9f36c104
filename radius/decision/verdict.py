"""The verdict: whether the runs settle the choice, and if not, what keeps it open."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from radius.checks import Array, Indices, Mask
from radius.decision.measurements import Measurements
from radius.decision.plan import MOST_EXTRA_RUNS, MOST_OPEN_RIVALS, plan_runs
from radius.decision.scale import Scale
from radius.display import Columns, Result, listing, number
from radius.preferences import Constrained
from radius.problem import TIE, Problem

if TYPE_CHECKING:
    from radius.decision.evidence import Evidence


@dataclass(frozen=True)
class Standard:
    """How sure is sure enough."""

    confidence: float
    indifference: float
    """A rival that is better by no more than this, in score, does not count as better."""
    sequential: bool
    seed: int


@dataclass(frozen=True, eq=False, repr=False)
class Verdict(Result):
    problem: Problem
    standard: Standard
    champion: int | None
    """The option on trial: a winner that is not dominated, or None if nothing is feasible."""
    settled: bool
    open_rivals: Indices
    """The options that may still be better, the most threatening first."""
    open_thresholds: list[str]
    """The objectives in which the champion may miss its threshold."""
    unknown: Mask
    """K × d: the errors that matter, and of which the table tells nothing."""
    paired: bool
    pairing: list[str]
    """Where the pairing could not be used, or tells another story than the means."""
    runs: Indices
    more_runs: Indices | None
    """The plan, a forecast. None if no practical number of runs will settle the choice."""
    p_best: Array
    draws: int
    low: Array
    high: Array
    """With `low`, the ends of every mean's interval, on the scale."""

    def summary(self) -> list[str]:
        return [
            *self._finding(),
            *self._unknown_errors(),
            *self.pairing,
            *self.plan(),
            self._assumptions(),
        ]

    def _finding(self) -> list[str]:
        name, margin = self.problem.option_name, self.standard.indifference
        level = f"at {number(100 * self.standard.confidence, 8)}% confidence"
        claim = (
            "no option is feasible" if self.champion is None else f"{name(self.champion)} is best"
        )
        if margin and self.champion is not None:
            claim += f", or within {number(margin)} of the best score"
        if self.settled:
            return [f"Settled {level}: {claim}."]
        lines = [f"Not settled {level} that {claim}."]
        if len(self.open_rivals):
            rivals = listing([name(rival) for rival in self.open_rivals.tolist()])
            lines.append(
                f"{rivals} may still be {'feasible' if self.champion is None else 'better'}."
            )
        if self.open_thresholds:
            lines.append(f"It may miss the threshold on {listing(self.open_thresholds)}.")
        if self.champion is not None and self.p_best[self.champion] > self.standard.confidence:
            lines.append("The verdict is stricter than P(best): it takes every error at its worst.")
        return lines

    def _unknown_errors(self) -> list[str]:
        if not self.unknown.any():
            return []
        options = listing(
            [
                self.problem.option_name(at)
                for at in np.flatnonzero(self.unknown.any(axis=1)).tolist()
            ]
        )
        columns = listing(
            [self.problem.objectives[at] for at in np.flatnonzero(self.unknown.any(axis=0))]
        )
        return [
            f"The error in {columns} is unknown for {options}: one run, or identical runs, do not "
            f"show it. If a column has no error, declare it with --exact. If it holds 0/1 "
            f"outcomes and shows only 0, give its --range."
        ]

    def plan(self) -> list[str]:
        """Return the plan in sentences."""
        if self.settled:
            return []
        if self.more_runs is None:
            if len(self.open_rivals) > MOST_OPEN_RIVALS:
                return [
                    f"Plan: none, as over {MOST_OPEN_RIVALS:,} rivals are open. Shortlist first."
                ]
            if self._blind:
                return ["Plan: none can be made while that error is unknown."]
            return [
                f"Plan: no practical number of runs (up to {MOST_EXTRA_RUNS:,} more of "
                "each) should "
                f"settle it."
                + " An --indifference margin lets a near-tie settle."
                * bool(len(self.open_rivals))
            ]
        order = np.argsort(-self.more_runs, kind="stable")[: np.count_nonzero(self.more_runs)]
        runs = listing(
            [f"{self.more_runs[at]:,} of {self.problem.option_name(at)}" for at in order.tolist()],
            8,
        )
        if self._blind:
            return [f"Plan: to learn the errors, make more runs ({runs}) and ask again."]
        folds = ", on new folds or seeds that they share" * self.paired
        return [
            f"Plan, a forecast if today's means and spreads hold: make more runs ({runs}){folds}."
        ]

    @property
    def _blind(self) -> bool:
        champion = [] if self.champion is None else [self.champion]
        return bool(self.unknown[[*self.open_rivals.tolist(), *champion]].any())

    def _assumptions(self) -> str:
        looks = (
            "It holds however often you ask."
            if self.standard.sequential
            else "To ask again after every few runs, use --sequential."
        )
        chances = f" P(best) is an estimate from {self.draws:,} draws." if self.draws else ""
        if self.draws and self.unknown.any():
            chances += " In it, an unknown spread is borrowed from the other options."
        return (
            f"This assumes the stated scale, and independent runs that are normal or 0/1; "
            f"rare large failures defeat it. {looks}{chances}"
        )

    def columns(self) -> Columns:
        unplanned = np.full(len(self.runs), np.nan)
        return {
            "option": self.problem.options,
            "runs": self.runs,
            "more_runs": unplanned if self.more_runs is None else self.more_runs,
            "p_best": self.p_best,
        }


def judge(
    problem: Problem, scale: Scale, measured: Measurements, champion: int | None, standard: Standard
) -> Verdict:
    """Settle the choice if the champion's worst case beats every rival's best, less the margin."""
    # These load SciPy, which a table without runs should not wait for.
    from radius.decision.chances import chances_of_being_best
    from radius.decision.evidence import Evidence

    evidence = Evidence(
        problem, scale, measured, champion, standard.confidence, standard.sequential
    )
    everyone, now = np.arange(len(problem.means)), np.zeros(1, dtype=np.intp)
    rivals, margin = everyone[everyone != champion], standard.indifference + TIE
    leads = evidence.leads(rivals, now, now)
    open_rivals = rivals[np.argsort(leads, kind="stable")[: np.count_nonzero(leads < -margin)]]
    low, high = (evidence.corner(everyone, now, sign) for sign in (-1, 1))
    doubted = []
    if champion is not None and isinstance(problem.preference, Constrained):
        doubted = [
            problem.objectives[at]
            for at in np.flatnonzero(low[champion] < problem.preference.lower)
        ]
    settled = not len(open_rivals) and not doubted
    p_best, draws = chances_of_being_best(evidence, standard.seed)
    return Verdict(
        problem=problem,
        standard=standard,
        champion=champion,
        settled=settled,
        open_rivals=open_rivals,
        open_thresholds=doubted,
        unknown=evidence.unknown,
        paired=evidence.paired,
        pairing=_pairing(evidence, open_rivals),
        runs=evidence.columns.counts,
        more_runs=np.zeros_like(everyone) if settled else plan_runs(evidence, open_rivals, margin),
        p_best=p_best,
        draws=draws,
        low=low,
        high=high,
    )


def _pairing(evidence: "Evidence", open_rivals: Indices) -> list[str]:
    if not evidence.paired or evidence.champion is None:
        return []
    name, differences, lines = evidence.problem.option_name, evidence.differences, []
    counts, champion = evidence.columns.counts, evidence.champion
    partly = (differences.counts < counts) | (differences.counts < counts[champion])
    if partly.any():
        lines.append(
            "The options do not all share the same folds. The means and P(best) take every run, "
            "and the verdict compares two options on the folds that they share."
        )
    ahead = partly & (differences.means.sum(axis=1) < -TIE) & evidence.problem.feasible
    if ahead.any():
        names = listing([name(at) for at in np.flatnonzero(ahead).tolist()])
        lines.append(f"On the folds that they share, {name(champion)} is behind {names}.")
    if len(apart := open_rivals[np.isnan(differences.spreads[open_rivals]).all(axis=1)]):
        lines.append(
            "The pairing is of no use against "
            f"{listing([name(at) for at in apart.tolist()])}: too few "
            f"shared folds, the same difference on each, or 0/1 outcomes. The plan does without it."
        )
    return lines
