"""The rows of a table that can be used, and an account of those that cannot."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

import numpy as np

from radius.checks import Array, Indices, InputError, Mask
from radius.findings import Finding
from radius.findings.reading import FooterKept
from radius.output.text import listing
from radius.remedies import Remedy
from radius.tables.aggregates import find_aggregates
from radius.tables.failures import is_failure, reported_failures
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
    findings: list[Finding]
    failed: Indices
    """The codes of the names of the rows that were left out as failed runs."""
    failed_places: Indices
    """Those rows' positions in the table."""
    blank: Indices
    """The codes of the names of the rows that only lack a value."""

    def select(self, kept: Mask) -> Rows:
        """Return some of the rows, with the same account of the others."""
        labels = Labels(self.labels.codes[kept], self.labels.names)
        return replace(self, places=self.places[kept], labels=labels, values=self.values[kept])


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
    labels = joined_labels(table, name) if name else None
    places, nameless = _named(table, np.flatnonzero(_selected(table, where)), labels)
    _refuse_several_metrics(table, places, columns, name)
    if labels and not table.race:
        places, aggregates = _without_aggregates(table, places, labels)
        nameless += aggregates
    read = [_numbers(table, column, places) for column in (*columns, *optional)]
    values = np.array([numbers.values for numbers in read]).T
    places, values = _without_empty_rows(table, places, values, len(columns))
    labels = Labels(labels.codes[places], labels.names) if labels else _numbered(len(places))

    captions = labels if name else _captions(table, places, columns) or labels
    reasons, failed = _missing(table, columns, places, values[:, : len(columns)])
    reported = reported_failures(table, places, used={*columns, *name, *where})
    reasons, failed = reasons | reported, failed | reported.keys()
    if table.race:  # which counts a run without a value as failed
        failed |= reasons.keys()
    not_data, not_footers = _not_data(table, places, values[:, : len(columns)], captions)
    failed, blank = failed - not_data.keys(), reasons.keys() - failed - not_data.keys()
    reasons |= not_data
    left_out = [
        _excluded(table, places[row], labels.names[labels.codes[row]], reason)
        for row, reason in reasons.items()
    ]
    excluded = sorted({*nameless, *left_out})  # one row of a file may have made several
    kept = np.ones(len(places), dtype=bool)
    kept[list(reasons)] = False
    if not kept.any():
        cause = f": in row {excluded[0].row}, {excluded[0].reason}" if excluded else ""
        raise InputError(f"no row of the table can be used{cause}")
    assumed = [finding for numbers in read for finding in numbers.findings]
    return Rows(
        places=places[kept],
        labels=Labels(labels.codes[kept], labels.names),
        values=values[kept],
        units=[numbers.unit for numbers in read],
        excluded=excluded,
        findings=[*assumed, *map(FooterKept, not_footers)],
        failed=labels.codes[sorted(failed)],
        failed_places=places[sorted(failed)],
        blank=labels.codes[sorted(blank)],
    )


def _not_data(
    table: Table, places: Indices, needed: Array, captions: Labels
) -> tuple[dict[int, str], list[str]]:
    """Return the hidden rows and footers with their reasons, and the names that seem footers."""
    hidden, is_footer, not_footers = _hidden(table, places), np.zeros(len(places), bool), []
    usable = np.isfinite(needed).all(axis=1) & ~hidden
    for own in [] if table.by_program else _each_file(table, places):
        names = Labels(captions.codes[own], captions.names)
        is_footer[own], doubtful = find_footers(names, needed[own], usable[own])
        not_footers += doubtful
    reasons = {}
    for row in np.flatnonzero(hidden).tolist():
        reasons[row] = "it is hidden or filtered out"
    for row in np.flatnonzero(is_footer).tolist():
        reasons[row] = "it sums up or describes the other rows"
    return reasons, not_footers


def _each_file(table: Table, places: Indices) -> list[Mask]:
    codes = table.files.codes[places] if table.files else np.zeros(len(places), dtype=np.intp)
    return [codes == code for code in np.flatnonzero(np.bincount(codes))]


def _hidden(table: Table, places: Indices) -> Mask:
    return np.zeros(len(places), dtype=bool) if table.hidden is None else table.hidden[places]


def _excluded(table: Table, place: int, name: str, reason: str) -> Excluded:
    if table.files:
        reason += f" (in {table.files.names[table.files.codes[place]]})"
    return Excluded(int(table.lines[place]), name, reason)


