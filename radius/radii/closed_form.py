"""Radii in closed form: Examples 1 to 3 of Durand and Gagné, and thresholds around any family.

The family's own `lines` do the work. Thresholds add three rules: the winner's ball stops at its
slack s; a rival that misses a threshold by u is harmless up to u; and once the level is below the
floor, a rival wins by turning infeasible. Time and memory are O(K·d).
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from radius.checks import Array, Indices
from radius.preferences.lines import Lines, fall_to, meeting, rise_to
from radius.problem import Problem
from radius.radii.balls import Balls
from radius.radii.solver import Reach, Solver, Uniform

_BLOCK = 8_192
_INSIDE = 1e-13  # relative to the scores, a step into the open ball that rounding cannot undo


class ClosedForm(Solver):
    method = "closed-form"

    def __init__(self, problem: Problem, balls: Balls, rivals: Indices | None = None) -> None:
        super().__init__(problem, balls, rivals)
        self._winner_slack = self._slack(self.winners)
        self._to_floor = fall_to(self.preference.floor, self._lines(self.winners))

    def max_rho_star(self) -> float:
        to_runner_up = fall_to(self.runner_up_score, self._lines(self.winners))
        return float(np.minimum(self._winner_slack, to_runner_up).max())

    def uniform_radius(self) -> Uniform:
        # The maximum over winners of the minimum over rivals. A winner's closest rival rules out
        # most other winners, which spares a table of all pairs when many are tied.
        radius, candidates = 0.0, np.arange(len(self.winners))
        while len(candidates):
            shared = self._for_rivals(partial(self._shared, candidates[:1]))
            closest = int(shared.argmin())
            radius = max(radius, float(shared[closest]))
            others = candidates[1:]
            against_closest = self._shared(others, self.balls[self.rival_rows[[closest]]])
            order = np.argsort(-against_closest)
            candidates = others[order][against_closest[order] > radius]
        return Uniform(radius, radius)

    def reach(self, rho_star: float) -> Reach:
        inner, winners = self.preference.unconstrained, self.winners
        size = max(inner.magnitude(winners.centres[0]), np.abs(winners.centres).max())
        inside = winners.inner_box(rho_star, _INSIDE * size)
        feasible = self.preference.feasible(self.preference.extreme(*inside, -1))
        level, level_inside = (
            float(inner(inner.extreme(*box, -1))[feasible].max())
            for box in (winners.box(rho_star), inside)
        )
        is_below_floor = level_inside <= self.preference.floor
        is_below_floor &= rho_star > float(self._to_floor[feasible].max())

        def radii(rivals: Balls) -> Array:
            lines, slack = self._lines(rivals), self._slack(rivals)
            rho = rise_to(level, lines)
            # An exact value can hold a rival at the very level, which an open ball stays above.
            if any(np.any((level <= height) & (height < level_inside)) for height in lines.heights):
                rho = np.where(rise_to(level_inside, lines) == np.inf, np.inf, rho)
            rho = np.maximum(rho, -slack)
            return np.maximum(np.minimum(rho, slack) if is_below_floor else rho, 0)

        rho = self._for_rivals(radii)
        return Reach(level, rho, rho)

    def _for_rivals(self, radii_of: Callable[[Balls], Array]) -> Array:
        """Go through the options in blocks that stay in the processor's cache."""
        if 2 * len(self.rival_rows) < len(self.balls):
            return radii_of(self.balls[self.rival_rows])
        # Slices spare a copy, which is worth the winners' needless radii.
        blocks = (self.balls[at : at + _BLOCK] for at in range(0, len(self.balls), _BLOCK))
        return np.concatenate([radii_of(block) for block in blocks])[self.rival_rows]

    def _shared(self, winners: Indices, rivals: Balls) -> Array:
        """Return the largest radius that a winner and a rival can both have. One side is single."""
        slack = self._slack(rivals)
        by_score = meeting(self._lines(self.winners[winners]), self._lines(rivals))
        by_floor = np.maximum(self._to_floor[winners], slack)
        harmless = np.minimum(np.maximum(by_score, -slack), by_floor)
        return np.minimum(harmless, self._winner_slack[winners])

    def _lines(self, balls: Balls) -> Lines:
        lines = self.preference.lines(balls.centres, balls.widths)
        assert lines is not None
        return lines

    def _slack(self, balls: Balls) -> Array:
        return self.preference.slack(balls.centres, balls.widths)
