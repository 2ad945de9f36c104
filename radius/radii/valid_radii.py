"""The largest valid radii of a problem."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from radius.checks import Array, Indices, InputError, Key, finite_number, position
from radius.numerics.enclosure import enclose
from radius.output.cells import Columns, number
from radius.output.text import Result
from radius.preferences.monotony import is_claimed
from radius.problem import Problem
from radius.radii.balls import Balls, checked_balls
from radius.radii.certified import Certified
from radius.radii.limits import Limit, rival_limits, winner_limit
from radius.radii.methods import Precision, solver_for
from radius.radii.solver import Uniform
from radius.radii.witness import Witness, find_witness, worst_points


@dataclass(frozen=True, eq=False, repr=False)
class Radii(Result):
    """Valid radii, each as large as ρ⋆ allows.

    A radius is infinite if there is no rival, or if exact values keep the option harmless. With
    nothing feasible there is no ρ⋆ (it is NaN), and `rho` is how far each is from turning feasible.
    """

    problem: Problem
    balls: Balls
    method: str
    precision: Precision
    rho: Array
    """K radii. An optimal option's entry is `rho_star`."""
    rho_at_most: Array
    """For each rival, a radius at which the winner is known to change. If `exact`, it is `rho`."""
    rho_star: float
    max_rho_star: float
    _uniform: Uniform
    level: float = np.nan
    """The lowest score in the winner's ball, which the rivals' balls stay below."""
    _moves: Array | None = None

    @property
    def uniform_radius(self) -> float:
        """The largest radius that all options can have at once."""
        return self._uniform.radius

    @property
    def uniform_radius_at_most(self) -> float:
        """A radius at which the winner is known to change. If `exact`, it is `uniform_radius`."""
        return self._uniform.at_most

    @property
    def exact(self) -> bool:
        """Whether these are the largest valid radii, up to rounding."""
        return self.precision is Precision.EXACT

    @cached_property
    def certified(self) -> bool:
        """Whether the radii are proved valid. A search is no proof, nor is a mere declaration."""
        has_contest = self.problem.optimal.any() and not self.problem.optimal.all()
        if is_claimed(self.problem.preference) and has_contest:
            return _is_proved_monotone(self.problem, *self.balls.inner_box(self.rho))
        return self.precision is not Precision.ESTIMATED

    @property
    def widths(self) -> Array:
        """The K × d widths."""
        return np.broadcast_to(self.balls.widths, self.problem.means.shape)

    @property
    def are_cubes(self) -> bool:
        """Whether every width is 1, as in the paper."""
        return bool((self.balls.widths == 1).all())

    @property
    def tolerance(self) -> Array:
        """K × d: how far each value may be off. It is radius × width, and 0 for an exact value."""
        return np.where(self.widths > 0, self.rho[:, None], 0) * self.widths

    def reach(self, options: Indices | list[int]) -> Array:
        """Return some options' tolerances, with a huge number in place of infinity, for drawing."""
        return self.balls[options].reach(self.rho[options])

    @property
    def has_witness(self) -> bool:
        """Whether some errors are known to change the winner."""
        return bool(np.isfinite(self.uniform_radius_at_most))

    def witness(self, option: Key | None = None) -> Witness:
        """Find estimates just outside an option's ball at which the winner changes.

        Args:
            option: A position or a name. By default the option with the smallest ball.

        Returns:
            A `Witness` with K × d `estimates`.
        """
        problem = self.problem
        if option is not None:
            index = position(option, problem.options, "option")
        else:
            index = int(np.lexsort((~problem.optimal, self.rho))[0])
        of_winner, radii, moves = bool(problem.optimal[index]), self.rho_at_most, self._moves
        if not self.has_witness or not (of_winner or np.isfinite(radii[index])):
            raise InputError("no estimates are known to change the winner, so there is no witness")
        if of_winner and self._is_limited_as_uniform:
            radii, moves = np.full(len(radii), self._uniform.at_most), self._uniform.moves
        rival = self.closest_rival if of_winner else index
        return find_witness(
            problem, self.balls, radii, self._by_option(moves), rival, of_winner=of_winner
        )

    def any_witness(self) -> Witness | None:
        """Return the default witness, or None if there is none."""
        try:
            return self.witness()
        except InputError:
            return None

    @cached_property
    def closest_rival(self) -> int:
        """The rival that limits the winner's ball, or would were there no threshold in the way."""
        problem, radius = self.problem, self._uniform.at_most
        radii = np.where(problem.optimal, np.inf, self.rho_at_most)
        if not self.has_witness:
            radii = np.where(problem.optimal, np.inf, problem.gaps)
        if not self._is_limited_as_uniform or (self.exact and self.balls.widths.all()):
            return int(radii.argmin())
        # An exact value can hold the closest rival just under the level, with a ball of any size.
        just_past = np.full(len(radii), radius * (1 + 1e-12))
        moves = self._by_option(self._uniform.moves)
        points = worst_points(problem, self.balls, just_past, moves, ~problem.optimal)
        return int(np.where(problem.optimal, -np.inf, problem.preference(points)).argmax())

    @property
    def _is_limited_as_uniform(self) -> bool:
        """Whether the errors that break the uniform radius are those that show ρ⋆'s limit."""
        rivals = self.rho_at_most[~self.problem.optimal]
        return self.has_witness and (self.rho_star == self.uniform_radius or rivals.min() == np.inf)

    def _by_option(self, moves: Array | None) -> Array | None:
        """Put a solver's moves, which have the winners first, into the options' order."""
        order = np.argsort(~self.problem.optimal, kind="stable")
        return None if moves is None else moves[np.argsort(order)]

    @property
    def to_feasible(self) -> Array:
        """The part of each radius that the option needs to turn feasible (Example 3)."""
        return np.maximum(-self.problem.preference.slack(self.problem.means, self.balls.widths), 0)

    @property
    def leftover(self) -> Array:
        """The rest of each radius, which the option needs to close its gap (Example 3)."""
        needed = self.to_feasible
        return np.maximum(self.rho - np.where(needed < np.inf, needed, 0), 0)

    @cached_property
    def limits(self) -> list[Limit]:
        """What limits each option's radius."""
        limits = rival_limits(self.problem, self.balls, self.rho)
        for winner in np.flatnonzero(self.problem.optimal).tolist():
            limits[winner] = self.limit
        return limits

    @cached_property
    def limit(self) -> Limit:
        """What limits ρ⋆ beside these rivals' balls."""
        if not np.isfinite(self.rho_star):
            return Limit("none")
        return winner_limit(self.problem, self.balls, self.rho_star, self.closest_rival)

    @cached_property
    def max_limit(self) -> Limit:
        """What limits max ρ⋆."""
        if not np.isfinite(self.max_rho_star):
            return Limit("none")
        runner_up = int(np.where(self.problem.optimal, np.inf, self.problem.gaps).argmin())
        return winner_limit(self.problem, self.balls, self.max_rho_star, runner_up)

    def statements(self) -> list[str]:
        """Return the radii in sentences."""
        uniform = number(self.uniform_radius)
        if not self.problem.optimal.any():
            if not self.has_witness:
                return ["Their exact values keep them all from turning feasible."]
            return [f"None turns feasible while errors stay below {uniform}."]
        if self.problem.optimal.all():
            return ["No option is worse than the best, so the radii are infinite."]
        method = f"Method: {self.method} ({self._trust()})."
        if self.uniform_radius == np.inf:
            return ["The exact values alone decide the winner, so the radii are infinite.", method]
        if not self.has_witness:
            return [f"No error below {uniform} changes the winner, and none is known to.", method]
        return [
            f"ρ⋆ = {number(self.rho_star)}, limited by {self.limit}.",
            f"Uniform radius {uniform}: the error that all may have at once.",
            f"Max ρ⋆ = {number(self.max_rho_star)} if the rivals are known exactly, "
            f"limited by {self.max_limit}.",
            method,
        ]

    def _trust(self) -> str:
        if self.exact and not self.certified:
            return "exact if the preference is monotone, as declared"
        at_most = number(self.uniform_radius_at_most)
        if self.has_witness and at_most != number(self.uniform_radius):
            return f"{self.precision.value}; the largest uniform radius is at most {at_most}"
        return self.precision.value

    def summary(self) -> list[str]:
        return [*self.problem.summary(), *self.statements()]

    def columns(self) -> Columns:
        problem = self.problem
        split = {"to feasible": self.to_feasible, "leftover": self.leftover}
        is_bracketed = self.precision is Precision.CERTIFIED
        errors = zip(problem.objectives, self.tolerance.T, strict=True)
        return {
            "option": problem.options,
            "value": problem.values,
            "gap": problem.gaps,
            "radius": self.rho,
            **({"at most": self.rho_at_most} if is_bracketed else {}),
            **({} if self.are_cubes else {f"± {name}": column for name, column in errors}),
            **({} if problem.feasible.all() else split),
            "limited by": [str(limit) for limit in self.limits],
        }


