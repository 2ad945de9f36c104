"""Seeded random problems, rich in the cases that break formulas."""

import numpy as np

import radius as rd

METHODS = ["closed-form", "bisection"]
WEIGHTED = [rd.Linear, rd.Chebyshev, rd.IdealPoint]


def awkward_problem(seed):
    """Coarse grids make ties, duplicates, winners on a threshold and nothing feasible common."""
    rng = np.random.default_rng(seed)
    options, objectives = rng.integers(1, 9), 1 + seed % 6
    means = rng.random((options, objectives))
    if seed % 5 == 0:
        means = means * 2 - 0.7
    coarse = rng.random() < 0.5
    if coarse:
        means = means.round(1)
    if rng.random() < 0.3:
        means[-1] = means[0]
    weights = rng.integers(0, 4, objectives) if coarse else rng.random(objectives) + 0.05
    weights[rng.integers(objectives)] += 1
    preference = WEIGHTED[rng.integers(3)](weights)
    limited = rng.choice(objectives, rng.integers(1, min(objectives, 2) + 1), replace=False)
    thresholds = {int(i): round(rng.uniform(0, 0.8), 1) for i in limited}
    kind = rng.integers(3)
    if kind == 1:
        preference = rd.Constrained(preference, thresholds)
    elif kind == 2:
        preference = rd.EpsilonConstraint(int(rng.integers(objectives)), thresholds)
    return rd.Problem(means, preference)


def keeps_winner(problem, estimates):
    """Definition 1, for estimates of shape (..., K, d)."""
    scores = problem.preference(estimates)
    feasible = problem.preference.feasible(estimates)
    if not problem.optimal.any():
        return ~feasible.any(axis=-1)
    best = np.where(feasible & problem.optimal, scores, -np.inf).max(axis=-1)
    return best > np.where(problem.optimal, -np.inf, scores).max(axis=-1)


def opaque(f):
    """Hide a function's arithmetic, so that its radii come from the search alone."""
    return lambda x: f(np.asarray(x, dtype=float))


def random_widths(seed, shape):
    """Widths for each objective or each value, of which a third may be 0."""
    rng = np.random.default_rng([seed, 1])
    shape = shape if rng.random() < 0.6 else shape[1:]
    widths = rng.integers(1, 4, shape) if rng.random() < 0.4 else 10 ** rng.uniform(-1, 1, shape)
    return widths * (rng.random(shape) > rng.choice([0, 0.35]))


def assert_methods_agree(problem, share, seed, widths=None):
    """Compare the closed form with bisection, at this share of the largest ρ⋆."""
    largest = rd.preference_radii(problem, widths=widths).max_rho_star
    rho_star = share * largest if share is not None and np.isfinite(largest) else None
    closed, bisected = (
        rd.preference_radii(problem, rho_star, method, widths=widths) for method in METHODS
    )
    np.testing.assert_allclose(
        [*bisected.rho, bisected.uniform_radius, bisected.max_rho_star],
        [*closed.rho, closed.uniform_radius, closed.max_rho_star],
        rtol=0,
        atol=1e-9,
        err_msg=f"seed {seed}",
    )
