"""Each option's means, and what the table says of their errors, in the table's own units."""

from dataclasses import dataclass

import numpy as np

from radius.checks import Array, Indices, InputError, Mask
from radius.decision.binary import run_success, summarised_success

ROUNDING = 1e-14
"""Values that differ by less than this, relative to their size, are the same value."""


@dataclass(frozen=True, eq=False)
class Runs:
    """The single runs behind the means."""

    option: Indices
    values: Array
    fold: Indices | None
    """The seed or fold of each run, if runs are paired."""


@dataclass(frozen=True, eq=False)
class Measurements:
    options: list[str]
    means: Array
    counts: Indices | None = None
    """Each option's number of runs, or None if the table says nothing of errors."""
    spreads: Array | None = None
    """K × d standard deviations of one run: 0 if exact, NaN if unknown."""
    success: Array | None = None
    """For a column of 0/1 outcomes, what it writes for 1; NaN for other columns."""
    runs: Runs | None = None


def from_runs(
    options: list[str], runs: Runs, exact: Mask, objectives: list[str], full_marks: list[float]
) -> Measurements:
    """Average repeated runs. One run, or identical ones, leave the error unknown."""
    counts = np.bincount(runs.option)
    means, spreads = np.transpose(
        [mean_and_spread(runs.option, v, counts) for v in runs.values.T], (1, 2, 0)
    )
    varies = ~np.isnan(spreads)
    for option, objective in np.argwhere(varies & exact)[:1]:
        raise InputError(
            f"{objectives[objective]} is declared exact, but differs between runs of "
            f"{options[option]}"
        )
    success = np.array(list(map(run_success, runs.values.T, varies.any(axis=0), full_marks)))
    success[exact], spreads[:, exact] = np.nan, 0
    means = np.transpose([_without_rounding(column) for column in means.T])
    return Measurements(options, means, counts, spreads, success, runs)


def from_summaries(
    options: list[str],
    means: Array,
    spreads: Array,
    counts: Array,
    exact: Mask,
    full_marks: list[float],
) -> Measurements:
    """Take means, standard deviations and counts. A deviation of 0 leaves the error unknown."""
    for option in np.flatnonzero((counts < 1) | (counts % 1 != 0) | (counts > 1e15))[:1]:
        raise InputError(
            f"the count of {options[option]} must be a whole number from 1, not {counts[option]:g}"
        )
    for option in np.flatnonzero((spreads < 0).any(axis=1))[:1]:
        raise InputError(f"a standard deviation of {options[option]} is negative")
    columns = zip(means.T, spreads.T, full_marks, strict=True)
    success = np.array([summarised_success(m, s, counts, marks) for m, s, marks in columns])
    spreads = np.where(spreads == 0, np.nan, spreads)
    success[exact], spreads[:, exact] = np.nan, 0
    return Measurements(options, means, counts.astype(np.intp), spreads, success)


def mean_and_spread(
    groups: Indices, values: Array, counts: Indices, size: Array | float = 0.0
) -> tuple[Array, Array]:
    """Return each group's mean and standard deviation, the latter NaN if all its values are equal.

    `size` is that of the terms which the values were computed from.
    """

    def average(terms: Array) -> Array:
        return np.bincount(groups, terms, len(counts)) / np.maximum(counts, 1)

    means = average(values)
    means += average(values - means[groups])  # so that the order of the rows leaves no trace
    spreads = np.sqrt(average((values - means[groups]) ** 2) * counts / np.maximum(counts - 1, 1))
    return means, np.where(spreads > ROUNDING * (np.abs(means) + size), spreads, np.nan)


def _without_rounding(means: Array) -> Array:
    """Make means that differ by rounding alone equal, so that neither dominates."""
    order = np.argsort(means)
    ordered = means[order]
    new = np.append(True, np.diff(ordered) > ROUNDING / 10 * np.abs(ordered[1:]))
    merged = np.empty_like(means)
    merged[order] = ordered[new][np.cumsum(new) - 1]
    return merged
