"""The scale: x = (v − worst)/(best − worst) for each objective, fixed before any perturbation."""

from dataclasses import dataclass, replace

import numpy as np

from radius.checks import Array, InputError, Mask
from radius.decision.measurements import Measurements
from radius.decision.request import Request
from radius.decision.requirements import in_own_units
from radius.decision.roles import MAXIMIZE, MINIMIZE, Objectives
from radius.output.cells import number
from radius.pareto import pareto_mask
from radius.preferences import Constrained, Preference, named_preference
from radius.preferences.constrained import Thresholds
from radius.problem import Problem
from radius.statistics.runs import log_spreads
from radius.statistics.samples import ROUNDING, Runs, Sample, Summaries

_MOST_CANCELLATION = 1e4


@dataclass(frozen=True, eq=False)
class Scale:
    objectives: list[str]
    units: list[str]
    worst: Array
    step: Array
    """best − worst, which is negative where less is better."""
    spans: Array
    """The width of each range. It is the step's size, unless a formula needs another step."""
    from_data: Mask
    """Where the range is that of the options' means, and not one that was given."""
    constant: Mask
    """Where all options are equal and no range was given. Such a column does not score."""
    contenders: Mask
    """The feasible options that no other feasible one dominates in the scored objectives."""

    @property
    def best(self) -> Array:
        """The value that scores 1. A constant column has no range, so there it is `worst`."""
        return np.where(self.constant, self.worst, self.worst + self.step)

    def scaled(self, values: Array) -> Array:
        """Put values, with the objectives on their last axis, on the scale."""
        return (values - self.worst) / self.step

    def amount(self, objective: int, value: float, digits: int = 5) -> str:
        """Write a value of an objective with its unit."""
        unit = self.units[objective]
        if unit[-1:] in {"$", "£", "¥"}:
            return f"{unit}{number(value, digits)}"
        return number(value, digits) + (unit if unit in {"", "%"} else f" {unit}")

    def named_amount(self, objective: int, value: float) -> str:
        """Write an amount of an objective, to three digits, so that it is clear of which."""
        return f"{self.amount(objective, value, 3)} of {self.objectives[objective]}"

    def sample(
        self, measured: Measurements, scaled_means: Array, *, sequential: bool
    ) -> Sample | None:
        """Put measurements on the scale, for the statistics. Without errors there is no sample."""
        errors, runs = measured.errors, measured.runs
        if errors is None:
            return None
        means, reported = measured.means, scaled_means
        if measured.run_means is not None:
            means, scaled_means = measured.run_means, self.scaled(measured.run_means)
        spreads, is_borrowed = _with_borrowed(
            errors.spreads, errors.is_steady & np.isnan(errors.success)
        )
        summaries = Summaries(
            means=scaled_means,
            spreads=spreads / np.abs(self.step),
            counts=errors.counts,
            share=np.clip(means / errors.success, 0, 1),
            per_success=errors.success / self.step,
            log_spreads=log_spreads(runs, errors.spreads, errors.counts, sequential=sequential)
            if runs
            else np.full(means.shape, np.nan),
            sizes=means / self.step,
            folds=errors.folds.count if errors.folds else 0,
        )
        magnitude = 1 + float(np.abs(self.worst / self.step).max())
        if runs is None:
            return Sample(summaries, None, None, is_borrowed, magnitude, reported)
        residuals = (runs.values - means[runs.option]) / self.step
        residuals[~(errors.spreads > 0)[runs.option]] = 0
        scaled = Runs(runs.option, self.scaled(runs.values), runs.fold)
        return Sample(summaries, scaled, residuals, is_borrowed, magnitude, reported)


def _with_borrowed(spreads: Array, is_steady: Mask) -> tuple[Array, Mask]:
    """Give identical runs the median spread of their column, if any option shows one."""
    spreads, is_borrowed = spreads.copy(), is_steady & (spreads > 0).any(axis=0)
    for column, borrows in zip(spreads.T, is_borrowed.T, strict=True):
        if borrows.any():
            column[borrows] = np.median(column[column > 0])
    return spreads, is_borrowed


