"""Closeness to a target. It is not in the paper."""

from dataclasses import dataclass
from functools import reduce
from typing import Self

import numpy as np

from radius.checks import Array, InputError, Key, assign, finite_floats, position
from radius.output.cells import number
from radius.preferences.base import Preference, Weights, default_objectives
from radius.preferences.linear import Linear


@dataclass(frozen=True, eq=False, repr=False, init=False)
class Target(Preference):
    """f(x) = −√(Σ α_i (x_i − t_i)²): minus the distance from a target t. Its radii are exact.

    Args:
        target: d values, or a mapping from objectives to values. Those left out do not count.
        weights: d weights, or a mapping from objectives to weights. By default they are equal.

    >>> float(Target({"x2": 0.5})([9.0, 0.75]))
    -0.25
    """

    family = "target"
    probed = False
    knows_extremes = True
    target: Array
    """With `weights`, one for each objective. Set by `bind`."""
    weights: Array
    _keys: tuple[Key, ...] | None
    _values: Array
    _weighting: Linear

    def __init__(self, target: Weights, weights: Weights | None = None) -> None:
        by_key = dict(target.items()) if hasattr(target, "items") else None
        values = finite_floats(target if by_key is None else list(by_key.values()), "the target")
        if values.ndim != 1 or values.size == 0:
            raise InputError(f"the target must be one list of numbers, not of shape {values.shape}")
        equal: Weights = np.ones(len(values)) if by_key is None else dict.fromkeys(by_key, 1.0)
        weighting = Linear(equal if weights is None else weights)
        keys = None if by_key is None else tuple(by_key)
        assign(self, _keys=keys, _values=values, _weighting=weighting)

    def bind(self, objectives: tuple[str, ...]) -> Self:
        if self._keys is None and len(self._values) != len(objectives):
            counts = f"{len(self._values)} values for {len(objectives)} objectives"
            raise InputError(f"the target has {counts}: give one value for each")
        places = [position(key, objectives, "objective") for key in self._keys or objectives]
        weights, target = self._weighting.bind(objectives).weights, np.zeros(len(objectives))
        if np.delete(weights, places).any() or len(set(places)) < len(places):
            raise InputError("each objective that has a weight needs one value in the target")
        target[places] = self._values
        return assign(super().bind(objectives), target=target, weights=weights)

    def score(self, columns: Array) -> Array:
        counted = np.flatnonzero(self.weights).tolist()
        sides = (np.sqrt(self.weights[at]) * (columns[at] - self.target[at]) for at in counted)
        return 0.0 - reduce(np.hypot, sides, np.zeros(()))

    def extreme(self, low: Array, high: Array, sign: int) -> Array:
        if sign > 0:
            return np.clip(self.target, low, high)
        return np.where(self.target - low > high - self.target, low, high)

    def magnitude(self, point: Array) -> float:
        return float(np.maximum(np.abs(point), np.abs(self.target))[self.weights > 0].max())

    def describe(self) -> str:
        names = self._keys or self.objectives or default_objectives(len(self._values))
        if self.objectives:
            names = tuple(self.objectives[position(k, self.objectives, "objective")] for k in names)
        pairs = zip(names, self._values.tolist(), strict=True)
        return f"closeness to {', '.join(f'{name} = {number(value)}' for name, value in pairs)}"
