"""The bounds from typed gaps alone, with no instance behind them."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from radius.bounds.regret import RegretBounds, regret_bounds
from radius.checks import InputError, assign, finite_floats, whole_number
from radius.findings.bounds import InstanceAssumed
from radius.noise import Gaussian
from radius.problem import Problem

MOST_OBJECTIVES = 1_000


def bounds_from_gaps(
    gaps: ArrayLike,
    objectives: int,
    sigma: float,
    horizon: ArrayLike = 10_000,
    rho_star: float | None = None,
    *,
    r_share: float = 1 / 3,
    constant: float | None = None,
) -> RegretBounds:
    """Return the bounds for a linear preference whose rivals trail the best option by these gaps.

    Args:
        gaps: Each rival's Δ_a.
        objectives: Their number d.
        sigma: The standard deviation of the noise.
        horizon: The number of episodes T, or a list of them for curves.
        rho_star: The ρ⋆ for Proposition 1, which gives each rival its largest radius. By default
            the uniform radius.
        r_share: r_a/ρ_a in Proposition 1, between 0 and 1.
        constant: A stand-in for C(d), to show how much of the paper's bounds it is.

    Returns:
        `RegretBounds`. Each bound's `value` has the shape of `horizon`.

    >>> bounds_from_gaps([0.1, 0.2], objectives=2, sigma=0.3).trivial
    2,000 (applies)
    """
    typed = np.atleast_1d(finite_floats(gaps, "gaps"))
    if typed.ndim != 1 or typed.size == 0 or typed.min() < 0:
        raise InputError("gaps must be one list of numbers, none of them negative")
    objectives = whole_number(objectives, "the number of objectives", most=MOST_OBJECTIVES)
    typed = np.append(0.0, typed)
    means = np.outer(0.5 + typed.max() / 2 - typed, np.ones(objectives))
    problem = Problem(means, options=range(len(typed)))
    if not np.allclose(problem.gaps, typed, rtol=1e-4, atol=0):
        raise InputError(
            f"a gap of {typed[typed > 0].min():g} is lost in rounding: use 0 for a tie"
        )
    assign(problem, gaps=typed)  # as typed, without the rounding of a subtraction
    noise = Gaussian(sigma=sigma)
    bounds = regret_bounds(problem, noise, horizon, rho_star, r_share=r_share, constant=constant)
    return replace(bounds, assumed=(InstanceAssumed(),))
