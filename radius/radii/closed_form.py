"""Radii in closed form: Examples 1 to 3 of Durand and Gagné, and thresholds around any family.

The family's own formulas, `shift_to` and `meeting`, do the work. Thresholds add three rules:
the winner's ball stops at its slack s; a rival that misses a threshold by u is harmless up to u;
and once the level is below the floor, a rival wins by turning infeasible.
Time and memory are O(K·d).
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from radius.checks import Array, Indices
from radius.preferences import Solvable
from radius.problem import Problem
from radius.radii.solver import Reach, Solver, just_inside

_BLOCK = 8_192


class ClosedForm(Solver):
    method = "closed-form"

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        inner = self.preference.unconstrained
        assert isinstance(inner, Solvable)
        self.inner = inner
        self.winner_slack = self.preference.slack(self.winners)
        self.rival_slack = self.preference.slack(self.rivals)
        self.to_floor = -inner.shift_to(self.winners, self.preference.floor)

    def max_rho_star(self) -> float:
        to_runner_up = -self.inner.shift_to(self.winners, float(self.rival_values.max()))
        return float(np.minimum(self.winner_slack, to_runner_up).max())

    def uniform_radius(self) -> float:
        # The maximum over winners of the minimum over rivals. A winner's closest rival rules out
        # most other winners, which spares a table of all pairs when many are tied.
        radius, candidates = 0.0, np.arange(len(self.winners))
        while len(candidates):
            shared = self._by_block(partial(self._shared, candidates[0]))
            closest = int(shared.argmin())
            radius = max(radius, float(shared[closest]))
            others = candidates[1:]
            against_closest = self._shared(others, closest)
            order = np.argsort(-against_closest)
            candidates = others[order][against_closest[order] > radius]
        return radius

    def reach(self, rho_star: float) -> Reach:
        inside = just_inside(self.winners, rho_star)
        feasible = inside <= self.winner_slack
        level = float(self.inner(self.winners[feasible] - rho_star).max())
        rho = self._by_block(
            lambda rows: np.maximum(
                self.inner.shift_to(self.rivals[rows], level), -self.rival_slack[rows]
            )
        )
        moves = np.broadcast_to(1.0, self.rivals.shape)
        if not (inside <= self.to_floor)[feasible].any():
            moves = np.where(self.rival_slack < rho, -1.0, 1.0)[:, None] * moves
            rho = np.minimum(rho, self.rival_slack)
        return Reach(np.maximum(rho, 0), np.broadcast_to(-1.0, self.winners.shape), moves)

    def _by_block(self, radii_of: Callable[[slice], Array]) -> Array:
        """Go through the rivals in blocks that stay in the processor's cache."""
        starts = range(0, len(self.rivals), _BLOCK)
        return np.concatenate([radii_of(slice(start, start + _BLOCK)) for start in starts])

    def _shared(self, winner: int | Indices, rival: int | slice) -> Array:
        """Return the largest radius that a winner and a rival can both have."""
        slack = self.rival_slack[rival]
        by_score = np.maximum(self.inner.meeting(self.winners[winner], self.rivals[rival]), -slack)
        by_floor = np.maximum(self.to_floor[winner], slack)
        radius: Array = np.minimum(np.minimum(by_score, by_floor), self.winner_slack[winner])
        return radius
