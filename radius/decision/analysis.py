"""The analysis of a table: everything that a decision knows, as numbers and findings."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Self

import numpy as np

from radius.checks import Array, Indices, InputError, Mask, position
from radius.decision.cautions import (
    ignored_noisy_columns,
    own_deviations,
    parameters_of,
    refuse_bare_thresholds,
    repeated_names,
    table_remarks,
)
from radius.decision.measurements import Measurements, measure, read_rows
from radius.decision.raced import is_race, measure_log, replayed, unranked_options
from radius.decision.reliability import doubts_about, may_be_bad_luck, without_unreliable
from radius.decision.request import Request
from radius.decision.roles import assign_roles, wanted_columns
from radius.decision.scale import Scale, Scoring
from radius.decision.score_unit import ScoreUnit
from radius.decision.scores import with_directions
from radius.decision.standing import Standing
from radius.decision.trade_off import conditions
from radius.decision.verdict import Verdict
from radius.decision.widths import ball_widths
from radius.findings import Finding
from radius.findings.scale import NoiseOrigin, ScaleDecides
from radius.findings.verdict import FailedRuns, MayFailRarely, NoErrorsGiven
from radius.noise import Gaussian, Resampled
from radius.noise.covariances import diagonal_covariances
from radius.pareto import pareto_mask
from radius.preferences import Preference
from radius.problem import Problem, merit
from radius.radii import FrontRadius, Radii, front_radius, preference_radii
from radius.radii.preference_margins import Margin, threshold_margins, weight_margins
from radius.radii.valid_radii import single_moves
from radius.remedies import Remedy
from radius.statistics.samples import Sample
from radius.tables import Excluded, Rows, Source, Table, arranged_table

if TYPE_CHECKING:
    from radius.decision.judging import Judge

MOST_FRONT_VALUES = 20_000
"""Options × objectives for which the front's radius is found, in more than three objectives."""

DEFAULT_SIGMA = 0.1
"""The noise of one run, on the scale, where a table does not show it."""


def table_for(source: Source, request: Request) -> Table:
    """Read a source in the way that a request asks."""
    hints = {name: getattr(request, name) for name in ("sheet", "decimal", "encoding", "transpose")}
    return arranged_table(source, wanted_columns(request), request.name, **hints)


