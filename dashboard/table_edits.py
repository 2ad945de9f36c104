"""What each edit of the table of options does to a scenario.

Row −1 holds the objectives' names, and column −1 the options'.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import chain, count
from string import ascii_uppercase

from radius import InputError
from radius.preferences.formula_text import LONGEST_FORMULA, substituted, written_name

from .scenario import LARGEST_MEAN, LONGEST_NAME, MOST_OBJECTIVES, MOST_OPTIONS, Scenario
from .typed_numbers import read_number

_MIDDLE = 0.5


def cell_text(scenario: Scenario, row: int, column: int) -> str | None:
    """Return what a cell shows, or None if the table has no such cell."""
    options, objectives = scenario.shape
    if not (-1 <= row < options and -1 <= column < objectives and max(row, column) >= 0):
        return None
    if row < 0:
        return scenario.objectives[column]
    return scenario.options[row] if column < 0 else f"{scenario.means[row][column]:.10g}"


def with_text(scenario: Scenario, row: int, column: int, text: str) -> Scenario:
    """Put text into a cell. Pasted lines and tabs fill the cells from there, and add rows."""
    lines = [line.split("\t") for line in text.splitlines() or [""]]
    if (
        cell_text(scenario, row, column) is None
        or column + max(map(len, lines)) > scenario.shape[1]
    ):
        raise InputError("that has more columns than the table: add objectives first")
    scenario = with_new_options(scenario, row + len(lines) - len(scenario.options))
    grid: list[list[str | float]] = [["", *scenario.objectives]]
    grid += [[name, *means] for name, means in zip(scenario.options, scenario.means, strict=True)]
    for down, line in enumerate(lines, row + 1):
        for across, cell in enumerate(line, column + 1):
            grid[down][across] = _mean(cell) if down and across else _name(cell)
    options, objectives = [str(line[0]) for line in grid[1:]], list(map(str, grid[0][1:]))
    _refuse_new_namesakes(options, scenario.options, "options")
    _refuse_new_namesakes(objectives, scenario.objectives, "objectives")
    means = tuple(tuple(map(float, line[1:])) for line in grid[1:])
    renamed = dict(zip(scenario.objectives, map(written_name, objectives), strict=True))
    formula = substituted(scenario.formula, renamed)
    if len(formula) > LONGEST_FORMULA:
        raise InputError("that name would make the formula too long")
    return scenario.changed(
        options=tuple(options), objectives=tuple(objectives), means=means, formula=formula
    )


def with_new_options(scenario: Scenario, how_many: int = 1) -> Scenario:
    """Add options in the middle of every objective, named like the others."""
    if how_many <= 0:
        return scenario
    if len(scenario.options) + how_many > MOST_OPTIONS:
        raise InputError(f"the table takes at most {MOST_OPTIONS:,} options")
    taken, letters = set(scenario.options), "" if scenario.options[0].isdigit() else ascii_uppercase
    free = (name for name in chain(letters, map(str, count(1))) if name not in taken)
    names = [next(free) for _ in range(how_many)]
    middle = tuple(_MIDDLE for _ in scenario.objectives)
    return scenario.changed(
        options=(*scenario.options, *names), means=(*scenario.means, *(middle for _ in names))
    )


def without_option(scenario: Scenario, row: int) -> Scenario:
    """Remove an option."""
    if len(scenario.options) == 1:
        raise InputError("the table needs at least one option")
    options, means = _without(scenario.options, row), _without(scenario.means, row)
    return scenario.changed(options=options, means=means, worked=None)


def with_new_objective(scenario: Scenario) -> Scenario:
    """Add an objective in which all options are equal, with the mean of the other weights."""
    if len(scenario.objectives) == MOST_OBJECTIVES:
        raise InputError(f"the table takes at most {MOST_OBJECTIVES} objectives")
    names = (f"x{number}" for number in count(len(scenario.objectives) + 1))
    return scenario.changed(
        objectives=(*scenario.objectives, next(n for n in names if n not in scenario.objectives)),
        means=tuple((*means, _MIDDLE) for means in scenario.means),
        weights=(*scenario.weights, round(sum(scenario.weights) / len(scenario.weights), 2)),
        goal=(*scenario.goal, _MIDDLE) if scenario.goal else (),
        widths=tuple((*widths, 1.0) for widths in scenario.widths),
    )


def without_objective(scenario: Scenario, column: int) -> Scenario:
    """Remove an objective, with all its settings."""
    if len(scenario.objectives) == 1:
        raise InputError("the table needs at least one objective")
    remaining = _without(range(len(scenario.objectives)), column)
    place_of = {old: new for new, old in enumerate(remaining)}
    weights = _without(scenario.weights, column)

    def renumbered(limits: dict[int, float]) -> dict[int, float]:
        return {place_of[at]: limit for at, limit in limits.items() if at != column}

    return scenario.changed(
        objectives=_without(scenario.objectives, column),
        means=tuple(_without(means, column) for means in scenario.means),
        weights=weights if any(weights) else tuple(_MIDDLE for _ in weights),
        goal=_without(scenario.goal, column),
        widths=tuple(_without(widths, column) for widths in scenario.widths),
        thresholds=renumbered(scenario.thresholds),
        ceilings=renumbered(scenario.ceilings),
        target=place_of.get(scenario.target, 0),
        pair=None,
    )


def _without[Item](items: Sequence[Item], place: int) -> tuple[Item, ...]:
    return tuple(item for at, item in enumerate(items) if at != place)


def _mean(text: str) -> float:
    value = read_number(text)
    if abs(value) > LARGEST_MEAN:
        raise InputError(f"a value must lie within ±{LARGEST_MEAN:,.0f}")
    return value


def _name(text: str) -> str:
    if not 0 < len(text.strip()) <= LONGEST_NAME:
        raise InputError(f"a name needs 1 to {LONGEST_NAME} letters")
    return text.strip()


def _refuse_new_namesakes(names: list[str], before: Sequence[str], what: str) -> None:
    """A table from a file or a link may come with repeated names, which must not block edits."""
    counts = Counter(names)
    for name, old in zip(names, before, strict=True):
        if name != old and counts[name] > 1:
            raise InputError(f"two {what} cannot both be named {name!r}")
