"""Where in a ball a function is highest.

A point of the ball is centre + radius · move, with the move in the cube [−1, 1]^d.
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


def best_moves(f: Scorer, centres: Array, radii: Array, hints: Array, *, monotone: bool) -> Array:
    """Return for each ball the move at which f is highest.

    For a monotone f the two diagonal corners answer exactly. For any other, a fixed sample and a
    pattern search give an estimate. `hints` (balls × any × d) are tried as well.
    """
    objectives = centres.shape[1]
    shared = np.outer([1.0, -1.0], np.ones(objectives)) if monotone else _sample(objectives)
    best = np.empty_like(centres)
    size = max(1, _BATCH // shared.size)
    for start in range(0, len(centres), size):
        rows = slice(start, start + size)
        centre, radius = centres[rows], radii[rows]
        moves = np.broadcast_to(shared, (len(centre), *shared.shape))
        moves = np.concatenate([moves, hints[rows]], axis=1)
        values = f(centre[:, None] + radius[:, None, None] * moves)
        if not monotone:
            starts = _starts(values, objectives)
            moves = np.take_along_axis(moves, starts[..., None], axis=1)
            values = np.take_along_axis(values, starts, axis=1)
            _climb(f, centre, radius, moves, values)
        best[rows] = moves[np.arange(len(centre)), values.argmax(axis=1)]
    return best


def _starts(values: Array, objectives: int) -> Indices:
    """Return the best sample in each quarter of each ball, and its best hint.

    The best few overall would all lie on one peak, and so miss a higher one elsewhere.
    """
    sample = _sample(objectives)
    quarter = 2 * (sample[:, 0] > 0) + (sample[:, -1] > 0)
    groups = [np.flatnonzero(quarter == each) for each in np.unique(quarter)]
    groups.append(np.arange(len(sample), values.shape[1]))
    return np.column_stack([group[values[:, group].argmax(axis=1)] for group in groups])


def _climb(f: Scorer, centres: Array, radii: Array, moves: Array, values: Array) -> None:
    """Improve all the starting moves in place, by a pattern search that stays in the cube."""
    objectives = centres.shape[1]
    rng = np.random.default_rng(0)
    steps = np.full(values.shape, 0.5)
    for _ in range(_MOST_STEPS):
        ball, start = active = np.nonzero(steps > _FINEST_STEP)
        if not len(ball):
            return
        # Steps along the axes stall on a ridge, so a few oblique ones join them.
        pattern = np.vstack([np.eye(objectives), rng.uniform(-1, 1, (2, objectives))])
        pattern = np.vstack([pattern, -pattern])
        trials = np.clip(moves[active][:, None] + steps[active][:, None, None] * pattern, -1, 1)
        scores = f(centres[ball, None] + radii[ball, None, None] * trials)
        pick = np.arange(len(ball)), scores.argmax(axis=1)
        better = scores[pick] > values[active]
        moves[ball[better], start[better]] = trials[pick][better]
        values[ball[better], start[better]] = scores[pick][better]
        steps[active] *= np.where(better, 1, 0.25)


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
