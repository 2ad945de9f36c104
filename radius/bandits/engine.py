"""The simulator's inner loop: one group of repetitions, played side by side.

It has two ways to play, with the same distribution. `step` plays one episode at a time. Late in a
run with few repetitions, NumPy's cost per call outweighs the arithmetic, and one option, the
*leader*, is played almost always. `stride` then supposes that it is, tries a *window* of episodes
at once, and keeps them up to the first play of another option: the leader's *streak*. The draws
past that play have influenced nothing, and are dropped.

Luck is objectives × episodes × repetitions, and the options played are episodes × repetitions.
Only `play` gives options their positions in the problem. Elsewhere they have those in the
posterior, which may have been sorted by plays.
"""

from concurrent.futures import Executor
from functools import partial

import numpy as np

from radius.bandits.environment import Environment
from radius.bandits.posterior import Posterior, centre_and_root
from radius.bandits.sights import quickest_sights
from radius.bandits.thompson import ThompsonPolicy
from radius.checks import Array, Indices
from radius.numerics.normals import NormalStream

_LONGEST_WINDOW = 512
_STRIDE_CELLS = 600  # with more posterior cells, the arithmetic already outweighs the calls
_STRIDE_STREAK = 10  # shorter streaks of the leader do not repay a window
_RECENT_EPISODES = 64
_CELLS_AT_ONCE = 65_536  # few enough to stay in the cache
_MOST_SORTED = 50  # options, beyond which their order makes little difference


class Engine:
    def __init__(
        self,
        policy: ThompsonPolicy,
        environment: Environment,
        repetitions: int,
        rng: np.random.Generator,
        thread: Executor,
    ) -> None:
        self._policy, self._rng = policy, rng
        self._posterior = Posterior(policy.model.precision, repetitions)
        self._repetitions = np.arange(repetitions)
        self._leader = np.zeros(repetitions, dtype=np.intp)
        self._usual_streak = 0
        self._normals = NormalStream(rng.spawn(1)[0], self._posterior.weight.shape, thread)
        self._options = np.arange(environment.shape[0])
        self._sights_of = partial(quickest_sights, policy, environment, repetitions)
        self._sights = self._sights_of(self._options)

    def play(self, luck: Array) -> Indices:
        """Play the episodes of this luck in whichever way is quicker. Return the options played."""
        if self._policy.is_cheap and len(self._options) <= _MOST_SORTED:
            self._put_most_played_first()
        if self._posterior.weight.size > _STRIDE_CELLS:
            return self._options.take(self.step(luck))
        if self._usual_streak >= _STRIDE_STREAK:
            played = self.stride(luck, self._leader, 2 * self._usual_streak)
        else:
            played = self.step(luck)
        self._leader = _most_played(played[-_RECENT_EPISODES:], len(self._options))
        most_breaks = int((played != self._leader).sum(axis=0).max())
        self._usual_streak = len(played) // (1 + most_breaks)
        return self._options.take(played)

    def _put_most_played_first(self) -> None:
        """A search for the highest sample is twice as quick if it usually starts there.

        The processor then foresees how its comparisons will end. No play becomes more likely.
        """
        order = np.argsort(-self._posterior.weight[0].sum(axis=0), kind="stable")
        if (np.diff(order) < 0).any():
            self._posterior.reorder(order)
            self._options, self._leader = self._options[order], order.argsort()[self._leader]
            self._sights = self._sights_of(self._options)

    def step(self, luck: Array) -> Indices:
        """Play one episode after another. Here every call counts, even a look-up of a name."""
        posterior, pick, rng = self._posterior, self._policy.pick, self._rng
        sample, cells_of, add = posterior.sample, posterior.cells_of, posterior.add
        seen, once = self._sights.seen, np.ones(posterior.weight[..., 0].size)
        at_once = max(1, _CELLS_AT_ONCE // posterior.weight.size)
        history = []
        for start in range(0, luck.shape[1], at_once):
            rows = self._sights.rows(luck[:, start : start + at_once])
            for normals, row in zip(self._normals.take(len(rows)), rows, strict=True):
                played = pick(sample(normals), rng)
                cells = cells_of(played)
                add(cells, seen(row, played, cells), once)
                history.append(played)
        return np.concatenate(history).reshape(luck.shape[1:])

    def stride(self, luck: Array, leader: Indices, window: int) -> Indices:
        """Play windows of episodes. Each repetition moves on as far as its leader's streak goes."""
        episodes, each = luck.shape[1], self._repetitions
        window = min(window, episodes, self._normals.most, _LONGEST_WINDOW)
        luck = np.ascontiguousarray(luck)
        history = np.tile(leader, (episodes, 1))
        offsets = np.arange(window)[:, None]
        now = np.zeros(len(each), dtype=np.intp)
        # What the leader's next 0, 1, ..., `window` plays would add to its sum.
        gains = np.zeros((len(self._posterior.weight), window + 1, len(each)))
        while now.min() < episodes:
            np.cumsum(self._observe(leader[None], luck, now + offsets), axis=1, out=gains[:, 1:])
            played = self._picks_while_leading(leader, gains[:, :-1], offsets)
            streak = np.where(played == leader, window, offsets).min(axis=0)
            streak = np.minimum(streak, episodes - now)
            self._posterior.update(leader, gains[:, streak, each], streak.astype(np.float64))
            now += streak

            # The play that ended a streak is kept too. Other repetitions add 0 plays.
            broken = (streak < window) & (now < episodes)
            other = played[np.minimum(streak, window - 1), each]
            observed = np.where(broken, self._observe(other, luck, now), 0)
            self._posterior.update(other, observed, broken.astype(np.float64))
            history[now[broken], each[broken]] = other[broken]
            now += broken
        return history

    def _picks_while_leading(self, leader: Indices, gains: Array, offsets: Indices) -> Indices:
        """Return the pick in each episode of a window, had the leader been played until then."""
        total, weight = self._posterior.total_and_weight(leader)
        centre, root = centre_and_root(total[:, None] + gains, weight[:, None] + offsets)
        draws = self._normals.take(len(offsets))
        samples = draws.swapaxes(0, 1)  # a view, with the coordinates first
        leaders_samples = centre + samples[:, :, self._repetitions, leader] / root
        self._posterior.sample(draws)
        samples[:, :, self._repetitions, leader] = leaders_samples
        return self._policy.pick(samples, self._rng)

    def _observe(self, played: Indices, luck: Array, episode: Indices) -> Array:
        """Return what these plays show, each repetition in an episode of its own."""
        objectives, episodes, repetitions = luck.shape
        cells = np.minimum(episode, episodes - 1) * repetitions + self._repetitions
        own_luck = luck.reshape(objectives, -1).take(cells, axis=1)
        return self._sights.shown_by(played, own_luck)


def _most_played(played: Indices, options: int) -> Indices:
    """Return each repetition's most played option."""
    return (played[..., None] == np.arange(options)).sum(axis=0).argmax(axis=1)
