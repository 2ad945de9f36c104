"""Normal noise."""

from copy import copy
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from radius.checks import (
    Array,
    Indices,
    InputError,
    as_floats,
    assign,
    finite_floats,
    finite_number,
)
from radius.noise.base import Noise
from radius.noise.covariances import checked_covariance, diagonal_covariances, square_root
from radius.numerics.normals import standard_normals
from radius.output.cells import number
from radius.problem import LARGEST_MEAN, Problem


@dataclass(frozen=True, eq=False, repr=False, init=False)
class Gaussian(Noise):
    """Multivariate normal noise, not clipped.

    Args:
        covariance: One d × d matrix for all options, or K × d × d.
        sigma: Instead, for independent noise: one standard deviation for all, d, or K × d of them.

    >>> Gaussian(sigma=0.1)
    <Gaussian noise with σ = 0.1>
    """

    _given: Array
    """One variance, a d × d matrix or K of them, or with `_apart` K × d variances."""
    _apart: bool
    _root: Array
    """What turns standard normals into this noise. Set by `fit`."""

    def __init__(
        self, covariance: ArrayLike | None = None, *, sigma: ArrayLike | None = None
    ) -> None:
        if (covariance is None) == (sigma is None):
            raise InputError("Gaussian noise takes either a covariance or sigma")
        if sigma is None:
            assign(self, _given=checked_covariance(covariance, "the covariance"), _apart=False)
        else:
            variances = as_floats(_checked_sigma(sigma) ** 2, "sigma")
            given = as_floats(np.diag(variances), "sigma") if variances.ndim == 1 else variances
            assign(self, _given=given, _apart=variances.ndim == 2)

    @classmethod
    def correlated(cls, sigma: ArrayLike, correlation: float, objectives: int) -> Gaussian:
        """Return noise with one correlation between any two objectives.

        Args:
            sigma: The standard deviation in every objective, or one for each.
            correlation: From −1/(d − 1) to 1.
            objectives: Their number d.

        Returns:
            The noise, with one d × d covariance.
        """
        independent = cls(sigma=sigma)
        if finite_number(correlation, "the correlation") == 0:
            return independent
        if np.shape(sigma) not in {(), (objectives,)}:
            raise InputError(f"give one σ, or one for each of the {objectives} objectives")
        deviations = np.broadcast_to(sigma, objectives)
        return cls(np.outer(deviations, deviations) * np.where(np.eye(objectives), 1, correlation))

    @property
    def covariance(self) -> Array:
        """The matrix or matrices, or the single number σ²."""
        return diagonal_covariances(self._given) if self._apart else self._given

    def arguments(self) -> dict[str, Array]:
        """Return the keyword that makes this noise again."""
        is_sigma = self._apart or self._given.ndim == 0
        return {"sigma": np.sqrt(self._given)} if is_sigma else {"covariance": self._given}

    def covariances(self, problem: Problem) -> Array:
        self._check_shape(problem)
        options, objectives = problem.means.shape
        given = self.covariance if self._given.ndim else self._given * np.eye(objectives)
        return np.broadcast_to(given, (options, objectives, objectives))

    def sub_gaussian(self, problem: Problem) -> float:
        self._check_shape(problem)
        return self._largest_sigma()

    def fit(self, problem: Problem) -> Self:
        if self._apart:
            return assign(copy(self), _root=np.sqrt(self._given).T.copy())
        matrices = self.covariances(problem)
        shared = matrices.strides[0] == 0 and self._given.ndim < 3  # one matrix, broadcast
        return assign(copy(self), _root=square_root(matrices[0] if shared else matrices))

    @property
    def adds_luck(self) -> bool:
        """Whether an outcome is the mean plus the luck, as it is if all options share one noise."""
        return not self._apart and self._root.ndim != 3

    def luck(self, rng: np.random.Generator, shape: tuple[int, ...]) -> Array:
        normals = standard_normals(rng, shape)
        if not self.adds_luck:
            return normals
        return np.einsum("ij,j...->i...", self._root, normals)

    def outcomes(self, means: Array, luck: Array, played: Indices) -> Array:
        if self._apart:
            return means + self._root.take(played, axis=1) * luck
        if self._root.ndim == 3:
            return means + np.einsum("...ij,j...->i...", self._root[played], luck)
        return means + luck

    def describe(self) -> str:
        if self._given.ndim == 0:
            return f"Gaussian noise with σ = {number(self._largest_sigma())}"
        shared = self._given.ndim == 2 and not self._apart
        which = "one covariance" if shared else "a covariance for each option"
        return f"Gaussian noise with {which} (largest σ = {number(self._largest_sigma(), 3)})"

    def _largest_sigma(self) -> float:
        # No covariance exceeds the largest variance.
        return float(np.sqrt(self._given.max()))

    def _check_shape(self, problem: Problem) -> None:
        options, objectives = problem.means.shape
        matrix = (objectives, objectives)
        fitting = [(options, objectives)] if self._apart else [matrix, (options, *matrix)]
        if self._given.ndim and self._given.shape not in fitting:
            raise InputError(
                f"{'sigma' if self._apart else 'the covariance'} has shape {self._given.shape}, "
                f"but {options} options in {objectives} objectives need "
                f"{' or '.join(map(str, fitting))}"
            )


def _checked_sigma(sigma: ArrayLike) -> Array:
    deviations = finite_floats(sigma, "sigma")
    if deviations.ndim > 2 or deviations.size == 0:
        raise InputError(
            f"sigma must be one number, d of them or K × d, not of shape {deviations.shape}"
        )
    finite_number(float(deviations.min()), "sigma", least=0)
    if deviations.max() > LARGEST_MEAN:
        raise InputError(f"sigma must be at most {LARGEST_MEAN:g}, not {deviations.max():g}")
    return deviations
