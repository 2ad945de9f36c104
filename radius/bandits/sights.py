"""What plays show to a policy, worked out beforehand as far as that saves time.

In the simulator's inner loop a call to NumPy costs more than its arithmetic. So each way here takes
the luck of many episodes and returns a row for each, from which `seen` reads in few calls.
"""

import math

import numpy as np

from radius.bandits.environment import Environment
from radius.bandits.thompson import ThompsonPolicy
from radius.checks import Array, Indices

_TABLE_CELLS = 2_500


class Sights:
    """The plain way: each episode's outcomes are worked out when it is played.

    `options` are the problem's, in the posterior's order. What is played is a position in them.
    """

    def __init__(
        self, policy: ThompsonPolicy, environment: Environment, repetitions: int, options: Indices
    ) -> None:
        self._encode, self._outcomes = policy.model.encode, environment.outcomes
        self._options = options

    def shown_by(self, played: Indices, luck: Array) -> Array:
        """Return what these plays show with this luck, in the posterior's coordinates."""
        options = self._options[played]
        return self._encode(options, self._outcomes(options, luck))

    def rows(self, luck: Array) -> Array:
        """Return one row for each episode."""
        return np.ascontiguousarray(luck.swapaxes(0, 1))

    def seen(self, row: Array, played: Indices, cells: Indices) -> Array:
        """Return what these plays show, for these cells of the posterior."""
        return self.shown_by(played, row).ravel()


class _Sums(Sights):
    """If an outcome is the means plus luck, a linear model can encode the two apart."""

    def __init__(
        self, policy: ThompsonPolicy, environment: Environment, repetitions: int, options: Indices
    ) -> None:
        super().__init__(policy, environment, repetitions, options)
        self._every = np.tile(np.arange(len(options)), (repetitions, 1))
        self._means = self.shown_by(self._every, np.zeros((environment.shape[1], 1, 1))).ravel()

    def rows(self, luck: Array) -> Array:
        return self._encode(self._every, luck).swapaxes(0, 1).reshape(luck.shape[1], -1)

    def seen(self, row: Array, played: Indices, cells: Indices) -> Array:
        seen = self._means[cells]
        seen += row
        return seen


class _Table(Sights):
    """A row holds what every option would show, were it played."""

    def __init__(
        self, policy: ThompsonPolicy, environment: Environment, repetitions: int, options: Indices
    ) -> None:
        super().__init__(policy, environment, repetitions, options)
        self._every = np.arange(len(options))[:, None, None]
        places = np.arange(policy.model.precision.size * repetitions)
        self._place_of_cell = places.reshape(-1, len(options), repetitions).swapaxes(1, 2).ravel()

    def rows(self, luck: Array) -> Array:
        seen = self.shown_by(self._every, luck[:, None])  # episodes come third
        return seen.transpose(2, 0, 1, 3).reshape(luck.shape[1], -1)

    def seen(self, row: Array, played: Indices, cells: Indices) -> Array:
        return row[self._place_of_cell[cells]]


def quickest_sights(
    policy: ThompsonPolicy, environment: Environment, repetitions: int, options: Indices
) -> Sights:
    """Return the quickest way that this policy and noise allow. All give the same values."""
    if policy.is_linear and environment.adds_luck:
        return _Sums(policy, environment, repetitions, options)
    is_small = repetitions * math.prod(environment.shape) <= _TABLE_CELLS
    way = _Table if policy.is_cheap and is_small and environment.is_built_in else Sights
    return way(policy, environment, repetitions, options)
