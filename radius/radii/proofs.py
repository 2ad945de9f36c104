"""Proofs that a function stays below a goal in a box, by branch and bound.

A box whose enclosure is below the goal is done. Any other is split, and its most promising point is
tried, until all the parts are done, a point reaches the goal, or the effort is spent.
"""

from typing import NamedTuple

import numpy as np

from radius.checks import Array, Indices, Mask
from radius.numerics.enclosure import enclose
from radius.numerics.intervals import add, multiply, negative, outward, point
from radius.numerics.programs import Program
from radius.preferences import Preference

_MOST_BOXES = 2_000_000  # that may be open at once
_VALUES_AT_ONCE = 400_000  # boxes × steps in one enclosure
_FEW_BOXES = 128  # NumPy takes about as long for so many as for one
_USUAL_STEPS = 60  # a longer program gets fewer boxes


class Effort(NamedTuple):
    """What may be spent on each box."""

    depth: int
    parts: int


class Outcome(NamedTuple):
    """A box may be neither proved nor refuted."""

    proved: Mask
    refuted: Mask
    points: Array
    """For a box that is refuted, a point that reaches the goal."""


class _Parts(NamedTuple):
    """Parts of boxes, each with the number of the box that it is from."""

    low: Array
    high: Array
    box: Indices

    def select(self, rows: slice | Mask) -> _Parts:
        return _Parts(self.low[rows], self.high[rows], self.box[rows])


