"""Whether the winner hangs on a scale that was taken from the data."""

import shlex

import numpy as np

from radius.checks import Indices
from radius.decision.measurements import Measurements
from radius.decision.scale import Scale, Scoring
from radius.display import listing
from radius.problem import Problem

_NOISE_WIDTHS = 2  # standard errors on either side: about a 95% interval


def scale_warnings(
    scoring: Scoring, scale: Scale, measured: Measurements, problem: Problem
) -> list[str]:
    """Return the ways in which the winner hangs on the scale, and the flags that fix it."""
    warnings = _loose_ranges(scoring, scale, measured, problem)
    weighted = scoring.objectives.weights > 0
    if (
        measured.spreads is not None
        and (weighted & ~scale.constant).any()
        and len(problem.best) < problem.feasible.sum()
    ):
        for at in np.flatnonzero(weighted & scale.constant & (measured.spreads != 0).any(axis=0)):
            flag = shlex.quote(f"{scale.objectives[at]}=LO:HI")
            warnings.append(
                f"The means of {scale.objectives[at]} are equal, so it does not count, "
                "but they may "
                f"truly differ. To make it count, give --range {flag}."
            )
    return ["The winner hangs on a scale taken from the data.", *warnings] if warnings else []


def _loose_ranges(
    scoring: Scoring, scale: Scale, measured: Measurements, problem: Problem
) -> list[str]:
    weights, means = scoring.objectives.weights, measured.means
    scored = (weights > 0) & ~scale.constant
    loose = np.flatnonzero(scored & scale.from_data)
    if not len(loose) or scored.sum() < 2 or not problem.best:
        return []

    causes = []
    for objective in noisy_ranges(measured, loose).tolist():
        without = scoring.problem(means, scale, weights * (np.arange(len(weights)) != objective))
        if (without.optimal != problem.optimal).any():
            best = listing([measured.options[at] for at in np.flatnonzero(without.optimal)])
            causes.append(
                f"The options differ in {scale.objectives[objective]} by no more than the noise, "
                f"yet that range gets its full weight; without it the best is {best}."
            )
    for loser in _sole_extremes(measured, loose).tolist():
        if not problem.optimal[loser]:
            rest = np.delete(np.arange(len(means)), loser)
            optimal = scoring.problem(means[rest], scoring.scale(means[rest]), weights).optimal
            if (optimal != problem.optimal[rest]).any():
                best = listing([measured.options[at] for at in rest[optimal]])
                causes.append(
                    f"Without {measured.options[loser]}, which does not win, the best "
                    f"would be {best}."
                )
    if (
        np.ptp(problem.means[problem.optimal][:, loose], axis=0).any()
        and len(means) == problem.optimal.sum()
    ):
        causes.append("The options tie only because each range is stretched from 0 to 1.")
    return [*causes, range_advice(scale, loose)] if causes else []


def noisy_ranges(measured: Measurements, objectives: Indices) -> Indices:
    """Return the objectives in which the best and the worst option's intervals overlap."""
    if measured.spreads is None or measured.counts is None:
        return objectives[:0]
    means = measured.means[:, objectives]
    errors = np.nan_to_num(measured.spreads[:, objectives]) / np.sqrt(measured.counts)[:, None]
    ends = (means == means.min(axis=0), means == means.max(axis=0))
    noise = sum(np.where(end, errors, 0).max(axis=0) for end in ends)
    return objectives[np.ptp(means, axis=0) <= _NOISE_WIDTHS * noise]


def range_advice(scale: Scale, objectives: Indices) -> str:
    """Give the flags that fix these objectives' ranges where they are now."""
    ends = np.sort([scale.worst, scale.worst + scale.step], axis=0)
    flags = (f"{scale.objectives[at]}={ends[0, at]:.10g}:{ends[1, at]:.10g}" for at in objectives)
    written = " ".join(f"--range {shlex.quote(flag)}" for flag in flags)
    return f"Fix the scale with the ranges that matter to you. Today's are: {written}"


def _sole_extremes(measured: Measurements, objectives: Indices) -> Indices:
    """Return the options that alone mark an end of a range, as only they can move the scale."""
    means = measured.means[:, objectives]
    ends = np.hstack([means == means.min(axis=0), means == means.max(axis=0)])
    return np.unique(ends.argmax(axis=0)[ends.sum(axis=0) == 1])
