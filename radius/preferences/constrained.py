"""Thresholds around a preference. The ε-constraint is Example 3 of Durand and Gagné."""

from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass
from functools import reduce
from typing import Any, Self

import numpy as np

from radius.checks import (
    Array,
    Indices,
    InputError,
    Key,
    as_floats,
    assign,
    finite_number,
    position,
)
from radius.output.cells import number
from radius.output.text import listing
from radius.preferences.base import Preference
from radius.preferences.gates import Gates
from radius.preferences.linear import Linear


@dataclass(frozen=True, eq=False, repr=False, init=False)
class Constrained(Preference):
    """f(x) = g(x) if x_i ≥ ε_i for every threshold, and otherwise the floor.

    The floor is 0, as in the paper. An infeasible option never wins, so where the best feasible
    option scores 0 or less, the floor drops to 1 below the lowest feasible score.

    A feasible point that scores below the floor gains by turning infeasible, so f is monotone
    only above the floor, even where `monotone` is true.

    Args:
        preference: The preference g inside the thresholds.
        thresholds: A mapping from objectives to their lower limits ε_i.
        floor: The score of a point that misses a threshold.

    >>> Constrained(Linear([1, 1]), {0: 0.5})([[0.5, 1.0], [0.4, 1.0]])
    array([0.75, 0.  ])
    """

    family = "constrained"
    inner: Preference
    lower: Array
    """The threshold ε_i of every objective, −∞ where there is none. Set by `bind`."""
    thresholds: dict[int, float]
    """The same by position, for the objectives that have one."""
    _thresholds: tuple[tuple[Key, float], ...]
    _given_floor: float | None

    def __init__(
        self, preference: Preference, thresholds: Mapping[Any, float], floor: float | None = None
    ) -> None:
        if not isinstance(preference, Preference):
            raise InputError("thresholds go around a preference, such as Linear or Custom(f)")
        if not hasattr(thresholds, "items"):
            raise InputError("thresholds must map objectives to their lower limits, as {0: 0.5}")
        pairs = tuple(
            (key, finite_number(value, f"the threshold (a lower limit) on objective {key!r}"))
            for key, value in thresholds.items()
        )
        floor = None if floor is None else finite_number(floor, "the floor")
        if isinstance(preference, Constrained):
            floor = preference._given_floor if floor is None else floor
            pairs = preference._thresholds + pairs
            preference = preference.inner
        assign(self, inner=preference, floor=floor or 0.0, _thresholds=pairs, _given_floor=floor)

    @property
    def monotone(self) -> bool:
        return self.inner.monotone

    def bind(self, objectives: tuple[str, ...]) -> Self:
        lower = np.full(len(objectives), -np.inf)
        for key, limit in self._thresholds:
            np.maximum.at(lower, position(key, objectives, "objective"), limit)
        return assign(
            super().bind(objectives),
            inner=self.inner.bind(objectives),
            lower=as_floats(lower, "thresholds"),
            thresholds={at: limit for at, limit in enumerate(lower.tolist()) if limit > -np.inf},
        )

    def fit(self, means: Array) -> Self:
        inner = self.inner.fit(means)
        scores = inner(means)[self.feasible(means)]
        floor = self._given_floor or 0.0
        if scores.size and scores.max() <= floor:
            if self._given_floor is not None:
                raise InputError(
                    f"the floor ({floor:g}) must lie below the best feasible score "
                    f"({scores.max():g}), or an infeasible option could win"
                )
            floor = float(scores.min()) - 1
        return assign(copy(self), inner=inner, floor=floor)

    @property
    def unconstrained(self) -> Preference:
        return self.inner

    def score(self, columns: Array) -> Array:
        scores, met = self.inner.score(columns), None
        for index, limit in self.thresholds.items():
            met = columns[index] >= limit if met is None else met & (columns[index] >= limit)
        if met is None:
            return scores
        if self.inner.probed:  # a user's score may be infinite
            return np.where(met, scores, self.floor)
        # For finite scores arithmetic is as exact as `where`, and far faster on random masks.
        if self.floor == 0:
            return scores * met
        return scores * met + self.floor * ~met

    def slack(self, points: Array) -> Array:
        margins = (points[..., index] - limit for index, limit in self.thresholds.items())
        return reduce(np.minimum, margins, super().slack(points))

    def tightest(self, points: Array) -> Indices:
        """Return the objective whose threshold each point is nearest to, or furthest below."""
        return np.asarray(np.argmin(points - self.lower, axis=-1))

    def above(self, levels: Array) -> Gates | None:
        gates = self.inner.above(levels)
        return None if gates is None or gates.union else gates.within(self.lower)

    def magnitude(self, point: Array) -> float:
        return self.inner.magnitude(point)

    def describe(self) -> str:
        return f"{self.inner.describe()}, subject to {self._conditions()}"

    def _conditions(self) -> str:
        pairs = self._thresholds
        if self.objectives:
            pairs = tuple((self.objectives[at], limit) for at, limit in self.thresholds.items())
        return listing([f"{name} ≥ {number(limit)}" for name, limit in pairs]) or "nothing"


@dataclass(frozen=True, eq=False, repr=False, init=False)
class EpsilonConstraint(Constrained):
    """f(x) = x_target if x_i ≥ ε_i for every threshold, and otherwise the floor.

    Args:
        target: The objective to maximise, by position or name.
        thresholds: A mapping from objectives to their lower limits ε_i.
        floor: The score of a point that misses a threshold. See `Constrained`.

    >>> EpsilonConstraint(target=1, thresholds={0: 0.5})([[0.5, 0.7], [0.4, 0.9]])
    array([0.7, 0. ])
    """

    family = "epsilon-constraint"
    target: Key

    def __init__(
        self, target: Key, thresholds: Mapping[Any, float], floor: float | None = None
    ) -> None:
        super().__init__(Linear({target: 1}), thresholds, floor)
        assign(self, target=target)

    def describe(self) -> str:
        target = self.target
        if self.objectives:
            target = self.objectives[position(target, self.objectives, "objective")]
        return f"ε-constraint: the highest {target} subject to {self._conditions()}"
