"""All the regret bounds of an instance, side by side."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from radius.bounds.asymptotic import lai_robbins_slope
from radius.bounds.bound import Bound
from radius.bounds.formulas import PaperFormula, gap_free_order, log_constant
from radius.bounds.numerical import NumericalBound, numerical_bound
from radius.bounds.premises import half_gap_premise, positive_radii, shared_premises
from radius.checks import Array, InputError, assign, finite_floats, finite_number
from radius.findings import Finding
from radius.findings.bounds import LABELS, BoundSetting
from radius.findings.premises import Premise
from radius.noise import Noise, checked_noise
from radius.output.cells import Columns
from radius.output.text import Result, cell_from_log10
from radius.problem import Problem, require_best
from radius.radii import Radii, preference_radii
from radius.remedies import as_keyword

MOST_HORIZONS = 2_000


@dataclass(frozen=True, eq=False, repr=False)
class RegretBounds(Result):
    """Upper bounds on the expected regret of mvn-ts. Each is worked out when first asked for.

    A bound whose premises fail is evaluated all the same, and marked.
    """

    problem: Problem
    noise: Noise
    horizon: Array
    radii: Radii
    formula: PaperFormula
    """The ingredients of Proposition 1."""
    assumed: tuple[Finding, ...] = ()
    """What had to be assumed about the instance, if only its gaps were given."""

    @cached_property
    def trivial(self) -> Bound:
        """T·max Δ_a, which holds for any policy."""
        with np.errstate(over="ignore"):
            return Bound.of(self.horizon * self.problem.gaps.max())

    @cached_property
    def proposition_1(self) -> Bound:
        """The paper's bound in terms of the radii."""
        *shared, radii, _ = self.premises
        return Bound.from_log(self.formula.log_total(np.log(self.horizon)), [*shared, radii])

    @cached_property
    def theorem_1(self) -> Bound:
        """The paper's bound in terms of the gaps."""
        *shared, _, half_gaps = self.premises
        log_total = self.formula.theorem_1().log_total(np.log(self.horizon))
        return Bound.from_log(log_total, [*shared, half_gaps])

    @cached_property
    def numerical(self) -> NumericalBound:
        """Our bound: the same proof idea, with its probabilities integrated numerically."""
        bound = numerical_bound(self.problem, self.noise, self.horizon)
        return replace(bound, findings=bound.findings + self.assumed)

    @cached_property
    def lai_robbins(self) -> Bound:
        """The asymptotic slope κ, which no uniformly good policy's regret over ln T stays below."""
        return lai_robbins_slope(self.problem, self.noise)

    @cached_property
    def premises(self) -> list[Premise]:
        """What both of the paper's bounds assume, then Proposition 1's and Theorem 1's own."""
        shared = shared_premises(self.problem, self.formula)
        return [*shared, positive_radii(self.radii), half_gap_premise(self.problem)]

    @property
    def gap_free_order(self) -> Array:
        """The shape √(dKT ln d) + √(dKT ln K), which has no constant and so bounds nothing."""
        return gap_free_order(len(self.problem.means), self.formula.objectives, self.horizon)

    @property
    def log10_crossover(self) -> float:
        """log10 of the horizon from which Theorem 1 is below the trivial bound."""
        return self.formula.theorem_1().log_crossover() / math.log(10)

    @property
    def last_horizon(self) -> float:
        """The horizon that the tables and sentences are for."""
        return float(self.horizon.ravel()[-1])

    def all(self) -> dict[str, Bound]:
        """Return the four bounds by their attributes' names."""
        return {name: getattr(self, name) for name in LABELS}

    def at(self, horizon: ArrayLike) -> RegretBounds:
        """Return the same bounds at other horizons."""
        return replace(self, horizon=checked_horizons(horizon))

    def given_numerical(self, numerical: NumericalBound) -> RegretBounds:
        """Return the same bounds with a numerical one that was already worked out for them."""
        return assign(replace(self), numerical=numerical)

    @property
    def setting(self) -> BoundSetting:
        """What the bounds are for."""
        formula = self.formula
        return BoundSetting(
            self.last_horizon,
            formula.objectives,
            formula.sigma,
            self.radii.rho_star,
            self.radii.max_rho_star,
            formula.log_c,
        )

    def summary(self) -> list[str]:
        bounds = self.all().items()
        reasons = [f"{LABELS[name]}: {bound.reason}" for name, bound in bounds if bound.findings]
        return [self.setting.text(as_keyword), *reasons]

    def columns(self) -> Columns:
        if self.horizon.ndim:
            curves = {name: bound.value for name, bound in self.all().items()}
            return {"horizon": self.horizon, **curves}
        return self.totals()

    def totals(self) -> Columns:
        """Return the four bounds at the last horizon, as text where a float would overflow."""
        bounds = self.all().values()
        log10 = [bound.last_log10 for bound in bounds]
        return {
            "bound": list(LABELS.values()),
            "regret": list(map(cell_from_log10, log10)),
            "premises hold": [bound.applies for bound in bounds],
        }


def regret_bounds(
    problem: Problem,
    noise: Noise,
    horizon: ArrayLike = 10_000,
    rho_star: float | None = None,
    *,
    r_share: float = 1 / 3,
    constant: float | None = None,
) -> RegretBounds:
    """Bound the expected regret of mvn-ts.

    Args:
        problem: The options and the preference.
        noise: How outcomes scatter around the means.
        horizon: The number of episodes T, or a list of them for curves.
        rho_star: The ρ⋆ for Proposition 1, which gives each rival its largest radius. By default
            the uniform radius.
        r_share: r_a/ρ_a in Proposition 1, between 0 and 1.
        constant: A stand-in for C(d), to show how much of the paper's bounds it is.

    Returns:
        `RegretBounds`. Each bound's `value` has the shape of `horizon`.

    >>> from radius import paper
    >>> regret_bounds(paper.problem(), paper.NOISE).theorem_1
    1.7722e14 (applies)
    """
    noise, horizons = checked_noise(noise, problem), checked_horizons(horizon)
    if not 0 < finite_number(r_share, "r_share") < 1:
        raise InputError(f"r_share, r_a/ρ_a, must lie strictly between 0 and 1, not {r_share:g}")
    require_best(problem)
    objectives = len(problem.objectives)
    log_c: float = log_constant(objectives)
    if constant is not None:
        log_c = math.log(finite_number(constant, "the constant C(d)", least=1))
    if noise.sub_gaussian(problem) == math.inf:
        raise InputError(
            f"the bounds need sub-Gaussian noise, and {noise.describe()} is not known to be so. It "
            "can still be simulated"
        )
    radii, rivals = preference_radii(problem, rho_star), ~problem.optimal
    rho = radii.rho[rivals]
    formula = PaperFormula(
        gaps=problem.gaps[rivals],
        rho_star=np.full(len(rho), radii.rho_star),
        rho=rho,
        r=r_share * rho,
        objectives=objectives,
        sigma=finite_number(noise.sub_gaussian(problem), "the noise's sub-Gaussian σ", least=0),
        log_c=log_c,
    )
    return RegretBounds(problem, noise, horizons, radii, formula)


def checked_horizons(horizon: ArrayLike) -> Array:
    """Return one horizon, or a list of them, as floats."""
    horizons = finite_floats(horizon, "the horizon")
    if horizons.ndim > 1 or not 0 < horizons.size <= MOST_HORIZONS:
        raise InputError(f"give one horizon, or a list of 1 to {MOST_HORIZONS:,}")
    if horizons.min() < 1:
        raise InputError(f"the horizon must be at least 1, not {horizons.min():g}")
    return horizons
