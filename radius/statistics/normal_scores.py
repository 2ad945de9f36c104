"""Standard normal draws, one for each option and objective, correlated as the runs are.

Random numbers go to the options by `ranks`, their places in an order that does not depend on the
order of the table's rows.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from radius.checks import Array, Indices
from radius.noise.covariances import MOST_COVARIANCES, square_root
from radius.statistics.samples import Sample


class NormalScores(NamedTuple):
    draw: Callable[[int], Array]
    """From a count to count × K × d scores."""
    cost: int
    """Roughly how many numbers one draw takes."""


def normal_scores(sample: Sample, ranks: Indices, rng: Generator) -> NormalScores:
    """Return scores that are correlated within an option, and across options if runs are paired."""
    runs, (options, objectives) = sample.runs, sample.summaries.means.shape
    if runs is None:
        return _independent(sample, ranks, rng)
    if runs.fold is not None:
        return _by_fold(sample, runs.option, runs.fold, ranks, rng)
    if options * objectives**2 <= MOST_COVARIANCES / 10:
        return _by_option(sample, ranks, rng)
    # A fold for each run gives the same law, and needs no K × d × d array.
    return _by_fold(sample, runs.option, np.arange(len(runs.option)), ranks, rng)


def _independent(sample: Sample, ranks: Indices, rng: Generator) -> NormalScores:
    means = sample.summaries.means

    def draw(count: int) -> Array:
        return rng.standard_normal((*means.shape, count))[ranks].transpose(2, 0, 1)

    return NormalScores(draw, means.size)


def _by_option(sample: Sample, ranks: Indices, rng: Generator) -> NormalScores:
    """Multiply independent normals by the Cholesky factor of each option's correlations."""
    means = sample.summaries.means
    factors = np.linalg.cholesky(_correlations(sample) + 1e-9 * np.eye(means.shape[1]))

    def draw(count: int) -> Array:
        return (factors @ rng.standard_normal((*means.shape, count))[ranks]).transpose(2, 0, 1)

    return NormalScores(draw, means.size)


def _correlations(sample: Sample) -> Array:
    """Return K × d × d correlations, which are 0 for an objective with no known spread."""
    spreads = np.where(sample.summaries.spreads > 0, sample.summaries.spreads, np.inf)
    correlations = sample.covariances() / (spreads[:, :, None] * spreads[:, None, :])
    correlations[:, *np.diag_indices(spreads.shape[1])] = 1
    return correlations


def _by_fold(
    sample: Sample, option: Indices, fold: Indices, ranks: Indices, rng: Generator
) -> NormalScores:
    """Give every fold one normal weight, and sum each option's unit residuals with those weights.

    This is the Gaussian multiplier bootstrap (Chernozhukov, Chetverikov and Kato 2013).
    """
    from scipy.sparse import csr_array

    spreads = sample.summaries.spreads
    objectives, residuals = spreads.shape[1], _unit_residuals(sample, option)
    cells = (ranks[option, None] * objectives + np.arange(objectives)).ravel()
    loadings = csr_array(
        (residuals.ravel(), (cells, np.repeat(fold, objectives))), (spreads.size, fold.max() + 1)
    )
    cost = residuals.size // 4 + spreads.size
    if spreads.size**2 < cost:  # many runs of few options: a square factor does the same for less
        loadings = square_root((loadings @ loadings.T).toarray())
        cost = spreads.size * (1 + spreads.size // 30)
    unknown = np.isnan(spreads)[np.argsort(ranks)]

    def draw(count: int) -> Array:
        weights = rng.standard_normal((loadings.shape[1], count))
        scores = (loadings @ weights).T.reshape(count, *spreads.shape)
        if unknown.any():  # no residuals to go by
            scores = np.where(unknown, rng.standard_normal(scores.shape), scores)
        return scores[:, ranks]

    return NormalScores(draw, cost)


def _unit_residuals(sample: Sample, option: Indices) -> Array:
    """Return N × d residuals, whose squares sum to 1 for each option and objective that varies."""
    assert sample.residuals is not None
    summaries = sample.summaries
    lengths = summaries.spreads * np.sqrt(np.maximum(summaries.counts - 1, 1))[:, None]
    return sample.residuals / np.where(lengths > 0, lengths, np.inf)[option]
