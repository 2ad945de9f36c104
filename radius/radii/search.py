"""Radii for any function, as estimates from above.

Each radius is found in rounds: aim at the most harmful point of every ball, shrink the balls
until those points turn harmless, and aim again in the smaller balls until they hold no harm. Where
a few rounds do not suffice, as beside a pole of f, plain bisection takes over and aims at every
step. So every ball that is returned was searched.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from radius.checks import Array, Indices, Mask
from radius.numerics.bisection import bisect
from radius.preferences import Preference
from radius.problem import merit
from radius.radii.balls import Balls
from radius.radii.bisection import boundary, first_guess, first_uniform_guess, grown_until_harmful
from radius.radii.highest_points import Scorer, best_moves
from radius.radii.solver import Reach, Solver, Uniform

Finder = Callable[[Scorer, Array, Array, Array], Array]
"""A function such as `best_moves`."""

_SEARCHED_HALVINGS = 40
_AIMED_ROUNDS = 5
_SHRINK = 1 - 1e-11  # a new aim must gain at least this much
_TINY = 1e-9


@dataclass(frozen=True, eq=False)
class Side:
    """The rivals' balls (sign 1), in which a high score is harmful, or the winners' (sign −1)."""

    preference: Preference
    balls: Balls
    sign: int
    other: Array
    """The means of an option on the other side, towards which there is harm."""

    def harm(self, points: Array) -> Array:
        """Return the scores, times the sign."""
        return self.preference(points) if self.sign > 0 else -merit(self.preference, points)

    def aim(self, rows: Indices, radii: Array, last: Array, find: Finder) -> Array:
        """Return the most harmful moves that can be found in some of the balls."""
        balls = self.balls[rows]
        hints = np.stack([last, balls.moves_to(self.other, radii)], axis=1)
        return find(self.harm, balls.centres, balls.reach(radii), hints)


class Question(ABC):
    """Some cases, in each of which the largest harmless radius is sought."""

    @abstractmethod
    def start(self) -> tuple[Array, Mask, Array]:
        """Return each case's first radius, whether that is surely harmful, and a move of 0."""

    @abstractmethod
    def aim(self, cases: Indices, radii: Array, last: Array, find: Finder) -> Array:
        """Return the most harmful moves at these radii, given those that were found last."""

    @abstractmethod
    def changes(self, cases: Indices, radii: Array, moves: Array) -> Mask:
        """Say in which cases the moves change the winner."""


@dataclass(frozen=True, eq=False)
class OwnRadii(Question):
    """Each ball of a side is a case, and must stay on its side of a level."""

    side: Side
    level: float

    def start(self) -> tuple[Array, Mask, Array]:
        balls = self.side.balls
        return *first_guess(balls, self.side.other), np.zeros_like(balls.centres)

    def aim(self, cases: Indices, radii: Array, last: Array, find: Finder) -> Array:
        return self.side.aim(cases, radii, last, find)

    def changes(self, cases: Indices, radii: Array, moves: Array) -> Mask:
        side = self.side
        return side.harm(side.balls[cases].at(radii, moves)) >= side.sign * self.level


@dataclass(frozen=True, eq=False)
class SharedRadius(Question):
    """One case, whose moves are those of all the winners and then all the rivals."""

    winners: Side
    rivals: Side

    def start(self) -> tuple[Array, Mask, Array]:
        winners, rivals = self.winners.balls, self.rivals.balls
        still = np.zeros((1, len(winners) + len(rivals), winners.centres.shape[1]))
        return *first_uniform_guess(winners, rivals), still

    def aim(self, cases: Indices, radii: Array, last: Array, find: Finder) -> Array:
        moves = [
            side.aim(np.arange(len(own)), np.full(len(own), radii[0]), own, find)
            for side, own in self.by_side(last[0])
        ]
        return np.vstack(moves)[np.newaxis]

    def changes(self, cases: Indices, radii: Array, moves: Array) -> Mask:
        of_winners, of_rivals = self.harms(radii[0], moves[0])
        return np.array([of_rivals.max() >= -of_winners.min()])

    def harms(self, radius: float, moves: Array) -> list[Array]:
        """Return the harm at the winners' moves, and at the rivals'."""
        return [side.harm(side.balls.at(radius, own)) for side, own in self.by_side(moves)]

    def by_side(self, moves: Array) -> list[tuple[Side, Array]]:
        """Return each side with its part of the moves."""
        count = len(self.winners.balls)
        return [(self.winners, moves[:count]), (self.rivals, moves[count:])]


