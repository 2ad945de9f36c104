"""Each option's probability of being best: its share of seeded draws from the means' posteriors.

A mean's posterior is Student's t, or Beta for a 0/1 column. Normal scores with the runs' own
correlations tie them together: within an option, and across options if runs are paired.
"""

from collections.abc import Callable

import numpy as np
from scipy.special import betaincinv, gammaincinv, ndtr

from radius.checks import Array, Indices
from radius.decision.evidence import Evidence
from radius.decision.noise import run_covariances
from radius.noise import MOST_COVARIANCES, square_root
from radius.problem import TIE, merit

_MOST_DRAWS, _FEWEST_DRAWS = 20_000, 40
_BUDGET = 2e7  # numbers drawn in all
_AT_ONCE = 500_000

_Scores = Callable[[int], Array]


def chances_of_being_best(evidence: Evidence, seed: int) -> tuple[Array, int]:
    """Return the chances and the number of draws. They are NaN if a column's error is unknown.

    An option whose own spread is unknown borrows that of the others.
    """
    problem, columns = evidence.problem, evidence.columns
    options = len(problem.means)
    if evidence.unknown.all(axis=0).any():
        return np.full(options, np.nan), 0
    known = ~np.isnan(columns.spreads)
    pooled = np.sqrt(np.nansum(columns.spreads**2, axis=0) / np.maximum(known.sum(axis=0), 1))
    errors = np.where(known, columns.spreads, pooled) / np.sqrt(columns.counts)[:, None]
    binary = np.flatnonzero(~np.isnan(columns.per_success))
    # A spread that comes with a single run was not estimated from it.
    given = (columns.counts == 1) & ~evidence.unknown.any(axis=1)
    freedom = np.where(given, 10**6, np.maximum(columns.counts - 1, 1))

    rng = np.random.default_rng(seed)
    # Random numbers go to the options in the order of their names, not of the rows.
    ranks = np.argsort(sorted(range(options), key=problem.options.__getitem__))
    runs = evidence.measured.runs
    paired = runs is not None and runs.fold is not None
    if runs is None:
        draw_scores, cost = _independent_scores(evidence, rng, ranks)
    elif runs.fold is not None:
        draw_scores, cost = _scores_by_fold(evidence, runs.fold, rng, ranks)
    elif options * problem.means.shape[1] ** 2 <= MOST_COVARIANCES / 10:
        draw_scores, cost = _separate_scores(evidence, rng, ranks)
    else:  # a fold for each run gives the same law, and needs no K × d × d array
        draw_scores, cost = _scores_by_fold(evidence, np.arange(len(runs.option)), rng, ranks)
    draws = int(np.clip(_BUDGET / (cost + 30 * options * len(binary)), _FEWEST_DRAWS, _MOST_DRAWS))
    wins, size = np.zeros(options), max(1, _AT_ONCE // cost)
    for start in range(0, draws, size):
        scores = draw_scores(min(size, draws - start))
        if paired:
            distinct, places = np.unique(freedom, return_inverse=True)
            chi_square = 2 * gammaincinv(distinct / 2, rng.random((len(scores), 1)))[:, places]
        else:
            chi_square = rng.chisquare(freedom[np.argsort(ranks)], (len(scores), options))[:, ranks]
        points = problem.means + errors * scores * np.sqrt(freedom / chi_square)[..., None]
        for at in binary:
            share, reach = columns.share[:, at], columns.per_success[at]
            successes = share * columns.counts
            drawn = betaincinv(
                1 + successes,
                1 + columns.counts - successes,
                ndtr(np.sign(reach) * scores[..., at]),
            )
            points[..., at] = problem.means[:, at] + reach * (drawn - share)
        values = merit(problem.preference, points)
        best = (values >= values.max(axis=1, keepdims=True) - TIE) & np.isfinite(values)
        wins += (best / np.maximum(best.sum(axis=1, keepdims=True), 1)).sum(axis=0)
    return wins / draws, draws


def _independent_scores(
    evidence: Evidence, rng: np.random.Generator, ranks: Indices
) -> tuple[_Scores, int]:
    shape = evidence.problem.means.shape

    def draw(count: int) -> Array:
        return rng.standard_normal((*shape, count))[ranks].transpose(2, 0, 1)

    return draw, evidence.problem.means.size


def _separate_scores(
    evidence: Evidence, rng: np.random.Generator, ranks: Indices
) -> tuple[_Scores, int]:
    shape = evidence.problem.means.shape
    covariances = run_covariances(evidence.measured, evidence.scale)
    spreads = np.sqrt(covariances.diagonal(axis1=1, axis2=2))
    spreads = np.where(np.isnan(evidence.columns.spreads) | (spreads == 0), np.inf, spreads)
    correlations = covariances / (spreads[:, :, None] * spreads[:, None, :])
    correlations[:, *np.diag_indices(shape[1])] = 1
    factors = np.linalg.cholesky(correlations + 1e-9 * np.eye(shape[1]))

    def draw(count: int) -> Array:
        return (factors @ rng.standard_normal((*shape, count))[ranks]).transpose(2, 0, 1)

    return draw, evidence.problem.means.size


def _scores_by_fold(
    evidence: Evidence, folds: Indices, rng: np.random.Generator, ranks: Indices
) -> tuple[_Scores, int]:
    """Give every fold one normal weight, and sum each option's standardised residuals with them."""
    from scipy.sparse import csr_array

    runs, columns = evidence.measured.runs, evidence.columns
    assert runs is not None
    shape, varies = columns.means.shape, columns.spreads > 0
    lengths = np.where(
        varies, columns.spreads * np.sqrt(np.maximum(columns.counts - 1, 1))[:, None], np.inf
    )
    residuals = (
        (runs.values - evidence.measured.means[runs.option])
        / evidence.scale.step
        / lengths[runs.option]
    )
    cells = (ranks[runs.option, None] * shape[1] + np.arange(shape[1])).ravel()
    loadings = csr_array(
        (residuals.ravel(), (cells, np.repeat(folds, shape[1]))),
        (varies.size, folds.max() + 1),
    )
    cost = residuals.size // 4 + varies.size
    if varies.size**2 < cost:  # many runs of few options: a square factor does the same for less
        loadings, cost = (
            square_root((loadings @ loadings.T).toarray()),
            varies.size * (1 + varies.size // 30),
        )

    def draw(count: int) -> Array:
        scores = (loadings @ rng.standard_normal((loadings.shape[1], count))).T.reshape(
            count, *shape
        )
        if not (varies | (columns.spreads == 0)).all():
            scores += rng.standard_normal(scores.shape) * ~varies[np.argsort(ranks)]
        return scores[:, ranks]

    return draw, cost
