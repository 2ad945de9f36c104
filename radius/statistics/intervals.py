"""One-sided confidence limits for means. Each method is one class, which says what it suits."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import betaincinv

from radius.checks import Array, Indices, Mask
from radius.statistics.levels import UNBOUNDED, Level
from radius.statistics.samples import Summaries, freedom

_METHODS: list[IntervalMethod] = []
_LARGEST_LOG = 50.0


class IntervalMethod(ABC):
    """A way to bound a mean. Of the methods that suit a quantity, the last one defined is used."""

    def __init_subclass__(cls) -> None:
        _METHODS.insert(0, cls())

    @abstractmethod
    def suits(self, summaries: Summaries) -> Mask:
        """Return which quantities this method is for."""

    @abstractmethod
    def reach(self, summaries: Summaries, counts: Indices, level: Level, sign: int) -> Array:
        """Return how far above (sign 1) or below (−1) each observed mean the true one may lie.

        `counts` is ... × K × 1, and stands in for the numbers of runs, as a plan tries other ones.
        The result is ... × K × quantities, and NaN where nothing is known.
        """


class StudentT(IntervalMethod):
    """For normal runs: t(1 − α, n − 1)·s/√n (Student 1908), and more if they may be skewed."""

    def suits(self, summaries: Summaries) -> Mask:
        return np.ones(len(summaries.per_success), dtype=bool)

    def reach(self, summaries: Summaries, counts: Indices, level: Level, sign: int) -> Array:
        critical = level.critical(freedom(counts, sequential=level.sequential))
        spreads = summaries.spreads * skew_factors(summaries, counts, level, sign)
        return critical * spreads / np.sqrt(summaries.effective(counts))


class ClopperPearson(IntervalMethod):
    """For 0/1 outcomes."""

    def suits(self, summaries: Summaries) -> Mask:
        return summaries.is_binary

    def reach(self, summaries: Summaries, counts: Indices, level: Level, sign: int) -> Array:
        # An upper limit on the successes is a lower limit on the failures.
        towards_failure = sign * summaries.per_success < 0
        share = np.where(towards_failure, summaries.share, 1 - summaries.share)
        drop = clopper_pearson_drop(share, summaries.effective(counts), counts, level)
        return np.abs(summaries.per_success) * drop


def skew_factors(summaries: Summaries, counts: Indices, level: Level, signs: Array | int) -> Array:
    """Return how much further Cox's limit for a log-normal mean reaches than Student's, at least 1.

    Cox's has the variance s²/n + s⁴/(2(n − 1)) for the mean's logarithm. It is laid around the
    runs' own mean times exp(s²/2n), so that it closes in on the truth whatever their law. It only
    reaches further on the side of the long tail.
    """
    is_guarded = ~np.isnan(summaries.log_spreads) & (signs * summaries.sizes > 0)
    if not is_guarded.any():
        return np.ones(())
    own, effective = freedom(counts), summaries.effective(counts)
    critical = level.critical(freedom(counts, sequential=level.sequential))
    variances = summaries.log_spreads**2 / effective + summaries.log_spreads**4 / (2 * own)
    logs = summaries.log_spreads**2 / (2 * counts) + critical * np.sqrt(variances)
    cox = np.abs(summaries.sizes) * np.expm1(np.minimum(logs, _LARGEST_LOG))
    student = critical * np.where(is_guarded, summaries.spreads, 1) / np.sqrt(effective)
    return np.where(is_guarded, np.fmax(cox / student, 1), 1)


def clopper_pearson_drop(share: Array, trials: Array, counts: Indices, level: Level) -> Array:
    """Return how far below a share of successes its rate may be (Clopper and Pearson 1934)."""

    def drop(share: Array, trials: Array, alpha: Array) -> Array:
        successes = share * trials
        limit = betaincinv(np.maximum(successes, 1e-9), trials - successes + 1, alpha)
        return share - np.where(successes > 1e-9, limit, 0)

    return level.stretch * _once_per_case(drop, share, trials, level.at_count(counts))


def reaches(summaries: Summaries, extra: Indices, level: Level, sign: int) -> Array:
    """Return ... × options × quantities: how far above (sign 1) or below a mean may truly be.

    That is as it would be after `extra` more runs, which broadcasts with the options.
    """
    counts = (summaries.counts + extra)[..., None]
    reach = np.empty((*counts.shape[:-1], len(summaries.per_success)))
    left = np.ones(len(summaries.per_success), dtype=bool)
    for method in _METHODS:
        if (own := left & method.suits(summaries)).any():
            reach[..., own] = method.reach(summaries.select(slice(None), own), counts, level, sign)
            left &= ~own
    return np.where(np.isnan(reach), UNBOUNDED, reach)


def confidence_limits(summaries: Summaries, extra: Indices, level: Level, sign: int) -> Array:
    """Return the upper (sign 1) or lower (−1) limits that `reaches` gives."""
    return summaries.means + sign * reaches(summaries, extra, level, sign)


def _once_per_case(function: Callable[..., Array], *arguments: NDArray[Any]) -> Array:
    """Apply a slow function to arrays that broadcast, once for each distinct set of values."""
    arrays = np.broadcast_arrays(*arguments)
    case = np.unique(arrays[0], return_inverse=True)[1].ravel()
    for array in arrays[1:]:
        values, places = np.unique(array, return_inverse=True)
        case = np.unique(case * len(values) + places.ravel(), return_inverse=True)[1]
    examples = np.empty(case.max(initial=-1) + 1, dtype=np.intp)
    examples[case] = np.arange(len(case))
    return function(*(array.flat[examples] for array in arrays))[case].reshape(arrays[0].shape)
