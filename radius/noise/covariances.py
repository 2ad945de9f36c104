"""Covariance matrices: checking, building and factoring them."""

import numpy as np

from radius.checks import (
    Array,
    InputError,
    finite_floats,
)

MOST_COVARIANCES = 50_000_000
"""The most numbers in all the options' covariance matrices together, which is 400 MB."""


def diagonal_covariances(variances: Array) -> Array:
    """Return K × d × d matrices from K × d variances, if they fit the limit."""
    options, objectives = variances.shape
    if options * objectives**2 > MOST_COVARIANCES:
        raise InputError(
            f"the covariances of {options:,} options in {objectives} objectives are more than "
            f"{MOST_COVARIANCES:,} numbers, which is the limit: use one σ for all, or fewer options"
        )
    return variances[:, :, None] * np.eye(objectives)


def checked_covariance(values: object, what: str) -> Array:
    """Return one or several matrices if they are symmetric and positive semi-definite."""
    matrix = finite_floats(values, what)
    if matrix.ndim not in {2, 3} or matrix.shape[-1] != matrix.shape[-2] or matrix.size == 0:
        raise InputError(f"{what} must be d × d or K × d × d, not of shape {matrix.shape}")
    variances = matrix.diagonal(axis1=-2, axis2=-1)
    if (variances < 0).any():
        raise InputError(f"{what} is not positive semi-definite: it has a negative variance")
    # Correlations, so that an objective in small units is checked as strictly as the others.
    spreads = np.sqrt(np.where(variances > 0, variances, 1))
    correlation = matrix / (spreads[..., :, None] * spreads[..., None, :])
    if not np.allclose(correlation, correlation.swapaxes(-1, -2), rtol=0, atol=1e-9):
        raise InputError(f"{what} is not symmetric")
    if np.linalg.eigvalsh(correlation).min() < -1e-9:
        raise InputError(f"{what} is not positive semi-definite: it has a negative eigenvalue")
    return matrix


def square_root(covariance: Array) -> Array:
    """Return F with F·Fᵀ = covariance. Unlike Cholesky's, it exists for singular ones too."""
    variances, axes = np.linalg.eigh(covariance)
    root: Array = (axes * np.sqrt(np.maximum(variances, 0))[..., None, :]) @ axes.swapaxes(-1, -2)
    return root
