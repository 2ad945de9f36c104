"""The preference's own margin: how far its weights and thresholds can move, and who wins then."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from radius.checks import Array, Indices, InputError, Mask
from radius.numerics.simplex import weight_grid
from radius.output.cells import Columns
from radius.output.text import Result, listing
from radius.pareto import pareto_mask
from radius.preferences import Constrained, Weighted
from radius.problem import TIE, Problem

_SCORES_AT_ONCE = 2_000_000
_EDGE = 1e-9  # weights stay this far from 0 and 1, where an objective would drop out


class Edge(NamedTuple):
    """Where the winner changes, and to whom: no one, if nothing is feasible there."""

    at: float
    best: tuple[str, ...]


class Margin(NamedTuple):
    """How far one setting can fall and rise. None means without limit."""

    objective: int
    now: float
    down: Edge | None
    up: Edge | None


def weight_margins(problem: Problem, contenders: Mask, movable: Mask) -> list[Margin]:
    """Move each weight alone, with the others keeping their proportions. Only `contenders` can win.

    The nearest change is found on a grid that zooms in on it. That is exact for a linear
    preference; for others a change confined to under 2% of the way could be missed.
    """
    family, options = (
        _family(problem),
        np.flatnonzero(contenders & problem.feasible | problem.optimal),
    )
    optimal, margins = problem.optimal[options], []
    for objective in np.flatnonzero(movable).tolist():
        own = np.arange(len(movable)) == objective
        rest, used = np.where(own, 0, family.weights), own | (family.weights > 0)
        if not rest.any():
            continue
        line, points = np.array([rest / rest.sum(), own])[:, used], problem.means[options][:, used]
        now = float(family.weights[objective])
        edges: list[Edge | None] = []
        for end in (min(now, _EDGE), 1 - _EDGE):
            found = None if end == now else _first_change(family, line, points, optimal, now, end)
            if found:
                edges.append(Edge(found[0], _names(problem, options[found[1]])))
            else:
                edges.append(None)
        margins.append(Margin(objective, now, *edges))
    return margins


def _first_change(
    family: Weighted, line: Array, points: Array, optimal: Mask, start: float, end: float
) -> tuple[float, Mask] | None:
    found = None
    for _ in range(5):
        shares = np.linspace(start, end, 51)[1:]
        scores = family.scores_under(np.column_stack([1 - shares, shares]) @ line, points)
        best = scores >= scores.max(axis=1, keepdims=True) - TIE
        changed = np.flatnonzero(~best[:, optimal].all(axis=1))
        if not len(changed):
            break
        end = float(shares[changed[0]])
        start = float(shares[changed[0] - 1]) if changed[0] else start
        found = end, best[changed[0]]
    return found


def threshold_margins(problem: Problem) -> list[Margin]:
    """Move each threshold alone: out until a better option passes, in until a winner fails."""
    preference, margins = problem.preference, []
    if not isinstance(preference, Constrained):
        return []
    scores = preference.inner(problem.means)
    met = np.array([each.margins(problem.means) >= 0 for each in preference.limits])
    best = scores[problem.optimal].max(initial=-np.inf)
    tie = TIE * preference.magnitude(problem.means[scores.argmax()])

    def best_of(allowed: Mask) -> tuple[str, ...]:
        top = scores[allowed].max(initial=-np.inf)
        return _names(problem, np.flatnonzero(allowed & (scores >= top - tie)))

    for place, (objective, sign, now) in enumerate(preference.limits):
        values = sign * problem.means[:, objective]
        others_met = np.delete(met, place, axis=0).all(axis=0)
        looser = stricter = None
        if (better := others_met & (scores > best + tie)).any():
            limit = float(values[better].max())
            looser = Edge(sign * limit, best_of(others_met & (values >= limit)))
        if problem.optimal.any():
            limit = float(values[problem.optimal].min())
            stricter = Edge(sign * limit, best_of(others_met & (values > limit)))
        down, up = (looser, stricter) if sign > 0 else (stricter, looser)
        margins.append(Margin(objective, now, down, up))
    return margins


@dataclass(frozen=True, eq=False, repr=False)
class WeightMap(Result):
    """The winner over a grid of all the weights on two or three objectives."""

    problem: Problem
    objectives: Indices
    steps: int
    weights: Array
    """The rows of `simplex.weight_grid`."""
    winner: Indices

    @property
    def current(self) -> Array:
        """The problem's own weights on these objectives."""
        return _family(self.problem).weights[self.objectives]

    def summary(self) -> list[str]:
        names = listing([self.problem.objectives[at] for at in self.objectives])
        return [f"The share of all weights on {names} under which each option wins."]

    def columns(self) -> Columns:
        options, counts = np.unique(self.winner, return_counts=True)
        order = np.argsort(-counts, kind="stable")
        return {
            "option": _names(self.problem, options[order]),
            "share": counts[order] / len(self.winner),
        }


def mapped_objectives(problem: Problem) -> Indices | None:
    """Return the two or three objectives that a weight map would show, if one can be drawn."""
    if not isinstance(problem.preference.unconstrained, Weighted):
        return None
    varying = np.ptp(problem.means, axis=0) > 0
    weighted = _family(problem).weights > 0
    for choice in (varying & weighted, varying | weighted):
        if 2 <= choice.sum() <= 3 and choice[weighted].all() and problem.best:
            return np.flatnonzero(choice)
    return None


def weight_map(problem: Problem) -> WeightMap:
    """Return who wins under every weight, for two or three objectives.

    Args:
        problem: A problem with a weighted preference.

    Returns:
        A `WeightMap`, with W × objectives `weights` and the W positions in `winner`.

    >>> weight_map(Problem([[1, 0], [0, 1]])).columns()["share"]
    array([0.5, 0.5])
    """
    objectives = mapped_objectives(problem)
    if objectives is None:
        raise InputError(
            "a weight map needs two or three weighted objectives, and a feasible option"
        )
    options = np.flatnonzero(problem.feasible)
    options = options[pareto_mask(problem.means[options][:, objectives])]
    points, steps = problem.means[options][:, objectives], 1000 if len(objectives) == 2 else 150
    steps = min(steps, max(10, int((2e8 / len(options)) ** (1 / (len(objectives) - 1)))))
    weights = weight_grid(len(objectives), steps)
    pieces = np.array_split(weights, math.ceil(len(weights) * len(options) / _SCORES_AT_ONCE))
    winners = [_family(problem).scores_under(piece, points).argmax(axis=1) for piece in pieces]
    return WeightMap(problem, objectives, steps, weights, options[np.concatenate(winners)])


def _family(problem: Problem) -> Weighted:
    family = problem.preference.unconstrained
    if not isinstance(family, Weighted):
        raise InputError("this preference has no weights")
    return family


def _names(problem: Problem, options: Indices) -> tuple[str, ...]:
    return tuple(map(problem.option_name, options.tolist()))
