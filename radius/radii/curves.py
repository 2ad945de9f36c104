"""The trade-off between the winner's radius and its rivals'."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from radius.checks import Array, InputError, whole_number
from radius.output.cells import Columns, number
from radius.output.text import Result
from radius.preferences import Chebyshev
from radius.preferences.lines import fall_to
from radius.problem import Problem
from radius.radii.balls import Balls, checked_balls
from radius.radii.methods import Precision, solver_for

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
    precision: Precision

    @property
    def exact(self) -> bool:
        """Whether these are the largest radii, up to rounding."""
        return self.precision is Precision.EXACT

    def summary(self) -> list[str]:
        kinks = [
            f"Option {self.problem.option_name(option)} reaches τ = {number(self.tau[option])} "
            f"at ρ⋆ = {number(self.kinks[option])}."
            for option in np.flatnonzero(np.isfinite(self.kinks))[:10].tolist()
        ]
        how = "" if self.exact else f": {self.precision.value}"
        return [f"Each rival's largest radius for each ρ⋆ ({self.method}{how}).", *kinks]

    def columns(self) -> Columns:
        names = self.problem.options
        if len({*names, "rho_star"}) <= len(names):
            names = tuple(f"{name} (#{place})" for place, name in enumerate(names, 1))
        rivals = np.flatnonzero(~self.problem.optimal).tolist()
        return {"rho_star": self.rho_star, **{names[rival]: self.rho[:, rival] for rival in rivals}}


def tradeoff(
    problem: Problem, *, points: int = 41, method: str = "auto", widths: ArrayLike | None = None
) -> Tradeoff:
    """Return every rival's largest radius as ρ⋆ runs from 0 to its maximum.

    Args:
        problem: The options and the preference.
        points: How many values of ρ⋆ to space evenly. The uniform radius and any kinks are added.
        method: "closed-form", "bisection", or "auto" for the first where there is one.
        widths: As for `preference_radii`. If exact values leave ρ⋆ without a maximum, the curves
            end at twice the uniform radius.

    Returns:
        A `Tradeoff`, whose `rho` is points × K.

    >>> tradeoff(Problem([[1.0], [0.0]]), points=3).rho[:, 1]
    array([1. , 0.5, 0. ])
    """
    kind, precision = solver_for(problem, method)
    balls = checked_balls(problem.means, widths)
    points = whole_number(points, "points", least=2, most=MOST_VALUES // len(problem.means))
    if not problem.optimal.any():
        raise InputError(problem.headline())
    largest = uniform = np.inf
    if not problem.optimal.all():
        solver = kind(problem, balls)
        largest = solver.max_rho_star()
        uniform = min(solver.uniform_radius().radius, largest)
    if uniform == np.inf:
        tau, no_rho = np.full(len(balls), np.nan), np.empty((0, len(balls)))
        return Tradeoff(problem, np.empty(0), no_rho, np.inf, tau, tau, kind.method, precision)

    largest = largest if largest < np.inf else 2 * uniform
    tau, kinks = _chebyshev_kinks(problem, balls, largest)
    named = np.append(kinks[np.isfinite(kinks)][:points], uniform)
    even = np.linspace(0, largest, points)
    grid = np.union1d(even, named)
    grid = grid[np.diff(grid, prepend=-np.inf) > 1e-9 * largest]
    rho = np.repeat(grid[:, None], len(problem.means), axis=1)
    for row, rho_star in zip(rho, grid.tolist(), strict=True):
        row[~problem.optimal] = solver.reach(rho_star).rho
    return Tradeoff(problem, grid, rho, uniform, tau, kinks, kind.method, precision)


def _chebyshev_kinks(problem: Problem, balls: Balls, largest: float) -> tuple[Array, Array]:
    inner, means = problem.preference.unconstrained, problem.means
    if not isinstance(inner, Chebyshev):
        return np.full(len(means), np.nan), np.full(len(means), np.nan)
    switch = inner.switch(means, balls.widths)
    tau = np.where(problem.optimal, -switch, switch)
    # A ball reaches its τ when the level has come down to the score at the switch.
    levels = inner(means + switch[:, None] * balls.widths)
    rho_star, widths = np.full(len(means), -np.inf), np.broadcast_to(balls.widths, means.shape)
    for winner in np.unique(np.stack([means, widths], axis=1)[problem.optimal], axis=0):
        rho_star = np.maximum(rho_star, fall_to(levels, inner.lines(*winner)))
    return tau, np.where((tau > 0) & (rho_star > 0) & (rho_star < largest), rho_star, np.nan)
