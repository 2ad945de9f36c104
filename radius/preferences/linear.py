"""The linear preference, Example 1 of Durand and Gagné."""

from functools import reduce
from operator import iadd

import numpy as np

from radius.checks import Array
from radius.preferences.base import Solvable, Terms, Weighted
from radius.preferences.gates import Gates
from radius.preferences.lines import Lines


class Linear(Weighted, Solvable):
    """f(x) = Σ α_i x_i.

    Args:
        weights: d weights, or a mapping from objectives to weights with 0 for the rest.

    >>> float(Linear([1, 3])([0.5, 1.0]))
    0.875
    """

    family = "linear"
    probed = False
    always_finite = True

    def combine(self, terms: Terms) -> Array:
        return reduce(iadd, (weight * x for weight, x in terms))

    def lines(self, points: Array, widths: Array) -> Lines:
        return Lines([self(points)], [widths @ self.weights])

    def above(self, levels: Array) -> Gates:
        length = np.linalg.norm(self.weights)
        return Gates(self.weights[None] / length, levels[:, None] / length)

    def magnitude(self, point: Array) -> float:
        return float(self(np.abs(point)))
