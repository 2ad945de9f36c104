"""Pareto dominance, with every objective maximised.

x dominates y if it is no worse everywhere and better somewhere. The front is the options that
none dominates, so equal rows are all on it or all off it.
"""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from radius.checks import Array, Indices, InputError, Mask, finite_floats
from radius.problem import Problem, labelled_means

MOST_OBJECTIVES = 255  # moocore's limit
LARGEST_FRONTS = {
    4: 400_000,
    5: 50_000,
    6: 3_000,
    7: 700,
    8: 280,
    9: 140,
    10: 90,
    12: 50,
    15: 30,
    20: 18,
    31: 12,
}
"""Up to each number of objectives, the largest front whose hypervolume takes about a minute."""

_PAIRS_AT_ONCE = 250_000
_SURELY_QUICK = 20_000  # values, in up to three objectives


def dominates(points: Array, others: Array, axis: int = -1) -> Mask:
    """Return which points dominate their others, with the objectives along this axis."""
    return np.asarray((points >= others).all(axis=axis) & (points > others).any(axis=axis))


def pareto_mask(means: ArrayLike | Problem) -> Mask:
    """Return which options are on the front. O(K log K) up to three objectives.

    Args:
        means: K × d means, or a `Problem`.

    Returns:
        K booleans.

    >>> pareto_mask([[1, 4], [1, 4], [4, 1], [1, 1]]).tolist()
    [True, True, True, False]
    """
    import moocore

    points = _points(means)
    # One good point is better in every objective than most others, which spares sorting them.
    sample = points[:: 1 + len(points) // 2_000]
    pivot = sample[sample.argsort(axis=0).argsort(axis=0).min(axis=1).argmax()]
    mask: Mask = reduce(np.logical_or, map(np.greater_equal, points.T, pivot, strict=True))
    left = points if mask.all() else points[mask]
    mask[mask] = _interruptibly(moocore.is_nondominated, left, keep_weakly=True)
    return mask


def pareto_ranks(means: ArrayLike | Problem) -> Indices:
    """Return 0 for the front, 1 for the front of what is left, and so on.

    Args:
        means: K × d means, or a `Problem`.

    Returns:
        K ranks.

    >>> pareto_ranks([[3, 7], [9, 7], [9, 7], [1, 1]]).tolist()
    [1, 0, 0, 2]
    """
    import moocore

    points = _points(means)
    if points.shape[1] == 1:
        return np.unique(-points[:, 0], return_inverse=True)[1]
    return np.asarray(_interruptibly(moocore.pareto_rank, points), dtype=np.intp)


def pareto_regret(means: ArrayLike | Problem) -> Array:
    """Return the least ε ≥ 0 that, added to every objective, leaves each option undominated.

    It is an infimum, so it is 0 for an option that ties with its dominator in some objective.
    O(K · front · d).

    Args:
        means: K × d means, or a `Problem`.

    Returns:
        K regrets.

    >>> pareto_regret([[3, 7], [9, 7], [1, 4]]).tolist()
    [0.0, 0.0, 3.0]
    """
    points = _points(means)
    on_front = pareto_mask(points)
    front, dominated = np.unique(points[on_front], axis=0), np.flatnonzero(~on_front)
    regret = np.zeros(len(points))
    size = max(1, _PAIRS_AT_ONCE // len(front))
    for start in range(0, len(dominated), size):
        rows = dominated[start : start + size]
        leads = map(np.subtract.outer, front.T, points[rows].T, strict=True)
        regret[rows] = reduce(np.minimum, leads).max(axis=0)
    return regret


def hypervolume(means: ArrayLike | Problem, reference: ArrayLike = 0.0) -> float:
    """Return the volume between a reference point, by default the origin, and the front.

    The work grows exponentially with the objectives, so a front beyond `LARGEST_FRONTS` is refused.

    Args:
        means: K × d means, or a `Problem`.
        reference: One value for all objectives, or d of them.

    Returns:
        The volume. Options that are not above the reference in every objective add nothing.

    >>> hypervolume([[1, 2], [2, 1]])
    3.0
    """
    import moocore

    points, corner = _points(means), finite_floats(reference, "the reference point")
    if corner.shape not in {(), points.shape[1:]}:
        raise InputError(f"the reference point needs {points.shape[1]} values, not {corner.size}")
    corner = np.full(points.shape[1], corner)
    if len(corner) > 3:
        points = _front_within_limit(points[(points > corner).all(axis=1)])
    return float(_interruptibly(moocore.hypervolume, points, ref=corner)) if len(points) else 0.0


def _front_within_limit(points: Array) -> Array:
    objectives = points.shape[1]
    if objectives > max(LARGEST_FRONTS):
        raise InputError(
            f"the hypervolume takes at most {max(LARGEST_FRONTS)} objectives, not {objectives}"
        )
    most = next(size for up_to, size in LARGEST_FRONTS.items() if objectives <= up_to)
    if not len(points):
        return points
    # Nothing with a lower sum dominates a point, so the front of the highest sums is part of the
    # whole one, and shows quickly if that is too large.
    leaders = points[np.argsort(-points.sum(axis=1))[: 10 * most]]
    for part in (leaders, points):
        front = np.unique(part[pareto_mask(part)], axis=0)
        if len(front) > most:
            raise InputError(
                f"in {objectives} objectives the hypervolume takes a front of at most {most:,} "
                f"options, as a larger one would take minutes to years"
            )
    return front


def _interruptibly(function: Callable[..., Any], points: Array, **options: Any) -> Any:
    """Call moocore, which is deaf to Ctrl-C, on another thread, so that this one still hears it."""
    if points.shape[1] <= 3 and points.size <= _SURELY_QUICK:
        return function(points, maximise=True, **options)
    result: Future[Any] = Future()

    def work() -> None:
        try:
            result.set_result(function(points, maximise=True, **options))
        except Exception as error:
            result.set_exception(error)

    threading.Thread(target=work, daemon=True).start()  # an executor's would delay the exit
    return result.result()


def _points(means: ArrayLike | Problem) -> Array:
    points = means.means if isinstance(means, Problem) else labelled_means(means)[0]
    if points.shape[1] > MOST_OBJECTIVES:
        raise InputError(f"fronts take at most {MOST_OBJECTIVES} objectives, not {points.shape[1]}")
    return points
