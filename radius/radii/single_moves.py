"""How far one value can move alone, with every other known exactly, before the winner changes."""

import math
from collections.abc import Callable

import numpy as np

from radius.checks import Array, Indices, InputError, Mask
from radius.numerics.bisection import bisect
from radius.problem import Problem, merit
from radius.radii.solver import rounding

_NEAREST, _FURTHEST = 1e-18, 1e12
_HALVINGS = 46  # of the logarithm's range, which leaves twelve digits
_MOVES_AT_ONCE = 10_000


def single_moves(problem: Problem, options: Indices) -> Array:
    """Return options × d moves: a winner's fall or a rival's rise, infinite if none will do.

    >>> single_moves(Problem([[1.0, 1.0], [0.5, 0.5]]), np.arange(2)).round(9).tolist()
    [[1.0, 1.0], [1.0, 1.0]]
    """
    preference, optimal = problem.preference, problem.optimal
    if not preference.monotone:
        raise InputError("margins of single values need a monotone preference")
    best_score = problem.values[optimal].max(initial=-np.inf)
    runner_up_score = problem.values[~optimal].max(initial=-np.inf)

    def overtakes(points: Array) -> Mask:
        return merit(preference, points) > best_score

    def falls_behind(points: Array) -> Mask:
        return merit(preference, points) <= runner_up_score

    moves = np.full((len(options), len(problem.objectives)), np.inf)
    rivals = np.flatnonzero(~optimal[options])
    block = max(1, _MOVES_AT_ONCE // len(problem.objectives))
    for start in range(0, len(rivals), block):
        rows = rivals[start : start + block]
        moves[rows] = _least_moves(problem.means[options[rows]], 1, overtakes)
    if optimal.sum() == 1:  # a tied winner has others to fall back on
        moves[optimal[options]] = _least_moves(problem.means[optimal], -1, falls_behind)
    return moves


def _least_moves(points: Array, sign: int, changes_winner: Callable[[Array], Mask]) -> Array:
    """Return, for each point and objective, the least move up (sign 1) or down that matters."""
    columns = points.T
    # Copy j of the points has objective j moved. The axes are objective, copy and point.
    copies, diagonal = np.repeat(columns[:, None], len(columns), axis=1), np.arange(len(columns))

    def is_enough(log_moves: Array) -> Mask:
        copies[diagonal, diagonal] = columns + sign * np.exp(log_moves)
        return changes_winner(np.moveaxis(copies, 0, -1))

    nearest = np.full(columns.shape, math.log(_NEAREST))
    width = math.log(_FURTHEST / _NEAREST)
    least = np.exp(bisect(is_enough, nearest, width, _HALVINGS)[1])
    least[least <= rounding(points) + 2 * _NEAREST] = 0
    return np.where(is_enough(nearest + width), least, np.inf).T
