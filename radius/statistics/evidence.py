"""How far the champion, the option on trial, surely leads each rival: now, or after more runs.

Every statement here is a one-sided confidence limit. docs/deciding.md counts how many of them a
wrong verdict can rest on, which is what sets their error rate.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from radius.checks import Array, Indices, Mask
from radius.preferences import Constrained, Formula, Linear, Preference, Weighted
from radius.radii.proofs import score_bounds
from radius.statistics.intervals import confidence_limits
from radius.statistics.linear_scores import LinearScore
from radius.statistics.samples import Sample, Summaries


@dataclass(frozen=True, eq=False)
class Evidence:
    sample: Sample
    preference: Preference
    champion: int | None
    """None if no option is feasible."""
    confidence: float
    sequential: bool

    @property
    def is_paired(self) -> bool:
        """Whether the limits are on differences between runs that share a fold."""
        return self._linear is not None and self.sample.is_paired

    @cached_property
    def unknown(self) -> Mask:
        """K × d: the errors that matter, and of which the sample tells nothing."""
        summaries, inner = self.sample.summaries, self.preference.unconstrained
        matters = inner.weights > 0 if isinstance(inner, Weighted) else np.True_
        if isinstance(inner, Formula):
            matters = np.isin(inner.objectives, inner.names)
        if isinstance(self.preference, Constrained):
            matters = (
                matters | np.isfinite(self.preference.lower) | np.isfinite(self.preference.upper)
            )
        return np.isnan(summaries.spreads) & ~summaries.is_binary & matters

    @cached_property
    def differences(self) -> Summaries:
        """With paired runs, the champion's lead over each option in each part of the score."""
        assert self._linear is not None and self.champion is not None
        return self._linear.paired_differences(self.champion)

    def corner(self, options: Indices, extra: Indices, sign: int) -> Array:
        """Return the best (sign 1) or worst (−1) corner of options' intervals, after extra runs."""
        return confidence_limits(self.sample.summaries, options, extra, self.error_rate, sign)

    def leads(self, rivals: Indices, champions_extra: Indices, rivals_extra: Indices) -> Array:
        """Return the least by which the champion outscores each rival. The extras broadcast.

        It is infinite if the rival surely misses a threshold.
        """
        preference, box = self.preference, self._box(rivals, rivals_extra)
        if isinstance(preference, Constrained):
            box = preference.clipped(*box)
        if self.champion is None:
            lead = np.full(box[0].shape[:-1], -np.inf)
        elif self._linear is None:
            own = self._box(np.array([self.champion]), champions_extra)
            lead = score_bounds(preference, *own, -1) - score_bounds(preference, *box, 1)
        else:
            lead = self._leads_by_part(rivals, champions_extra, rivals_extra).sum(axis=-1)
        return np.where(preference.feasible(box[0]), lead, np.inf)

    def surely_feasible(self, extra: Indices) -> Mask:
        """Say whether the champion's intervals meet every threshold, after extra runs."""
        if self.champion is None:
            return np.ones(extra.shape, dtype=bool)
        low, high = self._box(np.array([self.champion]), extra)
        return self.preference.feasible(low) & self.preference.feasible(high)

    def _box(self, options: Indices, extra: Indices) -> tuple[Array, Array]:
        return self.corner(options, extra, -1), self.corner(options, extra, 1)

    def error_rate(self, counts: Indices) -> Array:
        """Return the chance of error that each limit may have, by Bonferroni's inequality."""
        options, objectives = self.sample.summaries.means.shape
        limits = options * objectives * (options + 1 if self.is_paired else 2)
        alpha = np.full(counts.shape, (1 - self.confidence) / limits)
        return share_of_one_look(alpha, counts) if self.sequential else alpha

    def _leads_by_part(
        self, rivals: Indices, champions_extra: Indices, rivals_extra: Indices
    ) -> Array:
        assert self._linear is not None
        parts, alpha = self._linear.parts, self.error_rate
        worst = confidence_limits(parts, np.array([self.champion]), champions_extra, alpha, -1)
        apart = worst - confidence_limits(parts, rivals, rivals_extra, alpha, 1)
        if not self.is_paired:
            return apart
        shared_extra = np.minimum(champions_extra, rivals_extra)
        paired = confidence_limits(self.differences, rivals, shared_extra, alpha, -1)
        return np.where(np.isnan(self.differences.spreads[rivals]), apart, paired)

    @cached_property
    def _linear(self) -> LinearScore | None:
        inner = self.preference.unconstrained
        if isinstance(inner, Formula) and inner.monotone and inner.coefficients is not None:
            return LinearScore(self.sample, inner.coefficients)
        return LinearScore(self.sample, inner.weights) if isinstance(inner, Linear) else None


def share_of_one_look(alpha: Array, counts: Indices) -> Array:
    """Return α/(n(n − 1)), which sums to α over all n ≥ 2. That leaves nothing for n = 1."""
    return np.where(counts > 1, alpha / np.maximum(counts * (counts - 1.0), 1), 1e-300)
