"""A problem: options with known means, and the preference that ranks them."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from radius.checks import Array, InputError, Mask, as_floats, assign
from radius.output.cells import Columns, number
from radius.output.text import Result, listing, unclashed
from radius.preferences import Constrained, Linear, Preference
from radius.preferences.base import default_objectives
from radius.preferences.monotony import is_claimed, probe_box

TIE = 1e-12
"""Scores that differ by less than this, relative to their size, are tied."""

LARGEST_MEAN = 1e100
"""Beyond this, squares of gaps would overflow."""


@dataclass(frozen=True, eq=False, repr=False, init=False)
class Problem(Result):
    """K options with means in d objectives, all maximised, and a preference over them.

    Args:
        means: A K × d array, nested list or DataFrame, whose labels become the names.
        preference: What is best. By default the objectives are weighted equally.
        options: K names. By default 1, 2, …
        objectives: d names. By default x1, x2, …

    >>> problem = Problem([[1, 0], [0, 1], [0, 0]], Linear([1, 1]))
    >>> problem.best, problem.gaps
    (('1', '2'), array([0. , 0. , 0.5]))
    """

    means: Array
    preference: Preference
    objectives: tuple[str, ...]
    values: Array
    """Each option's score f(μ_a)."""
    feasible: Mask
    optimal: Mask
    """The set O of winners: all that tie for the best score, and none if nothing is feasible."""
    gaps: Array
    """Δ_a, which is exactly 0 for winners."""
    _names: tuple[str, ...] | None

    def __init__(
        self,
        means: ArrayLike,
        preference: Preference | None = None,
        *,
        options: Iterable[object] | None = None,
        objectives: Iterable[object] | None = None,
    ) -> None:
        array, names, columns = labelled_means(means, options=options, objectives=objectives)
        assign(self, means=array, _names=names, objectives=columns)
        preference = Linear(np.ones(len(columns))) if preference is None else preference
        if not isinstance(preference, Preference):
            raise InputError("the preference must be one such as Linear(weights) or Custom(f)")
        preference = preference.bind(columns).fit(array)
        values, feasible = preference(array), preference.feasible(array)
        if not np.isfinite(values).all():
            option = self.option_name(int(np.argmin(np.isfinite(values))))
            raise InputError(f"the preference gives NaN or infinity for option {option}")
        if is_claimed(preference):
            probe_box(preference, array.min(axis=0), array.max(axis=0))
        optimal = winners(preference, array, np.where(feasible, values, -np.inf))
        gaps = np.where(optimal, 0.0, values.max() - values)
        for result in (values, feasible, optimal, gaps):
            result.flags.writeable = False
        assign(self, preference=preference, values=values, feasible=feasible)
        assign(self, optimal=optimal, gaps=gaps)

    @cached_property
    def options(self) -> tuple[str, ...]:
        """The options' names, which count from 1 if none were given."""
        return self._names or tuple(map(str, range(1, len(self.means) + 1)))

    @property
    def best(self) -> tuple[str, ...]:
        """The winners' names."""
        return tuple(map(self.option_name, np.flatnonzero(self.optimal).tolist()))

    def option_name(self, index: int) -> str:
        """Return one option's name without making them all."""
        return self._names[index] if self._names else str(index + 1)

    def headline(self) -> str:
        """Say who wins or, if nothing is feasible, which option is nearest and by how much."""
        if best := self.best:
            return f"Best: {listing(best)}{' (tied)' if len(best) > 1 else ''}."
        assert isinstance(self.preference, Constrained)
        slack = self.preference.slack(self.means)
        nearest = int(slack.argmax())
        objective = self.objectives[self.preference.tightest(self.means[nearest])]
        return (
            f"No option is feasible. The nearest is {self.option_name(nearest)}, "
            f"which misses the threshold on {objective} by {number(-slack[nearest])}."
        )

    def summary(self) -> list[str]:
        return [f"Preference: {self.preference.describe()}.", self.headline()]

    def columns(self) -> Columns:
        means = dict(zip(self.objectives, self.means.T, strict=True))
        scores = {"value": self.values, "gap": self.gaps}
        return {"option": self.options, **unclashed(means, {"option", *scores}), **scores}


def require_best(problem: Problem) -> None:
    """Refuse a problem with no feasible option, against which regret has no meaning."""
    if not problem.optimal.any():
        raise InputError(f"regret needs a best option. {problem.headline()}")


def merit(preference: Preference, points: Array) -> Array:
    """Return the scores with which points can win: −∞ for an infeasible one."""
    return np.where(preference.feasible(points), preference(points), -np.inf)


def winners(preference: Preference, points: Array, values: Array) -> Mask:
    """Return which rows tie, up to rounding, for the best, given each row's merit."""
    top = int(values.argmax())
    least = float(values[top]) - TIE * preference.magnitude(points[top])
    return (values > -np.inf) & (values >= least)


def labelled_means(
    means: ArrayLike,
    *,
    options: Iterable[object] | None = None,
    objectives: Iterable[object] | None = None,
) -> tuple[Array, tuple[str, ...] | None, tuple[str, ...]]:
    """Validate a K × d table. Return it with its options' names, if any, and its objectives'."""
    if hasattr(means, "columns"):
        options = getattr(means, "index", None) if options is None else options
        objectives = means.columns if objectives is None else objectives
    array = as_floats(means, "means")
    if array.ndim != 2 or array.size == 0:
        raise InputError(
            f"means must have a row for each option and a column for each objective, "
            f"but their shape is {array.shape}"
        )
    names = _labels(options, len(array), "option")
    columns = _labels(objectives, array.shape[1], "objective") or default_objectives(array.shape[1])
    if len(set(columns)) < len(columns):
        raise InputError(f"two objectives are named {max(columns, key=columns.count)!r}")
    if not -LARGEST_MEAN <= array.min() <= array.max() <= LARGEST_MEAN:
        row, column = np.argwhere(~(np.abs(array) <= LARGEST_MEAN))[0]
        value = array[row, column]
        found = "NaN" if np.isnan(value) else "infinity" if np.isinf(value) else f"{value:g}"
        raise InputError(
            f"means must be finite (within ±{LARGEST_MEAN:g}), but option "
            f"{names[row] if names else row + 1} has {found} in objective {columns[column]}"
        )
    return array, names, columns


def _labels(given: Iterable[object] | None, count: int, what: str) -> tuple[str, ...] | None:
    if given is None:
        return None
    labels = tuple(map(str, given.tolist() if hasattr(given, "tolist") else given))
    if len(labels) != count:
        raise InputError(f"there are {len(labels)} {what} names for {count} {what}s")
    return labels
