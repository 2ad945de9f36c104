"""Proposition 1 and Theorem 1 of Durand and Gagné, in natural logarithms: C(50) overflows a float.

With Λ_a = max(0, ln(d·T·Δ_a²)), the regret is at most Σ Δ_a·(A_a + B_a + C_a), where

    A_a = (2C(d) + 8d)(1+σ)² Λ_a / ρ⋆² + 2/Δ_a²
    B_a = 2 Λ_a / (ρ_a − r_a)² + 1/Δ_a²
    C_a = 2σ² Λ_a / r_a² + 1/Δ_a²
"""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from radius.checks import Array, whole_number


def log_constant(objectives: int) -> int:
    """Return ln C(d): the first whole k with exp(−√i/(18πd ln i)^(d/2)) ≤ d/i² for all i ≥ e^k.

    Args:
        objectives: Their number d.

    Returns:
        The whole number k.

    >>> [log_constant(d) for d in (1, 2, 3)]  # the paper's Remark 1
    [14, 24, 35]
    """
    d = whole_number(objectives, "the number of objectives")
    # In k = ln i the condition is k ≥ g(k), and from above the iteration falls to the last root.
    k = 1e3 * d**2
    for _ in range(60):
        k = d * math.log(18 * math.pi * d * k) + 2 * math.log(2 * k - math.log(d))
    return math.ceil(k)


def gap_free_order(options: int, objectives: int, horizon: Array | float) -> Array:
    """Return √(dKT ln d) + √(dKT ln K): the shape of Theorem 1's worst case, with no constant."""
    logs = math.sqrt(math.log(objectives)) + math.sqrt(math.log(options))
    return np.sqrt(np.asarray(horizon)) * math.sqrt(objectives * options) * logs


@dataclass(frozen=True, eq=False)
class PaperFormula:
    """What Proposition 1 depends on besides T. The arrays run over the suboptimal options."""

    gaps: Array
    rho_star: Array
    rho: Array
    r: Array
    objectives: int
    sigma: float
    log_c: float

    @property
    def has_small_noise(self) -> bool:
        """Whether σ² ≤ 1/(4d), as the paper assumes."""
        return 4 * self.objectives * self.sigma**2 <= 1 + 1e-12

    def theorem_1(self) -> Self:
        """Return the formula with Theorem 1's choice: ρ⋆ = ρ_a = Δ_a/2 and r_a = Δ_a/6."""
        return replace(self, rho_star=self.gaps / 2, rho=self.gaps / 2, r=self.gaps / 6)

    def lambdas(self, log_horizon: Array | float) -> Array:
        """Return Λ_a, with the options on the last axis."""
        return np.maximum(
            np.add.outer(log_horizon, 2 * _log(self.gaps) + math.log(self.objectives)), 0
        )

    def log_terms(self, log_horizon: Array | float) -> Array:
        """Return ln A_a, ln B_a and ln C_a on the first axis, infinite where a radius is 0."""
        log_lambda, log_square = _log(self.lambdas(log_horizon)), 2 * _log(self.gaps)

        def term(log_factor: Array | float, radius: Array, constant: int) -> Array:
            growing = log_factor + log_lambda - 2 * _log(np.where(radius > 0, radius, 1))
            return np.where(
                radius > 0, np.logaddexp(growing, math.log(constant) - log_square), np.inf
            )

        log_a = np.logaddexp(math.log(2) + self.log_c, math.log(8 * self.objectives))
        return np.array([
            term(log_a + 2 * math.log1p(self.sigma), self.rho_star, 2),
            term(math.log(2), self.rho - self.r, 1),
            term(_log(2 * self.sigma**2), self.r, 1),
        ])  # fmt: skip

    def log_shares(self, log_horizon: Array | float) -> Array:
        """Return the logarithm of each option's part, Δ_a·(A_a + B_a + C_a)."""
        return np.logaddexp.reduce(self.log_terms(log_horizon)) + _log(self.gaps)

    def log_total(self, log_horizon: Array | float) -> Array:
        """Return the logarithm of the bound."""
        shares = self.log_shares(log_horizon)
        return np.asarray(np.logaddexp.reduce(shares, axis=-1, initial=-np.inf))

    def log_crossover(self) -> float:
        """Return ln of the horizon from which the bound stays below the trivial one, T·max Δ_a."""
        if not len(self.gaps):
            return 0.0
        log_horizon = 1e9  # the bound grows as ln T, so from above the iteration falls fast
        for _ in range(60):
            log_horizon = float(self.log_total(log_horizon) - _log(self.gaps.max()))
            if math.isinf(log_horizon):
                break
        return max(log_horizon, 0.0)


def _log(values: Array | float) -> Array:
    with np.errstate(divide="ignore"):
        return np.log(np.asarray(values))
