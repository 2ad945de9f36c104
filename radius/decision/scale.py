"""The scale: x = (v − worst)/(best − worst) for each objective, fixed before any perturbation."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from radius.checks import Array, InputError, Mask
from radius.decision.measurements import ROUNDING
from radius.decision.request import Objectives
from radius.display import Columns, number
from radius.preferences import Constrained, named_preference
from radius.problem import Problem


@dataclass(frozen=True, eq=False)
class Scale:
    objectives: list[str]
    units: list[str]
    worst: Array
    step: Array
    """best − worst, which is negative where less is better."""
    from_data: Mask
    """Where the range is that of the options' means, and not one that was given."""
    constant: Mask
    """Where all options are equal and no range was given. Such a column does not score."""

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

    def columns(self, weights: Array) -> Columns:
        """Return the scale as a table, with the weights that hang on it."""
        sources = np.select([self.constant, self.from_data], ["constant", "the data"], "fixed")
        return {
            "objective": self.objectives,
            "better": ["higher" if step > 0 else "lower" for step in self.step.tolist()],
            "worst (0)": [self.amount(at, value) for at, value in enumerate(self.worst.tolist())],
            "best (1)": [self.amount(at, value) for at, value in enumerate(self.best.tolist())],
            "range": sources.tolist(),
            "weight": weights,
        }


@dataclass(frozen=True, eq=False)
class Scoring:
    """The recipe from means in their own units to a problem."""

    objectives: Objectives
    names: list[str]
    units: list[str]
    ranges: Mapping[int, tuple[float, float]]
    family: str
    p: float | None

    @property
    def full_marks(self) -> list[float]:
        """What a success would be in each column of 0/1 outcomes, or NaN if nothing tells."""
        usual = [
            100.0 if unit == "%" else np.nan if self.objectives.rescaled else 1.0
            for unit in self.units
        ]
        given = {at: sum(ends) for at, ends in self.ranges.items() if 0 in ends}
        return [marks if marks == 100 else given.get(at, marks) for at, marks in enumerate(usual)]

    def scale(self, means: Array) -> Scale:
        """Return the scale that these means get."""
        low, high = means.min(axis=0), means.max(axis=0)
        from_data = ~np.isin(np.arange(len(low)), list(self.ranges))
        if not self.objectives.rescaled:
            for at in np.flatnonzero(from_data & ((low < 0) | (high > 1)))[:1]:
                raise InputError(
                    f"{self.names[at]} has values from {number(low[at])} to {number(high[at])}, "
                    f"outside [0, 1]. Say which columns count, and which way, with --max and --min"
                )
            low[:], high[:], from_data[:] = 0, 1, False
        for objective, ends in self.ranges.items():
            low[objective], high[objective] = sorted(ends)
        constant = from_data & (high - low <= ROUNDING * np.abs(high))
        # A constant column needs some step to check its threshold: one that changes with its unit.
        limits = np.zeros(len(low))
        for objective, requirement in self.objectives.requirements.items():
            limits[objective] = requirement.limit
        stand_in = np.maximum(np.abs(low - limits), np.abs(low))
        width = np.where(constant, np.where(stand_in > 0, stand_in, 1), high - low)
        signs = self.objectives.signs
        worst = np.where(signs > 0, low, high)
        return Scale(self.names, self.units, worst, signs * width, from_data & ~constant, constant)

    def problem(
        self, means: Array, scale: Scale, weights: Array, options: list[str] | None = None
    ) -> Problem:
        """Return the problem on a scale."""
        scaled, thresholds = np.where(scale.constant, 0.0, scale.scaled(means)) + 0.0, {}
        for at, requirement in self.objectives.requirements.items():
            thresholds[at] = float((requirement.limit - scale.worst[at]) / scale.step[at])
            # Beside a huge range, scaling can round a near miss up to the threshold.
            misses = requirement.sign * (means[:, at] - requirement.limit) < 0
            below = np.nextafter(thresholds[at], -np.inf)
            scaled[misses, at] = np.minimum(scaled[misses, at], below)
            # A value equal to its threshold meets it, however a mean or a unit was rounded.
            equal = np.isclose(means[:, at], requirement.limit, rtol=ROUNDING, atol=0)
            scaled[equal, at] = thresholds[at]
        preference = named_preference(self.family, weights, p=self.p)  # checks the weights as given
        if weights[~scale.constant].any():
            preference = named_preference(self.family, weights * ~scale.constant, p=self.p)
        if thresholds:
            feasible = Constrained(preference, thresholds).bind(tuple(self.names)).feasible(scaled)
            lowest = float(preference(scaled)[feasible].min(initial=0))
            preference = Constrained(
                preference, thresholds, lowest - 1 if self.objectives.rescaled else None
            )
        return Problem(scaled, preference, options=options, objectives=self.names)
