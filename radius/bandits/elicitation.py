"""Which weights agree with a person's picks. This is not in the paper."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from radius.checks import Array, Indices, InputError, Key, Mask, finite_floats, position
from radius.numerics.simplex import weight_grid
from radius.output.cells import Columns, number
from radius.output.text import Result, listing
from radius.preferences import Weighted
from radius.problem import Problem


@dataclass(frozen=True, eq=False, repr=False)
class Agreement(Result):
    """How well each of many weight vectors explains the picks."""

    problem: Problem
    rounds: int
    weights: Array
    """A grid of W × d weights."""
    agreed: Indices
    """In how many rounds each would have picked the same option."""
    regret: Array
    """The regret of the picks under each, from the problem's true means."""
    winner: Indices
    """The truly best option under each."""

    @property
    def closest(self) -> Mask:
        """The weights that explain the most picks."""
        return np.asarray(self.agreed == self.agreed.max())

    @property
    def typical(self) -> Array:
        """The most central of those weights."""
        closest = self.weights[self.closest]
        return closest[np.abs(closest - closest.mean(axis=0)).sum(axis=1).argmin()]

    def stretches(self) -> list[tuple[float, float]]:
        """With two objectives, the separate ranges of the first weight that explain the most."""
        edges = np.flatnonzero(np.diff(self.closest, prepend=False, append=False)).reshape(-1, 2)
        first = self.weights[:, 0].tolist()
        return [(first[start], first[stop - 1]) for start, stop in edges.tolist()]

    def summary(self) -> list[str]:
        closest, most, names = self.closest, self.agreed.max(), self.problem.objectives
        picks = f"all {self.rounds} picks"
        if most < self.rounds:
            picks = f"{most} of {self.rounds} picks (none on the grid agree with more)"
        if len(names) == 2:
            spans = listing([_span(*stretch) for stretch in self.stretches()], most=20)
            weights = f"{spans} for {names[0]}, and the rest for {names[1]}"
        else:
            ranges = zip(names, self.weights[closest].T, strict=True)
            spans = listing([f"{name} {_span(w.min(), w.max())}" for name, w in ranges], most=12)
            weights = f"{closest.sum():,} of the {len(closest):,} tried, which lie within {spans}"
        regret = self.regret[closest]
        best = [self.problem.option_name(at) for at in np.unique(self.winner[closest]).tolist()]
        return [
            f"Weights that agree with {picks}: {weights}.",
            f"Under them the regret of the picks is {_span(regret.min(), regret.max())}, "
            f"and the best option is {' or '.join(best)}.",
        ]

    def columns(self) -> Columns:
        weights = zip(self.problem.objectives, self.weights[self.closest].T, strict=True)
        return {
            **{f"weight of {name}": column for name, column in weights},
            "picks explained": self.agreed[self.closest],
            "regret": self.regret[self.closest],
            "best": [self.problem.option_name(at) for at in self.winner[self.closest].tolist()],
        }


def _span(low: float, high: float) -> str:
    return " to ".join(dict.fromkeys([number(low, 3), number(high, 3)]))


def agreeing_weights(problem: Problem, shown: ArrayLike, picks: Sequence[Key]) -> Agreement:
    """Compare the picks with those of the problem's family of preferences, over a grid of weights.

    Args:
        problem: A problem with a weighted preference, whose own weights are not used.
        shown: The rounds × K × d samples that the picks were made from.
        picks: The option picked in each round, by position or name.

    Returns:
        An `Agreement`, with W × d `weights` and how many picks each `agreed` with.

    >>> problem = Problem([[1, 0], [0, 1]])
    >>> agreement = agreeing_weights(problem, [[[3, 0], [0, 1]]], picks=[0])
    >>> float(agreement.weights[agreement.closest, 0].min().round(2))
    0.25
    """
    family, samples = problem.preference, finite_floats(shown, "the samples shown")
    if not isinstance(family, Weighted):
        raise InputError("agreeing weights need a weighted preference without thresholds")
    if not len(picks) or samples.shape != (len(picks), *problem.means.shape):
        raise InputError(
            f"each pick needs the {problem.means.shape} samples that were shown for it"
        )
    picked = [position(pick, problem.options, "option") for pick in picks]
    objectives = len(problem.objectives)
    weights = weight_grid(objectives, 500 if objectives == 2 else 70)
    agreed = np.zeros(len(weights), dtype=np.intp)
    for points, pick in zip(samples, picked, strict=True):
        scores = family.scores_under(weights, points)
        agreed += scores[:, pick] == scores.max(axis=1)
    values = family.scores_under(weights, problem.means)
    regret = (values.max(axis=1, keepdims=True) - values[:, picked]).sum(axis=1)
    return Agreement(problem, len(picked), weights, agreed, regret, values.argmax(axis=1))
