"""What a user should know about how the table was taken."""

import numpy as np

from radius.decision.fragility import noisy_ranges, range_advice
from radius.decision.measurements import Measurements
from radius.decision.scale import Scale, Scoring
from radius.display import listing


def table_notes(measured: Measurements, scoring: Scoring, scale: Scale) -> list[str]:
    """Return notes on constant columns, repeated names, and ranges that look wrong."""
    objectives, notes = scoring.objectives, []
    if constant := [scale.objectives[at] for at in np.flatnonzero(scale.constant)]:
        required = scale.constant[list(objectives.requirements)].any()
        checked = " Its threshold is still checked." if required else ""
        notes.append(f"Constant, and so left out of the score: {listing(constant, 10)}.{checked}")
    if not measured.runs and len(set(measured.options)) < len(measured.options):
        notes.append(
            "Some names repeat, and each row counts as an option. If they are runs, use --runs."
        )
    for at, ends in scoring.ranges.items():
        means = measured.means[:, at]
        if means.max() < min(ends) or means.min() > max(ends):
            notes.append(
                f"Every mean of {scale.objectives[at]} is outside its --range. Is the unit right?"
            )
    scored = (objectives.weights > 0) & ~scale.constant
    noisy = noisy_ranges(measured, np.flatnonzero(scored & scale.from_data))
    if scored.sum() > 1 and len(noisy):
        names = listing([scale.objectives[at] for at in noisy])
        notes.append(f"The range of {names} is within the noise. {range_advice(scale, noisy)}")
    return notes
