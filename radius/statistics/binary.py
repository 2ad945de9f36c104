"""Telling a column of 0/1 outcomes, for which Student's t is too bold, from any other.

Such a column may come in another unit or sign, such as 0/100 or 0/−1. Both functions return what
it writes for a success, or NaN if it is no such column. Zeros alone do not show the unit, and a
guess of 1 for 100 would settle what is open, so they get `full_marks`: the success that the
column's unit or range implies, or NaN.
"""

import numpy as np

from radius.checks import Array, Mask
from radius.numerics.decimals import rounding_error


def run_success(values: Array, mixed: bool | np.bool_, full_marks: float) -> float:
    """Return the success among single runs. `mixed` says whether some option's runs differ."""
    nonzero = values[values != 0]
    if not len(nonzero):
        return full_marks
    success = float(nonzero[0])
    if (nonzero == success).all() and (mixed or abs(success) in _usual_successes(full_marks)):
        return success
    return np.nan


def summarised_success(means: Array, spreads: Array, counts: Array, full_marks: float) -> float:
    """Return the success behind means and standard deviations, some of which may be NaN.

    >>> summarised_success(np.array([0.9]), np.array([0.316]), np.array([10.0]), np.nan)
    1.0
    """
    if np.isnan(spreads).all():
        return np.nan
    if not means.any() and not (spreads > 0).any():
        return full_marks
    sign = -1.0 if means.min() < 0 else 1.0
    implied = [] if np.isnan(full_marks) else [abs(full_marks)]
    for unit in [*implied, *sorted(_usual_successes(full_marks))]:
        in_range = 0 <= (sign * means).min() <= (sign * means).max() <= unit
        if in_range and _could_be_binary(sign * means, spreads, counts, unit).all():
            return sign * unit
    return np.nan


def _usual_successes(full_marks: float) -> set[float]:
    return {100.0} if full_marks == 100 else {1.0, 100.0}


def _could_be_binary(means: Array, spreads: Array, counts: Array, unit: float) -> Mask:
    """Say whether some whole number of successes gives each mean and deviation, as rounded.

    A share p of n outcomes has the variance p(1 − p), or p(1 − p)·n/(n − 1) as a sample.
    """
    # A cell such as 1 or 0.5 has lost its trailing zeros, so its last digit is not taken at face.
    mean_error = np.minimum(rounding_error(means), 0.005 * unit)
    spread_error = np.minimum(rounding_error(spreads), 0.05 * unit)
    least = np.ceil(counts * np.maximum(means - mean_error, 0) / unit) / counts
    most = np.floor(counts * np.minimum(means + mean_error, unit) / unit) / counts

    def deviation(share: Array) -> Array:
        return unit * np.sqrt(share * (1 - share))

    narrowest = np.minimum(deviation(least), deviation(most))
    widest = deviation(np.clip(0.5, least, most)) * np.sqrt(counts / np.maximum(counts - 1, 1))
    fits = (narrowest - spread_error <= spreads) & (spreads <= widest + spread_error)
    return (least <= most) & (fits | np.isnan(spreads))
