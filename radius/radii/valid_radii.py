"""The largest valid radii of a problem."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from radius.checks import Array, InputError, Key, finite_number, position
from radius.output.cells import Columns, number
from radius.output.text import Result
from radius.preferences import Solvable
from radius.problem import Problem, merit
from radius.radii.bisection import Bisection
from radius.radii.closed_form import ClosedForm
from radius.radii.limits import Limit, rival_limits, winner_limit
from radius.radii.solver import Reach, Solver, just_inside
from radius.radii.witness import Witness, find_witness

METHODS = ("auto", ClosedForm.method, Bisection.method)


@dataclass(frozen=True, eq=False, repr=False)
class Radii(Result):
    """Valid radii, each as large as ρ⋆ allows.

    With no rival they are all infinite. With nothing feasible there is no ρ⋆ (it is NaN), and
    `rho` is how far each option is from turning feasible.
    """

    problem: Problem
    rho: Array
    """K radii. An optimal option's entry is `rho_star`."""
    rho_star: float
    uniform_radius: float
    max_rho_star: float
    method: str
    exact: bool
    """False if a search found the radii. A search can miss, so they are estimates from above."""
    _reach: Reach | None = None

    def witness(self, option: Key | None = None) -> Witness:
        """Find estimates just outside an option's ball at which the winner changes.

        Args:
            option: A position or a name. By default the option with the smallest ball.

        Returns:
            A `Witness` with K × d `estimates`.
        """
        if option is None:
            index = int(self.rho.argmin())
        else:
            index = position(option, self.problem.options, "option")
        moves, optimal = np.ones_like(self.problem.means), self.problem.optimal
        if self._reach:
            moves[optimal], moves[~optimal] = self._reach.winner_moves, self._reach.rival_moves
        return find_witness(self.problem, self.rho, moves, index)

    @property
    def level(self) -> float:
        """The lowest score in the winner's ball, which the rivals' balls stay below. Else NaN."""
        if self._reach is None:
            return np.nan
        winners = self.problem.means[self.problem.optimal]
        lowest = winners + just_inside(winners, self.rho_star)[:, None] * self._reach.winner_moves
        return float(merit(self.problem.preference, lowest).max())

    @property
    def to_feasible(self) -> Array:
        """The part of each radius that the option needs to turn feasible (Example 3)."""
        return np.maximum(-self.problem.preference.slack(self.problem.means), 0)

    @property
    def leftover(self) -> Array:
        """The rest of each radius, which the option needs to close its gap (Example 3)."""
        return np.maximum(self.rho - self.to_feasible, 0)

    @cached_property
    def limits(self) -> list[Limit]:
        """What limits each option's radius."""
        limits = rival_limits(self.problem, self.rho)
        for winner in np.flatnonzero(self.problem.optimal).tolist():
            limits[winner] = self.limit
        return limits

    @cached_property
    def limit(self) -> Limit:
        """What limits ρ⋆ beside these rivals' balls."""
        return self._winner_limit(self.rho_star, self.rho)

    @cached_property
    def max_limit(self) -> Limit:
        """What limits max ρ⋆."""
        return self._winner_limit(self.max_rho_star, self.problem.gaps)

    def _winner_limit(self, radius: float, distances: Array) -> Limit:
        if not np.isfinite(radius):
            return Limit("none")
        closest = int(np.where(self.problem.optimal, np.inf, distances).argmin())
        return winner_limit(self.problem, radius, closest)

    def statements(self) -> list[str]:
        """Return the radii in sentences."""
        if not self.problem.optimal.any():
            return [f"None turns feasible while errors stay below {number(self.uniform_radius)}."]
        if self.problem.optimal.all():
            return ["No option is worse than the best, so the radii are infinite."]
        how = "exact" if self.exact else "estimates from above, since a search can miss"
        return [
            f"ρ⋆ = {number(self.rho_star)}, limited by {self.limit}.",
            f"Uniform radius {number(self.uniform_radius)}: the error that all may have at once.",
            f"Max ρ⋆ = {number(self.max_rho_star)} if the rivals are known exactly, "
            f"limited by {self.max_limit}.",
            f"Method: {self.method} ({how}).",
        ]

    def summary(self) -> list[str]:
        return [*self.problem.summary(), *self.statements()]

    def columns(self) -> Columns:
        problem = self.problem
        split = {"to feasible": self.to_feasible, "leftover": self.leftover}
        return {
            "option": problem.options,
            "value": problem.values,
            "gap": problem.gaps,
            "radius": self.rho,
            **({} if problem.feasible.all() else split),
            "limited by": [str(limit) for limit in self.limits],
        }


def preference_radii(
    problem: Problem, rho_star: float | None = None, method: str = "auto"
) -> Radii:
    """Find how far each option's estimates may be off before the best option changes.

    Args:
        problem: The options and the preference.
        rho_star: The winner's radius ρ⋆, from 0 to its maximum. By default the uniform radius.
        method: "closed-form", "bisection", or "auto" for the first where there is one.

    Returns:
        `Radii`, whose `rho` holds the K radii.

    >>> radii = preference_radii(Problem([[1.0], [0.5], [0.0]]))
    >>> radii.rho, radii.max_rho_star
    (array([0.25, 0.25, 0.75]), 0.5)
    """
    kind = solver_for(problem, method)
    if rho_star is not None:
        rho_star = finite_number(rho_star, "ρ⋆ (rho_star)", least=0)
    rho = np.full(len(problem.means), np.inf)
    if problem.optimal.all():
        return Radii(problem, rho, np.inf, np.inf, np.inf, kind.method, True)
    if not problem.optimal.any():
        rho = -problem.preference.slack(problem.means)
        return Radii(problem, rho, np.nan, float(rho.min()), np.nan, kind.method, True)

    solver = kind(problem)
    largest = solver.max_rho_star()
    uniform = min(solver.uniform_radius(), largest)
    rho_star = uniform if rho_star is None else _at_most(rho_star, largest)
    reach = solver.reach(rho_star)
    rho[problem.optimal], rho[~problem.optimal] = rho_star, reach.rho
    exact = problem.preference.monotone
    return Radii(problem, rho, rho_star, uniform, largest, kind.method, exact, reach)


def solver_for(problem: Problem, method: str) -> type[Solver]:
    """Return the solver that a method's name asks for."""
    if method not in METHODS:
        raise InputError(f"there is no method {method!r}: choose from {', '.join(METHODS)}")
    solvable = isinstance(problem.preference.unconstrained, Solvable)
    if method == ClosedForm.method and not solvable:
        raise InputError(
            f"there is no closed form for {problem.preference.describe()}: use bisection"
        )
    return ClosedForm if solvable and method != Bisection.method else Bisection


def _at_most(rho_star: float, largest: float) -> float:
    """Accept the maximum itself as a user would type it, whichever way it rounded."""
    if rho_star > largest * (1 + 1e-9) + 1e-15:
        raise InputError(
            f"ρ⋆ (rho_star) = {rho_star:.12g} is above its maximum, {largest:.12g}: "
            f"beyond that the winner can lose even to rivals that are known exactly"
        )
    return min(rho_star, largest)
