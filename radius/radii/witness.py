"""Witnesses: estimates just outside the balls at which the winner changes."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from radius.checks import Array, Indices, InputError, Mask
from radius.output.cells import Columns, number
from radius.output.text import Result, listing, subject
from radius.preferences import Constrained
from radius.problem import TIE, Problem, merit, winners
from radius.radii.balls import Balls

# How far past the ball to step, relative to its size. The first that changes the winner is used.
_OVERSHOOTS = [*10.0 ** np.arange(-11, -3), 1e-13, 1e-15, 0.0]


@dataclass(frozen=True, eq=False, repr=False)
class Witness(Result):
    """K × d estimates, equal to the means but for the few errors that change the winner."""

    problem: Problem
    estimates: Array

    @property
    def errors(self) -> Array:
        """The estimates less the means."""
        return self.estimates - self.problem.means

    @property
    def moved(self) -> Indices:
        """The options whose estimates are off."""
        return np.flatnonzero(self.errors.any(axis=1))

    @property
    def best(self) -> tuple[str, ...]:
        """Who wins at these estimates: nobody, if none is feasible."""
        preference = self.problem.preference
        found = np.flatnonzero(
            winners(preference, self.estimates, merit(preference, self.estimates))
        )
        return tuple(map(self.problem.option_name, found.tolist()))

    def sentence(
        self, steps: Array | float = 1.0, amount: Callable[[int, float, int], str] | None = None
    ) -> str:
        """Put the witness in words.

        For other units, errors are multiplied by `steps`, and `amount(objective, size, digits)`
        writes them.
        """
        write = amount or (lambda _, size, digits: number(size, digits))
        moved, clauses = self.moved[:5], []
        sizes = np.abs(self.problem.means).max(axis=0)
        for option in moved.tolist():
            errors = self.estimates[option] - self.problem.means[option]
            # Past a radius of 0 any error will do, and its size is only that of the overshoot.
            slight = np.abs(errors) < 2 * _OVERSHOOTS[1] * np.where(sizes > 0, sizes, sizes.max())
            changes = [
                f"{self.problem.objectives[at]} "
                f"{'slightly' if slight[at] else write(at, abs(error), 4)} "
                f"{'higher' if error > 0 else 'lower'}"
                for at, error in enumerate((errors * steps).tolist())
                if error
            ]
            clauses.append(f"{subject(self.problem.option_name(option))} had {listing(changes)}")
        return f"If {', and '.join(clauses[:4])}{', …' if clauses[4:] else ''}, {self.outcome()}."

    def outcome(self) -> str:
        """Say what would follow from these estimates."""
        best = self.best
        if best and set(best) <= set(self.problem.best):
            return "the winner would score no more than the floor, as an infeasible option does"
        return f"the best would be {listing(best)}" if best else "no option would be feasible"

    def summary(self) -> list[str]:
        return [self.sentence()]

    def columns(self) -> Columns:
        moved = self.moved
        estimates = zip(self.problem.objectives, self.estimates[moved].T, strict=True)
        return {
            "option": [self.problem.option_name(option) for option in moved.tolist()],
            **{f"estimated {name}": column for name, column in estimates},
            "value": self.problem.preference(self.estimates[moved]),
        }

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return np.array(self.estimates, dtype=dtype, copy=copy)


def find_witness(
    problem: Problem,
    balls: Balls,
    radii: Array,
    moves: Array | None,
    rival: int,
    *,
    of_winner: bool,
) -> Witness:
    """Push an estimate just past its radius, with the others at their worst inside.

    That is the rival's estimate, or with `of_winner` the winner's. If the winner's ball has room
    left, as it can under thresholds, the rival is pushed after all, or else both are.
    """
    rows = np.append(np.flatnonzero(problem.optimal), rival)
    is_rival, means = rows == rival, problem.means[rows]
    balls, radii, moves = balls[rows], radii[rows], None if moves is None else moves[rows]
    size = max(float(np.abs(means).max()), float(balls.reach(radii).max())) or 1.0
    widest = balls.widths.max(axis=-1)
    sizes = size / np.where(widest > 0, widest, 1)
    pushes = [~is_rival, is_rival] if of_winner else [is_rival]
    # Relative to the radius first, as the size may be that of an objective which plays no part.
    steps = [*np.outer(_OVERSHOOTS[:2], np.minimum(radii, sizes)), *np.outer(_OVERSHOOTS, sizes)]
    # On a plateau of f a rival may only ever draw level, which is a change all the same.
    for strictly, pushed, step in [
        *product([True, False], pushes, steps),
        *product([False], [rows >= 0], steps),
    ]:
        points = worst_points(problem, balls, radii + pushed * step, moves, is_rival)
        if not strictly and not _upsets(problem, points, strictly=False):
            # At a peak of f, it draws level only on the winner's very point.
            points[-1] = np.clip(points[0], *balls.inner_box(radii + pushed * step))[-1]
        if _upsets(problem, points, strictly=strictly):
            break
    else:
        raise InputError(
            "no witness was found: the preference must score a point the same each time"
        )
    # Keep only the errors that are needed, so that the witness can be told in a sentence.
    for group, objective in product([~pushed, pushed], range(means.shape[1])):
        fewer = points.copy()
        fewer[group, objective] = means[group, objective]
        if _upsets(problem, fewer, strictly=strictly):
            points = fewer
    estimates = problem.means.copy()
    estimates[rows] = points
    return Witness(problem, estimates)


def worst_points(
    problem: Problem, balls: Balls, radii: Array, moves: Array | None, is_rival: Mask
) -> Array:
    """Return the point of each ball that does the winner most harm: by its move, if it has one."""
    preference, (low, high) = problem.preference, balls.inner_box(radii)
    if not problem.optimal.any():
        assert isinstance(preference, Constrained)
        return np.clip(np.clip(balls.centres, preference.lower, preference.upper), low, high)
    if moves is not None:
        return np.clip(balls.at(radii, moves), low, high)
    highest, lowest = (preference.extreme(low, high, sign) for sign in (1, -1))
    return np.where(is_rival[:, None], highest, lowest)


def _upsets(problem: Problem, points: Array, *, strictly: bool) -> bool:
    """Say whether the last point, a rival's, overtakes all those before it, the winners'."""
    preference = problem.preference
    if len(points) == 1:
        return bool(preference.feasible(points[0]))
    level, rival = float(merit(preference, points[:-1]).max()), float(preference(points[-1]))
    return (
        rival - 2 * TIE * preference.magnitude(points[-1]) > level if strictly else rival >= level
    )
