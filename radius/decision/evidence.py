"""How far the champion surely leads each rival, now or after more runs.

Every statement here is a one-sided confidence bound. docs/deciding.md counts how many of them a
wrong verdict can rest on, which is what sets their level.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import betaincinv, ndtri, stdtrit

from radius.checks import Array, Indices, Mask
from radius.decision.measurements import Measurements, mean_and_spread
from radius.decision.scale import Scale
from radius.preferences import Linear
from radius.problem import Problem

_UNKNOWN = 1e50  # the half-width of an interval about which nothing is known


@dataclass(frozen=True, eq=False)
class Figures:
    """Quantities measured for every option, on the scale. Arrays are K × quantities."""

    means: Array
    spreads: Array
    counts: Indices
    share: Array
    """The share of successes in a 0/1 column, and NaN in any other."""
    per_success: Array
    """How far a quantity moves from all failures to all successes."""


@dataclass(frozen=True, eq=False)
class Evidence:
    problem: Problem
    scale: Scale
    measured: Measurements
    champion: int | None
    confidence: float
    sequential: bool

    @cached_property
    def columns(self) -> Figures:
        """The objectives themselves."""
        measured, step = self.measured, self.scale.step
        assert (
            measured.spreads is not None
            and measured.counts is not None
            and measured.success is not None
        )
        share = np.clip(measured.means / measured.success, 0, 1)
        return Figures(
            self.problem.means,
            measured.spreads / np.abs(step),
            measured.counts,
            share,
            measured.success / step,
        )

    @property
    def paired(self) -> bool:
        """Whether the intervals are on differences between runs that share a fold."""
        runs = self.measured.runs
        return self._linear is not None and runs is not None and runs.fold is not None

    @cached_property
    def unknown(self) -> Mask:
        """K × d: the errors that matter, and of which the table tells nothing."""
        preference = self.problem.preference
        matters = getattr(preference.unconstrained, "weights", 1) > 0
        matters = matters | np.isfinite(getattr(preference, "lower", -np.inf))
        return np.isnan(self.columns.spreads) & np.isnan(self.columns.share) & matters

    def corner(self, options: Indices, extra: Indices, sign: int) -> Array:
        """Return the best (sign 1) or worst (−1) corner of options' intervals, after extra runs."""
        return self._bounds(self.columns, options, extra, sign)

    def leads(self, rivals: Indices, champions_extra: Indices, rivals_extra: Indices) -> Array:
        """Return the least by which the champion outscores each rival. The extras broadcast.

        It is infinite if the rival surely misses a threshold.
        """
        preference = self.problem.preference
        best = self.corner(rivals, rivals_extra, 1)
        if self.champion is None:
            lead = np.full(best.shape[:-1], -np.inf)
        elif self._linear is None:
            worst = self.corner(np.array([self.champion]), champions_extra, -1)
            lead = preference.unconstrained(worst) - preference.unconstrained(best)
        else:
            lead = self._linear_leads(rivals, champions_extra, rivals_extra)
        return np.where(preference.feasible(best), lead, np.inf)

    def surely_feasible(self, extra: Indices) -> Mask:
        """Say whether the champion's worst corner meets every threshold, after extra runs."""
        if self.champion is None:
            return np.ones(extra.shape, dtype=bool)
        return self.problem.preference.feasible(self.corner(np.array([self.champion]), extra, -1))

    def _linear_leads(
        self, rivals: Indices, champions_extra: Indices, rivals_extra: Indices
    ) -> Array:
        parts = self._parts
        worst = self._bounds(parts, np.array([self.champion]), champions_extra, -1)
        leads = worst - self._bounds(parts, rivals, rivals_extra, 1)
        if self.paired:
            differences = self.differences
            shared = np.minimum(champions_extra, rivals_extra)
            usable = ~np.isnan(differences.spreads[rivals])
            leads = np.where(usable, self._bounds(differences, rivals, shared, -1), leads)
        return leads.sum(axis=-1)

    @property
    def _linear(self) -> Linear | None:
        inner = self.problem.preference.unconstrained
        return inner if isinstance(inner, Linear) else None

    @cached_property
    def _mixing(self) -> Array:
        """d × parts: the score as a sum of parts, each of which gets one interval.

        A part is one weighted objective. On a scale that was fixed in advance, all the noisy ones
        that are not 0/1 make a single part, the score of a run. On a scale from the data that would
        test a direction which the noise itself had chosen.
        """
        assert self._linear is not None
        weights, columns = self._linear.weights, self.columns
        noisy = (weights > 0) & np.isnan(columns.per_success) & (columns.spreads != 0).any(axis=0)
        if self.measured.runs is None or noisy.sum() < 2 or self.scale.from_data[noisy].any():
            return np.diag(weights)[:, weights > 0]
        return np.column_stack([weights * noisy, np.diag(weights)[:, (weights > 0) & ~noisy]])

    @cached_property
    def _parts(self) -> Figures:
        columns, mixing = self.columns, self._mixing
        main, weights = mixing.argmax(axis=0), mixing.max(axis=0)
        spreads = columns.spreads[:, main] * weights
        if np.count_nonzero(mixing[:, 0]) > 1:
            assert self.measured.runs is not None
            spread = mean_and_spread(
                self.measured.runs.option, self._run_parts[:, 0], columns.counts, 1
            )[1]
            spreads[:, 0] = np.where(self.unknown[:, mixing[:, 0] > 0].any(axis=1), np.nan, spread)
        per_success = columns.per_success[main] * weights
        return Figures(
            columns.means @ mixing, spreads, columns.counts, columns.share[:, main], per_success
        )

    @cached_property
    def _run_parts(self) -> Array:
        assert self.measured.runs is not None
        return self.scale.scaled(self.measured.runs.values) @ self._mixing

    @cached_property
    def differences(self) -> Figures:
        """The champion's parts less each option's, over the folds that they share."""
        runs, parts = self.measured.runs, self._parts
        assert runs is not None and runs.fold is not None and self.champion is not None
        own = np.flatnonzero(runs.option == self.champion)
        partner = np.full(runs.fold.max() + 1, -1)
        partner[runs.fold[own]] = own
        shared = partner[runs.fold] >= 0
        options = runs.option[shared]
        differences = self._run_parts[partner[runs.fold[shared]]] - self._run_parts[shared]
        counts = np.bincount(options, minlength=len(parts.counts))
        size = 1 + float(np.abs(self.scale.worst / self.scale.step).max())
        means, spreads = np.transpose(
            [mean_and_spread(options, part, counts, size) for part in differences.T], (1, 2, 0)
        )
        # Student's t does not suit 0/1 outcomes, and a few shared folds waste the other runs.
        few = 2 * counts < np.minimum(parts.counts, parts.counts[self.champion])
        unknown = np.isnan(parts.spreads) | np.isnan(parts.spreads[self.champion])
        spreads[few[:, None] | unknown | ~np.isnan(parts.per_success)] = np.nan
        nothing = np.full(means.shape, np.nan)
        return Figures(means, spreads, counts, nothing, nothing[0])

    def _bounds(self, figures: Figures, options: Indices, extra: Indices, sign: int) -> Array:
        counts = (figures.counts[options] + extra)[..., None]
        distinct, places = np.unique(counts, return_inverse=True)
        tails = self._tail(distinct)
        # A spread that comes with a single run was not estimated from it.
        quantiles = -np.where(
            distinct > 1, stdtrit(np.maximum(distinct - 1, 1), tails), ndtri(tails)
        )
        widths = figures.spreads[options] * (quantiles / np.sqrt(np.maximum(distinct, 1)))[places]
        for column in np.flatnonzero(~np.isnan(figures.per_success)):
            reach = figures.per_success[column]
            # Towards more successes or fewer, whichever way `sign` points on the scale.
            behind = (
                figures.share[options, column]
                if sign * reach < 0
                else 1 - figures.share[options, column]
            )
            widths[..., column] = abs(reach) * _clopper_pearson_drop(
                behind, counts[..., 0], tails[places][..., 0]
            )
        return figures.means[options] + sign * np.where(np.isnan(widths), _UNKNOWN, widths)

    def _tail(self, counts: Indices) -> Array:
        """Return the chance of error that each one-sided bound may have."""
        options, objectives = self.problem.means.shape
        statements = options * objectives * (options + 1 if self.paired else 2)
        tail = np.full(counts.shape, (1 - self.confidence) / statements)
        if self.sequential:  # Σ 1/(n(n − 1)) = 1 over n ≥ 2, which leaves next to nothing for n = 1
            return np.where(counts > 1, tail / np.maximum(counts * (counts - 1.0), 1), 1e-300)
        return tail


def _clopper_pearson_drop(share: Array, counts: Indices, tails: Array) -> Array:
    """Return how far below an observed share the true one may lie."""
    # Many options and trial counts coincide, and the inverse is slow. The tail follows the count.
    cases, first, places = np.unique(share + 1j * counts, return_index=True, return_inverse=True)
    share, successes = cases.real, cases.real * cases.imag
    lowest = betaincinv(
        np.maximum(successes, 1e-9), cases.imag - successes + 1, tails.ravel()[first]
    )
    return np.where(successes > 1e-9, share - lowest, 0)[places]
