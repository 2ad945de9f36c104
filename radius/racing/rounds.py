"""The course of a race: shuffled rounds, a look after some of them, and the limits that end it."""

import math
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import numpy as np

from radius.checks import InputError, finite_number, position, whole_number
from radius.decision import Analysis
from radius.decision.standing import Standing
from radius.racing.entry import Entry
from radius.racing.measuring import Runner, Task
from radius.racing.outcomes import checked
from radius.remedies import Remedy
from radius.tables.race_log import FINISHED

USUAL_ROUNDS = 500
"""Where a race ends if it is given no limit."""
MOST_RUNS = 2_000_000


@dataclass(frozen=True)
class Limits:
    runs: int = MOST_RUNS
    rounds: float = math.inf
    seconds: float = math.inf

    @classmethod
    def of(cls, budget: int | None, time_limit: float | None, options: int) -> Limits:
        """Check the user's limits, or give the usual one if there are none."""
        if budget is None and time_limit is None:
            return cls(rounds=USUAL_ROUNDS)
        runs = MOST_RUNS if budget is None else whole_number(budget, "the budget", most=MOST_RUNS)
        if runs < options:
            raise InputError(
                Remedy("budget"),
                f" counts runs, and must allow one of each of the {options:,} options",
            )
        if time_limit is None:
            return cls(runs)
        if finite_number(time_limit, "the time limit") <= 0:
            raise InputError("the time limit must be a positive number of seconds")
        return cls(runs, seconds=time_limit)


@dataclass(eq=False)
class Course:
    entry: Entry
    limits: Limits
    expected: str | None = None
    """An option to race on for, until it is known whether it is within the margin."""
    complaints: dict[str, str] = field(default_factory=dict)
    """Why each option that has failed last did."""

    def __post_init__(self) -> None:
        from radius.decision.referee import Referee

        log = self.entry.log
        if self.expected is not None:
            position(self.expected, log.names, "option")
        self._referee = Referee(self.entry.scoring, self.entry.request)
        self._needed = self.entry.scoring.objectives.names
        self._order = sorted(range(len(log.names)), key=log.names.__getitem__)
        self.standing = Standing(len(log.names))

    def run(self, runner: Runner, watch: Callable[[], None]) -> None:
        """Race until it is over or a limit is reached, calling `watch` after each run and look."""
        log, deadline = self.entry.log, time.monotonic() + self.limits.seconds
        logged = set(zip(log.option, log.round, strict=True))
        while self.standing.runs < len(log) or not self._is_decided():
            tasks = [task for task in self._tasks() if task not in logged]
            before = len(log)
            for (option, round_), given in runner(self._allowed(tasks, deadline)):
                outcome = checked(given, self._needed, log.names[option], round_)
                log.add(option, round_, outcome)
                if outcome.status != FINISHED:
                    self.complaints[log.names[option]] = outcome.complaint or outcome.status
                watch()
            if len(log) - before < len(tasks) or not self._look(self.standing.next_look):
                break
            watch()
        self.catch_up()

    def catch_up(self) -> None:
        """Look at the runs since the last look, as the analysis of the log will."""
        if self.standing.runs < len(self.entry.log):
            runs = self.entry.log.runs(self._needed)
            self.standing = self._referee.replay(self.standing, runs)

    def _look(self, rounds: int) -> bool:
        """Look at the first rounds, and say whether any of them was new."""
        runs = self.entry.log.runs(self._needed)
        runs = runs.select(runs.round < rounds)
        if is_new := bool(runs.round.max() >= self.standing.rounds):
            self.standing = self._referee.look(self.standing, runs)
        return is_new

    def _is_decided(self) -> bool:
        if not (self.standing.is_over and self._is_expected_open()):
            return self.standing.is_over
        assert self.expected is not None
        so_far = Analysis.of(self.entry.log.table(), self.entry.request, standing=self.standing)
        return so_far.is_good_enough(self.expected) is not None

    def _is_expected_open(self) -> bool:
        """Say whether there is an expected option that may yet prove to be within the margin."""
        if self.expected is None or not self.entry.request.indifference:
            return False
        out = self.standing.exits.get(self.expected)
        return out is None or out.cause == "beaten"

    def _tasks(self) -> Iterator[Task]:
        """Yield the runs up to the next look. The seed and the round fix each round's order."""
        log, standing = self.entry.log, self.standing
        kept = self.expected if self._is_expected_open() else None
        names = log.names
        running = [at for at in self._order if names[at] not in standing.exits or names[at] == kept]
        rounds = range(standing.rounds, standing.next_look)
        rng = np.random.default_rng([log.record.seed, standing.rounds])
        orders = rng.permuted(np.tile(running, (len(rounds), 1)), axis=1).tolist()
        for round_, order in zip(rounds, orders, strict=True):
            yield from (Task(option, round_) for option in order)

    def _allowed(self, tasks: list[Task], deadline: float) -> Iterator[Task]:
        for task in tasks[: max(self.limits.runs - len(self.entry.log), 0)]:
            if task.round >= self.limits.rounds or time.monotonic() > deadline:
                return
            yield task
