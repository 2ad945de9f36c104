"""The choice of radii that makes Proposition 1 least."""

import math
from dataclasses import replace

import numpy as np

from radius.bounds.regret import RegretBounds
from radius.radii.methods import solver_for


def best_choice(bounds: RegretBounds) -> tuple[float | None, float]:
    """Return the `rho_star` and `r_share` that minimise Proposition 1 at the last horizon.

    B + C is least at r_a/ρ_a = σ^⅔/(1 + σ^⅔). ρ⋆ comes from a grid that zooms in on its best
    point, and is None if there is no rival.

    Args:
        bounds: What `regret_bounds` or `bounds_from_gaps` returned.

    Returns:
        The pair, to pass to either function.
    """
    formula, largest = bounds.formula, bounds.radii.max_rho_star
    ratio = max(formula.sigma ** (2 / 3), 1e-9)
    share = min(ratio / (1 + ratio), 1 - 1e-9)
    if math.isinf(largest):
        return None, share
    kind, _ = solver_for(bounds.problem, "auto")
    solver = kind(bounds.problem, bounds.radii.balls)

    def log_bound(rho_star: float) -> float:
        rho = solver.reach(rho_star).rho
        trial = replace(formula, rho_star=np.full(len(rho), rho_star), rho=rho, r=share * rho)
        return float(trial.log_total(math.log(bounds.last_horizon)))

    # C(d) pushes the best ρ⋆ very close to its maximum, so the grid is in log-odds.
    centre = 9.0
    for step in (2, 0.25, 0.03):
        log_odds = centre + step * np.arange(-8, 9)
        trials = largest / (1 + np.exp(-log_odds))
        best = int(np.argmin([log_bound(trial) for trial in trials.tolist()]))
        centre = log_odds[best]
    return min(largest, float(trials[best]), key=log_bound), share
