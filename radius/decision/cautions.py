"""What a user should know about how the table was taken."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from radius.decision.measurements import Measurements
from radius.decision.scale import Scale, Scoring
from radius.findings import Finding
from radius.findings.reading import ManyRowsLeftOut, NamesRepeat, OptionsLost, RowLeftOut
from radius.findings.scale import ConstantColumns, MeansOutsideRange, NoisyColumnIsConstant
from radius.findings.verdict import FailedRuns, MeansAdjusted
from radius.problem import Problem
from radius.tables import Excluded

_NAMED_ROWS = 10


def rows_left_out(
    excluded: list[Excluded], measured: Measurements, failures: list[FailedRuns]
) -> Iterator[Finding]:
    """Yield the first rows that were left out, and any option that was lost with them."""
    yield from (RowLeftOut(*row) for row in excluded[:_NAMED_ROWS])
    counts = Counter(row.name for row in excluded)
    if len(excluded) > _NAMED_ROWS:
        yield ManyRowsLeftOut(dict(counts.most_common()))
    if measured.runs and excluded:
        repeated = {name for name, count in counts.items() if count > 1}
        if lost := sorted(repeated - {"", *measured.options, *(each.option for each in failures)}):
            yield OptionsLost(lost)


def table_remarks(measured: Measurements, scoring: Scoring, scale: Scale) -> Iterator[Finding]:
    """Yield constant columns, repeated names, and ranges that look wrong."""
    objectives = scoring.objectives
    if scale.constant.any() and scoring.is_weighted and len(measured.options) > 1:
        names = [scale.objectives[at] for at in np.flatnonzero(scale.constant)]
        yield ConstantColumns(names, bool(scale.constant[objectives.limited].any()))
    if not measured.runs and len(set(measured.options)) < len(measured.options):
        yield NamesRepeat()
    for at, ends in objectives.ranges.items():
        means = measured.means[:, at]
        if means.max() < min(ends) or means.min() > max(ends):
            yield MeansOutsideRange(scale.objectives[at])
    if measured.run_means is not None:
        yield MeansAdjusted()
    if measured.errors and measured.errors.folds:
        yield measured.errors.folds


def ignored_noisy_columns(
    measured: Measurements, scoring: Scoring, scale: Scale, problem: Problem
) -> list[Finding]:
    """Return the weighted columns that are left out because their noisy means are equal."""
    weighted = (scoring.objectives.weights > 0) & scoring.is_weighted
    has_loser = len(problem.best) < problem.feasible.sum()
    if not (measured.errors and has_loser and (weighted & ~scale.constant).any()):
        return []
    noisy = (measured.errors.spreads != 0).any(axis=0)
    ignored = np.flatnonzero(weighted & scale.constant & noisy)
    return [NoisyColumnIsConstant(scale.objectives[at]) for at in ignored]
