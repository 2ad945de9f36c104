"""Exact radii by bisection, for a preference that knows its extreme points in a box.

It calls f, and never a closed form, so the two check each other.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from radius.checks import Array, Mask
from radius.numerics.bisection import bisect
from radius.preferences.monotony import is_claimed, probe_balls
from radius.problem import merit
from radius.radii.balls import FAR, Balls
from radius.radii.solver import Reach, Solver, Uniform

_OCTAVE_HALVINGS, _HALVINGS = 9, 50
_WIDEST_STRIDE = 2.0**64
_BLOCK = 2048
"""Rivals that are bisected together: few enough to stay in the processor's cache."""


class Bisection(Solver):
    @cached_property
    def rivals(self) -> Balls:
        return self.balls[self.rival_rows]

    def max_rho_star(self) -> float:
        def changes(radii: Array) -> Mask:
            return self._lowest(*self.winners.box(radii)) <= self.runner_up_score

        radii = _largest_harmless(changes, *first_guess(self.winners, self.runner_up))
        return float(self.winners.without_dust(radii).max())

    def uniform_radius(self) -> Uniform:
        def changes(radius: Array) -> Mask:
            level = self._lowest(*self.winners.box(radius)).max()
            return self._highest(*self.rivals.box(radius)).max(keepdims=True) >= level

        found = _largest_harmless(changes, *first_uniform_guess(self.winners, self.rivals))
        radius = self.without_dust(found)
        return Uniform(radius, radius)

    def reach(self, rho_star: float) -> Reach:
        inside = self.winners.inner_box(rho_star)
        level = float(self._lowest(*inside).max())
        starts = range(0, max(len(self.rivals), 1), _BLOCK)
        blocks = (self.rivals[start : start + _BLOCK] for start in starts)
        rho = np.concatenate([self._radii_below(level, block) for block in blocks])
        if is_claimed(self.preference):
            closest = np.argsort(rho)[: np.count_nonzero(rho < np.inf)]
            probe_balls(self.preference, *inside, -1)
            probe_balls(self.preference, *self.rivals[closest].inner_box(rho[closest]), 1)
        rho = self.rivals.without_dust(rho)
        return Reach(level, rho, rho)

    def _radii_below(self, level: float, rivals: Balls) -> Array:
        def changes(radii: Array) -> Mask:
            return self._highest(*rivals.box(radii)) >= level

        return _largest_harmless(changes, *first_guess(rivals, self.winners.centres[0]))

    def _lowest(self, low: Array, high: Array) -> Array:
        return merit(self.preference, self.preference.extreme(low, high, -1))

    def _highest(self, low: Array, high: Array) -> Array:
        return self.preference(self.preference.extreme(low, high, 1))


def first_guess(balls: Balls, other: Array) -> tuple[Array, Mask]:
    """Return radii to start from, and which of them surely change the winner.

    An option that moves onto another's mean ties with it, unless an exact value holds it back.
    """
    distances, arrives = balls.distances(other)
    return np.where(arrives | (distances > 0), distances, balls.size()), arrives


def first_uniform_guess(winners: Balls, rivals: Balls) -> tuple[Array, Mask]:
    """Like `first_guess`, for one radius that all the balls have."""
    radii, arrives = first_guess(rivals, winners.centres[0])
    chosen = radii[arrives] if arrives.any() else radii
    return chosen.min(keepdims=True), np.array([arrives.any()])


def grown_until_harmful(changes: Callable[[Array], Mask], radii: Array, is_harmful: Mask) -> Array:
    """Enlarge radii ever faster until the winner changes. Return ∞ where it never does."""
    stride = 4.0
    while (~is_harmful & (radii < np.inf)).any():
        is_harmful = is_harmful | changes(np.minimum(radii, FAR))
        radii = np.where(
            is_harmful, radii, np.where(radii < FAR, np.minimum(radii * stride, FAR), np.inf)
        )
        stride = min(stride**2, _WIDEST_STRIDE)
    return radii


def boundary(changes: Callable[[Array], Mask], harmful: Array) -> tuple[Array, Array]:
    """Return a harmless radius and a harmful one next to it, at or below those that are given.

    Each radius's power of two is found first, so that all get the same relative precision.
    """
    octaves = 2.0**_OCTAVE_HALVINGS

    def changes_at(exponents: Array) -> Mask:
        return changes(harmful * 2**exponents)

    exponents = bisect(changes_at, np.full(len(harmful), -octaves), octaves, _OCTAVE_HALVINGS)[0]
    low = harmful * 2**exponents
    harmless, still_harmful = bisect(changes, low, low, _HALVINGS)
    return np.where(exponents == -octaves, 0, harmless), still_harmful


def _largest_harmless(changes: Callable[[Array], Mask], guess: Array, is_harmful: Mask) -> Array:
    harmful = grown_until_harmful(changes, guess, is_harmful)
    return np.where(harmful == np.inf, np.inf, boundary(changes, np.minimum(harmful, FAR))[0])