def prove_below(
    program: Program, sign: int, low: Array, high: Array, goal: float, effort: Effort
) -> Outcome:
    """Try to show that sign·f < goal throughout each of n closed boxes, given their corners."""
    effort = effort._replace(parts=effort.parts // (1 + len(program.steps) // _USUAL_STEPS))
    outcome = Outcome(np.ones(len(low), bool), np.zeros(len(low), bool), low.copy())
    is_used = np.isin(np.arange(program.objectives), program.used)
    middle = (low + high) / 2
    low, high = np.where(is_used, low, middle), np.where(is_used, high, middle)
    # Most boxes are done at the first look, so that is taken at them all together.
    parts = _open_parts(program, sign, _Parts(low, high, np.arange(len(low))), goal, outcome)[0]
    size = _MOST_BOXES // effort.parts
    for start in range(0, len(parts.box), size):
        block = parts.select(slice(start, start + size))
        _branch(program, sign, block, goal, effort, high - low, outcome)
    return outcome._replace(proved=outcome.proved & ~outcome.refuted)


def score_bounds(preference: Preference, low: Array, high: Array, sign: int) -> Array:
    """Return the most (sign 1) or least (−1) that a preference can score in boxes.

    Thresholds are left aside. The bound is infinite for a function of which nothing is known.
    """
    inner = preference.unconstrained
    if inner.knows_extremes:
        return inner(inner.extreme(low, high, sign))
    if (program := inner.program()) is None:
        return np.full(low.shape[:-1], sign * np.inf)
    corners = (corner.reshape(-1, program.objectives) for corner in (low, high))
    return sign * _in_chunks(program, sign, *corners).bounds.reshape(low.shape[:-1])


def _branch(
    program: Program,
    sign: int,
    parts: _Parts,
    goal: float,
    effort: Effort,
    sizes: Array,
    outcome: Outcome,
) -> None:
    """Split parts until they are done. Record in `outcome` each box of which some are not."""
    spent = np.zeros(len(sizes), dtype=np.intp)
    for _ in range(effort.depth):
        parts, shares = _open_parts(program, sign, parts, goal, outcome)
        np.add.at(spent, parts.box, 1)
        extents = (parts.high - parts.low) / np.where(sizes > 0, sizes, np.inf)[parts.box]
        is_hopeless = (spent[parts.box] > effort.parts) | ~extents.any(axis=1)
        outcome.proved[parts.box[is_hopeless]] = False
        kept = outcome.proved[parts.box]
        if not kept.any():
            return
        parts = _split(parts.select(kept), shares[kept], extents[kept])
    outcome.proved[parts.box] = False


def _open_parts(
    program: Program, sign: int, parts: _Parts, goal: float, outcome: Outcome
) -> tuple[_Parts, Array]:
    """Return the parts that are still open, with their `shares`. Record those that refute a box."""
    look = _in_chunks(program, sign, parts.low, parts.high)
    values = sign * np.fmax(program.run(look.points.T), -np.inf)
    found = np.flatnonzero(values >= goal)
    found = found[np.argsort(values[found])]  # so that each box keeps its highest
    outcome.refuted[parts.box[found]], outcome.points[parts.box[found]] = True, look.points[found]
    is_open = ~(look.bounds < goal) & ~outcome.refuted[parts.box]
    return _Parts(look.low, look.high, parts.box).select(is_open), look.shares[is_open]


class _Look(NamedTuple):
    """What one enclosure tells of sign·f in each part."""

    bounds: Array
    points: Array
    """The most promising point."""
    low: Array
    high: Array
    """With `low`, the face of the part that holds its highest value."""
    shares: Array
    """How much of the bound's excess is due to each objective."""


def _in_chunks(program: Program, sign: int, low: Array, high: Array) -> _Look:
    size = _VALUES_AT_ONCE // (len(program.steps) + program.objectives) + 1
    starts = range(0, max(len(low), 1), size)
    with np.errstate(all="ignore"):
        looks = [_look(program, sign, low[at : at + size], high[at : at + size]) for at in starts]
    return _Look(*map(np.concatenate, zip(*looks, strict=True)))


def _look(program: Program, sign: int, low: Array, high: Array) -> _Look:
    """Bound sign·f by its enclosure, and by the mean value form f(c) + Σ slope_i·(x_i − c_i)."""
    values, is_regular, slopes = enclose(program, low, high)
    if sign < 0:
        values, slopes = negative(values), negative(slopes)
    rises, falls = (is_regular[:, None] & each for each in (slopes[0] >= 0, slopes[1] <= 0))
    low, high = np.where(rises & ~falls, high, low), np.where(falls, low, high)

    # The centre c that makes that bound least (Baumann 1988).
    weights = np.nan_to_num(slopes[1] / (slopes[1] - slopes[0]), nan=0.5)
    weights = np.where(is_regular[:, None], np.clip(weights, 0, 1), 0.5)
    centres = np.clip(low + weights * (high - low), low, high)
    offsets = outward(np.array([low - centres, high - centres]).reshape(2, -1))
    excess = multiply(slopes.reshape(2, -1), offsets)[1].reshape(low.shape)
    at_centres = enclose(program, centres, centres, slopes=False).values
    at_centres = at_centres if sign > 0 else negative(at_centres)
    by_slopes = add(at_centres, point(excess.sum(axis=1) * (1 + 1e-12)))[1]
    bounds = np.where(is_regular, np.fmin(values[1], by_slopes), values[1])
    return _Look(bounds, centres, low, high, excess)


def _split(parts: _Parts, shares: Array, extents: Array) -> _Parts:
    """Cut each part across the objective with the largest share, or else its longest side."""
    is_unbounded = np.isinf(shares)
    shares = np.where(is_unbounded.any(axis=1, keepdims=True), is_unbounded * extents, shares)
    objective = np.where(shares.any(axis=1), shares.argmax(axis=1), extents.argmax(axis=1))
    pieces = int(np.clip(_FEW_BOXES // len(objective), 2, 16))
    each = np.arange(len(objective))
    cuts = np.linspace(parts.low[each, objective], parts.high[each, objective], pieces + 1)
    low, high = np.tile(parts.low, (pieces, 1, 1)), np.tile(parts.high, (pieces, 1, 1))
    low[:, each, objective], high[:, each, objective] = cuts[:-1], cuts[1:]
    return _Parts(np.concatenate(low), np.concatenate(high), np.tile(parts.box, pieces))
