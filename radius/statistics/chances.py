"""Each option's probability of being best: its share of seeded draws from the means' posteriors.

A mean's posterior is Student's t, or Beta for a 0/1 outcome. Both are made from normal scores that
have the runs' own correlations.
"""

import numpy as np
from numpy.random import Generator
from scipy.special import betaincinv, gammaincinv, ndtr

from radius.checks import Array, Indices, Mask
from radius.problem import TIE, Problem, merit
from radius.statistics.normal_scores import normal_scores
from radius.statistics.samples import Sample, Summaries

_MOST_DRAWS, _FEWEST_DRAWS = 20_000, 40
_BUDGET = 2e7  # numbers drawn in all
_BETA_COST = 30  # a Beta quantile takes as long as so many normal draws
_AT_ONCE = 500_000
_AS_IF_NORMAL = 10**6  # degrees of freedom


def chances_of_being_best(
    sample: Sample, problem: Problem, unknown: Mask, ranks: Indices, seed: int
) -> tuple[Array, int]:
    """Return the K chances and the number of draws.

    The chances are NaN if some objective's error is `unknown` for every option. For `ranks` see
    `normal_scores`.
    """
    summaries, options = sample.summaries, len(ranks)
    if unknown.all(axis=0).any():
        return np.full(options, np.nan), 0
    rng = np.random.default_rng(seed)
    errors, freedom = _standard_errors(summaries), _degrees_of_freedom(summaries, unknown)
    draw_scores, cost = normal_scores(sample, ranks, rng)
    binary = np.flatnonzero(summaries.is_binary).tolist()
    affordable = _BUDGET / (cost + _BETA_COST * options * len(binary))
    draws, batch = int(np.clip(affordable, _FEWEST_DRAWS, _MOST_DRAWS)), max(1, _AT_ONCE // cost)

    wins = np.zeros(options)
    for start in range(0, draws, batch):
        scores = draw_scores(min(batch, draws - start))
        if sample.is_paired:
            chi_squares = _shared_chi_squares(freedom, len(scores), rng)
        else:
            chi_squares = rng.chisquare(freedom[np.argsort(ranks)], (len(scores), options))[
                :, ranks
            ]
        # Student's t is a normal score over √(χ²/ν).
        means = problem.means + errors * scores * np.sqrt(freedom / chi_squares)[..., None]
        for objective in binary:
            means[..., objective] = _binary_means(summaries, objective, scores[..., objective])
        wins += _wins(merit(problem.preference, means))
    return wins / draws, draws


def _standard_errors(summaries: Summaries) -> Array:
    """Return s/√n. An option whose own s is unknown borrows the root mean square of the others'."""
    known = ~np.isnan(summaries.spreads)
    pooled = np.sqrt(np.nansum(summaries.spreads**2, axis=0) / np.maximum(known.sum(axis=0), 1))
    return (
        np.where(known, summaries.spreads, pooled)
        / np.sqrt(summaries.effective(summaries.counts))[:, None]
    )


def _degrees_of_freedom(summaries: Summaries, unknown: Mask) -> Indices:
    """Return n − 1. A spread that comes with a single run was not estimated from it."""
    given = (summaries.counts == 1) & ~unknown.any(axis=1)
    return np.where(given, _AS_IF_NORMAL, np.maximum(summaries.counts - 1, 1))


def _shared_chi_squares(freedom: Indices, count: int, rng: Generator) -> Array:
    """Draw count × K of χ², all options at the same quantile, so that differences are t too."""
    distinct, places = np.unique(freedom, return_inverse=True)
    return 2 * gammaincinv(distinct / 2, rng.random((count, 1)))[:, places]


def _binary_means(summaries: Summaries, objective: int, scores: Array) -> Array:
    """Turn normal scores into draws from Beta(1 + successes, 1 + failures), on the scale."""
    share, per_success = summaries.share[:, objective], summaries.per_success[objective]
    successes = share * summaries.counts
    quantiles = ndtr(np.sign(per_success) * scores)
    drawn = betaincinv(1 + successes, 1 + summaries.counts - successes, quantiles)
    return summaries.means[:, objective] + per_success * (drawn - share)


def _wins(merits: Array) -> Array:
    """Count each option's wins over draws × K merits. Tied options split a win."""
    top = merits.max(axis=1, keepdims=True)
    best = (merits >= top - TIE * np.abs(top)) & np.isfinite(merits)
    return (best / np.maximum(best.sum(axis=1, keepdims=True), 1)).sum(axis=0)
