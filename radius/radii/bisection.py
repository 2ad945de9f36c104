"""Radii by bisection over perturbations of the balls. It calls f, and never a closed form.

Each radius is found in rounds: aim at the most harmful point of every ball, bisect along those
moves to where the winner changes, and aim again in the smaller balls until they hold no harm.
A monotone f needs one round. Where a few do not suffice, as beside a pole of f, plain bisection
takes over and searches the whole ball at every step. So every ball that is returned was searched.

An option that moves onto another's mean ties with it, so the distance between the two is a radius
that is known to be harmful.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from radius.checks import Array, Indices, Mask
from radius.numerics.bisection import bisect
from radius.preferences.monotony import is_claimed, probe_balls
from radius.problem import Problem, merit
from radius.radii.search import best_moves
from radius.radii.solver import Reach, Solver, just_inside, rounding

_HALVINGS = 56
_SEARCHED_HALVINGS = 42
_AIMED_ROUNDS = 12
_SHRINK = 1 - 1e-11  # a new aim must gain at least this much


class Bisection(Solver):
    method = "bisection"

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self._runner_up: Array = self.rivals[self.rival_values.argmax()]

    def max_rho_star(self) -> float:
        runner_up = self.rival_values.max()

        def aim(rows: Indices, radii: Array, last: Array) -> Array:
            return self._aim_down(self.winners[rows], radii, last)

        def changes(rows: Indices, radii: Array, moves: Array) -> Mask:
            lowered = self.winners[rows] + radii[:, None] * moves
            return np.asarray(merit(self.preference, lowered) <= runner_up)

        radii, _ = _largest_harmless(aim, changes, *_heading(self.winners, self._runner_up))
        return float(_without_dust(radii, self.winners).max())

    def uniform_radius(self) -> float:
        # One case, whose moves are those of all the winners and then all the rivals.
        means, split = np.vstack([self.winners, self.rivals]), len(self.winners)

        def aim(_: Indices, radius: Array, last: Array) -> Array:
            radii = np.full(len(means), radius[0])
            down = self._aim_down(self.winners, radii[:split], last[0, :split])
            up = self._aim_up(self.rivals, radii[split:], last[0, split:])
            return np.vstack([down, up])[np.newaxis]

        def changes(_: Indices, radius: Array, moves: Array) -> Mask:
            points = means + radius[0] * moves[0]
            level = merit(self.preference, points[:split]).max()
            return np.array([self.preference(points[split:]).max() >= level])

        nearest = _heading(self.rivals, self.winners[0])[0].min(keepdims=True)
        radius, _ = _largest_harmless(aim, changes, nearest, np.zeros((1, *means.shape)))
        return float(_without_dust(radius, self.winners[:1])[0])

    def reach(self, rho_star: float) -> Reach:
        inside = just_inside(self.winners, rho_star)
        # A ball of radius 0 has no direction of its own, so its witness gets that of a tiny one.
        aimed_at = np.where(inside > 0, inside, 1e6 * rounding(self.winners))
        down = self._aim_down(self.winners, aimed_at, np.full_like(self.winners, -1))
        level = merit(self.preference, self.winners + inside[:, None] * down).max()

        def aim(rows: Indices, radii: Array, last: Array) -> Array:
            return self._aim_up(self.rivals[rows], radii, last)

        def changes(rows: Indices, radii: Array, moves: Array) -> Mask:
            rivals = self.rivals if len(rows) == len(self.rivals) else self.rivals[rows]
            return np.asarray(self.preference(rivals + radii[:, None] * moves) >= level)

        rho, up = _largest_harmless(aim, changes, *_heading(self.rivals, self.winners[0]))
        if is_claimed(self.preference):
            probe_balls(self.preference, self.winners, inside, -1)
            probe_balls(self.preference, self.rivals, just_inside(self.rivals, rho), 1)
        return Reach(_without_dust(rho, self.rivals), down, up)

    def _aim_up(self, centres: Array, radii: Array, last: Array) -> Array:
        hints = np.stack([last, _towards(self.winners[0], centres, radii)], axis=1)
        return best_moves(self.preference, centres, radii, hints, monotone=self.preference.monotone)

    def _aim_down(self, centres: Array, radii: Array, last: Array) -> Array:
        def harm(points: Array) -> Array:
            return -merit(self.preference, points)

        hints = np.stack([last, _towards(self._runner_up, centres, radii)], axis=1)
        return best_moves(harm, centres, radii, hints, monotone=self.preference.monotone)


def _largest_harmless(
    aim: Callable[[Indices, Array, Array], Array],
    changes: Callable[..., Mask],
    harmful: Array,
    moves: Array,
) -> tuple[Array, Array]:
    """Solve many cases at once, each from a radius known to be harmful.

    `aim(rows, radii, last moves)` finds the most harmful moves, and `changes(rows, radii, moves)`
    says whether they change the winner. Return the radii, and the moves that limit them.
    """
    rows = np.arange(len(harmful))
    radii, moves = harmful.copy(), aim(rows, harmful, moves)
    for _ in range(_AIMED_ROUNDS):
        along_the_moves = partial(changes, rows, moves=moves[rows])
        radii[rows] = bisect(along_the_moves, np.zeros(len(rows)), radii[rows], _HALVINGS)[0]
        smaller = radii[rows] * _SHRINK
        new_moves = aim(rows, smaller, moves[rows])
        still_harmful = changes(rows, smaller, new_moves) & (smaller > 0)
        rows = rows[still_harmful]
        if not len(rows):
            return radii, moves
        radii[rows], moves[rows] = smaller[still_harmful], new_moves[still_harmful]

    def holds_harm(trial: Array) -> Mask:
        new_moves = aim(rows, trial, moves[rows])
        changed = changes(rows, trial, new_moves)
        moves[rows[changed]] = new_moves[changed]
        return changed

    radii[rows] = bisect(holds_harm, np.zeros(len(rows)), radii[rows], _SEARCHED_HALVINGS)[0]
    return radii, moves


def _heading(centres: Array, target: Array) -> tuple[Array, Array]:
    """Return each centre's distance from a target, and the move that ends on it."""
    distances = np.abs(target - centres).max(axis=1)
    return distances, _towards(target, centres, distances)


def _towards(target: Array, centres: Array, radii: Array) -> Array:
    """Return the moves to the balls' points nearest to a target."""
    reach = np.where(radii > 0, radii, 1)[:, None]
    return np.clip(target - centres, -reach, reach) / reach


def _without_dust(radii: Array, centres: Array) -> Array:
    """Set to 0 the radii too small to move their centre, as that of a winner on its threshold."""
    return np.where(radii > rounding(centres), radii, 0.0)
