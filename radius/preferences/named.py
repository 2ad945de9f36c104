"""Preferences by name, as the command line, the dashboard and `decide` ask for them."""

from radius.checks import InputError
from radius.preferences.base import FAMILIES, Preference, Weights
from radius.preferences.constrained import Constrained, Thresholds
from radius.preferences.lp import Lp


def named_preference(
    family: str,
    weights: Weights,
    *,
    p: float | None = None,
    thresholds: Thresholds | None = None,
    floor: float | None = None,
) -> Preference:
    """Return the weighted family of this name, within thresholds if there are any."""
    if family not in FAMILIES:
        raise InputError(f"there is no preference {family!r}: choose from {', '.join(FAMILIES)}")
    if p is not None and family != Lp.family:
        raise InputError(f"p belongs to the lp preference, not to {family}")
    preference = FAMILIES[family](weights) if p is None else Lp(weights, p)
    return Constrained(preference, thresholds, floor) if thresholds else preference