@dataclass(frozen=True, eq=False, repr=False)
class Analysis:
    """The costlier parts are worked out when first asked for."""

    request: Request
    measured: Measurements
    scoring: Scoring
    scale: Scale
    radii: Radii
    excluded: list[Excluded]
    """The rows that were left out, each with its cause."""
    remarks: list[Finding]
    """What was skipped or assumed on the way."""
    failures: list[FailedRuns]
    """The options that have failed runs, the worst first."""
    standing: Standing | None
    """How the race stands, if the table is the log of one."""
    name_columns: list[str]
    """The columns that the options' names are from. With none, they are numbered from 1."""
    _parameters_of: Callable[[int], dict[str, str]] | None
    _rows: Rows

    @classmethod
    def of(
        cls,
        source: Source,
        request: Request,
        preference: Preference | None = None,
        *,
        stated: Collection[str] = (),
        standing: Standing | None = None,
    ) -> Self:
        """Take a table through its columns' roles, its rows and its means to a problem.

        A `preference` stands in for the request's family and weights. `stated` is as for
        `Request.with_implied`. A race gives its `standing`, which spares replaying its log.
        """
        request = request.for_table(source)
        table = table_for(source, request)
        request = request.with_implied(table.settings, stated)
        roles = assign_roles(table, request)
        rows = every_row = read_rows(table, roles, runs=request.runs)
        failures: list[FailedRuns] = []
        if request.runs:
            rows, failures = without_unreliable(rows, request.failures)
        units = rows.units[: len(roles.objectives.columns)]
        scoring = Scoring.of(roles.objectives, units, request, preference)
        refuse_bare_thresholds(scoring, rows.findings)
        remarks = [*table.findings, *rows.findings, *own_deviations(table, roles, request)]
        if is_race(table, roles, request):
            standing = standing or replayed(table, every_row, scoring, request)
            measured, scoring, notes = measure_log(table, rows, scoring, request, standing)
            remarks += notes
        else:
            measured = measure(table, rows, roles, request)
        objectives = with_directions(scoring.objectives, measured)
        scoring = replace(scoring, objectives=objectives)
        scoring.check_thresholds(rows.values)
        scale = scoring.scale(measured.means)
        problem = scoring.problem(measured.means, scale, objectives.weights, measured.options)
        widths = ball_widths(request.widths, measured, scale, objectives.exact)
        radii = preference_radii(problem, request.rho_star, request.method, widths=widths)

        remarks += [*repeated_names(rows, request), *table_remarks(measured, scoring, scale)]
        wants_verdict = request.changes().keys() & {"confidence", "indifference", "sequential"}
        if wants_verdict and measured.errors is None:
            remarks.append(NoErrorsGiven())
        names = [table.names[at] for at in roles.naming]
        parameters = partial(parameters_of, table, rows, roles, runs=request.runs)
        # Only a table with parameters is kept, as a large one takes much memory.
        accounts = (
            rows.excluded,
            remarks,
            failures,
            standing,
            names,
            parameters if table.parameters else None,
            rows,
        )
        return cls(request, measured, scoring, scale, radii, *accounts)

    @property
    def problem(self) -> Problem:
        """The options on the scale, ready for `simulate` and `regret_bounds`."""
        return self.radii.problem

    @property
    def best(self) -> tuple[str, ...]:
        """The winners' names: several if they tie, and none if nothing is feasible."""
        return self.problem.best

    @cached_property
    def parameters(self) -> dict[str, str]:
        """The champion's parameters, if a tool's export has them."""
        if self._parameters_of is None or self.champion is None:
            return {}
        return self._parameters_of(self.champion)

    @cached_property
    def pareto(self) -> Mask:
        """Which options are on the Pareto front, judged before scaling can round a lead away."""
        means, signs = self.measured.means, self.scoring.objectives.signs
        # Where neither more nor less is always better, only an equal value is no worse.
        both_ways = means[:, (signs == 0) & ~self.scale.constant]
        return pareto_mask(np.hstack([self._oriented_means, both_ways, -both_ways]))

    @cached_property
    def front(self) -> FrontRadius | None:
        """The front's radius, with the same widths as `radii`.

        It is None if a column has no direction, or for a large table in many objectives.
        """
        means, scale = self._oriented_means, self.scale
        is_large = means.shape[1] > 3 and means.size > MOST_FRONT_VALUES
        if is_large or not self.scoring.objectives.signs[~scale.constant].all():
            return None
        widths = np.where(scale.constant, 0, self.radii.balls.widths * np.abs(scale.step))
        named = Problem(means, options=self.measured.options, objectives=scale.objectives)
        return front_radius(named, widths=widths)

    @property
    def _oriented_means(self) -> Array:
        return self.measured.means * np.where(self.scale.constant, 0, self.scoring.objectives.signs)

    @cached_property
    def ranking(self) -> Indices:
        """The options from best to worst. The infeasible come last, the nearest first."""
        problem = self.problem
        return np.lexsort((~self.pareto, self.radii.to_feasible, problem.gaps, ~problem.optimal))

    @property
    def champion(self) -> int | None:
        """A winner that is not dominated. Among several, the first by name."""
        if self.standing and self.standing.champion is not None:
            return self.measured.options.index(self.standing.champion)
        winners = np.flatnonzero(self.problem.optimal).tolist()
        return min(
            winners, key=lambda at: (not self.pareto[at], self.measured.options[at]), default=None
        )

    @property
    def runner_up(self) -> str | None:
        """The best feasible option that does not win."""
        problem = self.problem
        gaps = np.where(problem.feasible & ~problem.optimal, problem.gaps, np.inf)
        closest = np.flatnonzero((gaps == gaps.min()) & np.isfinite(gaps))
        return (
            self.measured.options[closest[self.pareto[closest].argmax()]] if len(closest) else None
        )

    @cached_property
    def ranged(self) -> list[int]:
        """The objectives that have a tolerance: all but constant ones that play no part."""
        is_ranged = ~self.scale.constant | (not self.scoring.is_weighted)
        is_ranged[self.scoring.objectives.limited] = True
        return np.flatnonzero(is_ranged).tolist()

    @property
    def tolerance(self) -> Array:
        """K × d errors, in each objective's unit, that all the values may have at once."""
        steps = np.full(len(self.scale.step), np.nan)
        steps[self.ranged] = np.abs(self.scale.step[self.ranged])
        return self.radii.tolerance * steps

    def alone(self, options: Indices | None = None) -> Array:
        """Return how far each value could move alone, in its unit: K × d, or for some options."""
        options = np.arange(len(self.radii.rho)) if options is None else options
        return single_moves(self.problem, options) * np.abs(self.scale.step)

    @cached_property
    def cautions(self) -> list[Finding]:
        """The ways in which the winner hangs on a scale taken from the data."""
        facts = self.measured, self.scoring, self.scale, self.problem
        return [*conditions(*facts), *ignored_noisy_columns(*facts)]

    @cached_property
    def score_unit(self) -> ScoreUnit:
        """How to tell a difference in score in the user's units."""
        return ScoreUnit.of(self.problem, self.scale)

    @cached_property
    def verdict(self) -> Verdict | None:
        """Whether the runs settle the choice, or None if the table says nothing of errors."""
        return self._judge.verdict() if self._judge else None

    def is_good_enough(self, option: str) -> bool | None:
        """Say whether an option is settled as best, or as within the indifference margin.

        Return False if it surely is not, as when it fails too often, and None if that is open.
        """
        if self.standing and (out := self.standing.exits.get(option)):
            if out.cause != "beaten" or not self.request.indifference:
                return False
            if option not in self.measured.options:
                return None
        for each in self.failures:
            if each.option == option and each.is_barred:
                is_open = self.standing or may_be_bad_luck(each, self.request.confidence)
                return None if is_open else False
        if option not in self.measured.options and any(option == row.name for row in self.excluded):
            return None
        place = position(option, self.measured.options, "option")
        is_good = self._judge.is_good_enough(place) if self._judge else None
        return None if is_good and self._doubts_about(place) else is_good

    @cached_property
    def _judge(self) -> Judge | None:
        if (sample := self._sample()) is None:
            return None
        from radius.decision.judging import Judge

        obstacles: list[Finding] = [
            each for each in self.cautions if isinstance(each, ScaleDecides)
        ]
        if self.champion is not None:
            obstacles += self._doubts_about(self.champion)
        if self.standing:
            obstacles += unranked_options(self.standing, self.measured)
        elif unlucky := [each.option for each in self.failures if self._would_lead(each)]:
            obstacles.append(MayFailRarely(unlucky))
        facts = self.problem, sample, self.request, self.score_unit
        return Judge(*facts, self.champion, obstacles, self.standing)

    def _doubts_about(self, option: int) -> list[Finding]:
        if not self.request.runs:
            return []
        name, most = self.measured.options[option], self.request.failures
        return list(doubts_about(name, self._rows, self.failures, most))

    def _would_lead(self, failure: FailedRuns) -> bool:
        """Say whether an option that may have been left out by bad luck looks best."""
        if not failure.is_barred or not may_be_bad_luck(failure, self.request.confidence):
            return False
        means = np.array(failure.means)
        if np.isnan(means).any():
            return False
        problem, scale = self.problem, self.scale
        point = scale.scaled(means)
        # With a single option left, no column has a range, and a better value is all that shows.
        is_ahead = (point[scale.constant & (self.scoring.objectives.weights > 0)] > 0).any()
        best = problem.values[problem.optimal].max(initial=-np.inf)
        return bool(
            problem.preference.feasible(point)
            and (is_ahead or merit(problem.preference, point) > best)
        )

    @property
    def settled(self) -> bool | None:
        """The verdict in a word."""
        return self.verdict.settled if self.verdict else None

    @cached_property
    def weight_margins(self) -> list[Margin]:
        """How far each weight can move alone."""
        if not (self.best and self.scoring.is_weighted):
            return []
        # What dominates a feasible option is feasible too, unless a threshold goes against it.
        contenders = self.pareto | (not self.problem.preference.monotone)
        return weight_margins(self.problem, contenders, ~self.scale.constant)

    @cached_property
    def threshold_margins(self) -> list[Margin]:
        """How far each threshold can move alone, on the scale."""
        return threshold_margins(self.problem)

    @property
    def noise(self) -> Gaussian:
        """Gaussian noise on the scale: estimated from the runs, or else with σ = 0.1."""
        if (sample := self._sample()) is None:
            return Gaussian(sigma=DEFAULT_SIGMA)
        spreads = sample.summaries.spreads
        if sample.runs is None:
            return Gaussian(sigma=np.nan_to_num(spreads, nan=DEFAULT_SIGMA))
        assumed = np.where(np.isnan(spreads), DEFAULT_SIGMA**2, 0)
        return Gaussian(sample.covariances() + diagonal_covariances(assumed))

    @property
    def resampled(self) -> Resampled:
        """The runs themselves as noise on the scale."""
        if (runs := self.measured.runs) is None:
            raise InputError("resampling needs single runs: give ", Remedy("runs", True))
        ordered = self.scale.scaled(runs.values)[np.argsort(runs.option, kind="stable")]
        return Resampled(np.split(ordered, np.cumsum(np.bincount(runs.option))[:-1]))

    @property
    def noise_origin(self) -> NoiseOrigin:
        """Where `noise` comes from."""
        errors = self.measured.errors
        has_gaps = errors is None or np.isnan(errors.spreads).any()
        return NoiseOrigin(errors is not None, DEFAULT_SIGMA if has_gaps else None)

    def _sample(self) -> Sample | None:
        return self.scale.sample(
            self.measured, self.problem.means, sequential=self.request.sequential
        )
