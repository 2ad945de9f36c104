"""The fewest further runs that would settle the verdict, if today's means and spreads held."""

import numpy as np

from radius.checks import Array, Indices, Mask
from radius.numerics.bisection import bisect
from radius.statistics.evidence import Evidence

MOST_EXTRA_RUNS = 10_000
MOST_OPEN_RIVALS = 2_000
FIRST_RUNS = 3
"""How many runs it takes to get a first idea of a spread."""

_HALVINGS = (MOST_EXTRA_RUNS + 1).bit_length()


def plan_runs(evidence: Evidence, open_rivals: Indices, margin: float) -> Indices | None:
    """Return each option's further runs, or None if no practical number will do.

    More runs of the champion raise the level that the rivals must fall below, so each number of
    them is tried, first on a coarse grid and then around the best.
    """
    champion, counts = evidence.champion, evidence.sample.summaries.counts
    involved = open_rivals if champion is None else np.append(open_rivals, champion)
    extra = np.zeros(len(counts), dtype=np.intp)
    if len(unknown := involved[evidence.unknown[involved].any(axis=1)]):
        extra[unknown] = np.maximum(FIRST_RUNS - counts[unknown], 0)
        return extra if extra.any() else None
    if len(open_rivals) > MOST_OPEN_RIVALS:
        return None

    tried = np.unique(np.geomspace(1, MOST_EXTRA_RUNS + 1, 40).round()).astype(np.intp) - 1
    for _ in range(3):
        needed = _least_runs(evidence, open_rivals, tried[:, None], margin)
        enough = (needed <= MOST_EXTRA_RUNS).all(axis=1) & evidence.surely_feasible(tried)
        if not enough.any():
            return None
        best = int(np.where(enough, tried + needed.sum(axis=1), np.inf).argmin())
        extra[open_rivals] = needed[best]
        if champion is not None:
            extra[champion] = tried[best]
        around = np.linspace(tried[max(best - 1, 0)], tried[min(best + 1, len(tried) - 1)], 30)
        tried = np.union1d(around.round(), tried[best]).astype(np.intp)
    return extra


def _least_runs(evidence: Evidence, rivals: Indices, champions: Indices, margin: float) -> Indices:
    """Return each rival's least further runs, for each number of the champion's."""

    def is_beaten(extra: Array) -> Mask:
        return evidence.leads(rivals, champions, extra.astype(np.intp)) >= -margin

    # The range is a power of two, so every point that is tried is a whole number.
    too_few = np.full((len(champions), len(rivals)), -1.0)
    return bisect(is_beaten, too_few, 2**_HALVINGS, _HALVINGS)[1].astype(np.intp)
