"""Questions to ask of the paper's bounds: from gaps alone, at their best, and what if."""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from radius.bounds.formulas import Formula, log_constant
from radius.bounds.regret import LABELS, RegretBounds, regret_bounds
from radius.checks import Array, InputError, Mask, assign, finite_floats, whole_number
from radius.display import Columns, Result
from radius.noise import Gaussian
from radius.problem import Problem
from radius.radii.largest import solver_for

MOST_OBJECTIVES = 1_000
SWEPT = {
    "objectives": "objectives d",
    "sigma": "noise σ",
    "gap": "smallest gap Δ",
}
_ASSUMED = (
    "Gaps alone do not fix the numerical bound, so it is for one instance that has them: equal "
    "linear weights, "
    "independent Gaussian noise, and means on the diagonal, centred on 0.5."
)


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
    return replace(bounds, assumed=_ASSUMED)


def best_choice(bounds: RegretBounds) -> tuple[float | None, float]:
    """Return the `rho_star` and `r_share` that minimise Proposition 1 at the last horizon.

    B + C is least at r_a/ρ_a = σ^⅔/(1 + σ^⅔). ρ⋆ comes from a grid that zooms in on its best
    point, and is None if there is no rival.
    """
    formula, largest = bounds.formula, bounds.radii.max_rho_star
    ratio = max(formula.sigma ** (2 / 3), 1e-9)
    share = min(ratio / (1 + ratio), 1 - 1e-9)
    if math.isinf(largest):
        return None, share
    solver = solver_for(bounds.problem, "auto")(bounds.problem)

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


@dataclass(frozen=True, eq=False, repr=False)
class Sweep(Result):
    """The paper's bounds and the trivial one as one quantity varies and the rest stay."""

    quantity: str
    values: Array
    current: float
    log10: dict[str, Array]
    premise_holds: Mask
    """Where σ² ≤ 1/(4d), and the gaps are at most 1."""

    def summary(self) -> list[str]:
        return [f"log10 of the bounds against the {SWEPT[self.quantity]}."]

    def columns(self) -> Columns:
        curves = {f"log10 {LABELS[name]}": curve for name, curve in self.log10.items()}
        return {self.quantity: self.values, **curves, "in range": self.premise_holds}


def sweep(bounds: RegretBounds, quantity: str) -> Sweep:
    """Vary "objectives", "sigma", or the "gap" (all gaps and radii in proportion)."""
    if quantity not in SWEPT:
        raise InputError(f"cannot vary {quantity!r}: choose from {', '.join(SWEPT)}")
    if not len(bounds.formula.gaps):
        raise InputError("every option is optimal, so every bound is 0")
    current, values, formulas = _variants(bounds.formula, quantity)
    log_horizon = math.log(bounds.last_horizon)
    logs = {
        "trivial": [log_horizon + np.log(formula.gaps.max()) for formula in formulas],
        "proposition_1": [formula.log_total(log_horizon) for formula in formulas],
        "theorem_1": [formula.theorem_1().log_total(log_horizon) for formula in formulas],
    }
    holds = [formula.quiet and formula.gaps.max() <= 1 + 1e-12 for formula in formulas]
    log10 = {name: np.array(curve) / math.log(10) for name, curve in logs.items()}
    return Sweep(quantity, values, current, log10, np.array(holds))


def _variants(base: Formula, quantity: str) -> tuple[float, Array, list[Formula]]:
    if quantity == "sigma":
        values = np.linspace(0, max(1, 1.2 * base.sigma), 61)
        return base.sigma, values, [replace(base, sigma=sigma) for sigma in values.tolist()]
    if quantity == "objectives":
        values = np.unique(np.linspace(1, max(10, base.objectives), 50).round())
        overridden = base.log_c != log_constant(base.objectives)
        formulas = [
            replace(base, objectives=d, log_c=base.log_c if overridden else log_constant(d))
            for d in map(int, values)
        ]
        return base.objectives, values, formulas
    factors = np.geomspace(0.01, max(1, 1 / float(base.gaps.max())), 81)
    formulas = [
        replace(
            base, gaps=k * base.gaps, rho_star=k * base.rho_star, rho=k * base.rho, r=k * base.r
        )
        for k in factors
    ]
    return float(base.gaps.min()), factors * base.gaps.min(), formulas