def _without_aggregates(
    table: Table, places: Indices, labels: Labels
) -> tuple[Indices, list[Excluded]]:
    is_aggregate, reason = find_aggregates(labels, places), "it is a statistic of other runs"
    names = (labels.names[code] for code in labels.codes[places[is_aggregate]].tolist())
    pairs = zip(places[is_aggregate].tolist(), names, strict=True)
    return places[~is_aggregate], [_excluded(table, at, name, reason) for at, name in pairs]


def _refuse_several_metrics(
    table: Table, places: Indices, columns: Sequence[int], naming: Sequence[int]
) -> None:
    """Refuse to rank or average the values of a long table, if they are of different things."""
    if table.metric is None:
        return
    metric, value = map(table.names.index, table.metric)
    codes, names = table.columns[metric].labels()
    found = [names[code] for code in np.unique(codes[places]).tolist() if names[code]]
    if value in columns and metric not in naming and len(found) > 1:
        raise InputError(
            f"{table.metric[0]} names several quantities ({listing(found)}), which "
            f"{table.metric[1]} would mix. Name them as if they were columns, such as ",
            Remedy("maximize", (found[0],)),
            ", or keep one with ",
            Remedy("where", {table.metric[0]: (found[0],)}),
        )


def _without_empty_rows(
    table: Table, places: Indices, values: Array, needed: int
) -> tuple[Indices, Array]:
    """Drop the rows with nothing in them. Only one that lacks a needed number can be such a row."""
    lacking = np.flatnonzero(~np.isfinite(values[:, :needed]).all(axis=1))
    empty = lacking[_empty(table, places[lacking])]
    return np.delete(places, empty), np.delete(values, empty, axis=0)


def _captions(table: Table, places: Indices, columns: Sequence[int]) -> Labels | None:
    """Return the first column if it is unused text: a "Total" may stand there."""
    if 0 in columns or isinstance(table.columns[0], NumberColumn):
        return None
    codes, names = table.columns[0].labels()
    return Labels(codes[places], names)


def _named(table: Table, places: Indices, labels: Labels | None) -> tuple[Indices, list[Excluded]]:
    """Keep the rows that have a name, and account for the others unless they are empty."""
    if labels is None or "" not in labels.names:
        return places, []
    is_nameless = labels.codes[places] == labels.names.index("")
    nameless = places[is_nameless]
    filled = nameless[~_empty(table, nameless)].tolist()
    return places[~is_nameless], [_excluded(table, at, "", "it has no name") for at in filled]


def _numbers(table: Table, column: int, places: Indices) -> Numbers:
    """Read a column as numbers. Hidden rows are skipped if they would make it unreadable."""
    name, cells = table.names[column], table.columns[column]
    if cells.clash:
        raise InputError(f"column {name!r} mixes units: {cells.clash}. Use one unit throughout")
    hidden = _hidden(table, places)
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
    """Return which rows have, in each of these columns, one of the values given for it."""
    selected = np.ones(len(table.lines), dtype=bool)
    for column, choices in where.items():
        codes, names = table.columns[column].labels()
        accepted = [
            at for choice in choices for at in _matching(choice, names, table.names[column])
        ]
        selected &= np.isin(codes, accepted)
    if where and not selected.any():
        raise InputError("no row meets all the ", Remedy("where"), " conditions at once")
    return selected


def _matching(choice: str, names: list[str], column: str) -> list[int]:
    """Return the place of a value as it is spelled, or else of all its other spellings."""
    choice = tidy_label(choice)
    if choice in names:
        return [names.index(choice)]
    alike = [at for at, name in enumerate(names) if fold(name) == fold(choice)]
    if not alike:
        raise InputError(f"no row has {column} = {choice!r}. {suggestion(choice, names)}")
    return alike


def joined_labels(table: Table, columns: Sequence[int]) -> Labels:
    """Name each row by these columns, as in "resnet / 224"."""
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
    """Return which of these rows have no text in any column."""
    empty = np.ones(len(places), dtype=bool)
    for column in table.columns:
        if empty.any():
            empty[empty] = [not text for text in column.texts(places[empty])]
    return empty


def _missing(
    table: Table, columns: Sequence[int], places: Indices, values: Array
) -> tuple[dict[int, str], set[int]]:
    """Say for each row that lacks a number what stands there, and which of those rows failed."""
    causes: dict[int, list[str]] = {}
    failed, failures = set(), cache(is_failure)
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
            if text != table.names[column] and failures(text):  # a header again is no failure
                failed.add(at)
    return {at: listing(found, most=3) for at, found in causes.items()}, failed
