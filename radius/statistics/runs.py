"""What single runs show beyond their means and spreads: skew, and the folds that they share."""

import numpy as np

from radius.checks import Array, Indices
from radius.statistics.samples import Runs, means_and_spreads

_CLEARLY_NORMAL = 2.0  # in log-likelihood
_MOST_SWEEPS = 100


def log_spreads(runs: Runs, spreads: Array, counts: Indices) -> Array:
    """Return K × d standard deviations of the runs' logarithms, where they may be log-normal.

    That is in a column whose values all have one sign, for an option whose runs do not fit a
    normal law clearly better. Elsewhere the result is NaN.
    """
    result = np.full(spreads.shape, np.nan)
    has_one_sign = (runs.values > 0).all(axis=0) | (runs.values < 0).all(axis=0)
    columns = np.flatnonzero(has_one_sign & (spreads > 0).any(axis=0))
    centres, own = means_and_spreads(runs.option, np.log(np.abs(runs.values[:, columns])), counts)
    with np.errstate(divide="ignore", invalid="ignore"):
        normal_gain = counts[:, None] * (np.log(own / spreads[:, columns]) + centres)
    result[:, columns] = np.where(normal_gain < _CLEARLY_NORMAL, own, np.nan)
    return result


def fold_adjusted(runs: Runs, means: Array, counts: Indices) -> Array | None:
    """Return the means as if every option had run on every fold, or None if each did.

    A run is fitted, by least squares, as its option's mean plus its fold's effect. Two options then
    differ as they do on the folds that they share.
    """
    assert runs.fold is not None
    per_fold = np.bincount(runs.fold)
    if np.isin(per_fold, [0, len(counts)]).all():
        return None
    adjusted = means.copy()
    for column, values in zip(adjusted.T, runs.values.T, strict=True):
        for _ in range(_MOST_SWEEPS):
            effects = np.bincount(runs.fold, values - column[runs.option]) / np.maximum(per_fold, 1)
            residuals = values - column[runs.option] - effects[runs.fold]
            change = np.bincount(runs.option, residuals) / counts
            column += change
            if np.abs(change).max() <= 1e-13 * np.abs(column).max():
                break
    return adjusted
