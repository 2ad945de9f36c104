"""From the bounds on plays to the bound on regret (the proof's theorem)."""

from dataclasses import dataclass

import numpy as np

from radius.bounds.bound import Bound
from radius.bounds.premises import monotony_of
from radius.checks import Array
from radius.findings import Finding
from radius.findings.bounds import (
    NoGainOverTrivial,
    TrivialBeyondLimits,
    TrivialForUnknownNoise,
    TrivialWithoutMonotony,
)
from radius.findings.premises import Monotony
from radius.noise import Noise, has_known_law
from radius.problem import Problem

MOST_MEANS = 1_000
LONGEST_HORIZON = 1e19
_USUAL_SHARE = 0.75
_ROUNDING = 1 + 1e-4  # more than the error of the sums that are taken in float32


@dataclass(frozen=True, eq=False, repr=False)
class NumericalBound(Bound):
    plays: Array
    """A bound on each option's expected plays: K, or horizons × K."""


def numerical_bound(problem: Problem, noise: Noise, horizon: Array) -> NumericalBound:
    """Return the bound at one horizon or many. Time is linear in K and polynomial in ln T."""
    if (monotony := monotony_of(problem)) is not Monotony.HOLDS:
        return trivial_fallback(problem, horizon, TrivialWithoutMonotony(monotony))
    if not has_known_law(noise):
        return trivial_fallback(problem, horizon, TrivialForUnknownNoise())
    if problem.means.size > MOST_MEANS or horizon.max() > LONGEST_HORIZON:
        return trivial_fallback(problem, horizon, TrivialBeyondLimits(MOST_MEANS, LONGEST_HORIZON))
    trivial = horizon * problem.gaps.max()
    regret, plays = _integrate(problem, noise, horizon.ravel())
    regret = np.minimum(regret.reshape(horizon.shape), trivial)
    no_gain = trivial.any() and (regret >= trivial * (1 - 1e-9)).all()
    bound = Bound.of(regret, NoGainOverTrivial()) if no_gain else Bound.of(regret)
    return NumericalBound(**vars(bound), plays=plays.reshape(*horizon.shape, -1))


def trivial_fallback(problem: Problem, horizon: Array, cause: Finding) -> NumericalBound:
    """Return the trivial bound in place of the numerical one, with the cause."""
    bound = Bound.of(horizon * problem.gaps.max(), cause, applies=False)
    plays = np.multiply.outer(horizon, np.ones(len(problem.means)))
    return NumericalBound(**vars(bound), plays=plays)


def _integrate(problem: Problem, noise: Noise, horizons: Array) -> tuple[Array, Array]:
    """Return the bound on regret for each horizon, and horizons × K bounds on plays."""
    # These load SciPy, which `import radius` should not wait for.
    from radius.bounds.numerical.high_plays import high_plays_of_each
    from radius.bounds.numerical.levels import choose_levels
    from radius.bounds.numerical.low_episodes import LowEpisodes
    from radius.bounds.numerical.play_counts import nodes_up_to

    plays = np.tile(horizons[:, None], len(problem.means))
    if problem.optimal.all():
        return 0 * horizons, plays
    levels, nodes = choose_levels(problem, horizons.max()), nodes_up_to(horizons.max())
    if not len(levels.values):
        return horizons * problem.gaps.max(), plays
    low = LowEpisodes(levels, noise, nodes, horizons)
    worst_first = np.argsort(-problem.gaps)[: np.count_nonzero(~problem.optimal)]
    steps = -np.diff(problem.gaps[worst_first], append=0)
    regret, together = np.zeros(len(horizons)), low.counts
    shared = _SharedSum(low.counts, horizons) if low.can_share else None
    highs = high_plays_of_each(levels, noise, worst_first.tolist(), nodes, horizons)
    for option, step, high in zip(worst_first.tolist(), steps, highs, strict=True):
        own = high.bound(low.counts)
        together = together + own
        regret += step * np.minimum(together.min(axis=0) * _ROUNDING, horizons)
        plays[:, option] = np.minimum((low.counts + own).min(axis=0) * _ROUNDING, horizons)
        if shared:
            shared.add(high.terms(shared.guess), step)
    if shared:
        regret = np.minimum(
            regret, (low.cost(shared.total[:, :-1]) + shared.total[:, -1]) * _ROUNDING
        )
    return regret, plays


class _SharedSum:
    """The theorem's sum as a linear function of the counts of low episodes, for Lemma 3.

    Its last axis has each level's factor, and then a constant.
    """

    def __init__(self, low: Array, horizons: Array) -> None:
        self.guess = np.where(low < horizons, _USUAL_SHARE * low, low)
        """What Lemma 3 will make of H. It picks the levels and prices, of which any are valid."""
        self.total = np.zeros((len(horizons), len(low) + 1))
        self._values = np.vstack([self.guess, np.ones(len(horizons))]).T
        self._together = np.eye(len(low), len(low) + 1)[:, None].repeat(len(horizons), axis=1)
        self._horizons = horizons

    def add(self, terms: Array, step: float) -> None:
        """Add the next worst option, and the plays of all so far at their best level."""
        self._together += terms
        counts, each = (self._together * self._values).sum(axis=-1), np.arange(len(self.total))
        is_useful = counts.min(axis=0) < self._horizons
        self.total += step * self._together[counts.argmin(axis=0), each] * is_useful[:, None]
        self.total[:, -1] += step * self._horizons * ~is_useful
