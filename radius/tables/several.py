"""Several tables as one: as more rows, or as more columns for the same options."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import reduce
from itertools import permutations

import numpy as np

from radius.checks import Indices, InputError, Mask
from radius.findings.reading import FilesCombined
from radius.output.text import listing
from radius.remedies import Remedy
from radius.tables.gathering import Gathered, Piece, occurrences, row_keys
from radius.tables.headings import RUN_ID, SHARED_LUCK, is_a
from radius.tables.naming import measured_names, name_column
from radius.tables.rows import joined_labels
from radius.tables.table import Column, LabelColumn, Labels, Table, fold

FILE = "file"
"""The column that says which file a row is from."""


def combined(
    tables: Mapping[str, Table], wanted: Collection[str], naming: Collection[str]
) -> Table:
    """Stack the tables that measure the same, and match up the others by name."""
    if logs := [name for name, table in tables.items() if table.race]:
        raise InputError(f"{logs[0]} is the log of a race, which is analysed by itself")
    asked = set(wanted) - set(naming)
    columns = {
        file: {name for name in asked if table.places_of(name)} for file, table in tables.items()
    }
    if all(columns.values()):
        _refuse_overlap(columns)
    else:
        columns = {file: set(map(fold, measured_names(table))) for file, table in tables.items()}
    groups: dict[str, dict[str, Table]] = defaultdict(dict)
    for file, table in tables.items():
        groups[next((first for first in groups if columns[first] & columns[file]), file)][file] = (
            table
        )
    stacks = [(listing(list(group)), _stacked(group, naming)) for group in groups.values()]
    return reduce(lambda left, right: (left[0], _joined(left, right, wanted, naming)), stacks)[1]


def _refuse_overlap(columns: Mapping[str, set[str]]) -> None:
    """Tables that share only some wanted columns are neither more rows nor more columns."""
    for one, other in permutations(columns, 2):
        if columns[one] & columns[other] and (missing := columns[other] - columns[one]):
            raise InputError(f"{one} has no column {min(missing)!r}, as {other} has")


def _stacked(tables: Mapping[str, Table], naming: Collection[str]) -> Table:
    first, files = next(iter(tables.values())), list(tables)
    if len(tables) == 1:
        return first
    for file, table in tables.items():
        if table.settings.get("runs") != first.settings.get("runs"):
            raise InputError(f"only one of {files[0]} and {file} holds single runs of a known tool")
    lengths = [len(table.lines) for table in tables.values()]
    pieces: dict[str, list[Piece]] = defaultdict(list)
    spellings: dict[str, str] = {}
    for (file, table), start in zip(tables.items(), np.cumsum([0, *lengths]), strict=False):
        cells = np.arange(len(table.lines))
        for name in _names_once(table):
            piece = Piece(
                table.columns[table.names.index(name)], cells, start + cells, table.lines, file
            )
            pieces[spellings.setdefault(fold(name), name)].append(piece)
    origins = Labels(np.arange(len(files)).repeat(lengths), files)
    columns: dict[str, Column] = {name: Gathered(sum(lengths), own) for name, own in pieces.items()}
    columns.setdefault(spellings.get(FILE, FILE), LabelColumn(*origins))
    findings = [each for table in tables.values() for each in table.findings]
    stack = replace(
        first,
        names=tuple(columns),
        columns=tuple(columns.values()),
        lines=np.concatenate([table.lines for table in tables.values()]),
        hidden=np.concatenate([_hidden(table) for table in tables.values()]),
        files=origins,
        findings=(*{repr(each): each for each in findings}.values(), FilesCombined(files, ())),
    )
    if _is_a_run_each(stack, list(tables.values()), naming):
        return replace(stack, settings={"runs": True})
    return stack


def _names_once(table: Table) -> list[str]:
    """Leave out namesakes, as it is open which of them goes with which."""
    counts = Counter(map(fold, table.names))
    return [name for name in table.names if counts[fold(name)] == 1]


def _is_a_run_each(stack: Table, tables: list[Table], naming: Collection[str]) -> bool:
    """Say whether the files are plain tables of the same options, each with one row for each."""
    if stack.settings or stack.deviations:
        return False

    def has_repeats(table: Table) -> bool:
        given = [at for name in naming for at in table.places_of(name)]
        columns = given or name_column(table, (), (), runs=False)
        return bool(columns and np.bincount(joined_labels(table, columns).codes).max() > 1)

    return has_repeats(stack) and not any(map(has_repeats, tables))


def _hidden(table: Table) -> Mask:
    return np.zeros(len(table.lines), dtype=bool) if table.hidden is None else table.hidden


def _joined(
    one: tuple[str, Table],
    other: tuple[str, Table],
    wanted: Collection[str],
    naming: Collection[str],
) -> Table:
    files, tables = (one[0], other[0]), [one[1], other[1]]
    keys = _keys(files, tables, wanted, naming)
    codes = [_shared_codes(tables, pair) for pair in keys]
    ours, theirs = np.split(row_keys(len(codes[0]), codes), [len(tables[0].lines)])
    cells = _matched(ours, theirs, [~_hidden(table) for table in tables])
    length = cells.shape[1]

    def piece(side: int, column: int, rows: Indices) -> Piece:
        table = tables[side]
        return Piece(table.columns[column], cells[side, rows], rows, table.lines, files[side])

    present, only_right = (
        [np.flatnonzero(side >= 0) for side in cells],
        np.flatnonzero(cells[0] < 0),
    )
    names, columns, partner = list(tables[0].names), [], dict(keys)
    for at in range(len(names)):
        extra = [piece(1, partner[at], only_right)] if at in partner else []
        columns.append(Gathered(length, [piece(0, at, present[0]), *extra]))
    for at, name in enumerate(tables[1].names):
        if at not in partner.values():
            names.append(f"{name} of {files[1]}" if fold(name) in map(fold, names) else name)
            columns.append(Gathered(length, [piece(1, at, present[1])]))
    matched = FilesCombined(files, [names[at] for at in partner])
    left, right = tables
    return replace(
        left if left.settings or not right.settings else right,
        names=tuple(names),
        columns=tuple(columns),
        lines=np.where(cells[0] >= 0, left.lines[cells[0]], right.lines[cells[1]]),
        hidden=None,
        files=Labels((cells[0] < 0).astype(np.intp), list(files)),
        findings=(*left.findings, *right.findings, matched),
        settings={**right.settings, **left.settings, "name": names[keys[0][0]]},
        deviations={**right.deviations, **left.deviations},
        counts={**right.counts, **left.counts},
    )


def _keys(
    files: tuple[str, str], tables: list[Table], wanted: Collection[str], naming: Collection[str]
) -> list[tuple[int, int]]:
    """Return the pairs of columns that name an option, and then those that name a run."""
    left, right = tables
    names = [name for name in naming if left.places_of(name) and right.places_of(name)]
    keys = [(left.find(name), right.find(name)) for name in names]
    if not keys:
        own = [_name_column(file, table, wanted) for file, table in zip(files, tables, strict=True)]
        keys = [(own[0], next(iter(right.places_of(left.names[own[0]])), own[1]))]
    of_runs = [name for name in left.names if _is_of_a_run(name) and right.places_of(name)]
    return list(dict([*keys, *((left.find(name), right.find(name)) for name in of_runs)]).items())


def _name_column(file: str, table: Table, wanted: Collection[str]) -> int:
    if "name" in table.settings:
        return table.find(table.settings["name"])
    taken = {at for name in wanted for at in table.places_of(name)}
    if not (found := name_column(table, taken, (), runs=False)):
        raise InputError(f"{file} has no names to match its rows by: give ", Remedy("name"))
    return found[0]


def _is_of_a_run(name: str) -> bool:
    return is_a(SHARED_LUCK, name) or is_a(RUN_ID, name)


def _shared_codes(tables: list[Table], columns: tuple[int, int]) -> Indices:
    """Number the cells of two columns, one after the other, so that equal names are equal."""
    numbers: dict[str, int] = {}
    parts = []
    for table, column in zip(tables, columns, strict=True):
        codes, names = table.columns[column].labels()
        parts.append(np.array([numbers.setdefault(name, len(numbers)) for name in names])[codes])
    return np.concatenate(parts)


def _matched(left: Indices, right: Indices, shown: list[Mask]) -> Indices:
    """Return 2 × rows: the row of each side that a joined row is made of, or −1.

    A key's only row goes with all the other side's. Otherwise its n-th goes with the n-th.
    """
    import pandas as pd

    sides = [
        pd.DataFrame({"key": keys[own], "nth": occurrences(keys[own]), side: np.flatnonzero(own)})
        for side, keys, own in zip(("left", "right"), (left, right), shown, strict=True)
    ]
    both_repeat = all(side["nth"].any() for side in sides)
    rows = sides[0].merge(sides[1], how="outer", on=["key", "nth"] if both_repeat else "key")
    return rows.sort_values(["left", "right"])[["left", "right"]].fillna(-1).to_numpy(np.intp).T
