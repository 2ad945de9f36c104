"""What a user should know about how the table was taken, and whether the winner hangs on it."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from radius.checks import Indices, Mask
from radius.decision.measurements import Measurements
from radius.decision.scale import Scale, Scoring
from radius.findings import Finding
from radius.findings.reading import ManyRowsLeftOut, NamesRepeat, OptionsLost, RowLeftOut
from radius.findings.scale import (
    ConstantColumns,
    LoserDecides,
    MeansOutsideRange,
    NoiseDecides,
    NoisyColumnIsConstant,
    RangesToFix,
    RangesWithinNoise,
    ScaleDecides,
    StretchedIntoTie,
)
from radius.problem import Problem
from radius.tables import Excluded

_NOISE_WIDTHS = 2  # standard errors on either side: about a 95% interval
_NAMED_ROWS = 10


def rows_left_out(excluded: list[Excluded], measured: Measurements) -> Iterator[Finding]:
    """Yield the first rows that were left out, and any option that was lost with them."""
    yield from (RowLeftOut(*row) for row in excluded[:_NAMED_ROWS])
    counts = Counter(row.name for row in excluded)
    if len(excluded) > _NAMED_ROWS:
        yield ManyRowsLeftOut(dict(counts.most_common()))
    if measured.runs and excluded:
        repeated = {name for name, count in counts.items() if count > 1}
        if lost := sorted(repeated - {"", *measured.options}):
            yield OptionsLost(lost)


def table_remarks(measured: Measurements, scoring: Scoring, scale: Scale) -> Iterator[Finding]:
    """Yield constant columns, repeated names, and ranges that look wrong."""
    objectives = scoring.objectives
    if scale.constant.any() and scoring.is_weighted:
        names = [scale.objectives[at] for at in np.flatnonzero(scale.constant)]
        yield ConstantColumns(names, bool(scale.constant[objectives.limited].any()))
    if not measured.runs and len(set(measured.options)) < len(measured.options):
        yield NamesRepeat()
    for at, ends in objectives.ranges.items():
        means = measured.means[:, at]
        if means.max() < min(ends) or means.min() > max(ends):
            yield MeansOutsideRange(scale.objectives[at])
    if len(noisy := _within_noise(measured, _loose_objectives(scoring, scale))):
        yield RangesWithinNoise(_present_ranges(scale, noisy))


def scale_cautions(
    measured: Measurements, scoring: Scoring, scale: Scale, problem: Problem
) -> list[Finding]:
    """Return the ways in which the winner hangs on a scale that was taken from the data."""
    if not scoring.is_weighted:
        return []
    loose = _loose_objectives(scoring, scale)
    cautions: list[Finding] = []
    if len(loose) and problem.best:
        cautions += _changes_by_range(measured, scoring, scale, problem, loose)
    if cautions:
        cautions.append(RangesToFix(_present_ranges(scale, loose)))
    weighted = scoring.objectives.weights > 0
    has_loser = len(problem.best) < problem.feasible.sum()
    if measured.errors and has_loser and (weighted & ~scale.constant).any():
        noisy = (measured.errors.spreads != 0).any(axis=0)
        ignored = np.flatnonzero(weighted & scale.constant & noisy)
        cautions += [NoisyColumnIsConstant(scale.objectives[at]) for at in ignored]
    return [ScaleDecides(), *cautions] if cautions else []


def _changes_by_range(
    measured: Measurements, scoring: Scoring, scale: Scale, problem: Problem, loose: Indices
) -> Iterator[Finding]:
    """Try leaving out each objective that is mere noise, and each loser that ends a range."""
    weights, means, everyone = (
        scoring.objectives.weights,
        measured.means,
        np.arange(len(measured.means)),
    )

    def names(options: Indices) -> list[str]:
        return [measured.options[at] for at in options]

    for objective in _within_noise(measured, loose).tolist():
        others = weights.copy()
        others[objective] = 0
        optimal = scoring.problem(means, scale, others).optimal
        if (optimal != problem.optimal).any():
            yield NoiseDecides(scale.objectives[objective], names(everyone[optimal]))
    extremes = _sole_extremes(measured, loose)
    for loser in extremes[~problem.optimal[extremes]].tolist():
        rest = np.delete(everyone, loser)
        optimal = scoring.problem(means[rest], scoring.scale(means[rest]), weights).optimal
        if (optimal != problem.optimal[rest]).any():
            yield LoserDecides(measured.options[loser], names(rest[optimal]))
    if problem.optimal.all() and np.ptp(problem.means[:, loose], axis=0).any():
        yield StretchedIntoTie()


def _loose_objectives(scoring: Scoring, scale: Scale) -> Indices:
    """Return the scored objectives whose range is the data's. With one alone, no range matters."""
    scored: Mask = (scoring.objectives.weights > 0) & ~scale.constant & scoring.is_weighted
    return np.flatnonzero(scored & scale.from_data & (scored.sum() > 1))


def _within_noise(measured: Measurements, objectives: Indices) -> Indices:
    """Return the objectives in which the best and the worst option's intervals overlap."""
    if measured.errors is None:
        return objectives[:0]
    means, spreads = measured.means[:, objectives], measured.errors.spreads[:, objectives]
    errors = np.nan_to_num(spreads) / np.sqrt(measured.errors.counts)[:, None]
    ends = (means == means.min(axis=0), means == means.max(axis=0))
    noise = sum(np.where(end, errors, 0).max(axis=0) for end in ends)
    return objectives[np.ptp(means, axis=0) <= _NOISE_WIDTHS * noise]


def _present_ranges(scale: Scale, objectives: Indices) -> dict[str, tuple[float, float]]:
    """Return these objectives' ranges, without the rounding error of the scale."""
    low, high = np.sort([scale.worst, scale.worst + scale.step], axis=0)
    return {
        scale.objectives[at]: (float(f"{low[at]:.10g}"), float(f"{high[at]:.10g}"))
        for at in objectives
    }


def _sole_extremes(measured: Measurements, objectives: Indices) -> Indices:
    """Return the options that alone mark an end of a range, as only they can move the scale."""
    means = measured.means[:, objectives]
    ends = np.hstack([means == means.min(axis=0), means == means.max(axis=0)])
    return np.unique(ends.argmax(axis=0)[ends.sum(axis=0) == 1])
