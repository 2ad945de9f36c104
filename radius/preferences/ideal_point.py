"""The ideal-point preference. It is not in the paper."""

from functools import reduce

import numpy as np

from radius.checks import Array
from radius.preferences.base import Solvable, Terms, Weighted
from radius.preferences.gates import Gates


class IdealPoint(Weighted, Solvable):
    """f(x) = 1 − max α_i (1 − x_i): nearness to the point (1, ..., 1), which rewards all-rounders.

    Args:
        weights: d weights, or a mapping from objectives to weights with 0 for the rest.

    >>> float(IdealPoint([1, 3])([0.5, 1.0]))
    0.875
    """

    family = "ideal-point"
    probed = False

    def combine(self, terms: Terms) -> Array:
        return 1 - reduce(np.maximum, (weight * (1 - x) for weight, x in terms))

    def shift_to(self, points: Array, level: float | Array) -> Array:
        shifts = (1 - x - (1 - level) / weight for weight, x in self.point_terms(points))
        return reduce(np.maximum, shifts)

    def meeting(self, winners: Array, rivals: Array) -> Array:
        def held_by(a: float, x: Array) -> Array:
            crossings = ((b * (1 - y) - a * (1 - x)) / (a + b) for b, y in self.point_terms(rivals))
            return reduce(np.maximum, crossings)

        return reduce(np.minimum, (held_by(a, x) for a, x in self.point_terms(winners)))

    def above(self, levels: Array) -> Gates:
        counted = self.weights > 0
        return Gates(
            np.eye(len(counted))[counted], 1 - (1 - levels[:, None]) / self.weights[counted]
        )

    def magnitude(self, point: Array) -> float:
        return max(1.0, super().magnitude(point))
