"""The limit from below (Lai and Robbins): as T grows, no uniformly good policy beats κ·ln T.

κ = Σ Δ_a / inf{KL(μ_a, μ') : f(μ') > f(μ⋆)}. It is a slope, and bounds nothing at a finite T.
The means μ' that would beat the winner are those behind the preference's gates. For each gate,
`directions` holds its v and `lacking` how far the option is from passing it.
"""

import numpy as np

from radius.bounds.bound import Bound
from radius.checks import Array, Mask
from radius.findings.bounds import NoSlopeForNoise, NoSlopeForPreference, SlopeIsAsymptotic
from radius.noise import Bernoulli, Noise, has_known_law
from radius.noise.covariances import square_root
from radius.numerics.bisection import bisect
from radius.problem import Problem

_LOG_MULTIPLIERS = 80.0  # a Lagrange multiplier is looked for between e^−80 and e^80


def lai_robbins_slope(problem: Problem, noise: Noise) -> Bound:
    """Return κ, for a preference whose level sets are made of gates."""
    best = problem.values.max(keepdims=True)
    gates = problem.preference.above(best + 4 * np.spacing(np.abs(best)))  # strictly above
    if gates is None:
        return Bound.of(np.array(0.0), NoSlopeForPreference(), applies=False)
    if not has_known_law(noise):
        return Bound.of(np.array(0.0), NoSlopeForNoise(), applies=False)
    every_gate = list(range(len(gates.directions)))
    ways_to_win = [[gate] for gate in every_gate] if gates.union else [every_gate]
    covariances, slope = noise.covariances(problem), 0.0
    for option in np.flatnonzero(~problem.optimal):
        mean = problem.means[option]
        lacking = -gates.margins(mean)[0]
        divergence = min(
            _least_bernoulli_kl(mean, gates.directions[way], lacking[way])
            if isinstance(noise, Bernoulli)
            else _least_gaussian_kl(covariances[option], gates.directions[way], lacking[way])
            for way in ways_to_win
        )
        slope += problem.gaps[option] / divergence if divergence > 0 else np.inf
    return Bound.of(np.array(slope), SlopeIsAsymptotic())


def _least_gaussian_kl(covariance: Array, directions: Array, lacking: Array) -> float:
    """Return min ‖u‖²/2 with V·F·u ≥ lacking, by Lawson and Hanson's least-distance programming."""
    from scipy.optimize import nnls

    reach, size = directions @ square_root(covariance), lacking.max()
    if size <= 0:
        return 0.0
    if (lacking[~reach.any(axis=1)] > 0).any():  # no noise along a gate that is shut
        return np.inf
    spread = np.abs(reach).max()
    system = np.vstack([reach.T / spread, lacking / size])
    residual = nnls(system, np.eye(len(system))[-1])[1]
    return (residual**-2 - 1) * (size / spread) ** 2 / 2 if residual > 1e-9 else np.inf


def _least_bernoulli_kl(mean: Array, directions: Array, lacking: Array) -> float:
    """Return the least Σ kl(μ_i, μ_i + step_i). Only a linear score's gate is not along an axis."""
    axial = directions.max(axis=1) == 1
    step = (directions[axial] * lacking[axial, None]).max(axis=0, initial=0)
    if (step > 1 - mean).any() or (directions @ (1 - mean) < lacking).any():
        return np.inf
    if not axial.all():
        step = _cheapest_step(mean, step, directions[~axial][0], lacking[~axial][0])
    return _bernoulli_kl(mean, step)


def _cheapest_step(mean: Array, least: Array, direction: Array, needed: float) -> Array:
    """Return the step of least kl that passes a gate. Its kl's slopes are in proportion to v."""

    def step(log_multiplier: Array) -> Array:
        return np.maximum(least, _step_at_slope(mean, np.exp(log_multiplier) * direction))

    def passes(log_multiplier: Array) -> Mask:
        return np.asarray(direction @ step(log_multiplier) >= needed)

    return step(bisect(passes, np.array(-_LOG_MULTIPLIERS), 2 * _LOG_MULTIPLIERS, 60)[1])


def _bernoulli_kl(mean: Array, step: Array) -> float:
    """Return Σ kl(μ, μ + s) = −Σ [μ ln(1 + s/μ) + (1 − μ) ln(1 − s/(1 − μ))], with 0 ln 0 = 0."""
    has_ones, has_zeros = mean > 0, mean < 1
    ones, zeros = mean[has_ones], 1 - mean[has_zeros]
    with np.errstate(divide="ignore"):
        of_ones = ones @ np.log1p(step[has_ones] / ones)
        of_zeros = zeros @ np.log1p(-np.minimum(step[has_zeros] / zeros, 1))
    return -float(of_ones + of_zeros)


def _step_at_slope(mean: Array, slope: Array) -> Array:
    """Return the step s at which kl(μ, μ + s) has this slope: s = slope·(μ + s)(1 − μ − s)."""
    linear, constant = 1 - slope * (1 - 2 * mean), slope * mean * (1 - mean)
    root = np.sqrt(linear**2 + 4 * slope * constant)
    # Of the quadratic formula's two forms, the one without cancellation.
    numerator = np.where(linear > 0, 2 * constant, root - linear)
    return numerator / np.where(linear > 0, linear + root, 2 * slope)
