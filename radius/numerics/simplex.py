"""Weight vectors spread over all that are possible."""

import numpy as np

from radius.checks import Array


def weight_grid(objectives: int, steps: int) -> Array:
    """Return rows of positive weights that sum to 1.

    Two objectives get the midpoints of `steps` intervals, and three the centres of the `steps`²
    small triangles that tile the simplex. More get `steps`² seeded uniform draws.

    >>> weight_grid(2, 2).tolist()
    [[0.25, 0.75], [0.75, 0.25]]
    """
    if objectives == 1:
        return np.ones((1, 1))
    if objectives == 2:
        first = (np.arange(steps) + 0.5) / steps
        return np.column_stack([first, 1 - first])
    if objectives == 3:
        return np.asarray(weight_triangles(steps).mean(axis=1))
    return np.random.default_rng(0).dirichlet(np.ones(objectives), steps**2)


def weight_triangles(steps: int) -> Array:
    """Return the `steps`² × 3 corners × 3 weights of the triangles that tile the simplex."""
    cells = np.indices((steps, steps)).reshape(2, -1).T
    upright = cells[cells.sum(axis=1) < steps, None] + [[0, 0], [1, 0], [0, 1]]
    inverted = cells[cells.sum(axis=1) < steps - 1, None] + [[1, 1], [1, 0], [0, 1]]
    corners = np.concatenate([upright, inverted])
    return np.asarray(np.dstack([corners, steps - corners.sum(axis=2)]) / steps)
