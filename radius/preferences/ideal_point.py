"""The ideal-point preference. It is not in the paper."""

from functools import reduce

import numpy as np

from radius.checks import Array
from radius.preferences.base import Solvable, Terms, Weighted
from radius.preferences.gates import Gates
from radius.preferences.lines import Lines


class IdealPoint(Weighted, Solvable):
    """f(x) = 1 − max α_i (1 − x_i): nearness to the point (1, ..., 1), which rewards all-rounders.

    Args:
        weights: d weights, or a mapping from objectives to weights with 0 for the rest.

    >>> float(IdealPoint([1, 3])([0.5, 1.0]))
    0.875
    """

    family = "ideal-point"
    probed = False
    always_finite = True

    def combine(self, terms: Terms) -> Array:
        return 1 - reduce(np.maximum, (weight * (1 - x) for weight, x in terms))

    def lines(self, points: Array, widths: Array) -> Lines:
        heights = [1 - weight * (1 - x) for weight, x in self.point_terms(points)]
        slopes = [weight * width for weight, width in self.point_terms(widths)]
        return Lines(heights, slopes, highest_counts=False)

    def above(self, levels: Array) -> Gates:
        counted = self.weights > 0
        return Gates(
            np.eye(len(counted))[counted], 1 - (1 - levels[:, None]) / self.weights[counted]
        )

    def magnitude(self, point: Array) -> float:
        return max(1.0, super().magnitude(point))
