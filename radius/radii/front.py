"""The front's radius: how far the estimates may be off before the Pareto front changes.

It needs no preference, and is not in the paper. An option a on the front is overtaken by b once b
has made up a's lead in every objective. A dominated one enters once it has passed each option that
dominates it in some objective. Both sides of a lead may be off, so a lead lasts to the radius
lead/(w_a + w_b).
"""

from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from radius.checks import Array, Indices, InputError, Mask
from radius.output.cells import Columns, number
from radius.output.text import Result, rounded_down, subject
from radius.pareto import dominates, pareto_mask
from radius.problem import Problem
from radius.radii.balls import FAR, Balls, checked_balls
from radius.radii.witness import Witness

_PAIRS_AT_ONCE = 250_000
_SAMPLE = 8
_FILTER_AFTER = 8  # neighbours. If many more are near, one sort rules most options out
_SMALLER = 1 - 1e-10  # a radius must be below the least so far by this much, to be looked for
_OVERSHOOT = 1e-11


class _Change(NamedTuple):
    radius: float = np.inf
    option: int | None = None
    other: int | None = None


@dataclass(frozen=True, eq=False, repr=False)
class FrontRadius(Result):
    problem: Problem
    balls: Balls
    on_front: Mask
    radius: float
    """The front stays the same while every error is below this, times its width."""
    option: int | None
    """The position of the first option to enter or leave, or None if none can."""
    other: int | None
    """The option that overtakes it, or else the last that dominates it."""

    @property
    def enters(self) -> bool:
        """Whether the first change is that an option enters the front, and not that one leaves."""
        return self.option is not None and not self.on_front[self.option]

    def change(self) -> str:
        """Say who enters or leaves first."""
        if self.option is None or self.other is None:
            return "no option can enter or leave it"
        option, other = (subject(self.problem.option_name(at)) for at in (self.option, self.other))
        if self.enters:
            return f"{option} would enter it first, by passing {other}"
        return f"{option} would leave it first, overtaken by {other}"

    def witness(self) -> Witness:
        """Return estimates, just beyond the radius, whose front is another."""
        if self.option is None:
            raise InputError("no estimates can change the front, so there is no witness")
        balls, option = self.balls, self.option
        moves = np.zeros(balls.centres.shape)
        leads = _lead_radii(balls, np.arange(len(balls)), np.array(option))
        if self.enters:
            above = np.flatnonzero(dominates(balls.centres, balls.centres[option]))
            passed_in = np.fmin(leads[above], np.inf).argmin(axis=1)
            moves[above, passed_in], moves[option, passed_in] = -1, 1
        else:
            caught_up_in = balls.centres[self.other] <= balls.centres[option]
            moves[self.other], moves[option] = caught_up_in, -1.0 * caught_up_in
        widths = np.broadcast_to(balls.widths, moves.shape)[moves != 0]
        size = float(np.abs(balls.centres[moves != 0]).max()) or 1.0
        radius = self.radius + _OVERSHOOT * max(self.radius, size / widths[widths > 0].min())
        return _FrontWitness(self.problem, balls.at(radius, moves), option, self.enters)

    def summary(self) -> list[str]:
        count = f"The Pareto front has {self.on_front.sum():,} of {len(self.on_front):,} options"
        if self.option is None:
            return [f"{count}, and {self.change()}."]
        unit = "" if (self.balls.widths == 1).all() else " times its width"
        limit = number(rounded_down(self.radius))
        return [
            f"{count}. It stays the same while every error is below {limit}{unit}.",
            f"Beyond that, {self.change()}.",
        ]

    def columns(self) -> Columns:
        return {"option": self.problem.options, "on the front": self.on_front}


@dataclass(frozen=True, eq=False, repr=False)
class _FrontWitness(Witness):
    option: int
    enters: bool

    def outcome(self) -> str:
        name = subject(self.problem.option_name(self.option))
        return f"{name} would {'enter' if self.enters else 'leave'} the Pareto front"


def front_radius(means: ArrayLike | Problem, *, widths: ArrayLike | None = None) -> FrontRadius:
    """Find how far all the estimates may be off before the Pareto front changes.

    Args:
        means: K × d means, or a `Problem`, whose preference plays no part.
        widths: As for `preference_radii`.

    Returns:
        A `FrontRadius`, with `radius` and `witness()`.

    >>> front_radius([[1, 0], [0, 1], [0.25, 0.75]]).radius
    0.125
    """
    problem = means if isinstance(means, Problem) else Problem(means)
    balls, on_front = checked_balls(problem.means, widths), pareto_mask(problem)
    change = _first_to_leave(balls, on_front, _first_to_enter(balls, on_front))
    return FrontRadius(problem, balls, on_front, *change)


