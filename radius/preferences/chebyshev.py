"""The Chebyshev preference, Example 2 of Durand and Gagné."""

from functools import reduce

import numpy as np

from radius.checks import Array
from radius.preferences.base import Solvable, Terms, Weighted
from radius.preferences.gates import Gates
from radius.preferences.lines import Lines


class Chebyshev(Weighted, Solvable):
    """f(x) = max α_i x_i, which rewards specialists.

    What pymoo and BoTorch call Tchebycheff is `IdealPoint`.

    Args:
        weights: d weights, or a mapping from objectives to weights with 0 for the rest.

    >>> float(Chebyshev([1, 3])([0.5, 1.0]))
    0.75
    """

    family = "chebyshev"
    probed = False
    always_finite = True

    def combine(self, terms: Terms) -> Array:
        return reduce(np.maximum, (weight * x for weight, x in terms))

    def lines(self, points: Array, widths: Array) -> Lines:
        heights = [weight * x for weight, x in self.point_terms(points)]
        return Lines(heights, [weight * width for weight, width in self.point_terms(widths)])

    def above(self, levels: Array) -> Gates:
        counted = self.weights > 0
        axes = np.eye(len(counted))[counted]
        return Gates(axes, levels[:, None] / self.weights[counted], union=len(axes) > 1)

    def switch(self, points: Array, widths: Array) -> Array:
        """Return the radius, of either sign, at which the maximum changes objective, for d = 2.

        The paper's τ_a is this for a rival, and its τ_⋆ is minus this for the winner. It is NaN
        where the maximum never changes: with equal slopes, a zero weight, or another d.
        """
        if len(self.weights) != 2 or self.weights.min() == 0:
            return np.full(points.shape[:-1], np.nan)
        heights, slopes, _ = self.lines(points, widths)
        steeper = np.subtract(slopes[1], slopes[0])
        return np.subtract(heights[0], heights[1]) / np.where(steeper == 0, np.nan, steeper)
