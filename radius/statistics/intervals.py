"""One-sided confidence limits for means. Each method is one class, which says what it suits."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import betaincinv, ndtri, stdtrit

from radius.checks import Array, Indices, Mask
from radius.statistics.samples import Summaries

ErrorRate = Callable[[Indices], Array]
"""From numbers of runs to the chance that a limit made of so many may be wrong."""

_UNKNOWN = 1e50  # the reach of an interval about which nothing is known
_METHODS: list["IntervalMethod"] = []


class IntervalMethod(ABC):
    """A way to bound a mean. Of the methods that suit a quantity, the last one defined is used."""

    def __init_subclass__(cls) -> None:
        _METHODS.insert(0, cls())

    @abstractmethod
    def suits(self, summaries: Summaries) -> Mask:
        """Return which quantities this method is for."""

    @abstractmethod
    def reach(self, summaries: Summaries, counts: Indices, alpha: ErrorRate, sign: int) -> Array:
        """Return how far above (sign 1) or below (−1) each observed mean the true one may lie.

        `counts` is ... × K × 1, and stands in for the numbers of runs, as a plan tries other ones.
        The result is ... × K × quantities, and NaN where nothing is known.
        """


class StudentT(IntervalMethod):
    """For normal runs: t(1 − α, n − 1)·s/√n (Student 1908)."""

    def suits(self, summaries: Summaries) -> Mask:
        return np.ones(len(summaries.per_success), dtype=bool)

    def reach(self, summaries: Summaries, counts: Indices, alpha: ErrorRate, sign: int) -> Array:
        def per_spread(runs: Indices) -> Array:
            return student_quantile(runs, alpha(runs)) / np.sqrt(np.maximum(runs, 1))

        return summaries.spreads * _once_per_case(per_spread, counts)


class ClopperPearson(IntervalMethod):
    """For 0/1 outcomes."""

    def suits(self, summaries: Summaries) -> Mask:
        return summaries.is_binary

    def reach(self, summaries: Summaries, counts: Indices, alpha: ErrorRate, sign: int) -> Array:
        def drop(share: Array, runs: Indices) -> Array:
            return share - clopper_pearson_lower(share * runs, runs, alpha(runs))

        # An upper limit on the successes is a lower limit on the failures.
        towards_failure = sign * summaries.per_success < 0
        share = np.where(towards_failure, summaries.share, 1 - summaries.share)
        return np.abs(summaries.per_success) * _once_per_case(drop, share, counts)


def student_quantile(runs: Indices, alpha: Array) -> Array:
    """Return the t that is exceeded with chance α, for n − 1 degrees of freedom.

    A spread that comes with a single run was not estimated from it, so that gets the normal's.
    """
    return -np.where(runs > 1, stdtrit(np.maximum(runs - 1, 1), alpha), ndtri(alpha))


def clopper_pearson_lower(successes: Array, trials: Indices, alpha: Array) -> Array:
    """Return the lower limit for a binomial rate (Clopper and Pearson 1934)."""
    limit = betaincinv(np.maximum(successes, 1e-9), trials - successes + 1, alpha)
    return np.where(successes > 1e-9, limit, 0)


def confidence_limits(
    summaries: Summaries, options: Indices, extra: Indices, alpha: ErrorRate, sign: int
) -> Array:
    """Return ... × options × quantities of upper (sign 1) or lower (−1) limits.

    They are as they would be after `extra` more runs, which broadcasts with `options`.
    """
    counts = (summaries.counts[options] + extra)[..., None]
    reach = np.empty((*counts.shape[:-1], len(summaries.per_success)))
    left = np.ones(len(summaries.per_success), dtype=bool)
    for method in _METHODS:
        if (own := left & method.suits(summaries)).any():
            reach[..., own] = method.reach(summaries.select(options, own), counts, alpha, sign)
            left &= ~own
    return summaries.means[options] + sign * np.where(np.isnan(reach), _UNKNOWN, reach)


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
