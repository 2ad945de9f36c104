"""Gaussian posteriors over the options' means, for many repetitions at once.

Every policy has coordinates in which its posterior is N(S/w, 1/w), independently for each: S sums
the observations, and the weight w is the prior's precision plus the number of plays. `Posterior`
works in those coordinates, and a `Model` leads into them and back.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from radius.checks import Array, Indices, InputError, finite_floats
from radius.noise.covariances import checked_covariance


@dataclass(frozen=True)
class Prior:
    """A normal prior on every option's means. By default it is the paper's, N(0, I).

    Args:
        mean: One value for all objectives, or d of them.
        covariance: A positive definite d × d matrix.
    """

    mean: ArrayLike = 0.0
    covariance: ArrayLike | None = None


class Posterior:
    """Arrays are coordinates × repetitions × options."""

    def __init__(self, precision: Array, repetitions: int) -> None:
        coordinates, options = precision.shape
        self.weight = np.repeat(precision[:, None, :], repetitions, axis=1)
        self.total = np.zeros_like(self.weight)
        self.centre, self._root = centre_and_root(self.total, self.weight)
        self._first = np.arange(0, self.weight.size, options).reshape(coordinates, repetitions)
        self._flat_first, self._is_single = self._first.ravel(), coordinates == 1
        self._repeated = np.tile(np.arange(repetitions), coordinates)
        self._flat = [a.reshape(-1) for a in (self.total, self.weight, self.centre, self._root)]

    @property
    def spread(self) -> Array:
        """The standard deviations."""
        return 1 / self._root

    def sample(self, normals: Array) -> Array:
        """Turn standard normals into posterior samples, in place."""
        normals /= self._root
        normals += self.centre
        return normals

    def total_and_weight(self, played: Indices) -> tuple[Array, Array]:
        """Return S and w of one option in each repetition."""
        cells = self._first + played
        return self._flat[0][cells], self._flat[1][cells]

    def update(self, played: Indices, observed: Array, plays: Array | float = 1.0) -> None:
        """Add to one option in each repetition the sum of what `plays` plays of it showed."""
        self.add(self._first + played, observed, plays)

    def cells_of(self, played: Indices) -> Indices:
        """Return where these options are in the flat arrays, one coordinate after another."""
        if self._is_single:
            return self._flat_first + played
        cells = played[self._repeated]
        cells += self._flat_first
        return cells

    def add(self, cells: Indices, observed: Array, plays: Array | float) -> None:
        """Like `update`, for cells of the flat arrays."""
        total, weight, centre, root = self._flat
        new_total, new_weight = total[cells], weight[cells]
        new_total += observed
        new_weight += plays
        total[cells], weight[cells] = new_total, new_weight
        new_total /= new_weight  # as in `centre_and_root`, but in place
        centre[cells], root[cells] = new_total, np.sqrt(new_weight, new_weight)

    def reorder(self, order: Indices) -> None:
        """Put the options in this order."""
        for array in (self.total, self.weight, self.centre, self._root):
            array[:] = array[..., order]


def centre_and_root(total: Array, weight: Array) -> tuple[Array, Array]:
    """Return the mean S/w, and √w, which is 1 over the standard deviation."""
    return total / weight, np.sqrt(weight)


class Model:
    """Algorithm 2: prior N(0, I) and unit noise, so the coordinates are the objectives."""

    def __init__(self, options: int, coordinates: int) -> None:
        self.precision = np.ones((coordinates, options))

    def encode(self, played: Indices, outcomes: Array) -> Array:
        """Return outcomes in the posterior's coordinates."""
        return outcomes

    def decode(self, points: Array) -> Array:
        """Return coordinates × ... × options in the objectives."""
        return points

    def deviations(self, spread: Array) -> Array:
        """Return the posterior's standard deviation in each objective."""
        return spread


class KnownNoise(Model):
    """Section 4 of the paper: a given prior, and each option's noise covariance Σ.

    One change of basis makes the prior's covariance diagonal and Σ the identity.
    """

    def __init__(self, covariances: Array, prior: Prior) -> None:
        objectives = covariances.shape[-1]
        mean, root = _prior_factors(prior, objectives)
        unroot = np.linalg.inv(root)
        ratios, axes = np.linalg.eigh(unroot @ covariances @ unroot.T)
        ratios = np.maximum(ratios, 1e-18)  # a direction without noise is learnt in one play
        self.precision = ratios.T.copy()
        self._origin = mean
        self._basis = root @ axes * np.sqrt(ratios)[:, None, :]
        self._inverse = axes.swapaxes(1, 2) @ unroot / np.sqrt(ratios)[:, :, None]

    def encode(self, played: Indices, outcomes: Array) -> Array:
        return np.einsum("...ij,j...->i...", self._inverse[played], (outcomes.T - self._origin).T)

    def decode(self, points: Array) -> Array:
        return (np.einsum("kij,j...k->i...k", self._basis, points).T + self._origin).T

    def deviations(self, spread: Array) -> Array:
        return np.sqrt(np.einsum("kij,j...k->i...k", self._basis**2, spread**2))


def _prior_factors(prior: Prior, objectives: int) -> tuple[Array, Array]:
    """Return the prior's d means, and the Cholesky factor of its covariance."""
    mean = finite_floats(prior.mean, "the prior mean")
    covariance = np.eye(objectives) if prior.covariance is None else prior.covariance
    covariance = checked_covariance(covariance, "the prior covariance")
    if mean.shape not in {(), (objectives,)} or covariance.shape != (objectives, objectives):
        raise InputError(f"the prior needs {objectives} means and a covariance of that size")
    try:
        return np.full(objectives, mean), np.linalg.cholesky(covariance)
    except np.linalg.LinAlgError:
        raise InputError("the prior covariance must be positive definite") from None