@dataclass(frozen=True, eq=False)
class Scoring:
    """The recipe from means in their own units to a problem."""

    objectives: Objectives
    units: list[str]
    family: str
    p: float | None
    given: Preference | None = None
    """A preference from Python, which takes the values on the scale."""

    @classmethod
    def of(
        cls,
        objectives: Objectives,
        units: list[str],
        request: Request,
        given: Preference | None = None,
    ) -> Scoring:
        """Return the recipe for columns in these units."""
        requirements = in_own_units(objectives.requirements, objectives.names, units)
        objectives = replace(objectives, requirements=requirements)
        return cls(objectives, units, request.preference, request.p, given)

    @property
    def is_weighted(self) -> bool:
        """Whether the score comes from weights, and so depends on the scale's ranges."""
        return self.objectives.formula is None and self.given is None

    def check_thresholds(self, values: Array) -> None:
        """Refuse a threshold that seems to be a share, where its column is in percent."""
        for at, requirement in self.objectives.requirements:
            name, unit, limit = self.objectives.names[at], self.units[at], requirement.limit
            if unit == "%" and not requirement.unit and 0 < limit < 1 < values[:, at].min():
                raise InputError(
                    f"{name} is in percent: write its threshold as {100 * limit:g}% or as "
                    f"{limit:g}%"
                )

    def scale(self, means: Array) -> Scale:
        """Return the scale that these K × d means get."""
        contenders = self._contenders(means)
        low, high, from_data = self._ranges(means, contenders)
        constant = from_data & (high - low <= ROUNDING * np.abs(high))
        width = np.where(constant, self._stand_in_widths(low), high - low)
        signs = np.where(self.objectives.signs < 0, -1, 1)
        worst = np.where(signs > 0, low, high)
        facts = width, from_data & ~constant, constant, contenders
        scale = Scale(self.objectives.names, self.units, worst, signs * width, *facts)
        return self._without_rounding(scale, means) if self.objectives.formula else scale

    def _without_rounding(self, scale: Scale, means: Array) -> Scale:
        """Scale by a power of two alone, which is exact, where rounding would harm a formula."""
        smallest = np.where(means == 0, np.inf, np.abs(means)).min(axis=0)
        is_lossy = np.abs(scale.worst) > _MOST_CANCELLATION * smallest
        scaled = self._preference(scale, self.objectives.weights).bind(tuple(scale.objectives))
        if not np.isfinite(scaled(scale.scaled(means))).all():
            is_lossy[:] = True
        is_lossy &= ~scale.constant
        powers = np.sign(scale.step) * 2 ** np.ceil(np.log2(scale.spans))
        worst, step = np.where(is_lossy, 0.0, scale.worst), np.where(is_lossy, powers, scale.step)
        return replace(scale, worst=worst, step=step)

    def problem(
        self, means: Array, scale: Scale, weights: Array, options: list[str] | None = None
    ) -> Problem:
        """Return the problem on a scale."""
        scaled, thresholds = self._scaled_with_thresholds(means, scale)
        names = self.objectives.names
        preference = self._preference(scale, weights).bind(tuple(names))
        if thresholds:
            feasible = Constrained(preference, thresholds).bind(tuple(names)).feasible(scaled)
            scores = preference(scaled)
            # A formula's unit is the user's, so its floor must be far down in that unit.
            drop = 1.0 if self.is_weighted else 2 * float(np.abs(scores).max()) or 1.0
            floor = float(scores[feasible].min(initial=0)) - drop
            preference = Constrained(
                preference, thresholds, floor if self.objectives.rescaled else None
            )
        return Problem(scaled, preference, options=options, objectives=names)

    def _preference(self, scale: Scale, weights: Array) -> Preference:
        if formula := self.objectives.formula:
            return formula.on_scale(scale.objectives, scale.worst, scale.step)
        if self.given:
            return self.given
        as_given = named_preference(self.family, weights, p=self.p)  # which checks the weights
        if not weights[~scale.constant].any():
            return as_given
        return named_preference(self.family, np.where(scale.constant, 0, weights), p=self.p)

    def _contenders(self, means: Array) -> Mask:
        feasible = np.ones(len(means), dtype=bool)
        for at, requirement in self.objectives.requirements:
            meets = requirement.sign * (means[:, at] - requirement.limit) >= 0
            feasible &= meets | np.isclose(means[:, at], requirement.limit, rtol=ROUNDING, atol=0)
        scored = self.objectives.weights > 0
        if feasible.any() and scored.any() and self.is_weighted:
            feasible[feasible] = pareto_mask((means * self.objectives.signs)[feasible][:, scored])
        return feasible

    def _ranges(self, means: Array, contenders: Mask) -> tuple[Array, Array, Mask]:
        """Return each objective's two ends, and whether they are those of the means.

        Only the contenders set the ranges that weigh in the score. Where they are all equal, a
        range plays no part in the choice, and is that of all the options.
        """
        low, high = means.min(axis=0), means.max(axis=0)
        if self.objectives.rescaled and self.objectives.formula is None and contenders.any():
            nadir, ideal = means[contenders].min(axis=0), means[contenders].max(axis=0)
            weighs = (self.objectives.weights > 0) & (ideal - nadir > ROUNDING * np.abs(ideal))
            low, high = np.where(weighs, nadir, low), np.where(weighs, ideal, high)
        from_data = ~np.isin(np.arange(len(low)), list(self.objectives.ranges))
        if not self.objectives.rescaled:
            if (outside := from_data & ((low < 0) | (high > 1))).any():
                at = outside.argmax()
                raise InputError(
                    f"{self.objectives.names[at]} has values from {number(low[at])} to "
                    f"{number(high[at])}, outside [0, 1]. Say which columns count, and which way, "
                    "with ",
                    MAXIMIZE,
                    " and ",
                    MINIMIZE,
                )
            low[:], high[:], from_data[:] = 0, 1, False
        for objective, ends in self.objectives.ranges.items():
            low[objective], high[objective] = sorted(ends)
        return low, high, from_data

    def _stand_in_widths(self, values: Array) -> Array:
        """Return widths for constant columns, whose thresholds need one that follows their unit."""
        limits = np.zeros(len(values))
        for objective, requirement in self.objectives.requirements:
            limits[objective] = requirement.limit
        widths = np.maximum(np.abs(values - limits), np.abs(values))
        return np.where(widths > 0, widths, 1)

    def _scaled_with_thresholds(self, means: Array, scale: Scale) -> tuple[Array, Thresholds]:
        """Scale the means and thresholds, so that the same means meet them as before."""
        scaled = np.where(scale.constant, 0.0, scale.scaled(means)) + 0.0  # which turns −0 into 0
        ends: dict[int, dict[int, float]] = {at: {} for at in self.objectives.limited}
        for at, requirement in self.objectives.requirements:
            sign = requirement.sign if scale.step[at] > 0 else -requirement.sign
            limit = ends[at][sign] = float((requirement.limit - scale.worst[at]) / scale.step[at])
            # Beside a huge range, scaling can round a near miss onto the threshold.
            misses = requirement.sign * (means[:, at] - requirement.limit) < 0
            is_rounded = misses & (sign * (scaled[:, at] - limit) >= 0)
            scaled[is_rounded, at] = np.nextafter(limit, -sign * np.inf)
            # A value equal to its threshold meets it, however a mean or a unit was rounded.
            equal = np.isclose(means[:, at], requirement.limit, rtol=ROUNDING, atol=0)
            scaled[equal, at] = limit
        return scaled, {at: (own.get(1), own.get(-1)) for at, own in ends.items()}
