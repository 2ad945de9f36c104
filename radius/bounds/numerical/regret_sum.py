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
    from radius.bounds.numerical.high_plays import high_plays
    from radius.bounds.numerical.levels import choose_levels
    from radius.bounds.numerical.low_episodes import low_episodes
    from radius.bounds.numerical.play_counts import nodes_up_to

    plays = np.tile(horizons[:, None], len(problem.means))
    if problem.optimal.all():
        return 0 * horizons, plays
    levels, nodes = choose_levels(problem, horizons.max()), nodes_up_to(horizons.max())
    if not len(levels.values):
        return horizons * problem.gaps.max(), plays
    low = low_episodes(levels, noise, nodes, horizons)
    worst_first = np.argsort(-problem.gaps)[: np.count_nonzero(~problem.optimal)]
    steps = -np.diff(problem.gaps[worst_first], append=0)
    regret, together = np.zeros(len(horizons)), low
    for option, step in zip(worst_first.tolist(), steps, strict=True):
        high = high_plays(levels, noise, option, nodes, horizons, low)
        together = together + high
        regret += step * np.minimum(together.min(axis=0) * _ROUNDING, horizons)
        plays[:, option] = np.minimum((low + high).min(axis=0) * _ROUNDING, horizons)
    return regret, plays