class Search(Solver):
    @cached_property
    def winner_side(self) -> Side:
        return Side(self.preference, self.winners, -1, self.runner_up)

    @cached_property
    def rival_side(self) -> Side:
        return Side(self.preference, self.balls[self.rival_rows], 1, self.winners.centres[0])

    def max_rho_star(self) -> float:
        radii, _ = estimate(OwnRadii(self.winner_side, self.runner_up_score), best_moves)
        return float(self.winners.without_dust(radii).max())

    def uniform_radius(self) -> Uniform:
        radii, moves = estimate(SharedRadius(self.winner_side, self.rival_side), best_moves)
        radius = self.without_dust(radii)
        return Uniform(radius, radius, moves[0])

    def reach(self, rho_star: float) -> Reach:
        down = self.aim_down(rho_star, np.full_like(self.winners.centres, -1))
        level = float(self.lowest_scores(rho_star, down).max())
        rho, up = estimate(OwnRadii(self.rival_side, level), best_moves)
        rho = self.rival_side.balls.without_dust(rho)
        return Reach(level, rho, rho, np.vstack([down, up]))

    def aim_down(self, rho_star: float, last: Array) -> Array:
        """Return the moves to the lowest scores that can be found in the winners' open balls."""
        # A ball of radius 0 has no direction of its own, so its witness gets that of a tiny one.
        radii = np.where(rho_star > 0, rho_star * (1 - 1e-14), _TINY * self.winners.size())
        return self.winner_side.aim(np.arange(len(radii)), radii, last, best_moves)

    def lowest_scores(self, rho_star: float, moves: Array) -> Array:
        """Return the winners' scores at these moves, which are held inside the open balls."""
        points = np.clip(self.winners.at(rho_star, moves), *self.winners.inner_box(rho_star))
        return merit(self.preference, points)


def estimate(question: Question, find: Finder) -> tuple[Array, Array]:
    """Return each case's radius, and the moves that change the winner just beyond it."""
    guess, is_harmful, moves = question.start()
    cases = np.arange(len(guess))
    unsure = cases[~is_harmful]
    holds_harm = partial(_holds_harm, question, find, unsure, moves)
    guess[unsure] = grown_until_harmful(holds_harm, guess[unsure], is_harmful[unsure])
    cases = cases[guess < np.inf]
    if len(cases):
        aimed = question.aim(cases, guess[cases], moves[cases], find)
        guess[cases], moves[cases] = shrunk(question, find, cases, guess[cases], aimed)
    return guess, moves


def shrunk(
    question: Question, find: Finder, cases: Indices, harmful: Array, moves: Array
) -> tuple[Array, Array]:
    """Shrink some cases' harmful radii until no harm is found. Return them, and their moves."""
    radii, moves, rows = harmful.copy(), moves.copy(), np.arange(len(cases))
    for _ in range(_AIMED_ROUNDS):
        radii[rows], moves[rows] = _closed_in(question, cases[rows], radii[rows], moves[rows])
        smaller = radii[rows] * _SHRINK
        new_moves = question.aim(cases[rows], smaller, moves[rows], find)
        still_harmful = question.changes(cases[rows], smaller, new_moves) & (smaller > 0)
        rows = rows[still_harmful]
        if not len(rows):
            return radii, moves
        radii[rows], moves[rows] = smaller[still_harmful], new_moves[still_harmful]

    by_case = np.zeros((cases.max() + 1, *moves.shape[1:]))
    by_case[cases] = moves
    holds_harm = partial(_holds_harm, question, find, cases[rows], by_case)
    radii[rows] = bisect(holds_harm, np.zeros(len(rows)), radii[rows], _SEARCHED_HALVINGS)[0]
    return radii, by_case[cases]


def _closed_in(
    question: Question, cases: Indices, harmful: Array, moves: Array
) -> tuple[Array, Array]:
    """Shrink the balls, which push the harmful points along, until those turn harmless."""

    def pushed(radii: Array) -> Array:
        factors = harmful / np.where(radii > 0, radii, np.inf)
        return np.clip(moves.T * factors, -1, 1).T

    def changes(radii: Array) -> Mask:
        return question.changes(cases, radii, pushed(radii))

    harmless, still_harmful = boundary(changes, harmful)
    return harmless, pushed(still_harmful)


def _holds_harm(
    question: Question, find: Finder, cases: Indices, moves: Array, radii: Array
) -> Mask:
    """Aim at these radii, and say where that changes the winner. Keep those moves in `moves`."""
    new_moves = question.aim(cases, radii, moves[cases], find)
    changed = question.changes(cases, radii, new_moves)
    moves[cases[changed]] = new_moves[changed]
    return changed
