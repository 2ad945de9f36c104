"""Interval arithmetic on many intervals at once (Moore 1966).

An interval array is 2 × n: the lower ends, then the upper ones. Each function returns intervals
that hold its value for all arguments in theirs. The interval libraries take one interval at a time,
which is too slow for a picture that follows a drag.
"""

from collections.abc import Callable

import numpy as np

from radius.checks import Array, Mask

EVERYTHING = np.array([[-np.inf], [np.inf]])

# At least 8 units in the last place, which is more than any of NumPy's functions is off by.
_OUTWARD = np.array([[-1.0], [1.0]]) * 2.0**-49
_FAR_TURNS = 1e6  # beyond this, the place within a period is not trusted


def point(value: float | Array) -> Array:
    """Return intervals that hold one value each."""
    return np.reshape([value, value], (2, -1))


def outward(ends: Array) -> Array:
    """Move the ends apart by more than their rounding error. An end that is NaN becomes infinite.

    The move is relative, so that 0 stays 0. An underflow, below 1e-308, is thus taken as exact.
    """
    moved = ends + _OUTWARD * np.abs(ends)
    return np.where(np.isnan(moved), EVERYTHING, moved)


def add(a: Array, b: Array) -> Array:
    """Return a + b."""
    return outward(a + b)


def negative(a: Array) -> Array:
    """Return −a."""
    return -a[::-1]


def subtract(a: Array, b: Array) -> Array:
    """Return a − b."""
    return outward(a - b[::-1])


def multiply(a: Array, b: Array) -> Array:
    """Return a·b. An infinite end stands for numbers without bound, so 0 times it is 0."""
    products = (a[:, None] * b).reshape(4, -1)
    products[np.isnan(products)] = 0
    return outward(np.array([products.min(axis=0), products.max(axis=0)]))


def holds_zero(a: Array) -> Mask:
    """Return which intervals hold 0."""
    return (a[0] <= 0) & (a[1] >= 0)


def divide(a: Array, b: Array) -> Array:
    """Return a/b, which has no bound where b holds 0."""
    return np.where(holds_zero(b), EVERYTHING, multiply(a, outward(1 / b[::-1])))


def absolute(a: Array) -> Array:
    """Return |a|."""
    return np.array([np.maximum(np.maximum(a[0], -a[1]), 0), np.maximum(-a[0], a[1])])


def power(a: Array, exponent: float) -> Array:
    """Return a^exponent. For a fractional exponent, the part of a below 0 is left out."""
    is_whole = exponent % 1 == 0
    if not is_whole:
        a = non_negative(a)
    elif exponent % 2 == 0:
        a = absolute(a)
    ends = outward(a**exponent if exponent >= 0 else a[::-1] ** exponent)
    return np.where(holds_zero(a), EVERYTHING, ends) if is_whole and exponent < 0 else ends


def non_negative(a: Array) -> Array:
    """Return a with its ends raised to 0."""
    return np.abs(np.maximum(a, 0))  # as 1/−0 is −∞


def wave(function: Callable[[Array], Array], crest: float, a: Array) -> Array:
    """Return sin a or cos a, given the place of one of its crests."""
    turns = (a - crest) / (2 * np.pi) + np.array([[-1e-8], [1e-8]])
    is_far = ~(np.abs(turns) < _FAR_TURNS).all(axis=0)
    has_trough, has_crest = (
        is_far | (np.floor(turns[0] + shift) < np.floor(turns[1] + shift)) for shift in (0.5, 0)
    )
    ends = outward(np.sort(function(a), axis=0))
    return np.array([np.where(has_trough, -1, ends[0]), np.where(has_crest, 1, ends[1])])
