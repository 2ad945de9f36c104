"""The trade-off between the winner's radius and its rivals'."""

from dataclasses import dataclass

import numpy as np

from radius.checks import Array, InputError, whole_number
from radius.output.cells import Columns, number
from radius.output.text import Result
from radius.preferences import Chebyshev
from radius.problem import Problem
from radius.radii.valid_radii import solver_for

MOST_VALUES = 200_000_000


@dataclass(frozen=True, eq=False, repr=False)
class Tradeoff(Result):
    """The curves ρ_a(ρ⋆) from ρ⋆ = 0 to its maximum."""

    problem: Problem
    rho_star: Array
    """The points along the curves, which include the uniform radius and the kinks."""
    rho: Array
    """Points × K radii. An optimal option's column is `rho_star`."""
    uniform_radius: float
    tau: Array
    """The radius at which each option's Chebyshev maximum changes objective (Example 2).

    A winner's entry is τ⋆. It is NaN unless the preference is Chebyshev in two objectives with
    unequal weights, and it makes a kink only if it is positive and in range.
    """
    kinks: Array
    """The ρ⋆ at which each option's τ is reached, or NaN if it never is."""
    method: str
    exact: bool

    def summary(self) -> list[str]:
        kinks = [
            f"Option {self.problem.option_name(option)} reaches τ = {number(self.tau[option])} "
            f"at ρ⋆ = {number(self.kinks[option])}."
            for option in np.flatnonzero(np.isfinite(self.kinks))[:10].tolist()
        ]
        how = "" if self.exact else ", estimated from above"
        return [f"Each rival's largest radius for each ρ⋆ ({self.method}{how}).", *kinks]

    def columns(self) -> Columns:
        names = self.problem.options
        if len({*names, "rho_star"}) <= len(names):
            names = tuple(f"{name} (#{place})" for place, name in enumerate(names, 1))
        rivals = np.flatnonzero(~self.problem.optimal).tolist()
        return {"rho_star": self.rho_star, **{names[rival]: self.rho[:, rival] for rival in rivals}}


def tradeoff(problem: Problem, *, points: int = 41, method: str = "auto") -> Tradeoff:
    """Return every rival's largest radius as ρ⋆ runs from 0 to its maximum.

    Args:
        problem: The options and the preference.
        points: How many values of ρ⋆ to space evenly. The uniform radius and any kinks are added.
        method: "closed-form", "bisection", or "auto" for the first where there is one.

    Returns:
        A `Tradeoff`, whose `rho` is points × K.

    >>> tradeoff(Problem([[1.0], [0.0]]), points=3).rho[:, 1]
    array([1. , 0.5, 0. ])
    """
    kind = solver_for(problem, method)
    points = whole_number(points, "points", least=2, most=MOST_VALUES // len(problem.means))
    if not problem.optimal.any():
        raise InputError(problem.headline())
    exact, tau = problem.preference.monotone, np.full(len(problem.means), np.nan)
    if problem.optimal.all():
        return Tradeoff(
            problem, np.empty(0), np.empty((0, len(tau))), np.inf, tau, tau, kind.method, True
        )

    solver = kind(problem)
    largest = solver.max_rho_star()
    uniform = min(solver.uniform_radius(), largest)
    tau, kinks = _chebyshev_kinks(problem, largest)
    named = np.append(kinks[np.isfinite(kinks)][:points], uniform)
    even = np.linspace(0, largest, points)
    grid = np.union1d(even, named)
    grid = grid[np.diff(grid, prepend=-np.inf) > 1e-9 * largest]
    rho = np.repeat(grid[:, None], len(problem.means), axis=1)
    for row, rho_star in zip(rho, grid.tolist(), strict=True):
        row[~problem.optimal] = solver.reach(rho_star).rho
    return Tradeoff(problem, grid, rho, uniform, tau, kinks, kind.method, exact)


def _chebyshev_kinks(problem: Problem, largest: float) -> tuple[Array, Array]:
    inner, means = problem.preference.unconstrained, problem.means
    if not isinstance(inner, Chebyshev):
        return np.full(len(means), np.nan), np.full(len(means), np.nan)
    switch = inner.switch(means)
    tau = np.where(problem.optimal, -switch, switch)
    # A ball reaches its τ when the level has come down to the score at the switch.
    levels = inner(means + switch[:, None])
    rho_star = np.full(len(means), -np.inf)
    for winner in np.unique(means[problem.optimal], axis=0):
        rho_star = np.maximum(rho_star, -inner.shift_to(winner, levels))
    return tau, np.where((tau > 0) & (rho_star > 0) & (rho_star < largest), rho_star, np.nan)
