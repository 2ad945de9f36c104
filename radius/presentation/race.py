"""`race`, and its answer as a user of Python sees it."""

import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from radius.checks import InputError
from radius.decision import Request
from radius.decision.standing import Standing
from radius.output.cells import Columns
from radius.output.text import Result, plural
from radius.presentation.answer import answer_lines, means_table, note_lines
from radius.presentation.board import Board
from radius.presentation.decision import Decision, list_settings_in_help
from radius.racing.entry import RACE_SETTINGS, Entry, Measure
from radius.racing.log import Log
from radius.racing.measuring import runner_for
from radius.racing.rounds import Course, Limits
from radius.remedies import Remedy, Speller, as_keyword
from radius.tables.race_log import FINISHED
from radius.tables.table import suggestion

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Race(Result):
    """The answer of `race`."""

    standing: Standing
    decision: Decision
    """What `decide` makes of the log."""
    _entry: Entry

    @classmethod
    def of(cls, course: Course) -> Race:
        """Analyse the runs that a course has made."""
        entry, log = course.entry, course.entry.log
        if FINISHED not in log.status:
            cause = next(iter(course.complaints.items()), None)
            raise InputError(
                f"no run finished. {': '.join(cause or ['None began in time, or all failed'])}"
            )
        decision = Decision.of(log.table(), entry.request, standing=course.standing)
        return cls(course.standing, decision, entry)

    @property
    def best(self) -> tuple[str, ...]:
        """The winners' names: several if they tie, and none if nothing is feasible."""
        return self.decision.best

    @property
    def winner(self) -> Any:
        """The best option as it was given, or None if there is none."""
        if (champion := self.decision.champion) is None:
            return None
        if (name := self.decision.measured.options[champion]) in self.standing.exits:
            return None
        return self._entry.options[self._entry.log.names.index(name)]

    @property
    def settled(self) -> bool:
        """Whether the runs settle the choice. If not, a limit ended the race."""
        return bool(self.decision.settled)

    @cached_property
    def runs(self) -> pd.DataFrame:
        """A row for each run, in the order in which they ended."""
        import pandas as pd

        log = self._entry.log
        first = {"option": [log.names[at] for at in log.option], "round": log.round}
        return pd.DataFrame({**first, **log.numbers, "status": log.status})

    def save(self, path: str | Path) -> None:
        """Write the log, from which a race with a larger budget can go on."""
        self._entry.log.save(Path(path))

    def summary(self) -> list[str]:
        return [*answer_lines(self.decision, as_keyword), *note_lines(self.decision, as_keyword)]

    def columns(self) -> Columns:
        return means_table(self.decision, len(self.decision.ranking))


def race(
    options: Iterable[Any],
    measure: Measure,
    *,
    budget: int | None = None,
    time_limit: float | None = None,
    log: str | Path | None = None,
    seed: int = 0,
    workers: int = 1,
    progress: bool = True,
    **settings: Any,
) -> Race:
    """Measure options in shuffled rounds, and drop each that surely cannot win, until one is left.

    >>> import random
    >>> def measure(size, round):
    ...     return {"loss": 1 / size + random.Random(f"{size} {round}").gauss(0, 0.01)}
    >>> result = race([4, 8, 16], measure, minimize="loss")
    >>> result.winner, result.settled
    (16, True)

    Returns:
        A `Race`, with `best`, `settled`, the `runs` as a DataFrame, and the `decision`.

    Args:
        options: A list of anything, or a mapping from names to that.
        measure: `measure(option, round)` makes one run, and returns its numbers by name, or None if
            it failed. The round counts from 0, and can serve as a seed. With `Shell()` in its
            place, the options are commands.
        budget: The most runs, with those in the log. With no limit at all, 500 rounds.
        time_limit: The seconds after which no further run starts.
        log: A CSV file that gets every run as it ends. If it has runs of this race, they count.
        seed: Fixes the order within the rounds.
        workers: joblib's `n_jobs`.
        progress: Whether to show who is left, if standard error is a terminal.
    """
    if unknown := settings.keys() - RACE_SETTINGS:
        raise InputError(
            f"race takes no {min(unknown)!r}. {suggestion(min(unknown), RACE_SETTINGS)}"
        )
    entry = Entry.of(options, measure, Request(**settings), seed)
    course = Course(entry, Limits.of(budget, time_limit, len(entry.options)))
    try:
        run_course(course, log, workers, progress=progress)
        return Race.of(course)
    except BaseException as error:
        if len(entry.log):
            error.add_note(where_the_runs_are(entry.log, as_keyword))
        raise


def run_course(course: Course, log: str | Path | None, workers: int, *, progress: bool) -> None:
    """Take up a race's log, and run it in sight of the user."""
    with runner_for(course.entry, workers) as runner, _watcher(course, progress) as watch:
        if log is not None:
            course.entry.log.keep_in(Path(log))
        watch()
        course.run(runner, watch)


def where_the_runs_are(log: Log, spell: Speller) -> str:
    """Say how to go on with a race that stopped. One that has no log gets a temporary one."""
    count = f"{len(log):,} {plural('run', len(log))}"
    if log.path:
        return f"{log.path} holds the race's {count}, and the same call goes on from there."
    path = Path(tempfile.mkdtemp(prefix="radius-race-")) / "runs.csv"
    log.save(path)
    return f"To go on from the race's {count}, add {spell(Remedy('log', str(path)))}"


@contextmanager
def _watcher(course: Course, progress: bool) -> Iterator[Callable[[], None]]:
    if not (progress and sys.stderr and sys.stderr.isatty()):
        yield lambda: None
        return
    board = Board(course, sys.stderr)
    try:
        yield board.update
    finally:
        board.clear()


list_settings_in_help(race, RACE_SETTINGS)