def preference_radii(
    problem: Problem,
    rho_star: float | None = None,
    method: str = "auto",
    *,
    widths: ArrayLike | None = None,
) -> Radii:
    """Find how far each option's estimates may be off before the best option changes.

    Args:
        problem: The options and the preference.
        rho_star: The winner's radius ρ⋆, from 0 to its maximum. By default the uniform radius.
        method: "closed-form", "bisection", or "auto" for the first where there is one.
        widths: d or K × d numbers w, so that option a may be off by ρ_a·w_ai in objective i. A
            width of 0 is an exact value. By default all are 1.

    Returns:
        `Radii`, whose `rho` holds the K radii.

    >>> radii = preference_radii(Problem([[1.0], [0.5], [0.0]]))
    >>> radii.rho, radii.max_rho_star
    (array([0.25, 0.25, 0.75]), 0.5)
    """
    kind, precision = solver_for(problem, method)
    balls = checked_balls(problem.means, widths)
    if rho_star is not None:
        rho_star = finite_number(rho_star, "ρ⋆ (rho_star)", least=0)
    known = problem, balls, kind.method
    rho, endless = np.full(len(balls), np.inf), Uniform(np.inf, np.inf)
    if problem.optimal.all():
        return Radii(*known, Precision.EXACT, rho, rho, np.inf, np.inf, endless)
    if not problem.optimal.any():
        rho = -problem.preference.slack(problem.means, balls.widths)
        least = Uniform(float(rho.min()), float(rho.min()))
        return Radii(*known, Precision.EXACT, rho, rho, np.nan, np.nan, least)

    solver = kind(problem, balls)
    largest, uniform = solver.max_rho_star(), solver.uniform_radius()
    if uniform.radius > largest:  # by rounding, or by what a search or a proof left open
        uniform = uniform._replace(radius=largest)
    if precision is Precision.EXACT:
        uniform = uniform._replace(at_most=uniform.radius)
    rho_star = uniform.radius if rho_star is None else _at_most(rho_star, largest)
    if rho_star == np.inf:
        return Radii(*known, precision, rho, rho, np.inf, np.inf, endless)
    reach = solver.reach(rho_star)
    rho[problem.optimal], rho[solver.rival_rows] = rho_star, reach.rho
    at_most = rho
    if precision is Precision.CERTIFIED:
        at_most = rho.copy()
        at_most[solver.rival_rows] = reach.at_most
    return Radii(
        *known, precision, rho, at_most, rho_star, largest, uniform, reach.level, reach.moves
    )