def _lead_radii(balls: Balls, ahead: Indices, behind: Indices) -> Array:
    """Return ... × d radii up to which options keep their leads. Equal exact values give NaN."""
    first, second = balls[ahead], balls[behind]
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        return (first.centres - second.centres) / (first.widths + second.widths)


def _first_to_enter(balls: Balls, on_front: Mask) -> _Change:
    """Take the least radius of a few dominated options, and rule out all that outlast it.

    An option outlasts a radius if its best corner is dominated by another's worst, which one sort
    shows for all. Each round thus leaves a small part of the options.
    """
    everyone, candidates = np.arange(len(balls)), np.flatnonzero(~on_front)
    # Where all have the same widths, an option is held off longest by one on the front.
    guards = np.flatnonzero(on_front) if balls.widths.ndim == 1 else everyone
    first, rng, suspects = _Change(), np.random.default_rng(0), candidates
    while len(suspects) and first.radius > 0:
        sample = rng.choice(suspects, min(len(suspects), _SAMPLE), replace=False)
        for option in sample.tolist():
            above = guards[dominates(balls.centres[guards], balls.centres[option])]
            radii = np.fmin(_lead_radii(balls, above, np.array(option)), np.inf).min(axis=1)
            if radii.max() < first.radius:
                first = _Change(float(radii.max()), option, int(above[radii.argmax()]))
        candidates = candidates[~np.isin(candidates, sample)]
        radius = min(first.radius * _SMALLER, FAR)
        suspects = _exposed(balls, radius, guards, candidates)
    return first


def _exposed(balls: Balls, radius: float, guards: Indices, options: Indices) -> Indices:
    """Return the options whose best corner is on the front of those and the guards' worst."""
    corners = np.vstack([balls[guards].box(radius)[0], balls[options].box(radius)[1]])
    return options[pareto_mask(corners.clip(-FAR, FAR, out=corners))[len(guards) :]]


def _first_to_leave(balls: Balls, on_front: Mask, first: _Change) -> _Change:
    """Return the earlier of a change and the first option to leave.

    An option on the front equals each other one, or leads it somewhere. So the one that overtakes
    it first is equal to it, or lies just below it in the order of some objective.
    """
    front = np.flatnonzero(on_front)
    widths = np.broadcast_to(balls.widths, balls.centres.shape)
    can_move = np.any(widths > 0, axis=1)
    first = _earlier(first, balls, *_equal_pairs(balls.centres, front, can_move))
    for objective, values in enumerate(balls.centres.T):
        order, widest = np.argsort(values), widths[:, objective].max()
        ordered, options = values[order], front
        # The others from `lowest` up to `below`, in that order, are near enough to matter.
        below, count = np.searchsorted(ordered, values[front]) - 1, 1
        while len(options) and widest > 0:
            radius = min(first.radius * _SMALLER, FAR)
            window = radius * (widths[options, objective] + widest)
            lowest = np.searchsorted(ordered, values[options] - window)
            is_near = below >= lowest
            if count == _FILTER_AFTER and (below - lowest).sum() > _FILTER_AFTER * len(balls):
                is_near &= _threatened_from_below(balls, radius, options, objective)
            options, below = options[is_near], below[is_near]
            step = min(count, 1 + _PAIRS_AT_ONCE // (1 + len(options)))
            others = order[(below[:, None] - np.arange(step)).clip(0)]
            first = _earlier(first, balls, options.repeat(step), others.ravel())
            below, count = below - step, min(2 * count, _PAIRS_AT_ONCE)
    return first


def _threatened_from_below(balls: Balls, radius: float, options: Indices, objective: int) -> Mask:
    """Say which options one that is lower in this objective can overtake in all the others."""
    worst, best = balls[options].box(radius)[0], balls.box(radius)[1]
    ranks = np.unique(balls.centres[:, objective], return_inverse=True)[1]
    worst[:, objective], best[:, objective] = 0.5 - ranks[options], -ranks
    return ~pareto_mask(np.vstack([worst, best]).clip(-FAR, FAR))[: len(options)]


def _equal_pairs(points: Array, front: Indices, can_move: Mask) -> tuple[Indices, Indices]:
    """Return neighbours among equal options, of which at least one is not wholly exact."""
    order = front[np.lexsort(points[front].T)]
    options, others = order[:-1], order[1:]
    is_pair = (points[options] == points[others]).all(axis=1) & (
        can_move[options] | can_move[others]
    )
    return options[is_pair], others[is_pair]


def _earlier(first: _Change, balls: Balls, options: Indices, others: Indices) -> _Change:
    """Return the first time that one of the others overtakes its option, if that is earlier."""
    radii = reduce(np.fmax, _lead_radii(balls, options, others).T, np.zeros(len(options)))
    if not len(radii) or radii.min() >= first.radius:
        return first
    at = radii.argmin()
    return _Change(float(radii[at]), int(options[at]), int(others[at]))
