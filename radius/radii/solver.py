"""The three questions that every way of finding radii answers."""

from abc import ABC, abstractmethod
from typing import ClassVar, NamedTuple

import numpy as np

from radius.checks import Array, Indices
from radius.problem import Problem
from radius.radii.balls import Balls


class Reach(NamedTuple):
    """How far the rivals' balls may grow."""

    level: float
    """What they must stay below."""
    rho: Array
    at_most: Array
    """Radii at which the winner is known to change. If the radii are exact, these are they."""
    moves: Array | None = None
    """The winners' and then the rivals' moves that change it, unless `extreme` finds them."""


class Uniform(NamedTuple):
    """The largest radius for all options at once. The other fields are as in `Reach`."""

    radius: float
    at_most: float
    moves: Array | None = None


class Solver(ABC):
    """Radii for a problem that has both a winner and a rival."""

    method: ClassVar[str] = "bisection"

    def __init__(self, problem: Problem, balls: Balls, rivals: Indices | None = None) -> None:
        """`rivals` may name the only ones whose radii are wanted."""
        self.preference, self.balls = problem.preference, balls
        self.winners = balls[problem.optimal]
        self.rival_rows = np.flatnonzero(~problem.optimal) if rivals is None else rivals
        runner_up = np.where(problem.optimal, -np.inf, problem.values).argmax()
        self.runner_up, self.runner_up_score = problem.means[runner_up], problem.values[runner_up]

    def without_dust(self, uniform: Array) -> float:
        """Return one radius for all the balls, or 0 if it is too small to move any of them."""
        widest = np.atleast_2d(self.balls.widths).max(axis=0)
        return float(Balls(self.winners.centres[:1], widest).without_dust(uniform)[0])

    @abstractmethod
    def max_rho_star(self) -> float:
        """Return the largest ρ⋆ while the rivals are known exactly."""

    @abstractmethod
    def uniform_radius(self) -> Uniform:
        """Return the largest radius that is valid for all options at once."""

    @abstractmethod
    def reach(self, rho_star: float) -> Reach:
        """Return each rival's largest radius, given a finite ρ⋆."""
