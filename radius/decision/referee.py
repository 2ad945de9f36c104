"""The rules of a race. Importing this loads SciPy.

A race and the analysis of its log both take these looks at the same runs, so they agree. Every
limit is the verdict's own for any number of looks, and docs/racing.md adds up their error rates.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from scipy.special import bdtrc

from radius.checks import Array, Indices
from radius.decision.judging import evidence_for
from radius.decision.measurements import Measurements, alphabetical_ranks, measure_race
from radius.decision.reliability import is_too_often
from radius.decision.request import Request
from radius.decision.scale import Scoring
from radius.decision.score_unit import ScoreUnit
from radius.decision.scores import with_directions, without_a_score
from radius.decision.standing import Exit, Look, RaceRuns, Standing
from radius.decision.steady import STEADY_ROUNDS, steady_columns, taken_as_exact
from radius.problem import Problem, merit
from radius.statistics.evidence import Evidence
from radius.statistics.levels import UNBOUNDED, Level

_PACERS = 2  # a steady runner-up can beat an option sooner than a noisy leader does
_PATIENCE = 30  # rounds in which a score may have no value, as a ratio to a rate that is still 0


@dataclass(frozen=True, eq=False)
class _Field:
    """The options that have finished a run, as they compare now."""

    problem: Problem
    unit: ScoreUnit
    evidence: Callable[[int], Evidence]
    leads: Callable[[int], Array]
    """The least by which an option leads each."""

    def surely_missing(self) -> set[str]:
        """Return the options that surely miss a threshold."""
        misses = self.evidence(0).surely_misses(np.arange(len(self.problem.means)))
        return {self.problem.options[at] for at in np.flatnonzero(misses)}


@dataclass(frozen=True, eq=False)
class Referee:
    scoring: Scoring
    request: Request

    def replay(self, standing: Standing, runs: RaceRuns) -> Standing:
        """From a standing on, take every look that a race took at these runs."""
        rounds = np.unique(runs.round)
        while len(later := rounds[rounds >= standing.rounds]):
            due = max(standing.next_look, int(later[0]) + 1)  # rounds may have been filtered out
            standing = self.look(standing, runs.select(runs.round < due))
        return standing

    def look(self, before: Standing, runs: RaceRuns) -> Standing:
        """Drop the options that surely cannot win, and say whether the race is over."""
        rounds, exits = int(runs.round.max()) + 1, dict(before.exits)
        entered, doubtful, unreliable = self._by_failures(runs)
        _drop(exits, unreliable, Exit(rounds, "failures"))
        standing = Standing(
            before.entrants, rounds, len(runs.round), since=before.since, looks=before.looks
        )
        if not runs.has_failed.all():
            standing = self._judged(standing, before, runs, exits, doubtful)
        if before.exits.keys() - exits.keys():  # the machine may have drifted while they were out
            standing = replace(standing, since=rounds, champion=None, is_over=False)
        unranked = tuple(sorted(entered - {*standing.left, *exits}))
        is_over = len(exits) == before.entrants or (
            standing.is_over and not unranked and len(entered) == before.entrants
        )
        left, open_rivals = standing.left + unranked, standing.open_rivals + unranked
        return replace(standing, left=left, exits=exits, open_rivals=open_rivals, is_over=is_over)

    def _by_failures(self, runs: RaceRuns) -> tuple[set[str], set[str], set[str]]:
        """Return the options that have run, have failed too often so far, and surely will."""
        names, most = np.array(runs.names, dtype=object), self.request.failures
        tried = np.bincount(runs.option, minlength=len(names))
        failed = np.bincount(runs.option[runs.has_failed], minlength=len(names))
        alpha = Level(1 - self.request.confidence, sequential=True).at_count(tried)
        is_doubtful = is_too_often(failed, tried, most)
        is_sure = is_doubtful & (bdtrc(failed - 1, tried, most) <= alpha)
        return set(names[tried > 0]), set(names[is_doubtful]), set(names[is_sure])

    def _judged(
        self,
        standing: Standing,
        before: Standing,
        runs: RaceRuns,
        exits: dict[str, Exit],
        doubtful: set[str],
    ) -> Standing:
        """Find which columns are exact and which runs can be compared, and compare them."""
        objectives, of_all = self.scoring.objectives, self._measured(runs)
        standing = replace(standing, steady=tuple(steady_columns(of_all, objectives, exits)))
        compared = runs.select((runs.round >= standing.since) & ~runs.has_failed)
        measured = self._measured(compared) if standing.since and len(compared.round) else of_all
        if unscored := without_a_score(objectives, measured):
            if standing.rounds >= _PATIENCE:
                _drop(exits, set(unscored), Exit(standing.rounds, "score"))
            compared = compared.select(~compared.of_options(unscored))
        if not len(compared.round):
            return standing
        recent = np.unique(runs.option[runs.round >= before.rounds])
        running = {runs.names[at] for at in recent.tolist()}
        field = self._field(self._measured(compared) if unscored else measured, standing, running)
        _drop(exits, field.surely_missing(), Exit(standing.rounds, "threshold"))
        has_varied = set(before.steady) - set(standing.steady)
        if has_varied and has_varied - set(steady_columns(of_all, objectives, exits)):
            _recall(exits, lambda each: each.cause == "beaten" and each.rounds >= STEADY_ROUNDS)
        if before.exits.keys() - exits.keys():
            return standing
        return self._compared(standing, field, exits, doubtful)

    def _measured(self, runs: RaceRuns) -> Measurements:
        scoring = self.scoring
        return measure_race(*runs.finished(), scoring.objectives, scoring.units, self.request.folds)

    def _field(self, measured: Measurements, standing: Standing, running: set[str]) -> _Field:
        objectives, request = with_directions(self.scoring.objectives, measured), self.request
        scoring = replace(self.scoring, objectives=objectives)
        measured = taken_as_exact(measured, np.isin(objectives.names, standing.steady))
        scale = scoring.scale(measured.means)
        weights = scoring.objectives.weights
        problem = scoring.problem(measured.means, scale, weights, measured.options)
        sample, unit = (
            scale.sample(measured, problem.means, sequential=True),
            ScoreUnit.of(problem, scale),
        )
        assert sample is not None
        margin = unit.margin(request.indifference)
        is_running = np.array([name in running for name in measured.options])

        @cache
        def evidence(subject: int) -> Evidence:
            return evidence_for(problem, sample, request, subject, margin, standing.entrants)

        @cache
        def leads(subject: int) -> Array:
            least = evidence(subject).leads(np.arange(len(problem.means)))
            # Unpaired, one that a log stopped running would be compared across any drift.
            contrasts, both_run = evidence(subject).contrasts, is_running & is_running[subject]
            return np.where(
                both_run | (contrasts.is_paired if contrasts else False), least, -np.inf
            )

        if scoring.given:  # its own score, as in the radii
            unit = replace(unit, objective=None, per_point=1.0)
        return _Field(problem, unit, evidence, leads)

    def _compared(
        self, standing: Standing, field: _Field, exits: dict[str, Exit], doubtful: set[str]
    ) -> Standing:
        """Add to `exits` those that are surely beaten, and rank the rest."""
        problem, rounds = field.problem, standing.rounds
        names = np.array(problem.options, dtype=object)
        order = np.lexsort(
            (alphabetical_ranks(list(names)), -merit(problem.preference, problem.means))
        )

        def still_in() -> Indices:
            return order[[name not in exits for name in names[order]]]

        if not len(running := still_in()):
            return standing
        reliable = running[[name not in doubtful for name in names[running]]]
        safe = reliable[~field.evidence(order[0]).may_miss(reliable).any(axis=1)]
        look = _look(field, rounds, running[0], running)
        for pacer in safe[:_PACERS].tolist():
            left = still_in()
            if pacer in left and len(behind := left[list(left).index(pacer) + 1 :]):
                beaten = behind[field.leads(pacer)[behind] > field.evidence(pacer).tie]
                _drop(exits, set(names[beaten]), Exit(rounds, "beaten", names[pacer]))

        left = open_rivals = still_in()
        champion = next((at for at in reliable if problem.feasible[at] and at in left), None)
        if champion is not None:
            rivals = left[left != champion]
            open_rivals = rivals[~field.evidence(champion).suffice(field.leads(champion)[rivals])]
        return replace(
            standing,
            left=tuple(names[left]),
            champion=None if champion is None else names[champion],
            open_rivals=tuple(names[open_rivals]),
            is_over=champion is not None and champion in safe and not len(open_rivals),
            looks=(*standing.looks, look),
            unit=field.unit.heading(),
        )


def _drop(exits: dict[str, Exit], names: set[str], exit_: Exit) -> None:
    """Drop options. If they cannot win at all, those that they had beaten come back."""
    new = names - exits.keys()
    exits.update(dict.fromkeys(sorted(new), exit_))
    if exit_.cause != "beaten":
        _recall(exits, lambda each: each.by in new)


def _recall(exits: dict[str, Exit], is_void: Callable[[Exit], bool]) -> None:
    for name in [name for name, each in exits.items() if is_void(each)]:
        del exits[name]


def _look(field: _Field, rounds: int, leader: int, running: Indices) -> Look:
    problem, others = field.problem, running[running != leader]
    scores = problem.preference.unconstrained(problem.means)
    behind = scores[leader] - scores[others]
    least = field.leads(leader)[others]
    reach = np.where(np.abs(least) < UNBOUNDED / 1e10, np.maximum(behind - least, 0), np.inf)
    names = [problem.options[at] for at in others.tolist()]
    per_point = field.unit.per_point
    return Look(rounds, problem.options[leader], names, behind * per_point, reach * per_point)
