"""The field's usual policies. In each, n is the episode, n_a counts plays and x̄_a is their mean."""

from abc import abstractmethod

import numpy as np

from radius.bandits.policy import Policy
from radius.bandits.thompson import Chooser
from radius.checks import Array, Indices, Mask
from radius.pareto import dominates

_MOST_COMPARED = 50  # options, beyond which it is slow to compare every pair


class Counting(Policy):
    """It first plays every option in turn, and counts the plays and sums the outcomes."""

    first_rounds = 1
    plays: Array
    """Repetitions × options."""
    sums: Array
    """Objectives × repetitions × options, which is the layout that `Preference.score` takes."""

    def start(
        self, options: int, objectives: int, repetitions: int, rng: np.random.Generator
    ) -> None:
        self.rng, self.best = rng, Chooser(self.preference).pick
        self.plays = np.zeros((repetitions, options))
        self.sums = np.zeros((objectives, repetitions, options))
        self._first_cells = np.arange(0, self.sums.size, options).reshape(objectives, repetitions)

    def select(self, episode: int) -> Indices:
        repetitions, options = self.plays.shape
        if episode < self.first_rounds * options:
            return np.full(repetitions, episode % options)
        return self.choose(episode)

    def update(self, played: Indices, outcomes: Array) -> None:
        cells = self.cells_of(played)
        self.plays.ravel()[cells[0]] += 1
        self.sums.ravel()[cells] += outcomes.T

    def cells_of(self, played: Indices) -> Indices:
        """Return objectives × repetitions: where these options are in `sums`, if that is flat."""
        return self._first_cells + played

    @abstractmethod
    def choose(self, episode: int) -> Indices:
        """Return the options to play, once the first rounds are over."""

    def any_undominated(self, points: Array) -> Indices:
        """Return for each repetition an option, at random, whose point no other dominates."""
        lots = self.rng.random(self.plays.shape)
        if points.shape[-1] > _MOST_COMPARED:
            return _undominated_with_highest_lot(points, lots)
        return (_undominated(points) + lots).argmax(axis=1)


class Uniform(Counting):
    name = "uniform"
    meaning = "plays any option, at random"

    def choose(self, episode: int) -> Indices:
        return (self.rng.random(len(self.plays)) * self.plays.shape[1]).astype(np.intp)


class UpperConfidence(Counting):
    """UCB1 (Auer, Cesa-Bianchi and Fischer 2002), with the bonus added to every objective."""

    name = "ucb"
    meaning = "plays the highest score of the means plus a bonus (after Auer and others 2002)"

    def choose(self, episode: int) -> Indices:
        bonus = np.sqrt(2 * np.log(episode) / self.plays)
        return self.best(self.sums / self.plays + bonus, self.rng)


class ParetoUpperConfidence(Counting):
    """Pareto UCB1 (Drugan and Nowé 2013), with K in the place of the front's unknown size."""

    name = "pareto-ucb1"
    meaning = "plays any option whose means plus a bonus are undominated (Drugan and Nowé 2013)"

    def choose(self, episode: int) -> Indices:
        objectives, _, options = self.sums.shape
        bonus = np.sqrt(2 * np.log(episode * (objectives * options) ** 0.25) / self.plays)
        return self.any_undominated(self.sums / self.plays + bonus)


class ParetoSampling(Counting):
    """Pareto Thompson sampling (Yahyaa, Drugan and Manderick 2014), with mvn-ts's posterior."""

    name = "pareto-ts"
    meaning = "plays any option whose sample is undominated (after Yahyaa and others 2014)"

    def choose(self, episode: int) -> Indices:
        weight, normals = self.plays + 1, self.rng.standard_normal(self.sums.shape)
        return self.any_undominated(self.sums / weight + normals / np.sqrt(weight))


def _undominated(points: Array) -> Mask:
    """Return repetitions × options, from objectives × repetitions × options."""
    columns = np.ascontiguousarray(points.swapaxes(1, 2))  # long rows are quickest to compare
    no_worse = np.logical_and.reduce(columns[:, :, None] >= columns[:, None])
    return ~(no_worse & ~no_worse.swapaxes(0, 1)).any(axis=0).T


def _undominated_with_highest_lot(points: Array, lots: Array) -> Indices:
    """Try the highest lot. If it is dominated, strike out all that a strong rival dominates too."""
    chosen, waiting = np.empty(len(lots), dtype=np.intp), np.arange(len(lots))
    while len(waiting):
        each = np.arange(len(waiting))
        chosen[waiting] = tried = lots.argmax(axis=1)
        rivals = dominates(points, points[:, each, tried, None], axis=0)
        strongest = np.where(rivals, points.sum(axis=0), -np.inf).argmax(axis=1)
        lots = np.where(dominates(points[:, each, strongest, None], points, axis=0), -1, lots)
        is_open = rivals.any(axis=1)
        waiting, points, lots = waiting[is_open], points[:, is_open], lots[is_open]
    return chosen
