"""Seeded instances of every family, on which the numerical bound is set against simulation."""

from typing import NamedTuple

import numpy as np

import radius as rd

FAMILIES = ("linear", "chebyshev", "epsilon", "ideal-point", "lp", "constrained", "custom")


class Trial(NamedTuple):
    family: str
    problem: rd.Problem
    noise: rd.Noise
    horizon: int


def random_trial(seed: int, longest: int = 100_000, most_options: int = 30) -> Trial:
    """K 2 to 30, d 1 to 6, σ 0.05 to 1.2 or Bernoulli, and T from 10 to 100,000."""
    rng = np.random.default_rng([2017, seed])
    options = round(np.exp(rng.uniform(np.log(2), np.log(most_options))))
    objectives, family = int(rng.integers(1, 7)), FAMILIES[seed % len(FAMILIES)]
    means, weights = rng.random((options, objectives)), rng.dirichlet(np.full(objectives, 2))
    limited = rng.permutation(objectives)[: rng.integers(1, 3)]
    # Below the first option's means, so that something is feasible.
    thresholds = {int(i): means[0, i] * rng.uniform(0.3, 1) for i in limited}
    preference = {
        "linear": rd.Linear(weights),
        "chebyshev": rd.Chebyshev(weights),
        "epsilon": rd.EpsilonConstraint(0, thresholds),
        "ideal-point": rd.IdealPoint(weights),
        "lp": rd.Lp(weights, rng.uniform(1, 4)),
        "constrained": rd.Constrained((rd.Linear, rd.Chebyshev)[seed % 2](weights), thresholds),
        "custom": rd.Custom(lambda x: np.tanh(x) @ weights, monotone=True),
    }[family]
    factor = rng.normal(size=(objectives, objectives + 2))
    covariance = factor @ factor.T if rng.random() < 0.5 else np.eye(objectives)
    sigma = np.exp(rng.uniform(np.log(0.05), np.log(1.2)))
    gaussian = rd.Gaussian(sigma**2 * covariance / covariance.diagonal().max())
    noise = rd.Bernoulli() if rng.random() < 0.4 else gaussian
    horizon = round(10 * (longest / 10) ** rng.random() ** 0.6)
    return Trial(family, rd.Problem(means, preference), noise, horizon)