def single_moves(problem: Problem, options: Indices) -> Array:
    """Return options × d: how far each value may be off while all the others are exact.

    >>> single_moves(Problem([[1.0, 1.0], [0.5, 0.5]]), np.arange(2)).tolist()
    [[1.0, 1.0], [1.0, 1.0]]
    """
    kind, _ = solver_for(problem, "auto")
    is_rival = ~problem.optimal[options]
    moves = np.full((len(options), len(problem.objectives)), np.inf)
    for objective, widths in enumerate(np.eye(len(problem.objectives))):
        if not problem.optimal.any():
            moves[:, objective] = -problem.preference.slack(problem.means[options], widths)
        elif not problem.optimal.all():
            solver = kind(problem, Balls(problem.means, widths), options[is_rival])
            if is_rival.any():
                moves[is_rival, objective] = solver.reach(0.0).rho
            if problem.optimal.sum() == 1:  # a tied winner has others to fall back on
                moves[~is_rival, objective] = solver.max_rho_star()
    return moves


def _is_proved_monotone(problem: Problem, low: Array, high: Array) -> bool:
    """Say whether the slopes of a preference are surely not negative in these boxes."""
    if not Certified.suits(problem) or not (program := problem.preference.unconstrained.program()):
        return False
    enclosure = enclose(program, low, high)
    return bool(enclosure.is_regular.all() and (enclosure.slopes >= 0).all())


def _at_most(rho_star: float, largest: float) -> float:
    """Accept the maximum itself as a user would type it, whichever way it rounded."""
    if rho_star > largest * (1 + 1e-9) + 1e-15:
        raise InputError(
            f"ρ⋆ (rho_star) = {rho_star:.12g} is above its maximum, {largest:.12g}: "
            f"beyond that the winner can lose even to rivals that are known exactly"
        )
    return min(rho_star, largest)
