"""The linear preference, Example 1 of Durand and Gagné."""

from functools import reduce
from operator import iadd

import numpy as np

from radius.checks import Array
from radius.preferences.base import Solvable, Terms, Weighted
from radius.preferences.gates import Gates


class Linear(Weighted, Solvable):
    """f(x) = Σ α_i x_i.

    Args:
        weights: d weights, or a mapping from objectives to weights with 0 for the rest.

    >>> float(Linear([1, 3])([0.5, 1.0]))
    0.875
    """

    family = "linear"
    probed = False

    def combine(self, terms: Terms) -> Array:
        return reduce(iadd, (weight * x for weight, x in terms))

    def shift_to(self, points: Array, level: float | Array) -> Array:
        return level - self(points)

    def meeting(self, winners: Array, rivals: Array) -> Array:
        return (self(winners) - self(rivals)) / 2

    def above(self, levels: Array) -> Gates:
        length = np.linalg.norm(self.weights)
        return Gates(self.weights[None] / length, levels[:, None] / length)

    def magnitude(self, point: Array) -> float:
        return float(self(np.abs(point)))
