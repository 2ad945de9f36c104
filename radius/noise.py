"""Noise: how an observation of an option scatters around its mean."""

from abc import ABC, abstractmethod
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
from radius.display import number
from radius.normals import standard_normals
from radius.problem import LARGEST_MEAN, Problem

MOST_COVARIANCES = 50_000_000
"""The most numbers in all the options' covariance matrices together, which is 400 MB."""


class Noise(ABC):
    """A noise model. The methods that take a problem raise if the model does not fit it.

    To be simulated it must define `luck` and `outcomes`. An episode's luck is drawn before an
    option is chosen, so that every policy meets the same noise.
    """

    @abstractmethod
    def covariances(self, problem: Problem) -> Array:
        """Return the K × d × d covariances of one observation of each option."""

    @abstractmethod
    def sub_gaussian(self, problem: Problem) -> float:
        """Return a σ for which the noise is σ-sub-Gaussian in every objective."""

    @abstractmethod
    def describe(self) -> str:
        """Return the model in a few words."""

    def luck(self, rng: np.random.Generator, shape: tuple[int, ...]) -> Array:
        """Draw random numbers of this shape, whose first axis runs over the objectives."""
        raise self._cannot_draw()

    def outcomes(self, means: Array, luck: Array, played: Indices) -> Array:
        """Return what the options at the positions `played` yield with this luck.

        `means` are those options' means. It broadcasts with `luck`, objectives first.
        """
        raise self._cannot_draw()

    def fit(self, problem: Problem) -> Self:
        """Return the model ready to draw for this problem."""
        return self

    def check_outcome(self, outcome: Array) -> None:  # noqa: B027
        """Refuse an observation that this noise cannot give."""

    def _cannot_draw(self) -> InputError:
        return InputError(
            f"{type(self).__name__} cannot be simulated: a noise draws its own outcomes, so define "
            f"luck(rng, shape) and outcomes(means, luck, played)"
        )

    def __repr__(self) -> str:
        return f"<{self.describe()}>"


@dataclass(frozen=True, eq=False, repr=False, init=False)
class Gaussian(Noise):
    """Multivariate normal noise, not clipped.

    Give one d × d covariance or K of them. For independent noise give `sigma`: one standard
    deviation for all, or K × d of them.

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
            assign(self, _given=variances, _apart=variances.ndim == 2)

    @classmethod
    def correlated(cls, sigma: float, correlation: float, objectives: int) -> "Gaussian":
        """Return noise with one σ, and one correlation between any two objectives."""
        independent = cls(sigma=sigma)
        if finite_number(correlation, "the correlation") == 0:
            return independent
        return cls(independent.covariance * np.where(np.eye(objectives), 1, correlation))

    @property
    def covariance(self) -> Array:
        """The matrix or matrices, or the single number σ²."""
        return diagonal_covariances(self._given) if self._apart else self._given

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
        shared = matrices.strides[0] == 0 and self._given.ndim < 3
        return assign(copy(self), _root=square_root(matrices[0] if shared else matrices))

    def luck(self, rng: np.random.Generator, shape: tuple[int, ...]) -> Array:
        normals = standard_normals(rng, shape)
        if self._apart or self._root.ndim == 3:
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
    if deviations.ndim not in {0, 2} or deviations.size == 0:
        raise InputError(f"sigma must be one number or K × d, not of shape {deviations.shape}")
    finite_number(float(deviations.min()), "sigma", least=0)
    if deviations.max() > LARGEST_MEAN:
        raise InputError(f"sigma must be at most {LARGEST_MEAN:g}, not {deviations.max():g}")
    return deviations


@dataclass(frozen=True, repr=False)
class Bernoulli(Noise):
    """Each objective is observed as 1 with its mean as the probability, independently, else 0."""

    def covariances(self, problem: Problem) -> Array:
        means = self._probabilities(problem)
        return diagonal_covariances(means * (1 - means))

    def sub_gaussian(self, problem: Problem) -> float:
        self._probabilities(problem)
        return 0.5

    def luck(self, rng: np.random.Generator, shape: tuple[int, ...]) -> Array:
        return rng.random(shape)

    def outcomes(self, means: Array, luck: Array, played: Indices) -> Array:
        return (luck < means).astype(np.float64)

    def check_outcome(self, outcome: Array) -> None:
        if not np.isin(outcome, [0, 1]).all():
            raise InputError(f"Bernoulli outcomes are 0 or 1, not {outcome.tolist()}")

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


def has_known_law(noise: Noise) -> bool:
    """Say whether this is one of the two laws that bounds can integrate. A subclass may not be."""
    return type(noise) in {Gaussian, Bernoulli}


def diagonal_covariances(variances: Array) -> Array:
    """Return K × d × d matrices from K × d variances, if they fit the limit."""
    options, objectives = variances.shape
    if options * objectives**2 > MOST_COVARIANCES:
        raise InputError(
            f"the covariances of {options:,} options in {objectives} objectives are more than "
            f"{MOST_COVARIANCES:,} numbers, which is the limit: use one σ for all, or fewer options"
        )
    return variances[:, :, None] * np.eye(objectives)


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
