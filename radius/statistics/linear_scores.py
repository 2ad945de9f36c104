"""A linear score as a sum of *parts*, each of which gets one interval.

A part is one weighted objective. But on a scale that was fixed in advance, all the noisy objectives
that are not 0/1 make a single part: their score in each run. On a scale from the data, that would
test a direction which the noise itself had chosen.
"""

from functools import cached_property

import numpy as np

from radius.checks import Array
from radius.statistics.samples import Sample, Summaries, means_and_spreads


class LinearScore:
    def __init__(self, sample: Sample, weights: Array) -> None:
        self._sample, self._weights = sample, _part_weights(sample, weights)

    @cached_property
    def parts(self) -> Summaries:
        """The summaries of the parts."""
        objectives, runs = self._sample.summaries, self._sample.runs
        # A part of one objective takes that objective's figures, times its weight.
        main, weight = self._weights.argmax(axis=0), self._weights.max(axis=0)
        spreads = objectives.spreads[:, main] * weight
        merged = self._weights[:, 0] > 0
        if runs is not None and merged.sum() > 1:
            own = means_and_spreads(runs.option, self._run_parts[:, :1], objectives.counts, 1)[1]
            unknown = np.isnan(objectives.spreads[:, merged]).any(axis=1)
            spreads[:, 0] = np.where(unknown, np.nan, own[:, 0])
        return Summaries(
            means=objectives.means @ self._weights,
            spreads=spreads,
            counts=objectives.counts,
            share=objectives.share[:, main],
            per_success=objectives.per_success[main] * weight,
        )

    def paired_differences(self, champion: int) -> Summaries:
        """Return the champion's parts less each option's, over the folds that the two share.

        A spread is NaN where the pairing is of no use.
        """
        runs, parts = self._sample.runs, self.parts
        assert runs is not None and runs.fold is not None
        champions_runs = np.flatnonzero(runs.option == champion)
        run_on_fold = np.full(runs.fold.max() + 1, -1)
        run_on_fold[runs.fold[champions_runs]] = champions_runs
        partner = run_on_fold[runs.fold]
        shared = partner >= 0
        differences = self._run_parts[partner[shared]] - self._run_parts[shared]
        options = runs.option[shared]
        counts = np.bincount(options, minlength=len(parts.counts))
        means, spreads = means_and_spreads(options, differences, counts, self._sample.magnitude)

        # A few shared folds would waste the other runs.
        few_shared = 2 * counts < np.minimum(parts.counts, parts.counts[champion])
        unknown = np.isnan(parts.spreads) | np.isnan(parts.spreads[champion])
        spreads[few_shared[:, None] | unknown | parts.is_binary] = np.nan
        not_binary = np.full(means.shape, np.nan)
        return Summaries(means, spreads, counts, not_binary, not_binary[0])

    @cached_property
    def _run_parts(self) -> Array:
        assert self._sample.runs is not None
        return self._sample.runs.values @ self._weights


def _part_weights(sample: Sample, weights: Array) -> Array:
    """Return d × parts: the weight of each objective in each part. A merged part comes first."""
    summaries = sample.summaries
    noisy = (weights > 0) & ~summaries.is_binary & (summaries.spreads != 0).any(axis=0)
    if sample.runs is None or noisy.sum() < 2 or sample.range_from_data[noisy].any():
        return np.diag(weights)[:, weights > 0]
    others = np.diag(weights)[:, (weights > 0) & ~noisy]
    return np.column_stack([np.where(noisy, weights, 0), others])
