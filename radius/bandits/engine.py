"""The simulator's inner loop: one group of repetitions, played side by side.

It has two gaits with the same distribution. `step` plays an episode at a time. Late in a run with
few repetitions, NumPy's cost per call outweighs the arithmetic, and the leader is played almost
always. `stride` then supposes that it is, tries a window of episodes at once, and keeps them up to
the first play of another option. The draws past that play have influenced nothing, and are dropped.
"""

from concurrent.futures import Executor

import numpy as np

from radius.bandits.environment import Environment
from radius.bandits.policies import Policy
from radius.bandits.posterior import Posterior, moments
from radius.checks import Array, Indices
from radius.normals import NormalStream

_LONGEST_WINDOW = 512
_STRIDE_CELLS = 600  # with more posterior cells, the arithmetic already outweighs the calls
_STRIDE_STREAK = 10  # shorter streaks of the leader do not repay a window


class Engine:
    def __init__(
        self,
        policy: Policy,
        environment: Environment,
        repetitions: int,
        rng: np.random.Generator,
        thread: Executor,
    ) -> None:
        self._policy, self._environment, self._rng = policy, environment, rng
        self._posterior = Posterior(policy.model.precision, repetitions)
        self._leader = np.zeros(repetitions, dtype=np.intp)
        self._streak = 0
        self._normals = NormalStream(rng.spawn(1)[0], self._posterior.weight.shape, thread)

    def play(self, luck: Array) -> Indices:
        """Play the episodes of this luck, and return the options played: episodes × repetitions."""
        if self._posterior.weight.size > _STRIDE_CELLS:
            return self.step(luck)
        striding = self._streak >= _STRIDE_STREAK
        played = self.stride(luck, self._leader, 2 * self._streak) if striding else self.step(luck)
        tail = played[-64:]
        self._leader = (
            (tail[..., None] == np.arange(self._posterior.weight.shape[-1]))
            .sum(axis=0)
            .argmax(axis=1)
        )
        self._streak = len(played) // (1 + int((played != self._leader).sum(axis=0).max()))
        return played

    def step(self, luck: Array) -> Indices:
        """Play one episode after another."""
        posterior, encode = self._posterior, self._policy.model.encode
        outcomes, pick = self._environment.outcomes, self._policy.pick
        history = np.empty(luck.shape[1:], dtype=np.intp)
        luck = np.ascontiguousarray(luck.swapaxes(0, 1))  # NumPy is quickest on whole blocks
        once = np.ones(posterior.weight.shape[:2])
        for start in range(0, len(history), self._normals.most):
            draws = self._normals.take(min(self._normals.most, len(history) - start))
            for episode, normals in enumerate(draws, start):
                history[episode] = played = pick(posterior.sample(normals), self._rng)
                posterior.update(played, encode(played, outcomes(played, luck[episode])), once)
        return history

    def stride(self, luck: Array, leader: Indices, window: int) -> Indices:
        """Play windows of episodes. Each repetition moves on as far as its leader's streak goes."""
        posterior, (episodes, repetitions) = self._posterior, luck.shape[1:]
        window = min(window, episodes, self._normals.most, _LONGEST_WINDOW)
        history = np.tile(leader, (episodes, 1))
        columns, ahead = np.arange(repetitions), np.arange(window)[:, None]
        at = np.zeros(repetitions, dtype=np.intp)

        luck = luck.reshape(len(luck), -1)

        def observe(played: Indices, when: Indices) -> Array:
            cells = np.minimum(when, episodes - 1) * repetitions + columns
            drawn = luck.take(cells, axis=1)
            return self._policy.model.encode(played, self._environment.outcomes(played, drawn))

        gains = np.zeros((len(posterior.weight), window + 1, repetitions))
        while at.min() < episodes:
            np.cumsum(observe(leader[None], at + ahead), axis=1, out=gains[:, 1:])
            total, weight = posterior.of(leader)
            centre, spread = moments(total[:, None] + gains[:, :-1], weight[:, None] + ahead)
            samples = self._normals.take(window)
            by_coordinate = samples.swapaxes(0, 1)
            leaders_samples = centre + spread * by_coordinate[:, :, columns, leader]
            posterior.sample(samples)
            by_coordinate[:, :, columns, leader] = leaders_samples
            played = self._policy.pick(by_coordinate, self._rng)

            streak = np.where(played == leader, window, ahead).min(axis=0)
            streak = np.minimum(streak, episodes - at)
            posterior.update(leader, gains[:, streak, columns], streak.astype(np.float64))
            at += streak
            broken = (streak < window) & (at < episodes)
            other = played[np.minimum(streak, window - 1), columns]
            posterior.update(other, observe(other, at) * broken, broken.astype(np.float64))
            history[at[broken], columns[broken]] = other[broken]
            at += broken
        return history
