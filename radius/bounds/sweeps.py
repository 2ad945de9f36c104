"""The paper's bounds as one quantity varies."""

import math
from dataclasses import dataclass, replace

import numpy as np

from radius.bounds.formulas import PaperFormula, log_constant
from radius.bounds.regret import RegretBounds
from radius.checks import Array, InputError, Mask
from radius.findings import sentences
from radius.findings.bounds import LABELS, SWEPT, SweepSetting
from radius.output.cells import Columns
from radius.output.text import Result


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
        return sentences([SweepSetting(self.quantity)])

    def columns(self) -> Columns:
        curves = {f"log10 {LABELS[name]}": curve for name, curve in self.log10.items()}
        return {self.quantity: self.values, **curves, "in range": self.premise_holds}


def sweep(bounds: RegretBounds, quantity: str) -> Sweep:
    """Vary one quantity, and keep the rest.

    Args:
        bounds: The bounds to start from, at their last horizon.
        quantity: "objectives", "sigma", or "gap" for all gaps and radii in proportion.

    Returns:
        A `Sweep`, with the `values` tried and each bound's `log10` at them.
    """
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
    holds = [formula.has_small_noise and formula.gaps.max() <= 1 + 1e-12 for formula in formulas]
    log10 = {name: np.array(curve) / math.log(10) for name, curve in logs.items()}
    return Sweep(quantity, values, current, log10, np.array(holds))


def _variants(base: PaperFormula, quantity: str) -> tuple[float, Array, list[PaperFormula]]:
    """Return the quantity's present value, the values to try, and the formula at each."""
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
