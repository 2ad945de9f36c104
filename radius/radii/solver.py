"""The three questions that both ways of finding radii answer."""

from abc import ABC, abstractmethod
from typing import ClassVar, NamedTuple

import numpy as np

from radius.checks import Array
from radius.problem import Problem


class Reach(NamedTuple):
    """The rivals' largest radii, and the unit moves that lead to the witnesses."""

    rho: Array
    winner_moves: Array
    rival_moves: Array


class Solver(ABC):
    """Radii for a problem that has both a winner and a rival."""

    method: ClassVar[str]

    def __init__(self, problem: Problem) -> None:
        self.preference = problem.preference
        self.winners = problem.means[problem.optimal]
        self.rivals = problem.means[~problem.optimal]
        self.rival_values = problem.values[~problem.optimal]

    @abstractmethod
    def max_rho_star(self) -> float:
        """Return the largest ρ⋆ while the rivals are known exactly."""

    @abstractmethod
    def uniform_radius(self) -> float:
        """Return the largest radius that is valid for all options at once."""

    @abstractmethod
    def reach(self, rho_star: float) -> Reach:
        """Return each rival's largest radius, given ρ⋆."""


def rounding(points: Array, radius: float | Array = 0.0) -> Array:
    """Return a few units in the last place of each point's corners."""
    error: Array = 4 * np.finfo(np.float64).eps * (np.abs(points).max(axis=-1) + radius)
    return error


def just_inside(points: Array, radius: float | Array) -> Array:
    """Return a radius for each point that keeps its corners in the open ball, despite rounding."""
    return np.maximum(radius - rounding(points, radius), 0)
