"""The limit from below (Lai and Robbins): as T grows, no uniformly good policy beats κ·ln T.

κ = Σ Δ_a / inf{KL(μ_a, μ') : f(μ') > f(μ⋆)}. It is a slope, and bounds nothing at a finite T.
"""

import numpy as np

from radius.bounds.bound import Bound
from radius.checks import Array
from radius.noise import Bernoulli, Noise, has_known_law, square_root
from radius.problem import Problem


def lai_robbins_slope(problem: Problem, noise: Noise) -> Bound:
    """Return κ, for a preference whose level sets are made of linear conditions."""
    best = problem.values.max(keepdims=True)
    region = problem.preference.above(best + 4 * np.spacing(np.abs(best)))  # strictly above
    if region is None:
        reason = "The Lai–Robbins slope is not worked out for this preference."
        return Bound.of(np.array(0.0), False, reason)
    if not has_known_law(noise):
        reason = "The Lai–Robbins slope is worked out for Gaussian and Bernoulli noise only."
        return Bound.of(np.array(0.0), False, reason)
    gates = np.arange(len(region.directions))
    covariances, slope = noise.covariances(problem), 0.0
    for option in np.flatnonzero(~problem.optimal):
        mean = problem.means[option]
        lacking = -region.margins(mean)[0]
        divergence = min(
            _bernoulli(mean, region.directions[part], lacking[part])
            if isinstance(noise, Bernoulli)
            else _gaussian(covariances[option], region.directions[part], lacking[part])
            for part in (gates[:, None] if region.union else [gates])
        )
        slope += problem.gaps[option] / divergence if divergence > 0 else np.inf
    return Bound.of(np.array(slope), True, "An asymptotic slope, not a bound at a finite horizon.")


def _gaussian(covariance: Array, directions: Array, lacking: Array) -> float:
    """Return min ‖u‖²/2 with V·F·u ≥ lacking, by Lawson and Hanson's least-distance programming."""
    from scipy.optimize import nnls

    reach, size = directions @ square_root(covariance), lacking.max()
    if size <= 0 or (lacking[~reach.any(axis=1)] > 0).any():
        return 0.0 if size <= 0 else np.inf
    spread = np.abs(reach).max()
    system = np.vstack([reach.T / spread, lacking / size])
    residual = nnls(system, np.eye(len(system))[-1])[1]
    return (residual**-2 - 1) * (size / spread) ** 2 / 2 if residual > 1e-9 else np.inf


def _bernoulli(mean: Array, directions: Array, lacking: Array) -> float:
    """Return the least Σ kl(μ_i, μ_i + step_i). Only a linear score's gate is not along an axis."""
    axial = directions.max(axis=1) == 1
    least = (directions[axial] * lacking[axial, None]).max(axis=0, initial=0)
    if (least > 1 - mean).any() or (directions @ (1 - mean) < lacking).any():
        return np.inf
    step = least
    for direction, needed in zip(directions[~axial], lacking[~axial], strict=True):
        low, high = -80.0, 80.0  # the logarithm of the gate's Lagrange multiplier
        for _ in range(60):
            middle = (low + high) / 2
            step = np.maximum(least, _step_at_slope(mean, np.exp(middle) * direction))
            low, high = (middle, high) if direction @ step < needed else (low, middle)
    inside = (mean > 0, mean < 1)
    with np.errstate(divide="ignore"):
        ones = mean[inside[0]] @ np.log1p(step[inside[0]] / mean[inside[0]])
        rest = 1 - mean[inside[1]]
        return -float(ones + rest @ np.log1p(-np.minimum(step[inside[1]] / rest, 1)))


def _step_at_slope(mean: Array, slope: Array) -> Array:
    """Return the step s at which kl(μ, μ + s) has this slope: s = slope·(μ + s)(1 − μ − s)."""
    linear, constant = 1 - slope * (1 - 2 * mean), slope * mean * (1 - mean)
    root = np.sqrt(linear**2 + 4 * slope * constant)
    # Of the quadratic formula's two forms, the one without cancellation.
    return np.where(linear > 0, 2 * constant, root - linear) / np.where(
        linear > 0, linear + root, 2 * slope
    )
