"""Radii that are proved valid, for a function that interval arithmetic can enclose.

Each radius is bracketed. A search gives the upper end, with moves that change the winner there. A
proof then tries a slightly smaller radius. If it meets a harmful point, the search goes on from
that point. If it runs out of effort, it tries a wider bracket. The proved end is what is reported.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from radius.checks import Array, Indices
from radius.numerics.enclosure import enclose
from radius.numerics.programs import Program
from radius.preferences import Constrained
from radius.problem import Problem
from radius.radii.balls import FAR, Balls
from radius.radii.highest_points import Scorer, best_moves
from radius.radii.proofs import Effort, Outcome, prove_below
from radius.radii.search import (
    OwnRadii,
    Question,
    Search,
    SharedRadius,
    Side,
    estimate,
    shrunk,
)
from radius.radii.solver import Reach, Uniform


class Rung(NamedTuple):
    """How far below a known harmful radius to try a proof, as a share of it, and how hard."""

    margin: float
    effort: Effort


_LADDER = [
    Rung(1e-11, Effort(depth=3, parts=100)),
    Rung(1e-7, Effort(depth=40, parts=600)),
    Rung(1e-4, Effort(depth=60, parts=3_000)),
    Rung(4e-3, Effort(depth=80, parts=20_000)),
]
_CLOSE_ENOUGH = 1 - 1.01 * _LADDER[-1].margin
_SAME_ORDER = 1e-3  # will do for a radius at which no harm is known, however large
_MOST_ATTEMPTS = 40
_FRESH_STARTS = 4  # how often a new harmful point sends a case back to the ladder's first rung
_MOST_LEVELS = 8  # that are tried between the winner and its rivals
_INTO_A_BAND = 1e-13

Prover = Callable[[Indices, Array, Array, Effort], Outcome]
"""From cases, their radii and their last harmful moves to an outcome whose points are moves."""


class Certified(Search):
    def __init__(self, problem: Problem, balls: Balls, rivals: Indices | None = None) -> None:
        super().__init__(problem, balls, rivals)
        program = self.preference.unconstrained.program()
        assert program is not None
        self._program: Program = program
        self._proved_levels: list[tuple[float, float]] = []
        """Pairs of a ρ⋆ and a level that some winner is proved to stay above in that ball."""
        self._uniform = 0.0

    @staticmethod
    def suits(problem: Problem) -> bool:
        """Say whether the preference has a program, which scores as it does itself."""
        inner = problem.preference.unconstrained
        if (program := inner.program()) is None:
            return False
        points = problem.means[np.arange(64) % len(problem.means)]
        points = points * np.random.default_rng(0).normal(1, 1, points.shape)
        with np.errstate(all="ignore"):
            own, run = np.fmax([inner(points), program.run(points.T)], -np.inf)
        size = np.abs(own[np.isfinite(own)]).max(initial=0)
        return bool(np.allclose(own, run, rtol=1e-9, atol=1e-12 * size))

    def max_rho_star(self) -> float:
        side, level = self.winner_side, self.runner_up_score
        proved, _, _ = self._bracket(OwnRadii(side, level), partial(self._prove, side, level))
        return float(self.winners.without_dust(proved).max())

    def uniform_radius(self) -> Uniform:
        question = SharedRadius(self.winner_side, self.rival_side)
        proved, at_most, moves = self._bracket(question, partial(self._prove_apart, question))
        self._uniform = self.without_dust(proved)
        return Uniform(self._uniform, float(at_most[0]), moves[0])

    def reach(self, rho_star: float) -> Reach:
        level, lowest_found, down = self._level(rho_star)
        side = self.rival_side
        rho, at_most, up = self._bracket(
            OwnRadii(side, lowest_found), partial(self._prove, side, level)
        )
        if rho_star <= self._uniform:
            rho = np.maximum(rho, self._uniform)
        rho = side.balls.without_dust(rho)
        return Reach(level, rho, np.maximum(at_most, rho), np.vstack([down, up]))

    def _level(self, rho_star: float) -> tuple[float, float, Array]:
        """Bracket the level. Return its proved end, the lowest score found, and the moves to it."""
        known = [level for radius, level in self._proved_levels if radius >= rho_star]
        proved = max([self.runner_up_score, *known])  # which a ρ⋆ up to its maximum stays above
        down = self.aim_down(rho_star, np.full_like(self.winners.centres, -1))
        gap = float(self.preference(self.winners.centres[0])) - self.runner_up_score
        loose = [_LADDER[-1]._replace(margin=margin) for margin in (0.04, 0.4, 4)]
        rungs = [*_LADDER, *loose]
        for _ in range(_MOST_ATTEMPTS):
            scores = self.lowest_scores(rho_star, down)
            best = np.array([scores.argmax()])
            if not rungs or (goal := scores.max() - rungs[0].margin / 10 * gap) <= proved:
                break
            radii = np.array([rho_star])
            outcome = self._prove(self.winner_side, goal, best, radii, down, rungs[0].effort)
            if outcome.proved[0]:
                proved = goal
            elif outcome.refuted[0]:
                down[best] = outcome.points
                down = self.aim_down(rho_star, down)
            if not self.lowest_scores(rho_star, down).max() < scores.max():
                rungs.pop(0)
        return proved, max(float(self.lowest_scores(rho_star, down).max()), proved), down

    def _bracket(self, question: Question, prove: Prover) -> tuple[Array, Array, Array]:
        """Return each case's proved radius, its harmful one, and the moves that do that harm."""
        harmful, moves = estimate(question, self._uphill_corners)
        proved, unproved = np.zeros(len(harmful)), np.minimum(harmful, FAR)
        rungs, starts = np.zeros((2, len(harmful)), dtype=np.intp)
        for _ in range(_MOST_ATTEMPTS):
            is_open = proved < unproved * np.where(harmful < np.inf, _CLOSE_ENOUGH, _SAME_ORDER)
            if not is_open.any():
                break
            rung = int(rungs[is_open].min())
            cases = np.flatnonzero(is_open & (rungs == rung))
            trial = _next_trial(rung, proved[cases], unproved[cases], harmful[cases])
            outcome = prove(cases, trial, moves[cases], _LADDER[min(rung, len(_LADDER) - 1)].effort)
            proved[cases[outcome.proved]] = trial[outcome.proved]
            if rung >= len(_LADDER) - 1:
                unproved[cases[~outcome.proved]] = trial[~outcome.proved]
            rungs[cases] += 1

            found = outcome.refuted & question.changes(cases, trial, outcome.points)
            if found.any():
                cases = cases[found]
                harmful[cases], moves[cases] = shrunk(
                    question, best_moves, cases, trial[found], outcome.points[found]
                )
                unproved[cases] = np.minimum(unproved[cases], harmful[cases])
                starts[cases] += 1
                rungs[cases[starts[cases] <= _FRESH_STARTS]] = 0
        return np.where(proved >= FAR, np.inf, proved), np.maximum(harmful, proved), moves

    def _prove(
        self, side: Side, level: float, rows: Indices, radii: Array, _: Array, effort: Effort
    ) -> Outcome:
        """Try to prove that some balls stay on their side of a level."""
        balls, preference = side.balls[rows], self.preference
        low, high = balls.box(radii)
        goal = side.sign * level
        if not isinstance(preference, Constrained):
            outcome = prove_below(self._program, side.sign, low, high, goal, effort)
            return outcome._replace(points=balls.moves_to(outcome.points, radii))
        corners, (low, high) = preference.outermost(low, high), preference.clipped(low, high)
        by_corner = ~preference.feasible(corners) & (side.harm(corners) >= goal)
        asked = preference.feasible(low) & ~by_corner
        inner = prove_below(self._program, side.sign, low[asked], high[asked], goal, effort)
        proved, refuted, points = ~by_corner, by_corner.copy(), corners
        proved[asked], refuted[asked] = inner.proved, inner.refuted
        # A point on a threshold could be rounded across it on its way through a move.
        points[asked] = inner.points + _INTO_A_BAND * ((low + high)[asked] / 2 - inner.points)
        return Outcome(proved, refuted, balls.moves_to(points, radii))

    def _prove_apart(
        self, question: SharedRadius, case: Indices, radius: Array, last: Array, effort: Effort
    ) -> Outcome:
        """Try to prove that a winner stays above, and all rivals below, a level between them."""
        moves = question.aim(case, radius, last, self._uphill_corners)[0]
        (winners, down), (rivals, up) = question.by_side(moves)  # views, so they update `moves`
        everyone = np.arange(len(up))
        for _ in range(_MOST_LEVELS):
            of_winners, of_rivals = question.harms(radius[0], moves)
            best = np.array([of_winners.argmin()])
            if of_rivals.max() >= -of_winners.min():
                return Outcome(np.array([False]), np.array([True]), moves[np.newaxis])
            level = (of_rivals.max() - of_winners.min()) / 2
            above = self._prove(winners, level, best, radius, down, effort)
            below = self._prove(rivals, level, everyone, radius.repeat(len(up)), up, effort)
            if above.proved[0] and below.proved.all():
                self._proved_levels.append((np.inf if radius[0] >= FAR else radius[0], level))
                return Outcome(np.array([True]), np.array([False]), last)
            if not (above.refuted[0] or below.refuted.any()):
                break
            down[best[above.refuted]] = above.points[above.refuted]
            up[below.refuted] = below.points[below.refuted]
            moves[:] = question.aim(case, radius, moves[np.newaxis], best_moves)[0]
        return Outcome(np.array([False]), np.array([False]), last)

    def _uphill_corners(self, harm: Scorer, centres: Array, reach: Array, hints: Array) -> Array:
        """Aim quickly: at the best of the hints, the centre, and the corners along the slope."""
        slopes = enclose(self._program, centres, centres).slopes
        corners = np.sign(np.nan_to_num(slopes).mean(axis=0))[:, None] * [[1], [-1], [0]]
        moves = np.concatenate([corners, hints], axis=1)
        best = harm(centres[:, None] + reach[:, None] * moves).argmax(axis=1)
        return moves[np.arange(len(moves)), best]


def _next_trial(rung: int, proved: Array, unproved: Array, harmful: Array) -> Array:
    """Return the radii to try: on the ladder just below those not proved, and then by halves."""
    if rung < len(_LADDER):
        return np.where(
            (harmful == np.inf) & (rung == 0), FAR, unproved * (1 - _LADDER[rung].margin)
        )
    ever_smaller = unproved / 2.0 ** min(2 ** (rung - len(_LADDER)), 200)
    return np.where(proved > 0, np.sqrt(proved * unproved), ever_smaller)
