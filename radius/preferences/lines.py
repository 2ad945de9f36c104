"""Scores along the way to a ball's corner, for the preferences whose radii have a closed form."""

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from radius.checks import Array


class Lines(NamedTuple):
    """A score that is the highest, or the lowest, of a few straight lines in the radius ρ.

    At a ball's best corner each line is height + slope·ρ, and at its worst height − slope·ρ.
    """

    heights: Sequence[Array | float]
    slopes: Sequence[Array | float]
    highest_counts: bool = True


def rise_to(level: float | Array, rivals: Lines) -> Array:
    """Return the ρ at which the rivals' best corners reach a level."""
    return meeting(Lines([level], [0.0], rivals.highest_counts), rivals)


def fall_to(level: float | Array, winners: Lines) -> Array:
    """Return the ρ at which the winners' worst corners are down to a level."""
    return meeting(winners, Lines([level], [0.0], winners.highest_counts))


def meeting(winners: Lines, rivals: Lines) -> Array:
    """Return the ρ, of either sign, from which the winners' worst is no more than the rivals' best.

    If the highest line counts, each of a winner's lines must be met by one of the rival's. If the
    lowest counts, one of them must be met by all. The arrays broadcast.
    """
    inner, outer = (np.minimum, np.maximum) if winners.highest_counts else (np.maximum, np.minimum)

    def met(height: Array | float, slope: Array | float) -> Array:
        others = zip(rivals.heights, rivals.slopes, strict=True)
        return reduce(inner, (_crossing(height - h, slope + s) for h, s in others))

    return reduce(outer, map(met, winners.heights, winners.slopes, strict=True))


def _crossing(lead: Array | float, speed: Array | float) -> Array:
    """Return when a lead is used up. At a speed of 0 that is never, or else always (−∞)."""
    if np.ndim(speed) == 0 and speed > 0:
        return np.divide(lead, speed)
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        return np.fmax(np.divide(lead, speed), -np.inf)
