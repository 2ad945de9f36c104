"""The least by which one option surely leads others, for a score made of linear pieces.

A linear score is one piece. A Chebyshev score is the highest of several, and an ideal-point score
the lowest. A lead in such a score is the least of a few *comparisons* of one piece with another.
Each is Welch's test, or a t test on the differences in shared folds. Columns of 0/1 outcomes add
their own exact limits, by the method of variance estimates recovery (Zou and Donner 2008).
"""

from typing import NamedTuple

import numpy as np

from radius.checks import Array, Indices, Mask
from radius.preferences import Preference
from radius.statistics.intervals import clopper_pearson_drop, reaches, skew_factors
from radius.statistics.levels import UNBOUNDED, Level
from radius.statistics.samples import Sample, freedom, means_and_spreads


class Pieces(NamedTuple):
    weights: Array
    """Pieces × d."""
    offsets: Array
    highest_counts: bool


def pieces_of(preference: Preference) -> Pieces | None:
    """Return the linear pieces of a preference's score, thresholds aside, if it has such."""
    objectives = len(preference.objectives)
    points = np.vstack([np.zeros(objectives), np.eye(objectives)])
    if (lines := preference.unconstrained.lines(points, np.ones(objectives))) is None:
        return None
    heights = np.array(lines.heights)
    return Pieces(heights[:, 1:] - heights[:, :1], heights[:, 0], lines.highest_counts)


class _Shared(NamedTuple):
    """For each option, the subject's lead over it on the folds that the two share."""

    leads: Array
    spreads: Array
    """Of the part that is not 0/1. NaN where the pairing is of no use."""
    counts: Indices
    wins: Array
    """Options × 0/1 columns: the share of folds on which only the subject scores there."""
    losses: Array

    def select(self, rows: Indices) -> _Shared:
        leads, spreads, counts, wins, losses = self
        return _Shared(leads[rows], spreads[rows], counts[rows], wins[rows], losses[rows])


