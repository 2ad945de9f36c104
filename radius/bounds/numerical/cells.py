"""The law of a posterior mean, cut into cells and rounded against us.

A cell is a range of normal scores z. An expectation of something monotone in the mean is at most
the sum of its values at the cells' worse ends, and the last cell, which reaches infinity, is
charged the worst value there is. So no tail can be missed.
"""

import math
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln, log_ndtr, ndtr, owens_t, xlog1py, xlogy

from radius.checks import Array
from radius.noise import Bernoulli, Noise
from radius.problem import Problem

_MOST_TRIALS = 100_000  # beyond this, Hoeffding's inequality stands in for the binomial law


def cell_ends(step: float, rarest: float) -> Array:
    """Return the upper ends of cells that widen outwards, until the rest is `rarest` likely."""
    furthest = math.sqrt(-2 * math.log(rarest))
    indices = np.arange(-math.ceil(0.8 / step), math.ceil(math.asinh(furthest / 2.5) / step) + 1)
    return 2.5 * np.sinh(step * indices)


def cell_masses(ends: Array) -> Array:
    """Return the probability of each cell. What is left, Φ(−ends[-1]), lies beyond them."""
    return -np.diff(ndtr(-ends), prepend=1)


def joint_masses(first: Array, second: Array, correlation: float) -> Array:
    """Return the probabilities of pairs of cells, for two normal scores with this correlation."""
    masses = cell_masses(first)[:, None], cell_masses(second)
    if correlation == 0:
        return masses[0] * masses[1]
    at_most = np.minimum(*masses)
    # Owen's formula for the bivariate distribution function, which is undefined at exactly 0.
    h, k = np.where(first == 0, 1e-14, first)[:, None], np.where(second == 0, 1e-14, second)
    across = math.sqrt(1 - correlation**2)
    below = (ndtr(h) + ndtr(k) - (h * k < 0)) / 2
    below -= owens_t(h, (k / h - correlation) / across) + owens_t(k, (h / k - correlation) / across)
    return np.minimum(np.diff(np.diff(below, axis=0, prepend=0), prepend=0) + 1e-13, at_most)


class Posteriors:
    """One option's posterior after each number of plays in `nodes`."""

    def __init__(self, problem: Problem, noise: Noise, option: int, nodes: Array) -> None:
        self.mean, self.nodes = problem.means[option], nodes
        self.covariance = noise.covariances(problem)[option]
        self._bernoulli = isinstance(noise, Bernoulli)

    def correlations(self, directions: Array) -> Array:
        """Return the noise's correlations along these directions."""
        covariance = directions @ self.covariance @ directions.T
        spreads = np.sqrt(np.maximum(covariance.diagonal(), np.finfo(np.float64).tiny))
        return np.clip(covariance / np.outer(spreads, spreads), -1, 1)

    def extreme_noise_sums(self, direction: Array, ends: Array, sign: int) -> Array:
        """Return nodes × cells: the most (sign 1) or least (−1) that v·(S − nμ) is in each cell."""
        if not self._bernoulli:
            variance = max(float(direction @ self.covariance @ direction), 0)
            return sign * np.outer(np.sqrt(self.nodes * variance), ends)
        counted = direction > 0
        chances = self.mean[counted] if sign > 0 else 1 - self.mean[counted]
        luck = np.outer(np.sqrt(self.nodes), np.sqrt(-log_ndtr(-ends) / 2))
        tails = ndtr(-ends)
        for row, trials in enumerate(self.nodes[self.nodes <= _MOST_TRIALS].astype(int).tolist()):
            luck[row] = _binomial_luck(trials, chances, direction[counted], tails)
        return sign * luck

    def gate_z_scores(self, direction: Array, offsets: Array, luck: Array) -> Array:
        """Return levels × nodes × cells of u, where a sample passes the gate with chance Φ(u)."""
        nodes, along = self.nodes[:, None], self.mean @ direction
        root = np.sqrt(nodes + 1)
        return (along - offsets)[:, None, None] * root + (luck - along) / root


def _binomial_luck(trials: int, chances: Array, weights: Array, tails: Array) -> Array:
    """Return values that Σ w_i (S_i − n·p_i) exceeds with probability at most `tails`.

    Each term is rounded up to a lattice, on which the sum's law is a convolution.
    """
    spread = math.sqrt(trials * float(weights**2 @ (chances * (1 - chances))))
    step = 1.0 if len(weights) == 1 else max(spread, weights.max()) / min(20 * len(weights), 160)
    # The window (by Hoeffding's inequality) and each trimming drop at most this much.
    negligible = tails[-1] * 1e-6 / len(weights)
    window = math.sqrt(trials * -math.log(negligible) / 2)
    law: Array = np.ones(1)
    lowest, log_choices = 0.0, _log_choices(trials)
    for chance, weight in zip(chances.tolist(), weights.tolist(), strict=True):
        centre = trials * chance
        first, last = max(0, int(centre - window)), min(trials, int(centre + window) + 1)
        counts = np.arange(first, last + 1)
        log_masses = xlogy(counts, chance) + xlog1py(trials - counts, -chance)
        masses = np.exp(log_masses + log_choices[first : last + 1])
        places = np.ceil((counts - first) * (weight / step)).astype(np.intp)
        term, term_start = _trimmed(np.bincount(places, masses), negligible)
        law, start = _trimmed(np.convolve(law, term), negligible)
        lowest += weight * (first - centre) + step * (term_start + start)
    beyond = np.cumsum(law[::-1])  # from the top down, so that small tails keep their digits
    return lowest + step * (
        len(law) - 1 - np.searchsorted(beyond, tails * (1 - 1e-5), side="right")
    )


def _trimmed(law: NDArray[Any], negligible: float) -> tuple[Array, int]:
    """Drop a negligible upper tail and move a small lower one up. Return the new start too."""
    if len(law) < 100:
        return law, 0
    below = np.cumsum(law)
    start = int(np.searchsorted(below, 1e-4))
    kept = law[start : len(law) - np.searchsorted(np.cumsum(law[::-1]), negligible)].copy()
    kept[0] = below[start]
    return kept, start


@lru_cache(maxsize=256)
def _log_choices(trials: int) -> Array:
    """Return ln C(n, k) for k = 0, ..., n."""
    log_factorials = gammaln(np.arange(1, trials + 2))
    return log_factorials[-1] - log_factorials - log_factorials[::-1]
