"""Where in a ball a function is highest.

A point of the ball is centre + reach · move, with the move in the cube [−1, 1]^d.
"""

from collections.abc import Callable
from functools import cache
from itertools import product

import numpy as np

from radius.checks import Array, Indices

Scorer = Callable[[Array], Array]

_MOST_STEPS = 80
_FINEST_STEP = 1e-6
_BATCH = 1_000_000  # coordinates evaluated at once
_DIAGONAL_POINTS = 512


def best_moves(f: Scorer, centres: Array, reach: Array, hints: Array) -> Array:
    """Return for each ball the move at which f seems highest, by a sample and a pattern search.

    `centres` and `reach` are balls × d. The moves in `hints`, balls × any × d, are tried as well.
    """
    objectives = centres.shape[1]
    sample, best = _sample(objectives), np.empty_like(centres)
    size = max(1, _BATCH // sample.size)
    for start in range(0, len(centres), size):
        rows = slice(start, start + size)
        moves = np.broadcast_to(sample, (len(centres[rows]), *sample.shape))
        moves = np.concatenate([moves, hints[rows]], axis=1)
        values = f(centres[rows, None] + reach[rows, None] * moves)
        starts = _starts(values, objectives)
        moves = np.take_along_axis(moves, starts[..., None], axis=1)
        best[rows] = climbed_moves(f, centres[rows], reach[rows], moves)
    return best


def climbed_moves(f: Scorer, centres: Array, reach: Array, starts: Array) -> Array:
    """Return for each ball the best move that a climb from any of its starts ends at."""
    moves, values = starts.copy(), f(centres[:, None] + reach[:, None] * starts)
    _climb(f, centres, reach, moves, values)
    return moves[np.arange(len(centres)), values.argmax(axis=1)]


def _starts(values: Array, objectives: int) -> Indices:
    """Return the best sample in each quarter of each ball, and its best hint.

    The best few overall would all lie on one peak, and so miss a higher one elsewhere.
    """
    sample = _sample(objectives)
    quarter = 2 * (sample[:, 0] > 0) + (sample[:, -1] > 0)
    groups = [np.flatnonzero(quarter == each) for each in np.unique(quarter)]
    groups.append(np.arange(len(sample), values.shape[1]))
    return np.column_stack([group[values[:, group].argmax(axis=1)] for group in groups])


def _climb(f: Scorer, centres: Array, reach: Array, moves: Array, values: Array) -> None:
    """Improve all the starting moves in place, by a pattern search that stays in the cube."""
    steps = np.full(values.shape, 0.5)
    for pattern in _patterns(centres.shape[1]):
        ball, start = active = np.nonzero(steps > _FINEST_STEP)
        if not len(ball):
            return
        trials = np.clip(moves[active][:, None] + steps[active][:, None, None] * pattern, -1, 1)
        scores = f(centres[ball, None] + reach[ball, None] * trials)
        pick = np.arange(len(ball)), scores.argmax(axis=1)
        better = scores[pick] > values[active]
        moves[ball[better], start[better]] = trials[pick][better]
        values[ball[better], start[better]] = scores[pick][better]
        steps[active] *= np.where(better, 1, 0.25)


@cache
def _patterns(objectives: int) -> Array:
    """Return each step's directions. Those along the axes stall on a ridge, so two are oblique."""
    oblique = np.random.default_rng(0).uniform(-1, 1, (_MOST_STEPS, 2, objectives))
    forward = np.hstack([np.tile(np.eye(objectives), (_MOST_STEPS, 1, 1)), oblique])
    return np.hstack([forward, -forward])


@cache
def _sample(objectives: int) -> Array:
    """Return points along the diagonals out to the corners, and an even spread in the cube."""
    root = 2.0
    for _ in range(40):  # the generalised golden ratio, whose powers spread a lattice evenly
        root = (1 + root) ** (1 / (objectives + 1))
    count = min(48 * objectives, 384)
    lattice = np.outer(np.arange(1, count + 1), root ** -np.arange(1.0, objectives + 1))
    inside = 2 * ((0.5 + lattice) % 1) - 1
    faces = inside / np.abs(inside).max(axis=1, keepdims=True)
    corners = list(product([1.0, -1.0], repeat=objectives)) if objectives <= 8 else np.sign(inside)
    corners = np.vstack([np.outer([1.0, -1.0], np.ones(objectives)), corners])
    # The corners of every smaller ball lie in this one too.
    shares = np.linspace(1, 0, max(1, _DIAGONAL_POINTS // len(corners)), endpoint=False)
    diagonals = (shares[:, None, None] * corners).reshape(-1, objectives)
    return np.vstack([diagonals, faces, inside, np.zeros(objectives)])
