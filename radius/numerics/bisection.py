"""Bisection, on many cases at once."""

from collections.abc import Callable

import numpy as np

from radius.checks import Array, Mask


def bisect(
    is_past: Callable[[Array], Mask], low: Array, width: Array | float, halvings: int
) -> tuple[Array, Array]:
    """Narrow down where a condition turns true, between `low` and `low + width`.

    Return the last point at which it was false and the first at which it was true. The two ends
    of the range are never tried, so either is returned as it is if nothing replaces it.

    >>> [float(end) for end in bisect(lambda x: x * x > 2, np.array(0.0), 2.0, halvings=5)]
    [1.375, 1.4375]
    """
    for _ in range(halvings):
        width = width / 2
        middle = low + width
        low = np.where(is_past(middle), low, middle)
    return low, low + width
