"""The points that score above a level, written as linear conditions."""

from dataclasses import dataclass

import numpy as np

from radius.checks import Array


@dataclass(frozen=True, eq=False)
class Gates:
    """For each of J levels, the x that pass all, or any, of G gates. A gate is a condition v·x > b.

    Directions are unit vectors with no negative entry. Boundaries have probability 0 under a
    posterior, so > and ≥ are not told apart.
    """

    directions: Array
    """G × d."""
    offsets: Array
    """J × G."""
    union: bool = False
    """Whether one gate is enough."""

    def margins(self, points: Array) -> Array:
        """Return ... × J × G: by how much each point passes each gate."""
        return (points @ self.directions.T)[..., None, :] - self.offsets

    def within(self, lower: Array) -> Gates:
        """Return the part of an intersection that lies above these thresholds."""
        directions, offsets = list(self.directions), list(self.offsets.T)
        for axis in np.flatnonzero(lower > -np.inf):
            if len(same := np.flatnonzero(self.directions[:, axis] == 1)):
                offsets[same[0]] = np.maximum(offsets[same[0]], lower[axis])
            else:
                directions.append(np.eye(len(lower))[axis])
                offsets.append(np.full(len(self.offsets), lower[axis]))
        return Gates(np.array(directions), np.transpose(offsets))
