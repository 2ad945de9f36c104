"""The fewest further runs that would settle the verdict, if today's means and spreads held."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from radius.checks import Indices

if TYPE_CHECKING:
    from radius.decision.evidence import Evidence

MOST_EXTRA_RUNS = 10_000
MOST_OPEN_RIVALS = 2_000
FIRST_RUNS = 3
"""How many runs it takes to get a first idea of a spread."""


def plan_runs(evidence: Evidence, open_rivals: Indices, margin: float) -> Indices | None:
    """Return each option's further runs, or None if no practical number will do.

    More runs of the champion raise the level that the rivals must fall below, so each number of
    them is tried, first on a coarse grid and then around the best.
    """
    champion, counts = evidence.champion, evidence.columns.counts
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
        extra[involved] = np.append(needed[best], tried[best])[: len(involved)]
        around = np.linspace(tried[max(best - 1, 0)], tried[min(best + 1, len(tried) - 1)], 30)
        tried = np.union1d(around.round(), tried[best]).astype(np.intp)
    return extra


def _least_runs(evidence: Evidence, rivals: Indices, champions: Indices, margin: float) -> Indices:
    """Bisect for each rival's least further runs. One more than the limit means too many."""
    too_few = np.full((len(champions), len(rivals)), -1)
    enough = np.full(too_few.shape, MOST_EXTRA_RUNS + 1)
    while (enough - too_few > 1).any():
        middle = (too_few + enough + 1) // 2
        beaten = evidence.leads(rivals, champions, middle) >= -margin
        enough, too_few = np.where(beaten, middle, enough), np.where(beaten, too_few, middle)
        too_few = np.minimum(too_few, enough - 1)
    return enough
