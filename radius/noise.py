"""Noise: how an observation of an option scatters around its mean."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from radius.checks import Array, InputError, assign, finite_floats, finite_number
from radius.display import number
from radius.problem import LARGEST_MEAN, Problem


class Noise(ABC):
    """A noise model. Both methods that take a problem raise if the model does not fit it."""

    @abstractmethod
    def covariances(self, problem: Problem) -> Array:
        """Return the K × d × d covariances of one observation of each option."""

    @abstractmethod
    def sub_gaussian(self, problem: Problem) -> float:
        """Return a σ for which the noise is σ-sub-Gaussian in every objective."""

    @abstractmethod
    def describe(self) -> str:
        """Return the model in a few words."""

    def __repr__(self) -> str:
        return f"<{self.describe()}>"


@dataclass(frozen=True, eq=False, repr=False, init=False)
class Gaussian(Noise):
    """Multivariate normal noise, not clipped.

    Give one d × d covariance, K of them, or `sigma` for independent noise in every objective.

    >>> Gaussian(sigma=0.1)
    <Gaussian noise with σ = 0.1>
    """

    covariance: Array
    """As given, or the single number σ²."""

    def __init__(self, covariance: ArrayLike | None = None, *, sigma: float | None = None) -> None:
        if (covariance is None) == (sigma is None):
            raise InputError("Gaussian noise takes either a covariance or sigma")
        if sigma is None:
            assign(self, covariance=checked_covariance(covariance, "the covariance"))
        elif finite_number(sigma, "sigma", least=0) > LARGEST_MEAN:
            raise InputError(f"sigma must be at most {LARGEST_MEAN:g}, not {sigma:g}")
        else:
            assign(self, covariance=finite_floats(float(sigma) ** 2, "sigma"))

    @classmethod
    def correlated(cls, sigma: float, correlation: float, objectives: int) -> "Gaussian":
        """Return noise with one σ, and one correlation between any two objectives."""
        independent = cls(sigma=sigma)
        if finite_number(correlation, "the correlation") == 0:
            return independent
        return cls(independent.covariance * np.where(np.eye(objectives), 1, correlation))

    def covariances(self, problem: Problem) -> Array:
        options, objectives = problem.means.shape
        shape = (options, objectives, objectives)
        given = self.covariance if self.covariance.ndim else self.covariance * np.eye(objectives)
        if given.shape not in {shape, shape[1:]}:
            raise InputError(
                f"the covariance has shape {given.shape}, but {options} options in "
                f"{objectives} objectives need {shape[1:]} or {shape}"
            )
        return np.broadcast_to(given, shape)

    def sub_gaussian(self, problem: Problem) -> float:
        return float(np.sqrt(self.covariances(problem).diagonal(axis1=1, axis2=2).max()))

    def describe(self) -> str:
        if self.covariance.ndim == 0:
            return f"Gaussian noise with σ = {number(float(self.covariance) ** 0.5)}"
        largest = number(self.covariance.diagonal(axis1=-2, axis2=-1).max() ** 0.5, 3)
        which = "one covariance" if self.covariance.ndim == 2 else "a covariance for each option"
        return f"Gaussian noise with {which} (largest σ = {largest})"


@dataclass(frozen=True, repr=False)
class Bernoulli(Noise):
    """Each objective is observed as 1 with its mean as the probability, independently, else 0."""

    def covariances(self, problem: Problem) -> Array:
        means = self._probabilities(problem)
        return (means * (1 - means))[:, :, None] * np.eye(means.shape[1])

    def sub_gaussian(self, problem: Problem) -> float:
        self._probabilities(problem)
        return 0.5

    def describe(self) -> str:
        return "Bernoulli noise"

    @staticmethod
    def _probabilities(problem: Problem) -> Array:
        if len(outside := np.argwhere((problem.means < 0) | (problem.means > 1))):
            option, objective = outside[0]
            raise InputError(
                f"Bernoulli noise needs means in [0, 1], but option {problem.option_name(option)} "
                f"has {problem.means[option, objective]:g} in {problem.objectives[objective]}"
            )
        return problem.means


def checked_noise(noise: object, problem: Problem) -> Noise:
    """Return the noise model if it is one and fits the problem."""
    if not isinstance(noise, Noise):
        raise InputError("the noise must be Gaussian(covariance), Gaussian(sigma=s) or Bernoulli()")
    noise.sub_gaussian(problem)
    return noise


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
