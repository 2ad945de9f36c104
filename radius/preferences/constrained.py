"""Thresholds around a preference. The ε-constraint is Example 3 of Durand and Gagné."""

from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass
from functools import reduce
from operator import itemgetter
from typing import Any, NamedTuple, Self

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
from radius.preferences.lines import Lines

Thresholds = Mapping[Any, float | tuple[float | None, float | None]]


class Threshold(NamedTuple):
    objective: int
    sign: int
    """1 for at least, −1 for at most."""
    limit: float

    def margins(self, points: Array) -> Array:
        """Return by how much points meet it."""
        values = points[..., self.objective]
        return values - self.limit if self.sign > 0 else self.limit - values


@dataclass(frozen=True, eq=False, repr=False, init=False)
class Constrained(Preference):
    """f(x) = g(x) if x meets every threshold, and otherwise the floor.

    The floor is 0, as in the paper. An infeasible option never wins, so where the best feasible
    option scores 0 or less, the floor drops to 1 below the lowest feasible score.

    A feasible point that scores below the floor gains by turning infeasible, so f is monotone
    only above the floor, even where `monotone` is true.

    Args:
        preference: The preference g inside the thresholds.
        thresholds: A mapping from objectives to their lower limits ε_i. A pair (low, high) is a
            band, and (None, high) an upper limit alone.
        floor: The score of a point that misses a threshold.

    >>> Constrained(Linear([1, 1]), {0: 0.5})([[0.5, 1.0], [0.4, 1.0]])
    array([0.75, 0.  ])
    """

    family = "constrained"
    inner: Preference
    lower: Array
    """The threshold ε_i of every objective, −∞ where there is none. Set by `bind`."""
    upper: Array
    """Likewise the upper limits, ∞ where there is none."""
    limits: list[Threshold]
    """All that are finite."""
    _tests: list[tuple[int, np.ufunc, Array]]
    """The limits again, in the form that NumPy is quickest to compare with."""
    _thresholds: tuple[tuple[Key, int, float], ...]
    _given_floor: float | None

    def __init__(
        self, preference: Preference, thresholds: Thresholds, floor: float | None = None
    ) -> None:
        if not isinstance(preference, Preference):
            raise InputError("thresholds go around a preference, such as Linear or Custom(f)")
        if not hasattr(thresholds, "items"):
            raise InputError("thresholds must map objectives to their lower limits, as {0: 0.5}")
        pairs = tuple(end for key, given in thresholds.items() for end in _ends(key, given))
        floor = None if floor is None else finite_number(floor, "the floor")
        if isinstance(preference, Constrained):
            floor = preference._given_floor if floor is None else floor
            pairs = preference._thresholds + pairs
            preference = preference.inner
        assign(self, inner=preference, floor=floor or 0.0, _thresholds=pairs, _given_floor=floor)

    @property
    def thresholds(self) -> dict[int, float]:
        """The lower limits by position, for the objectives that have one."""
        return {at: limit for at, sign, limit in self.limits if sign > 0}

    @property
    def monotone(self) -> bool:
        return self.inner.monotone and all(sign > 0 for _, sign, _ in self._thresholds)

    @property
    def agrees_with_score(self) -> bool:
        """Whether a move that raises the score surely leads across no threshold."""
        signs = self.inner.signs
        return signs is not None and all(signs[at] * sign >= 0 for at, sign, _ in self.limits)

    @property
    def knows_extremes(self) -> bool:
        return self.inner.knows_extremes

    def bind(self, objectives: tuple[str, ...]) -> Self:
        ends = {sign: np.full(len(objectives), -sign * np.inf) for sign in (1, -1)}
        for key, sign, limit in self._thresholds:
            stricter = np.maximum if sign > 0 else np.minimum
            stricter.at(ends[sign], position(key, objectives, "objective"), limit)
        if (empty := ends[1] >= ends[-1]).any():
            raise InputError(
                f"the lower limit on {objectives[empty.argmax()]} must lie below its upper limit"
            )
        limits = [
            Threshold(at, sign, float(ends[sign][at]))
            for at in range(len(objectives))
            for sign in ends
            if np.isfinite(ends[sign][at])
        ]
        lower, upper = (as_floats(each, "thresholds") for each in ends.values())
        bound = assign(super().bind(objectives), inner=self.inner.bind(objectives))
        tests = [
            (at, np.greater_equal if sign > 0 else np.less_equal, np.array(limit))
            for at, sign, limit in limits
        ]
        return assign(bound, lower=lower, upper=upper, limits=limits, _tests=tests)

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
            floor = float(scores.min()) - max(1, 1e-6 * abs(float(scores.min())))
        return assign(copy(self), inner=inner, floor=floor)

    @property
    def unconstrained(self) -> Preference:
        return self.inner

    def score(self, columns: Array) -> Array:
        scores, met = self._inner_score(columns), None
        for at, compare, limit in self._tests:
            meets = compare(columns[at], limit)
            met = meets if met is None else met & meets
        if met is None:
            return scores
        if not self.inner.always_finite:
            return np.where(met, scores, self.floor)
        # For finite scores arithmetic is as exact as `where`, and far faster on random masks.
        kept = met.astype(float)
        kept *= scores
        return kept if self.floor == 0 else kept + self.floor * ~met

    def _inner_score(self, columns: Array) -> Array:
        return self.inner.score(columns)

    def slack(self, points: Array, widths: Array | None = None) -> Array:
        return reduce(np.minimum, self._slacks(points, widths), super().slack(points))

    def tightest(self, points: Array, widths: Array | None = None) -> Indices:
        """Return the objective whose threshold each point is nearest to, or furthest beyond."""
        objectives = np.array([each.objective for each in self.limits] or [0])
        return objectives[
            np.argmin(self._slacks(points, widths) or [super().slack(points)], axis=0)
        ]

    def _slacks(self, points: Array, widths: Array | None) -> list[Array]:
        if widths is None:
            return [each.margins(points) for each in self.limits]
        with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
            # An exact value on its threshold, 0/0, meets it for ever.
            radii = (each.margins(points) / widths[..., each.objective] for each in self.limits)
            return [np.fmin(radius, np.inf) for radius in radii]

    def clipped(self, low: Array, high: Array) -> tuple[Array, Array]:
        """Return the feasible part of boxes. Of a box that has none, return its nearest edge."""
        return np.clip(self.lower, low, high), np.clip(self.upper, low, high)

    def outermost(self, low: Array, high: Array) -> Array:
        """Return a corner of each box, which misses a threshold if any point of the box does."""
        return np.where(low < self.lower, low, high)

    def extreme(self, low: Array, high: Array, sign: int) -> Array:
        """A point that misses a threshold counts as the lowest, since it cannot win."""
        corner = self.outermost(low, high)
        takes_corner = ~self.feasible(corner)
        inside = self.inner.extreme(*self.clipped(low, high), sign)
        if sign > 0:
            takes_corner &= self.feasible(inside) & (self.inner(inside) < self.floor)
        return np.where(takes_corner[..., None], corner, inside)

    def lines(self, points: Array, widths: Array) -> Lines | None:
        """Return the lines of the preference inside, if the thresholds leave them of use."""
        return self.inner.lines(points, widths) if self.agrees_with_score else None

    def above(self, levels: Array) -> Gates | None:
        gates = self.inner.above(levels) if self.monotone else None
        return None if gates is None or gates.union else gates.within(self.lower)

    def magnitude(self, point: Array) -> float:
        return self.inner.magnitude(point)

    def describe(self) -> str:
        return f"{self.inner.describe()}, subject to {self._conditions()}"

    def _conditions(self) -> str:
        ends = self._thresholds
        if self.objectives:
            ends = tuple((self.objectives[at], sign, limit) for at, sign, limit in self.limits)
        texts = [f"{name} {'≥' if sign > 0 else '≤'} {number(limit)}" for name, sign, limit in ends]
        return listing(texts) or "nothing"


