"""How far one value can move alone, with every other known exactly, before the winner changes."""

from collections.abc import Callable

import numpy as np

from radius.checks import Array, Indices, InputError, Mask
from radius.problem import Problem, merit
from radius.radii.solver import rounding

_FURTHEST = 1e12
_MOVES_AT_ONCE = 10_000


def single_margins(problem: Problem, options: Indices) -> Array:
    """Return options × d margins: a winner's fall or a rival's rise, infinite if none will do.

    >>> single_margins(Problem([[1.0, 1.0], [0.5, 0.5]]), np.arange(2)).round(9).tolist()
    [[1.0, 1.0], [1.0, 1.0]]
    """
    preference, optimal = problem.preference, problem.optimal
    if not preference.monotone:
        raise InputError("margins of single values need a monotone preference")
    top, runner_up = (problem.values[group].max(initial=-np.inf) for group in (optimal, ~optimal))
    margins = np.full((len(options), len(problem.objectives)), np.inf)
    rivals, size = np.flatnonzero(~optimal[options]), max(1, _MOVES_AT_ONCE // margins.shape[1])
    for start in range(0, len(rivals), size):
        rows = rivals[start : start + size]
        margins[rows] = _least_moves(
            problem.means[options[rows]], 1, lambda x: merit(preference, x) > top
        )
    if optimal.sum() == 1:  # a tied winner has others to fall back on
        margins[optimal[options]] = _least_moves(
            problem.means[optimal], -1, lambda x: merit(preference, x) <= runner_up
        )
    return margins


def _least_moves(points: Array, sign: int, changes: Callable[[Array], Mask]) -> Array:
    """Bisect for every point and objective at once, on d copies of the points."""
    columns, each = points.T, np.arange(points.shape[1])
    copies = np.repeat(columns[:, None], len(columns), axis=1)

    def changed_by(moves: Array) -> Mask:
        copies[each, each] = columns + sign * moves
        return changes(np.moveaxis(copies, 0, -1))

    # Positive floats are in the order of their bits, so this halves the exponent's range first.
    low, high = (np.full(columns.shape, end).view(np.int64) for end in (0.0, _FURTHEST))
    possible = changed_by(high.view(np.float64))
    for _ in range(52):
        middle = low + (high - low) // 2
        changed = changed_by(middle.view(np.float64))
        low, high = np.where(changed, low, middle), np.where(changed, middle, high)
    least = high.view(np.float64)
    return np.where(possible, np.where(least > rounding(points), least, 0), np.inf).T
