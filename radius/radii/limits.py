"""What stops a ball from growing: a rival, a threshold or the floor."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from radius.checks import Array, Indices
from radius.output.text import subject
from radius.preferences import Constrained
from radius.problem import Problem
from radius.radii.balls import Balls


@dataclass(frozen=True)
class Limit:
    """`name` is an option's, or for a threshold its objective's."""

    kind: Literal["rival", "winner", "threshold", "none"]
    name: str = ""

    def __str__(self) -> str:
        if self.kind == "threshold":
            return f"the threshold on {self.name}"
        return "nothing" if self.kind == "none" else subject(self.name)


def winner_limit(problem: Problem, balls: Balls, radius: float, rival: int) -> Limit:
    """Say what limits the winners' ball at this radius, given the rival that is closest."""
    touched = _touched_thresholds(problem, balls[problem.optimal], radius).max()
    if touched >= 0:
        return Limit("threshold", problem.objectives[touched])
    return Limit("rival", problem.option_name(rival))


def rival_limits(problem: Problem, balls: Balls, rho: Array) -> list[Limit]:
    """Say what limits each option's ball as a rival: the winner's level, or a threshold."""
    choices = [Limit("threshold", objective) for objective in problem.objectives]
    choices += [Limit("none"), Limit("winner", problem.option_name(int(problem.optimal.argmax())))]
    places = np.where(rho == np.inf, -2, _touched_thresholds(problem, balls, rho))
    return [choices[at] for at in places.tolist()]


def _touched_thresholds(problem: Problem, balls: Balls, radii: Array | float) -> Indices:
    """Return the objective whose threshold each ball ends on, or −1."""
    preference, centres, widths = problem.preference, balls.centres, balls.widths
    if not isinstance(preference, Constrained):
        return np.full(len(balls), -1)
    touches = np.isclose(np.abs(preference.slack(centres, widths)), radii, rtol=1e-6, atol=1e-14)
    return np.where(touches, preference.tightest(centres, widths), -1)
