"""What was observed of K options, as summaries and perhaps as single runs."""

from dataclasses import dataclass, replace

import numpy as np

from radius.checks import Array, Indices, Mask
from radius.noise.covariances import diagonal_covariances

ROUNDING = 1e-14
"""Values that differ by less than this, relative to their size, are the same value."""

_ALL = slice(None)


@dataclass(frozen=True, eq=False)
class Summaries:
    """Summary statistics of some quantities, such as the objectives. Arrays are K × quantities."""

    means: Array
    spreads: Array
    """The standard deviation of one run: 0 if the quantity is exact, and NaN if it is unknown."""
    counts: Indices
    """Each option's number of runs."""
    share: Array
    """The share of successes if a quantity is a 0/1 outcome, and otherwise NaN."""
    per_success: Array
    """For each quantity, how far it moves from all failures to all successes, or NaN."""
    log_spreads: Array
    """The standard deviation of a run's logarithm if the runs may be log-normal, or NaN."""
    sizes: Array
    """The means as they are measured from the quantities' own 0, with the sign of the scale."""
    folds: int
    """K if the runs are the folds of K-fold cross-validation, and otherwise 0."""

    @property
    def is_binary(self) -> Mask:
        """Which quantities are 0/1 outcomes."""
        return ~np.isnan(self.per_success)

    def effective(self, counts: Indices) -> Array:
        """Return the numbers of independent runs that these are worth.

        Folds share training data, so their mean has the variance s²·(1/n + 1/(K − 1)) (Nadeau and
        Bengio 2003).
        """
        return 1 / (1 / counts + (1 / (self.folds - 1) if self.folds else 0))

    def select(self, options: Indices | slice, quantities: Mask | slice = _ALL) -> Summaries:
        """Return the summaries of some options in some quantities."""
        tables = ("means", "spreads", "share", "log_spreads", "sizes")
        cells = {name: getattr(self, name)[options][:, quantities] for name in tables}
        counts, per_success = self.counts[options], self.per_success[quantities]
        return replace(self, **cells, counts=counts, per_success=per_success)


def freedom(counts: Indices, *, sequential: bool = False) -> Array:
    """Return n − 1. A spread that comes with a single run was not estimated, so it is known.

    Over many looks a single run shows nothing, which one degree of freedom says too.
    """
    return np.where(counts > 1, counts - 1.0, 1.0 if sequential else np.inf)


@dataclass(frozen=True, eq=False)
class Runs:
    """N single runs."""

    option: Indices
    values: Array
    """N × d."""
    fold: Indices | None
    """The seed or fold of each run, numbered from 0, if runs are paired."""


@dataclass(frozen=True, eq=False)
class Sample:
    """The observations of a problem's objectives, on its scale."""

    summaries: Summaries
    runs: Runs | None
    residuals: Array | None
    """N × d: each run less its option's mean, and 0 where the spread is not positive."""
    is_borrowed: Mask
    """K × d: where identical runs show no spread, and that of the other options stands in."""
    magnitude: float
    """The size of the numbers behind a scaled value, to which its rounding error is relative."""
    reported_means: Array
    """The means that the choice is made on. They may be adjusted for the folds."""

    @property
    def is_paired(self) -> bool:
        """Whether runs of different options share seeds or folds."""
        return self.runs is not None and self.runs.fold is not None

    def covariances(self) -> Array:
        """Return the K × d × d sample covariances of one run, with 0 where they are unknown."""
        summaries = self.summaries
        covariances = diagonal_covariances(np.nan_to_num(summaries.spreads) ** 2)
        if self.runs is not None and self.residuals is not None:
            residuals, freedom = self.residuals.T, np.maximum(summaries.counts - 1, 1)
            for i, j in zip(*np.triu_indices(len(residuals), 1), strict=True):
                products = np.bincount(self.runs.option, residuals[i] * residuals[j])
                covariances[:, i, j] = covariances[:, j, i] = products / freedom
        return covariances


def means_and_spreads(
    groups: Indices, values: Array, counts: Indices, magnitude: float = 0.0
) -> tuple[Array, Array]:
    """Return groups × columns of means and standard deviations, from N × columns of values.

    A deviation is NaN if a group's values are equal up to rounding: see `Sample.magnitude`.
    """

    def average(terms: Array) -> Array:
        return np.bincount(groups, terms, len(counts)) / np.maximum(counts, 1)

    means, spreads = np.empty((2, len(counts), values.shape[1]))
    for at, column in enumerate(values.T):
        mean = average(column)
        mean += average(column - mean[groups])  # so that the order of the rows leaves no trace
        variance = average((column - mean[groups]) ** 2) * counts / np.maximum(counts - 1, 1)
        means[:, at], spreads[:, at] = mean, np.sqrt(variance)
    return means, np.where(spreads > ROUNDING * (np.abs(means) + magnitude), spreads, np.nan)
