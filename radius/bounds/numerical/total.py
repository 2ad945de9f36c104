"""From the bounds on plays to the bound on regret (the proof's theorem)."""

from dataclasses import dataclass

import numpy as np

from radius.bounds.bound import Bound
from radius.checks import Array
from radius.noise import Noise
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
    horizons = horizon.ravel()
    trivial = horizons * problem.gaps.max()
    regret, plays = trivial, np.tile(horizons[:, None], len(problem.means))
    reason = _obstacle(problem, horizons.max())
    applies = not reason
    if applies and not problem.optimal.all():
        regret, plays = _integrate(problem, noise, horizons)
        regret = np.minimum(regret, trivial)
        if (regret >= trivial * (1 - 1e-9)).all():
            reason = "At this horizon the proof gives nothing below the trivial bound."
    bound = Bound.of(regret.reshape(horizon.shape))
    return NumericalBound(
        bound.value, bound.log10, applies, reason, plays.reshape(*horizon.shape, -1)
    )


def _obstacle(problem: Problem, horizon: float) -> str:
    if not problem.preference.monotone:
        cause = "the preference is not declared monotone"
    elif problem.means.size > MOST_MEANS:
        cause = f"it is integrated for at most {MOST_MEANS:,} options × objectives"
    elif horizon > LONGEST_HORIZON:
        cause = f"it is integrated for at most {LONGEST_HORIZON:.0e} episodes"
    else:
        return ""
    return f"This is the trivial bound: {cause}."


def _integrate(problem: Problem, noise: Noise, horizons: Array) -> tuple[Array, Array]:
    # These load SciPy, which `import radius` should not wait for.
    from radius.bounds.numerical.high_plays import high_plays
    from radius.bounds.numerical.levels import choose_levels
    from radius.bounds.numerical.low_episodes import low_episodes
    from radius.bounds.numerical.play_counts import nodes_up_to

    plays = np.tile(horizons[:, None], len(problem.means))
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
