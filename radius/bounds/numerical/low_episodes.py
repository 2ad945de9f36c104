"""H(c): a bound on the episodes in which every sample scores at most c (Lemma 1 of the proof).

For any option b, with G its chance to sample above c after n plays, H ≤ Σ_n E[min(1/G − 1, T)].
"""

from functools import reduce

import numpy as np
from scipy.special import log_ndtr, ndtr

from radius.bounds.numerical.cells import Posteriors, cell_ends, cell_masses
from radius.bounds.numerical.levels import Levels
from radius.bounds.numerical.play_counts import upper_sums
from radius.checks import Array
from radius.noise import Noise
from radius.preferences.gates import Gates

_MOST_GUARDS = 4


def low_episodes(levels: Levels, noise: Noise, nodes: Array, horizons: Array) -> Array:
    """Return levels × horizons of H, which rises with the level and is at most T."""
    least = np.broadcast_to(horizons, (len(levels.values), len(horizons)))
    for option in _guards(levels):
        posteriors = Posteriors(levels.problem, noise, option, nodes)
        least = np.minimum(least, _waits(posteriors, levels.inner(option), horizons))
    return np.minimum.accumulate(least[::-1])[::-1]


def _guards(levels: Levels) -> list[int]:
    """Return the options b worth trying: for some level, each is the furthest past its gates."""
    depths = []
    for option, mean in enumerate(levels.problem.means):
        gates = levels.inner(option)
        margins = gates.margins(mean)
        depths.append(margins.max(axis=1) if gates.union else margins.min(axis=1))
    return list(dict.fromkeys(np.argmax(depths, axis=0)[::-1].tolist()))[:_MOST_GUARDS]


def _waits(posteriors: Posteriors, gates: Gates, horizons: Array) -> Array:
    """Return levels × horizons of Σ_n E[min(1/G − 1, T)] for one option."""
    # Cutting 1/G off at a little more than T lets nearby horizons share the work.
    caps, cap_of = np.unique(4.0 ** np.ceil(np.log2(horizons) / 2), return_inverse=True)
    power = holder_exponent(posteriors, gates)
    log_norms = (
        _log_norms(posteriors, direction, offsets, caps, power)
        for direction, offsets in zip(gates.directions, gates.offsets.T, strict=True)
    )
    log_norm = reduce(np.minimum if gates.union else np.add, log_norms)
    waits = np.expm1(np.minimum(log_norm, np.log1p(caps)[:, None, None]))
    sums = np.empty((len(gates.offsets), len(horizons)))
    for index, terms in enumerate(waits):
        sums[:, cap_of == index] = upper_sums(terms, posteriors.nodes, horizons[cap_of == index])
    return sums


def holder_exponent(posteriors: Posteriors, gates: Gates) -> int:
    """Return the p for which E[Π 1/G_g] ≤ Π E[1/G_g^p]^(1/p) over the gates g.

    It is 1 if the noise along the gates is independent, or if one gate is enough. Otherwise it is
    their number, by Hölder's inequality.
    """
    correlated = np.triu(posteriors.correlations(gates.directions), 1).any()
    return len(gates.directions) if correlated and not gates.union else 1


def _log_norms(
    posteriors: Posteriors, direction: Array, offsets: Array, caps: Array, power: int
) -> Array:
    """Return caps × levels × nodes of ln E[min(1/G, 1 + cap)^power] / power, for one gate."""
    log_caps = power * np.log1p(caps)
    ends = cell_ends(0.025, max(1e-4 * np.exp(-log_caps[-1]) / caps[-1], 1e-290))
    masses, beyond = cell_masses(ends), ndtr(-ends[-1])
    distinct, level_of = np.unique(offsets, return_inverse=True)
    scores = posteriors.gate_z_scores(
        direction, distinct, posteriors.extreme_noise_sums(direction, ends, -1)
    )
    with np.errstate(over="ignore"):
        excess = np.expm1(-power * log_ndtr(scores))
        means = [np.minimum(excess, most) @ masses + beyond * most for most in np.expm1(log_caps)]
    return np.log1p(means)[:, level_of] / power
