"""What every preference offers, and what the weighted families share."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from copy import copy
from dataclasses import dataclass, field
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from radius.checks import Array, InputError, Key, Mask, as_floats, assign, finite_floats, position
from radius.numerics.programs import Program
from radius.numerics.tracing import traced
from radius.output.cells import number
from radius.preferences.gates import Gates
from radius.preferences.lines import Lines

Weights = ArrayLike | Mapping[Any, float]
"""One weight for each objective, or a mapping from objectives to weights (0 if left out)."""

Terms = Iterable[tuple[float | Array, Array]]

FAMILIES: dict[str, type[Weighted]] = {}
"""The weighted preferences, by the names that they give themselves in `family`."""

_SCORING = {"score", "combine"}
_CLAIMS = {
    *("monotone", "probed", "always_finite", "signs", "knows_extremes"),
    *("extreme", "lines", "above", "tangent", "program"),
}


def default_objectives(count: int) -> tuple[str, ...]:
    """Return the names x1, x2, ... of objectives that have none."""
    return tuple(f"x{index + 1}" for index in range(count))


@dataclass(frozen=True, eq=False, repr=False, init=False)
class Preference(ABC):
    """A score for points whose last axis runs over the objectives.

    Only `__call__` works before `bind`. A `Problem` keeps a bound and fitted copy.
    """

    family: ClassVar[str]
    objectives: tuple[str, ...] = field(default=(), kw_only=True)
    floor: float = field(default=-np.inf, kw_only=True)
    """The score of a point that misses a threshold."""
    probed: ClassVar[bool] = True
    """Whether a claim to be monotone is put to the test. The built-in families have proofs."""
    always_finite: ClassVar[bool] = False
    """Whether every point surely has a score. A user's function may be undefined somewhere."""

    def __init_subclass__(cls) -> None:
        """Let a subclass with a new score inherit none of the claims about the old one."""
        if cls.redefines_score():
            for claim in _CLAIMS - vars(cls).keys():
                setattr(cls, claim, vars(Preference)[claim])

    @classmethod
    def redefines_score(cls) -> bool:
        """Say whether this class replaces a score that its parent had."""
        replaced = [getattr(cls.__mro__[1], name, None) for name in _SCORING & vars(cls).keys()]
        return any(old and not getattr(old, "__isabstractmethod__", False) for old in replaced)

    @property
    def monotone(self) -> bool:
        """Whether doing better in an objective never lowers the score of a feasible point.

        It is never assumed: a subclass declares it with `monotone = True`.
        """
        return False

    @property
    def signs(self) -> Array | None:
        """For each objective, 1 if f never falls as it rises and −1 if f never rises.

        It may be 0 for one that f ignores. None means that such signs are not known.
        """
        return np.ones(len(self.objectives)) if self.monotone else None

    @property
    def knows_extremes(self) -> bool:
        """Whether `extreme` can be asked, which makes the radii exact."""
        return self.signs is not None

    @property
    def unconstrained(self) -> Preference:
        """The preference inside any thresholds."""
        return self

    @abstractmethod
    def score(self, columns: Array) -> Array:
        """Return f for points whose *first* axis runs over the objectives, the fast layout.

        The result may be a view of `columns`.
        """

    @abstractmethod
    def describe(self) -> str:
        """Return the preference in a few words."""

    def __call__(self, points: ArrayLike) -> Array:
        """Return f for one point, or for an array of shape (..., d)."""
        array = points if isinstance(points, np.ndarray) else as_floats(points, "points")
        if array.ndim == 0 or (self.objectives and array.shape[-1] != len(self.objectives)):
            raise InputError(f"points of shape {array.shape} lack one value for each objective")
        bound = self if self.objectives else self.bind(default_objectives(array.shape[-1]))
        columns = array.transpose(-1, *range(array.ndim - 1))  # np.moveaxis costs more than many f
        return bound.score(columns.astype(np.float64, copy=False))

    def bind(self, objectives: tuple[str, ...]) -> Self:
        """Return a copy whose names and positions are resolved against these objectives."""
        return assign(copy(self), objectives=objectives)

    def fit(self, means: Array) -> Self:
        """Return a copy in which whatever depends on the options is settled."""
        return self

    def slack(self, points: Array, widths: Array | None = None) -> Array:
        """Return how far points are inside their nearest threshold: negative if one is missed.

        With widths, that is the radius at which their balls reach it.
        """
        return np.broadcast_to(np.inf, points.shape[:-1])

    def feasible(self, points: Array) -> Mask:
        """Return which points meet every threshold."""
        return self.slack(points) >= 0

    def extreme(self, low: Array, high: Array, sign: int) -> Array:
        """Return where f is highest (sign 1) or lowest (−1) in the boxes from `low` to `high`."""
        if self.monotone:
            return high if sign > 0 else low
        assert self.signs is not None
        return np.where(sign * self.signs > 0, high, low)

    def lines(self, points: Array, widths: Array) -> Lines | None:
        """Return f towards the corners of these balls, if straight lines can say. Both end in d."""
        return None

    def program(self) -> Program | None:
        """Return f as arithmetic steps, if it can be. Radii that are not exact are then proved."""
        return traced(self.score, (len(self.objectives), 1))

    def above(self, levels: Array) -> Gates | None:
        """Return where f exceeds each level (none below a floor), if linear conditions can say."""
        return None

    def tangent(self, point: Array) -> Array | None:
        """Return slopes g with f(x) ≥ f(point) + g·(x − point) for all x, if f is convex."""
        return None

    def magnitude(self, point: Array) -> float:
        """Return the size of the terms in f(point), to which its rounding error is relative."""
        return abs(float(self(point)))

    def __repr__(self) -> str:
        return f"<{self.describe()}>"


