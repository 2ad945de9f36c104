"""The noise of one run, as a table's runs or spreads estimate it."""

import numpy as np

from radius.checks import Array
from radius.decision.measurements import Measurements
from radius.decision.scale import Scale
from radius.noise import Gaussian, diagonal_covariances

DEFAULT_SIGMA = 0.1


def run_covariances(measured: Measurements, scale: Scale) -> Array:
    """Return each option's sample covariance on the scale, with 0 where it is unknown."""
    assert measured.spreads is not None and measured.counts is not None
    variances = np.nan_to_num(measured.spreads / scale.step) ** 2
    covariances = diagonal_covariances(variances)
    if runs := measured.runs:
        residuals = (
            (runs.values - measured.means[runs.option]) / scale.step * (variances > 0)[runs.option]
        ).T
        for i, j in zip(*np.triu_indices(len(scale.step), 1), strict=True):
            products = np.bincount(runs.option, residuals[i] * residuals[j])
            covariances[:, i, j] = covariances[:, j, i] = products / np.maximum(
                measured.counts - 1, 1
            )
    return covariances


def estimated_noise(measured: Measurements, scale: Scale) -> tuple[Gaussian, str]:
    """Return Gaussian noise on the scale, and where it comes from."""
    if measured.spreads is None:
        return Gaussian(sigma=DEFAULT_SIGMA), "assumed, on the scale"
    unknown = np.isnan(measured.spreads)
    if measured.runs:
        noise = Gaussian(
            run_covariances(measured, scale) + diagonal_covariances(DEFAULT_SIGMA**2 * unknown)
        )
    else:
        sigmas = np.abs(measured.spreads / scale.step)
        noise = Gaussian(sigma=np.where(unknown, DEFAULT_SIGMA, sigmas))
    rest = f", with σ = {DEFAULT_SIGMA} where they show none" if unknown.any() else ""
    return noise, f"estimated from the runs, on the scale{rest}"
