"""The Chebyshev preference, Example 2 of Durand and Gagné."""

from functools import reduce

import numpy as np

from radius.checks import Array
from radius.preferences.base import Solvable, Terms, Weighted
from radius.preferences.gates import Gates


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

    def combine(self, terms: Terms) -> Array:
        return reduce(np.maximum, (weight * x for weight, x in terms))

    def shift_to(self, points: Array, level: float | Array) -> Array:
        return reduce(np.minimum, (level / weight - x for weight, x in self.point_terms(points)))

    def meeting(self, winners: Array, rivals: Array) -> Array:
        def held_by(a: float, x: Array) -> Array:
            crossings = ((a * x - b * y) / (a + b) for b, y in self.point_terms(rivals))
            return reduce(np.minimum, crossings)

        return reduce(np.maximum, (held_by(a, x) for a, x in self.point_terms(winners)))

    def above(self, levels: Array) -> Gates:
        counted = self.weights > 0
        axes = np.eye(len(counted))[counted]
        return Gates(axes, levels[:, None] / self.weights[counted], union=len(axes) > 1)

    def switch(self, points: Array) -> Array:
        """Return the shift along the diagonal at which the maximum changes objective, for d = 2.

        The paper's τ_a is this for a rival, and its τ_⋆ is minus this for the winner. It is NaN
        where the maximum never changes: with equal weights, a zero weight, or another d.
        """
        if len(self.weights) != 2 or self.weights.min() == 0 or np.ptp(self.weights) == 0:
            return np.full(points.shape[:-1], np.nan)
        first, second = self.weights.tolist()
        shift: Array = (first * points[..., 0] - second * points[..., 1]) / (second - first)
        return shift