class Solvable(Preference):
    """A preference whose `lines` give it radii in closed form.

    To subclass it is to declare that f is monotone, continuous, and rises strictly along the
    diagonal.
    """

    monotone = True

    def __init_subclass__(cls) -> None:
        if cls.redefines_score() and not {"lines", "monotone"} <= vars(cls).keys():
            raise InputError(
                f"{cls.__name__} changes the score, but would inherit the closed forms of the old "
                f"one: subclass Preference or Weighted instead"
            )
        super().__init_subclass__()


@dataclass(frozen=True, eq=False, repr=False, init=False)
class Weighted(Preference):
    """A preference with weights α ≥ 0, which are rescaled to sum to 1."""

    weights: Array
    _keys: tuple[Key, ...] | None
    _given: Array

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "family" in vars(cls):
            FAMILIES[cls.family] = cls

    def __init__(self, weights: Weights) -> None:
        # A pandas Series is no Mapping, but its labels must count just the same.
        by_key = dict(weights.items()) if hasattr(weights, "items") else None
        given = finite_floats(weights if by_key is None else list(by_key.values()), "weights")
        if given.ndim != 1 or given.size == 0:
            raise InputError(f"weights must be one list of numbers, not of shape {given.shape}")
        if (given < 0).any():
            raise InputError(f"weights must not be negative, but one is {given.min():g}")
        if not given.any():
            raise InputError("weights are all zero: at least one must be positive")
        given = given / given.max()  # so that the sum cannot overflow
        given = as_floats(given / given.sum(), "weights")
        assign(self, weights=given, _given=given, _keys=None if by_key is None else tuple(by_key))

    def bind(self, objectives: tuple[str, ...]) -> Self:
        if self._keys is None:
            if len(self._given) != len(objectives):
                counts = f"{len(self._given)} weights for {len(objectives)} objectives"
                raise InputError(f"there are {counts}: give one weight for each")
            return super().bind(objectives)
        places = [position(key, objectives, "objective") for key in self._keys]
        if len(set(places)) < len(places):
            raise InputError("an objective is given two weights, by name and by position")
        weights = np.bincount(places, self._given, minlength=len(objectives))
        return assign(super().bind(objectives), weights=as_floats(weights, "weights"))

    @property
    def signs(self) -> Array | None:
        return np.sign(self.weights) if self.monotone else None

    @abstractmethod
    def combine(self, terms: Terms) -> Array:
        """Return f from the pairs (α_i, x_i)."""

    def score(self, columns: Array) -> Array:
        return self.combine(self.terms(columns))

    def scores_under(self, weights: Array, points: Array) -> Array:
        """Return the W × K scores of K points under W rows of positive weights that sum to 1."""
        return self.combine(zip(weights.T[:, :, None], points.T, strict=True))

    def terms(self, columns: Array) -> list[tuple[float, Array]]:
        """Return (α_i, x_i) for the objectives that count: those of weight 0 do not."""
        return [(weight, columns[at]) for at, weight in enumerate(self.weights.tolist()) if weight]

    def point_terms(self, points: Array) -> list[tuple[float, Array]]:
        """Like `terms`, for points whose last axis runs over the objectives."""
        return self.terms(np.moveaxis(points, -1, 0))

    def describe(self) -> str:
        names = self.objectives or self._keys or default_objectives(len(self.weights))
        pairs = zip(names, self.weights.tolist(), strict=True)
        weights = ", ".join(f"{name} {number(weight, 3)}" for name, weight in pairs)
        return f"{self.family} with weights {weights}"
