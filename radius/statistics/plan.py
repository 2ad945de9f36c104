"""The further runs that should settle the verdict, if today's means are the true ones."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from radius.checks import Array, Indices, Mask
from radius.numerics.bisection import bisect
from radius.statistics.evidence import Evidence

MOST_EXTRA_RUNS = 10_000
MOST_OPEN_RIVALS = 2_000
FIRST_RUNS = 3
"""How many runs it takes to get a first idea of a spread."""
MOST_REPEATS = 10
"""Of a cross-validation. Further ones could shrink its errors by less than 5%."""

_HALVINGS = (MOST_EXTRA_RUNS + 1).bit_length()
_RESERVE = 1.5  # new runs move the means, so the plan asks for limits so much wider
_SMALLEST_BATCH = 5


class Plan(NamedTuple):
    """Each option's further runs."""

    in_all: Indices
    first: Indices
    """A batch to start with, which at most doubles an option's runs."""


def plan_runs(evidence: Evidence, open_rivals: Indices) -> Plan | None:
    """Return a plan with a reserve, or None if no practical number of runs will do."""
    subject, counts = evidence.subject, evidence.sample.summaries.counts
    involved = open_rivals if subject is None else np.append(open_rivals, subject)
    if len(unknown := involved[evidence.unknown[involved].any(axis=1)]):
        extra = np.zeros_like(counts)
        extra[unknown] = np.maximum(FIRST_RUNS - counts[unknown], 0)
        return Plan(extra, extra) if extra.any() else None
    if len(open_rivals) > MOST_OPEN_RIVALS:
        return None
    # A spread from n runs is itself off by about 1/√(2n).
    cautious = replace(evidence, stretch=_RESERVE * (1 + 0.5 / np.sqrt(counts[involved].min())))
    # A rival that is only just beaten may come back, so the nearest need the reserve too.
    scores = evidence.preference.unconstrained(evidence.sample.summaries.means)
    nearest = np.argsort(-scores, kind="stable")[:MOST_OPEN_RIVALS]
    nearest = nearest[(nearest != subject) & ~evidence.unknown[nearest].any(axis=1)]
    planned = _cheapest(cautious, np.union1d(open_rivals, nearest[~cautious.beats(nearest)]))
    if planned is None:
        return None
    return Plan(planned, np.minimum(planned, np.maximum(counts, _SMALLEST_BATCH)))


def most_extra_runs(evidence: Evidence) -> int:
    """Return how many more runs of one option a plan may ask for."""
    summaries = evidence.sample.summaries
    if not summaries.folds:
        return MOST_EXTRA_RUNS
    return max(
        min(MOST_REPEATS * summaries.folds - int(summaries.counts.max()), MOST_EXTRA_RUNS), 0
    )


def _cheapest(evidence: Evidence, rivals: Indices) -> Indices | None:
    """Try numbers of the subject's runs, first on a coarse grid and then around the best."""
    extra, most = np.zeros_like(evidence.sample.summaries.counts), most_extra_runs(evidence)
    tried = np.unique(np.geomspace(1, most + 1, 30).round()).astype(np.intp) - 1
    for _ in range(2):
        needed = _least_runs(evidence, rivals, tried[:, None])
        enough = (needed <= most).all(axis=1) & evidence.surely_feasible(tried)
        if not enough.any():
            return None
        best = int(np.where(enough, tried + needed.sum(axis=1), np.inf).argmin())
        extra[rivals] = needed[best]
        if evidence.subject is not None:
            extra[evidence.subject] = tried[best]
        around = np.linspace(tried[max(best - 1, 0)], tried[min(best + 1, len(tried) - 1)], 20)
        tried = np.union1d(around.round(), tried[best]).astype(np.intp)
    return extra


def _least_runs(evidence: Evidence, rivals: Indices, subjects: Indices) -> Indices:
    """Return each rival's least further runs, for each number of the subject's."""

    def is_beaten(extra: Array) -> Mask:
        return evidence.beats(rivals, subjects, extra.astype(np.intp))

    # The range is a power of two, so every point that is tried is a whole number.
    too_few = np.full((len(subjects), len(rivals)), -1.0)
    return bisect(is_beaten, too_few, 2**_HALVINGS, _HALVINGS)[1].astype(np.intp)
