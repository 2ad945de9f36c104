"""How far one value can move alone, with every other known exactly, before the winner changes."""

from collections.abc import Callable

import numpy as np

from radius.checks import Array, Indices, InputError, Mask
from radius.problem import Problem, merit
from radius.radii.solver import rounding

_FURTHEST = 1e12


def single_margins(problem: Problem, options: Indices) -> Array:
    """Return options × d margins: a winner's fall or a rival's rise, infinite if none will do.

    >>> single_margins(Problem([[1.0, 1.0], [0.5, 0.5]]), np.arange(2)).round(9).tolist()
    [[1.0, 1.0], [1.0, 1.0]]
    """
    preference = problem.preference
    if not preference.monotone:
        raise InputError("margins of single values need a monotone preference")
    margins = np.full((len(options), len(problem.objectives)), np.inf)
    winning = problem.optimal[options]
    top = problem.values[problem.optimal].max(initial=-np.inf)
    runner_up = problem.values[~problem.optimal].max(initial=-np.inf)
    for objective in range(margins.shape[1]):
        rivals = problem.means[options[~winning]]
        margins[~winning, objective] = _least_move(
            rivals, objective, 1, lambda x: merit(preference, x) > top
        )
        if problem.optimal.sum() == 1 and winning.any():  # a tied winner has others to fall back on
            winner = problem.means[options[winning]]
            margins[winning, objective] = _least_move(
                winner, objective, -1, lambda x: merit(preference, x) <= runner_up
            )
    return margins


def _least_move(
    points: Array, objective: int, sign: int, changes: Callable[[Array], Mask]
) -> Array:
    moved = np.array(points, order="F")

    def changed_by(moves: Array) -> Mask:
        moved[:, objective] = points[:, objective] + sign * moves
        return changes(moved)

    # Positive floats are in the order of their bits, so this halves the exponent's range first.
    low, high = np.full((2, len(points)), [[0.0], [_FURTHEST]]).view(np.int64)
    possible = changed_by(high.view(np.float64))
    for _ in range(52):
        middle = low + (high - low) // 2
        changed = changed_by(middle.view(np.float64))
        low, high = np.where(changed, low, middle), np.where(changed, middle, high)
    least = high.view(np.float64)
    return np.where(possible, np.where(least > rounding(points), least, 0), np.inf)
