"""What stops a ball from growing: a rival, a threshold or the floor."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from radius.checks import Array, Indices
from radius.output.text import subject
from radius.preferences import Constrained
from radius.problem import Problem


@dataclass(frozen=True)
class Limit:
    """`name` is an option's, or for a threshold its objective's."""

    kind: Literal["rival", "winner", "threshold", "none"]
    name: str = ""

    def __str__(self) -> str:
        if self.kind == "threshold":
            return f"the threshold on {self.name}"
        return "nothing" if self.kind == "none" else subject(self.name)


def winner_limit(problem: Problem, radius: float, rival: int) -> Limit:
    """Say what limits the winners' ball at this radius, given the rival that is closest."""
    winners = np.flatnonzero(problem.optimal)
    touched = _touched_thresholds(problem, winners, np.full(len(winners), radius)).max()
    if touched >= 0:
        return Limit("threshold", problem.objectives[touched])
    return Limit("rival", problem.option_name(rival))


def rival_limits(problem: Problem, rho: Array) -> list[Limit]:
    """Say what limits each option's ball as a rival: the winner's level, or a threshold."""
    choices = [Limit("threshold", objective) for objective in problem.objectives]
    choices.append(Limit("winner", problem.option_name(int(problem.optimal.argmax()))))
    return [choices[at] for at in _touched_thresholds(problem, np.arange(len(rho)), rho).tolist()]


def _touched_thresholds(problem: Problem, options: Indices, radii: Array) -> Indices:
    """Return the objective whose threshold each ball ends on, or −1."""
    preference, means = problem.preference, problem.means[options]
    if not isinstance(preference, Constrained):
        return np.full(len(options), -1)
    touches = np.isclose(np.abs(preference.slack(means)), radii, rtol=1e-9, atol=1e-14)
    return np.where(touches, preference.tightest(means), -1)
