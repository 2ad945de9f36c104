"""Witnesses: estimates just outside the balls at which the winner changes."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from radius.checks import Array, Indices, InputError
from radius.output.cells import Columns, number
from radius.output.text import Result, listing, subject
from radius.problem import TIE, Problem, merit, winners
from radius.radii.solver import just_inside

# How far past the ball to step, relative to its size. The first that changes the winner is used.
_OVERSHOOTS = 10.0 ** np.arange(-11, -3)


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
        size = float(np.abs(self.problem.means[self.problem.optimal]).max(initial=1))
        for option in moved.tolist():
            errors = self.estimates[option] - self.problem.means[option]
            # Past a radius of 0 any error will do, and its size is only that of the overshoot.
            slight = np.abs(errors) < 2 * _OVERSHOOTS[1] * size
            changes = [
                f"{self.problem.objectives[at]} "
                f"{'slightly' if slight[at] else write(at, abs(error), 4)} "
                f"{'higher' if error > 0 else 'lower'}"
                for at, error in enumerate((errors * steps).tolist())
                if error
            ]
            clauses.append(f"{subject(self.problem.option_name(option))} had {listing(changes)}")
        best = self.best
        outcome = f"the best would be {listing(best)}" if best else "no option would be feasible"
        return f"If {', and '.join(clauses[:4])}{', …' if clauses[4:] else ''}, {outcome}."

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


def find_witness(problem: Problem, rho: Array, moves: Array, option: int) -> Witness:
    """Push one option's estimate just past its radius, with the others at their worst inside.

    If the winner's ball has room left, as it can under thresholds, its closest rival is pushed.
    """
    if not np.isfinite(rho[option]):
        raise InputError("no estimates can change the winner, so there is no witness")
    of_winner = bool(problem.optimal[option])
    rival = int(np.where(problem.optimal, np.inf, rho).argmin()) if of_winner else option
    rows = np.append(np.flatnonzero(problem.optimal), rival)
    means = problem.means[rows]
    size = max(float(np.abs(means).max()), float(rho[rows].max())) or 1.0
    is_rival = rows == rival
    pushes = [~is_rival, is_rival] if of_winner else [is_rival]
    # On a plateau of f a rival may only ever draw level, which is a change all the same.
    for strictly, pushed, overshoot in product([True, False], pushes, _OVERSHOOTS):
        radii = np.where(pushed, rho[rows] + overshoot * size, just_inside(means, rho[rows]))
        errors = radii[:, None] * moves[rows]
        if _upsets(problem, means + errors, strictly=strictly):
            break
    else:
        raise InputError(
            "no witness was found: the preference must score a point the same each time"
        )
    # Keep only the errors that are needed, so that the witness can be told in a sentence.
    for group, objective in product([~pushed, pushed], range(means.shape[1])):
        fewer = errors.copy()
        fewer[group, objective] = 0
        if _upsets(problem, means + fewer, strictly=strictly):
            errors = fewer
    estimates = problem.means.copy()
    estimates[rows] = means + errors
    return Witness(problem, estimates)


def _upsets(problem: Problem, points: Array, *, strictly: bool) -> bool:
    """Say whether the last point, a rival's, overtakes all those before it, the winners'."""
    preference = problem.preference
    if len(points) == 1:
        return bool(preference.feasible(points[0]))
    level, rival = float(merit(preference, points[:-1]).max()), float(preference(points[-1]))
    return (
        rival - 2 * TIE * preference.magnitude(points[-1]) > level if strictly else rival >= level
    )
