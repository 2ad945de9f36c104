"""A user's own function as a preference."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from radius.checks import Array, InputError, assign
from radius.numerics.programs import Program
from radius.numerics.tracing import traced
from radius.preferences.base import Preference


@dataclass(frozen=True, eq=False, repr=False, init=False)
class Custom(Preference):
    """A user's own function as a preference.

    Args:
        f: A function from (..., d) to (...) or, far more slowly, from one point to a number. A
            point at which it returns NaN never wins. If it is plain NumPy arithmetic, its radii
            are proved valid. Otherwise they are estimates from a search.
        monotone: Pass True only if doing better in an objective never lowers the score, outside [0,
            1] too. The radii are then exact. The claim is refused if a quick probe disproves it.

    >>> Custom(lambda x: x[0] * x[1])([[1, 2], [3, 4]])
    array([ 2., 12.])
    """

    family = "custom"
    function: Callable[[Any], Any]
    _monotone: bool
    _vectorised: bool | None

    def __init__(self, f: Callable[[Any], Any], monotone: bool = False) -> None:
        if not callable(f):
            raise InputError(f"Custom needs a function, not {type(f).__name__}")
        assign(self, function=f, _monotone=bool(monotone), _vectorised=None)

    @property
    def monotone(self) -> bool:
        return self._monotone

    def fit(self, means: Array) -> Self:
        return assign(copy(self), _vectorised=self._takes_rows(means))

    def score(self, columns: Array) -> Array:
        # A copy, since the function may write into its argument.
        points = np.array(columns, dtype=np.float64, order="C").reshape(len(columns), -1).T
        if len(points) == 0:
            return np.empty(columns.shape[1:])
        vectorised = self._takes_rows(points) if self._vectorised is None else self._vectorised
        with np.errstate(all="ignore"):
            values = self.function(points) if vectorised else [self._one(x) for x in points]
        return np.fmax(np.asarray(values, dtype=np.float64), -np.inf).reshape(columns.shape[1:])

    def program(self) -> Program | None:
        objectives = len(self.objectives)
        return traced(self.function, (1, objectives) if self._vectorised else (objectives,))

    def describe(self) -> str:
        name = getattr(self.function, "__name__", "f")
        return f"your function {name} ({'monotone' if self.monotone else 'not taken as monotone'})"

    def _one(self, point: Array) -> float:
        try:
            return float(np.asarray(self.function(point), dtype=np.float64).item())
        except (ArithmeticError, IndexError, TypeError, ValueError) as error:
            raise InputError(
                f"the preference function must return one number for each point, also outside "
                f"[0, 1], but at {point.tolist()} it gave: {error}"
            ) from error

    def _takes_rows(self, points: Array) -> bool:
        """Try the function on a batch. One written for a single point may still return an array."""
        # More rows than objectives, so that x[0] * x[1] cannot return the right shape by chance.
        rows = points[np.arange(points.shape[1] + 2) % len(points)]
        with np.errstate(all="ignore"):
            try:
                together = np.asarray(self.function(rows.copy()), dtype=np.float64)
            except Exception:  # whatever a function for one point raises when given many
                return False
            if together.shape not in {(len(rows),), (len(rows), 1)}:
                return False
            try:
                apart = [self._one(row.copy()) for row in rows]
            except InputError:  # written for batches alone, as x[:, 0] is
                return True
        return bool(np.allclose(together.ravel(), apart, rtol=1e-9, atol=0, equal_nan=True))
