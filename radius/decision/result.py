"""A decision: everything that `radius analyze` knows, in the user's names and units."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from radius.checks import Array, Indices, Mask
from radius.decision.fragility import scale_warnings
from radius.decision.margins import Margin, threshold_margins, weight_margins
from radius.decision.measurements import Measurements
from radius.decision.noise import estimated_noise
from radius.decision.scale import Scale, Scoring
from radius.decision.tabulated import full_table
from radius.decision.verdict import Standard, Verdict, judge
from radius.decision.wording import sections
from radius.display import Columns, Result, Section, text_sections
from radius.noise import Gaussian
from radius.pareto import pareto_mask
from radius.problem import Problem
from radius.radii import Radii
from radius.radii.alone import single_margins
from radius.tables import Excluded


@dataclass(frozen=True, eq=False, repr=False)
class Decision(Result):
    """The answer of `decide`. Its costlier parts are worked out when first asked for."""

    measured: Measurements
    scoring: Scoring
    scale: Scale
    radii: Radii
    standard: Standard
    excluded: list[Excluded]
    """The rows that were left out, each with its cause."""
    notes: list[str]

    @property
    def problem(self) -> Problem:
        """The options on the scale, ready for `simulate` and `regret_bounds`."""
        return self.radii.problem

    @property
    def best(self) -> tuple[str, ...]:
        """The winners' names: several if they tie, and none if nothing is feasible."""
        return self.problem.best

    @cached_property
    def pareto(self) -> Mask:
        """Which options are on the Pareto front, judged before scaling can round a lead away."""
        signs = np.where(self.scale.constant, 0, np.sign(self.scale.step))
        return pareto_mask(self.measured.means * signs)

    @cached_property
    def ranking(self) -> Indices:
        """The options from best to worst. The infeasible come last, the nearest first."""
        problem = self.problem
        return np.lexsort((~self.pareto, self.radii.to_feasible, problem.gaps, ~problem.optimal))

    @property
    def champion(self) -> int | None:
        """A winner that is not dominated. Among several, the first by name."""
        winners = np.flatnonzero(self.problem.optimal).tolist()
        return min(
            winners, key=lambda at: (not self.pareto[at], self.measured.options[at]), default=None
        )

    @property
    def runner_up(self) -> str | None:
        """The best feasible option that does not win."""
        rivals = self.ranking[len(self.best) :][:1]
        return next((self.measured.options[at] for at in rivals if self.problem.feasible[at]), None)

    @cached_property
    def ranged(self) -> list[int]:
        """The objectives that have a tolerance: all but constant columns without a threshold."""
        required = self.scoring.objectives.requirements
        return [
            at for at, constant in enumerate(self.scale.constant) if not constant or at in required
        ]

    @property
    def tolerance(self) -> Array:
        """K × d errors, in each objective's unit, that all the values may have at once."""
        steps = np.full(len(self.scale.step), np.nan)
        steps[self.ranged] = np.abs(self.scale.step[self.ranged])
        return np.outer(self.radii.rho, steps)

    def alone(self, options: Indices | None = None) -> Array:
        """Return how far each value could move alone, in its unit, for some options or all."""
        options = np.arange(len(self.radii.rho)) if options is None else options
        return single_margins(self.problem, options) * np.abs(self.scale.step)

    @cached_property
    def warnings(self) -> list[str]:
        """The ways in which the winner hangs on a scale taken from the data."""
        return scale_warnings(self.scoring, self.scale, self.measured, self.problem)

    @cached_property
    def verdict(self) -> Verdict | None:
        """Whether the runs settle the choice, or None if the table says nothing of errors."""
        if self.measured.counts is None:
            return None
        return judge(self.problem, self.scale, self.measured, self.champion, self.standard)

    @property
    def settled(self) -> bool | None:
        """The verdict in a word."""
        return self.verdict.settled if self.verdict else None

    @cached_property
    def weight_margins(self) -> list[Margin]:
        """How far each weight can move alone."""
        return weight_margins(self.problem, self.pareto, ~self.scale.constant) if self.best else []

    @cached_property
    def threshold_margins(self) -> list[Margin]:
        """How far each threshold can move alone, on the scale."""
        return threshold_margins(self.problem)

    @property
    def noise(self) -> Gaussian:
        """Gaussian noise on the scale: estimated from the runs, or else with σ = 0.1."""
        return estimated_noise(self.measured, self.scale)[0]

    def sections(self, most: int = 20) -> list[Section]:
        """Return the whole answer in words and tables, with the `most` best options in each."""
        return sections(self, most)

    def summary(self) -> list[str]:
        return [line for section in self.sections(most=1) for line in section.lines]

    def columns(self) -> Columns:
        return full_table(self)

    def __repr__(self) -> str:
        return text_sections(self.sections())
