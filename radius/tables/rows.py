"""The rows of a table that can be used, and an account of those that cannot."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from radius.checks import Array, Indices, InputError, Mask
from radius.display import listing
from radius.tables.footers import find_footers
from radius.tables.table import Labels, NumberColumn, Numbers, Table, fold, suggestion, tidy_label


class Excluded(NamedTuple):
    """A row that was left out."""

    row: int
    name: str
    reason: str


@dataclass(frozen=True, eq=False)
class Rows:
    places: Indices
    """Their positions in the table."""
    labels: Labels
    values: Array
    """Rows × the columns asked for."""
    units: list[str]
    excluded: list[Excluded]
    notes: list[str]


def usable_rows(
    table: Table,
    columns: Sequence[int],
    name: Sequence[int],
    where: Mapping[int, Sequence[str]],
    optional: Sequence[int] = (),
) -> Rows:
    """Return the rows that pass `where`, have a name, and hold a finite number in every column.

    The `optional` columns follow the others in the values, and may have gaps.
    """
    places = np.flatnonzero(_selected(table, where))
    labels = _joined_labels(table, name) if name else None
    places, excluded = _named(table, places, labels)
    read = [_numbers(table, column, places) for column in (*columns, *optional)]
    values = np.array([numbers.values for numbers in read]).T
    complete = np.isfinite(values[:, : len(columns)]).all(axis=1)
    filled = complete.copy()
    filled[~complete] = ~_empty(table, places[~complete])
    places, values, complete = places[filled], values[filled], complete[filled]
    codes, names = (labels.codes[places], labels.names) if labels else _numbered(len(places))

    needed = values[:, : len(columns)]
    hidden = np.isin(table.lines[places], list(table.hidden))
    captions = Labels(codes, names)
    if not name and 0 not in columns and not isinstance(table.columns[0], NumberColumn):
        first = table.columns[0].labels()  # numbered options have their Total there
        captions = Labels(first.codes[places], first.names)
    is_footer, doubts = find_footers(captions, needed, complete & ~hidden)
    reasons = {
        **_missing(table, columns, places, needed),
        **dict.fromkeys(np.flatnonzero(hidden).tolist(), "it is hidden or filtered out"),
        **dict.fromkeys(
            np.flatnonzero(is_footer).tolist(), "it sums up or describes the other rows"
        ),
    }
    excluded += [
        Excluded(int(table.lines[places[at]]), names[codes[at]], why) for at, why in reasons.items()
    ]
    excluded.sort()
    kept = complete & ~hidden & ~is_footer
    if not kept.any():
        cause = f": in row {excluded[0].row}, {excluded[0].reason}" if excluded else ""
        raise InputError(f"no row of the table can be used{cause}")
    units, notes = [numbers.unit for numbers in read], [n.note for n in read if n.note] + doubts
    return Rows(places[kept], Labels(codes[kept], names), values[kept], units, excluded, notes)


def _named(table: Table, places: Indices, labels: Labels | None) -> tuple[Indices, list[Excluded]]:
    """Keep the rows that have a name, and account for the others unless they are empty."""
    if labels is None or "" not in labels.names:
        return places, []
    is_nameless = labels.codes[places] == labels.names.index("")
    nameless = places[is_nameless]
    lines = table.lines[nameless[~_empty(table, nameless)]]
    return places[~is_nameless], [Excluded(line, "", "it has no name") for line in lines.tolist()]


def _numbers(table: Table, column: int, places: Indices) -> Numbers:
    name, cells = table.names[column], table.columns[column]
    if cells.clash:
        raise InputError(f"column {name!r} mixes units: {cells.clash}. Use one unit throughout")
    hidden = np.isin(table.lines[places], list(table.hidden))
    try:
        return cells.numbers(places, name, table.lines[places])
    except InputError:
        if not hidden.any():
            raise
    # What the user cannot see must not stop the reading.
    shown = cells.numbers(places[~hidden], name, table.lines[places[~hidden]])
    values = np.full(len(places), np.nan)
    values[~hidden] = shown.values
    return shown._replace(values=values)


def _selected(table: Table, where: Mapping[int, Sequence[str]]) -> Mask:
    selected = np.ones(len(table.lines), dtype=bool)
    for column, choices in where.items():
        codes, names = table.columns[column].labels()
        accepted = []
        for choice in map(tidy_label, choices):
            same = [at for at, name in enumerate(names) if name == choice]
            if not (
                same := same or [at for at, name in enumerate(names) if fold(name) == fold(choice)]
            ):
                raise InputError(
                    f"no row has {table.names[column]} = {choice!r}. {suggestion(choice, names)}"
                )
            accepted += same
        selected &= np.isin(codes, accepted)
    if where and not selected.any():
        raise InputError("no row meets all the --where conditions at once")
    return selected


def _joined_labels(table: Table, columns: Sequence[int]) -> Labels:
    codes, names = table.columns[columns[0]].labels()
    for column in columns[1:]:
        more = table.columns[column].labels()
        pairs, codes = np.unique(codes * len(more.names) + more.codes, return_inverse=True)
        halves = (divmod(pair, len(more.names)) for pair in pairs.tolist())
        names = [
            " / ".join(filter(None, [names[left], more.names[right]])) for left, right in halves
        ]
    return Labels(codes, names)


def _numbered(count: int) -> Labels:
    return Labels(np.arange(count), list(map(str, range(1, count + 1))))


def _empty(table: Table, places: Indices) -> Mask:
    empty = np.ones(len(places), dtype=bool)
    for column in table.columns:
        if empty.any():
            empty[empty] = [not text for text in column.texts(places[empty])]
    return empty


def _missing(
    table: Table, columns: Sequence[int], places: Indices, values: Array
) -> dict[int, str]:
    causes: dict[int, list[str]] = {}
    for column, numbers in zip(columns, values.T, strict=True):
        lacking = np.flatnonzero(~np.isfinite(numbers))
        for at, text in zip(
            lacking.tolist(), table.columns[column].texts(places[lacking]), strict=True
        ):
            if text != table.names[column] and text in table.names:
                raise InputError(
                    f"row {table.lines[places[at]]} looks like another header, with {text!r} under "
                    f"{table.names[column]!r}: keep one table to a file or sheet"
                )
            found = f"{text[:40]!r}" if text else "missing"
            causes.setdefault(at, []).append(f"{table.names[column]} is {found}")
    return {at: listing(found, most=3) for at, found in causes.items()}