class Contrasts:
    def __init__(self, sample: Sample, pieces: Pieces, subject: int) -> None:
        """`subject` is the option whose leads are sought."""
        self._sample, self._summaries, self._subject = sample, sample.summaries, subject
        self._pieces, is_binary = pieces, sample.summaries.is_binary
        self._smooth, self._binary = pieces.weights * ~is_binary, pieces.weights[:, is_binary]
        self._heights = self._summaries.means @ pieces.weights.T + pieces.offsets
        self._spreads = np.transpose([self._spreads_of(weights) for weights in self._smooth])
        # If the highest piece counts, the subject's best must beat each of a rival's. If the
        # lowest does, each of the subject's must beat the rival's worst.
        each = np.indices(self._heights.T.shape)[0]
        if pieces.highest_counts:
            self._own, self._other = np.full_like(each, self._heights[subject].argmax()), each
        else:
            self._own, self._other = each, np.broadcast_to(self._heights.argmin(axis=1), each.shape)
        pairs = zip(self._own, self._other, strict=True)
        self._shared = [self._on_shared_folds(*pair) for pair in pairs if sample.is_paired]

    @property
    def is_paired(self) -> Mask:
        """Which options are compared with the subject on shared folds."""
        usable = [~np.isnan(shared.spreads) for shared in self._shared]
        return np.all(usable, axis=0) if usable else np.zeros(len(self._heights), dtype=bool)

    def least_leads(self, rivals: Indices, extra: Indices, others: Indices, level: Level) -> Array:
        """Return lower limits, after `extra` runs of the subject and `others` of the rivals."""
        least: Array = np.array(np.inf)
        for place in range(len(self._own)):
            pieces = self._own[place, rivals], self._other[place, rivals]
            lead, skew = self._apart(rivals, pieces, extra, others, level)
            if self._shared:
                shared = self._shared[place].select(rivals)
                paired = self._paired(shared, np.minimum(extra, others), skew, level)
                lead = np.where(np.isnan(shared.spreads), lead, paired)
            least = np.minimum(least, np.where(np.isnan(lead), -UNBOUNDED, lead))
        return least

    def _apart(
        self,
        rivals: Indices,
        pieces: tuple[Indices, Indices],
        extra: Indices,
        others: Indices,
        level: Level,
    ) -> tuple[Array, Array]:
        """Return the limits from independent runs, and the larger side's factor for skew."""
        subject = np.array([self._subject])
        sides = [(subject, pieces[0], extra, -1), (rivals, pieces[1], others, 1)]
        lead, binary, variances, freedoms, skews = np.zeros(()), np.zeros(()), [], [], []
        for options, piece, more, sign in sides:
            counts = self._summaries.counts[options] + more
            skews.append(self._skew(options, piece, counts, level, sign))
            spreads = self._spreads[options, piece] * skews[-1]
            variances.append(spreads**2 / self._summaries.effective(counts))
            freedoms.append(freedom(counts, sequential=level.sequential))
            lead = lead - sign * self._heights[options, piece]
            binary = np.hypot(binary, self._binary_reach(options, piece, more, level, sign))
        critical = level.critical(_joint_freedom(variances, freedoms, level))
        return lead - critical * np.sqrt(sum(variances)) - binary, np.maximum(*skews)

    def _paired(self, shared: _Shared, extra: Indices, skew: Array, level: Level) -> Array:
        counts = np.maximum(shared.counts + extra, 1)
        errors = shared.spreads * skew / np.sqrt(self._summaries.effective(counts))
        reach = level.critical(freedom(counts, sequential=level.sequential)) * errors
        if shared.wins.shape[1]:
            sizes = np.abs(self._binary[0] * self._summaries.per_success[self._summaries.is_binary])
            reach = reach + self._discordant_reach(shared, counts[..., None], level) @ sizes
        return shared.leads - reach

    def _discordant_reach(self, shared: _Shared, counts: Indices, level: Level) -> Array:
        """Return how far the share of wins less that of losses may be overrated."""
        wins, losses, trials = shared.wins, shared.losses, self._summaries.effective(counts)
        fewer_wins = clopper_pearson_drop(wins, trials, counts, level)
        more_losses = clopper_pearson_drop(1 - losses, trials, counts, level)
        opposed = np.sqrt(wins * losses / np.maximum((1 - wins) * (1 - losses), 1e-12))
        return np.sqrt(fewer_wins**2 + more_losses**2 + 2 * opposed * fewer_wins * more_losses)

    def _binary_reach(
        self, options: Indices, pieces: Indices, extra: Indices, level: Level, sign: int
    ) -> Array:
        """Add up the 0/1 columns' reaches, as nothing is assumed of how they go together."""
        if not self._binary.any():
            return np.zeros(())
        summaries = self._summaries.select(options, self._summaries.is_binary)
        weights = sign * self._binary[pieces]
        up, down = (reaches(summaries, extra, level, side) for side in (1, -1))
        return (np.abs(weights) * np.where(weights > 0, up, down)).sum(axis=-1)

    def _skew(
        self, options: Indices, pieces: Indices, counts: Indices, level: Level, sign: int
    ) -> Array:
        """Return the columns' factors for skew, averaged by their parts in the pieces' spreads."""
        if np.isnan(self._summaries.log_spreads).all():
            return np.ones(())
        summaries, weights = self._summaries.select(options), self._smooth[pieces]
        parts = np.abs(weights) * np.nan_to_num(summaries.spreads)
        factors = skew_factors(summaries, counts[..., None], level, sign * np.sign(weights))
        whole = parts.sum(axis=-1)
        return 1 + (parts * (factors - 1)).sum(axis=-1) / np.where(whole > 0, whole, 1)

    def _spreads_of(self, weights: Array) -> Array:
        """Return each option's standard deviation of one run's weighted sum.

        Without the runs the columns' correlations are unknown, so their deviations are added.
        """
        sample, used = self._sample, weights != 0
        parts = np.abs(weights[used]) * self._summaries.spreads[:, used]
        if sample.runs is None or sample.residuals is None or used.sum() < 2:
            return parts.sum(axis=1)
        squares = np.bincount(sample.runs.option, (sample.residuals @ weights) ** 2)
        measured = np.sqrt(squares / np.maximum(self._summaries.counts - 1, 1))
        spreads = np.hypot(measured, (parts * sample.is_borrowed[:, used]).sum(axis=1))
        # Columns that cancel exactly show no more of the error than identical runs do.
        return np.where(spreads < 1e-9 * parts.sum(axis=1), parts.sum(axis=1), spreads)

    def _on_shared_folds(self, own: Indices, other: Indices) -> _Shared:
        runs, counts, weights = self._sample.runs, self._summaries.counts, self._pieces.weights
        assert runs is not None and runs.fold is not None
        subjects_runs = np.flatnonzero(runs.option == self._subject)
        run_on_fold = np.full(runs.fold.max() + 1, -1)
        run_on_fold[runs.fold[subjects_runs]] = subjects_runs
        shared = np.flatnonzero(run_on_fold[runs.fold] >= 0)
        options = runs.option[shared]
        mine, theirs = runs.values[run_on_fold[runs.fold[shared]]], runs.values[shared]
        shared_counts = np.bincount(options, minlength=len(counts))

        def summarised(columns: Array) -> tuple[Array, Array]:
            return means_and_spreads(options, columns, shared_counts, self._sample.magnitude)

        terms = mine * weights[own[options]] - theirs * weights[other[options]]
        is_binary, offsets = self._summaries.is_binary, self._pieces.offsets
        means, spreads = summarised(terms[:, ~is_binary].sum(axis=1, keepdims=True))
        signs = np.sign(terms[:, is_binary].round(12))
        wins, losses = (summarised(1.0 * (signs == side))[0] for side in (1, -1))
        leads = means[:, 0] + summarised(terms[:, is_binary])[0].sum(axis=1)

        own_spreads = self._spreads[self._subject, own] + self._spreads[np.arange(len(own)), other]
        spreads = np.where(own_spreads == 0, 0, spreads[:, 0])
        # A few shared folds would waste the other runs.
        few_shared = 2 * shared_counts < np.minimum(counts, counts[self._subject])
        mixes_outcomes = self._binary.any() and len(weights) > 1
        spreads[few_shared | np.isnan(own_spreads) | mixes_outcomes] = np.nan
        return _Shared(leads + offsets[own] - offsets[other], spreads, shared_counts, wins, losses)


def _joint_freedom(variances: list[Array], freedoms: list[Array], level: Level) -> Array:
    """Return the degrees of freedom of a difference of two means (Welch 1947).

    Welch's formula is too bold if the side with few runs looks steady by chance, so it is held to
    twice that side's. Over many looks, that side's own count.
    """
    sides = list(zip(variances, freedoms, strict=True))
    fewest = np.minimum(*(np.where(variance > 0, own, np.inf) for variance, own in sides))
    if level.sequential:
        return fewest
    total = variances[0] + variances[1]
    shares = ((variance / np.where(total > 0, total, 1), own) for variance, own in sides)
    return np.minimum(
        1 / np.maximum(sum(share**2 / own for share, own in shares), 1e-15), 2 * fewest
    )
