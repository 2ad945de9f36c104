"""Balls with a width in each objective: |x_i − μ_i| < ρ·w_i, and x_i = μ_i where w_i is 0."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from radius.checks import Array, Indices, InputError, Mask, as_floats
from radius.problem import LARGEST_MEAN

FAR = 1e100
"""A radius that is still harmless at this size counts as infinite."""

_ROUNDING = 4 * np.finfo(np.float64).eps


@dataclass(frozen=True, eq=False)
class Balls:
    centres: Array
    """n × d."""
    widths: Array
    """n × d, or d that all the balls share."""

    def __len__(self) -> int:
        return len(self.centres)

    def __getitem__(self, rows: slice | Indices | Mask | list[int]) -> Balls:
        return Balls(
            self.centres[rows], self.widths if self.widths.ndim == 1 else self.widths[rows]
        )

    def reach(self, radii: Array | float) -> Array:
        """Return how far the balls reach from their centres in each objective."""
        return np.minimum(radii, FAR)[..., None] * self.widths

    def at(self, radii: Array | float, moves: Array) -> Array:
        """Return one point of each ball. A *move* goes from −1 to 1 in each objective."""
        return self.centres + self.reach(radii) * moves

    def box(self, radii: Array | float) -> tuple[Array, Array]:
        """Return the lowest and the highest corners."""
        reach = self.reach(radii)
        return self.centres - reach, self.centres + reach

    def inner_box(self, radii: Array | float, margin: float = 0.0) -> tuple[Array, Array]:
        """Return corners that lie in the open balls despite rounding, and by a further margin."""
        reach = self.reach(radii)
        reach = np.maximum(reach - margin - _ROUNDING * (np.abs(self.centres) + reach), 0)
        return self.centres - reach, self.centres + reach

    def moves_to(self, points: Array, radii: Array) -> Array:
        """Return the moves to the balls' points that are nearest to these."""
        reach = self.reach(radii)
        return np.clip(points - self.centres, -reach, reach) / np.where(reach > 0, reach, 1)

    def distances(self, point: Array) -> tuple[Array, Mask]:
        """Return the radii that get as near to a point as the widths allow, and which reach it."""
        apart, is_exact = np.abs(point - self.centres), self.widths == 0
        radii = (apart / np.where(is_exact, np.inf, self.widths)).max(axis=-1)
        return radii, ~(is_exact & (apart > 0)).any(axis=-1)

    def size(self) -> Array:
        """Return a radius for each ball that moves it about as far as its centre is from 0."""
        widest, furthest = self.widths.max(axis=-1), np.abs(self.centres).max(axis=-1)
        return np.where(furthest > 0, furthest, 1) / np.where(widest > 0, widest, 1)

    def without_dust(self, radii: Array) -> Array:
        """Set to 0 the radii too small to move their centre, as of a winner on its threshold."""
        rounding = _ROUNDING * np.abs(self.centres * (self.widths > 0)).max(axis=-1)
        return np.where((self.reach(radii).max(axis=-1) > rounding) | (radii >= FAR), radii, 0.0)


def checked_balls(means: Array, widths: ArrayLike | None) -> Balls:
    """Return the balls around K × d means. Without widths they are the paper's cubes."""
    options, objectives = means.shape
    array = as_floats(np.ones(objectives) if widths is None else widths, "widths")
    if array.shape not in {(objectives,), means.shape}:
        raise InputError(
            f"give {objectives} widths, or {options:,} × {objectives} of them, and not an array "
            f"of shape {array.shape}"
        )
    if not 0 <= array.min() <= array.max() <= LARGEST_MEAN:
        raise InputError(f"widths must be from 0, for an exact value, to {LARGEST_MEAN:g}")
    return Balls(means, array)
