"""Quick probes of a user's claim that a preference is monotone. They can only disprove it."""

import numpy as np

from radius.checks import Array, InputError
from radius.output.cells import number
from radius.preferences.base import Preference

_PROBES = 256
_ROUNDING = 1e-9


def is_claimed(preference: Preference) -> bool:
    """Say whether the preference is monotone on a user's word alone."""
    return preference.monotone and preference.unconstrained.probed


def probe_box(preference: Preference, low: Array, high: Array) -> None:
    """Refuse a claim that fails for some pair of points in the box from `low` to `high`."""
    rng = np.random.default_rng(0)
    lower = rng.uniform(low, high, (_PROBES, len(low)))
    # One objective rises at a time, so that a gain in another cannot hide the loss.
    rises = np.eye(len(low))[np.arange(_PROBES) % len(low)] * rng.random((_PROBES, 1))
    _refuse_fall(preference, lower, lower + rises * (high - lower))


def probe_balls(preference: Preference, low: Array, high: Array, sign: int) -> None:
    """Refuse a claim if a ball's highest (sign 1) or lowest (−1) score is not at that corner.

    The balls are given by their corners, and only the first few hundred are probed.
    """
    balls = np.resize(np.arange(len(low))[:_PROBES], 4 * _PROBES if len(low) else 0)
    low, high = low[balls], high[balls]
    # Clipping puts most probes on a face or a corner.
    shares = np.random.default_rng(0).normal(0.5, 1, low.shape)
    inside, corner = np.clip(low + shares * (high - low), low, high), high if sign > 0 else low
    if sign > 0:
        _refuse_fall(preference, inside, corner)
    else:
        _refuse_fall(preference, corner, inside)


def _refuse_fall(preference: Preference, lower: Array, higher: Array) -> None:
    """Raise if a point scores less than its partner, which is no higher in any objective."""
    f = preference.unconstrained
    before, after = f(lower), f(higher)
    size = np.abs(before[np.isfinite(before)])
    slack = _ROUNDING * np.median(size) if len(size) else 0.0
    fell = (after < before - slack) & ~np.isclose(after, before, rtol=_ROUNDING, atol=0)
    if fell.any():
        at = int(fell.argmax())
        raise InputError(
            f"the preference is declared monotone, but its score falls from "
            f"{_scored(before[at], lower[at])} to {_scored(after[at], higher[at])}: "
            f"leave the declaration out"
        )


def _scored(score: float, point: Array) -> str:
    value = "NaN" if np.isneginf(score) else number(score)
    return f"{value} at ({', '.join(number(x, 4) for x in point.tolist())})"