def _ends(key: Key, given: Any) -> list[tuple[Key, int, float]]:
    """Return the sign and the limit of each end that a threshold has."""
    is_pair = isinstance(given, tuple | list) and len(given) == 2
    what = f"the threshold (a lower limit, or a pair of limits) on objective {key!r}"
    if not is_pair:
        return [(key, 1, finite_number(given, what))]
    ends = zip((1, -1), given, strict=True)
    return [
        (key, sign, finite_number(limit, what))
        for sign, limit in ends
        if limit is not None and limit != -sign * np.inf
    ]


@dataclass(frozen=True, eq=False, repr=False, init=False)
class EpsilonConstraint(Constrained):
    """f(x) = x_target if x meets every threshold, and otherwise the floor.

    Args:
        target: The objective to maximise, by position or name.
        thresholds: A mapping from objectives to their lower limits ε_i, or to bands.
        floor: The score of a point that misses a threshold. For both, see `Constrained`.

    >>> EpsilonConstraint(target=1, thresholds={0: 0.5})([[0.5, 0.7], [0.4, 0.9]])
    array([0.7, 0. ])
    """

    family = "epsilon-constraint"
    target: Key

    def __init__(self, target: Key, thresholds: Thresholds, floor: float | None = None) -> None:
        super().__init__(Linear({target: 1}), thresholds, floor)
        assign(self, target=target)

    def bind(self, objectives: tuple[str, ...]) -> Self:
        place = position(self.target, objectives, "objective")
        # Reading the target is quicker than weighing every objective.
        return assign(super().bind(objectives), _inner_score=itemgetter(place))

    def describe(self) -> str:
        target = self.target
        if self.objectives:
            target = self.objectives[position(target, self.objectives, "objective")]
        return f"ε-constraint: the highest {target} subject to {self._conditions()}"
