"""From a table's rows to each option's means and errors, in the table's own units."""

import re
from dataclasses import dataclass, replace

import numpy as np

from radius.checks import Array, Indices, InputError, Mask
from radius.decision.request import Request
from radius.decision.roles import Objectives, Roles
from radius.findings.verdict import CrossValidation
from radius.problem import LARGEST_MEAN
from radius.remedies import Remedy
from radius.statistics.binary import run_success, summarised_success
from radius.statistics.runs import fold_adjusted
from radius.statistics.samples import ROUNDING, Runs, means_and_spreads
from radius.tables import Rows, Table, usable_rows
from radius.tables.limits import refuse_beyond
from radius.tables.repeats import refuse_two_spellings, without_copies
from radius.tables.tools.cross_validation import CAUTIOUS_FOLDS, MOST_USUAL_FOLDS
from radius.tables.units import factor

MOST_OPTIONS = 1_000_000

_NAMES_FOLDS = re.compile(r"fold(?!er)|split|resample|(?<![a-z])cv(?![a-z])", re.IGNORECASE)
_SEVERAL_RUNS = 3


@dataclass(frozen=True, eq=False)
class Errors:
    """What a table says of how far its K × d means can be trusted."""

    counts: Indices
    spreads: Array
    """The standard deviation of one run: 0 if exact, NaN if unknown."""
    success: Array
    """For a column of 0/1 outcomes, what it writes for 1, and NaN for other columns."""
    is_steady: Mask
    """Where several runs were identical, which makes the spread NaN."""
    folds: CrossValidation | None = None


@dataclass(frozen=True, eq=False)
class Measurements:
    options: list[str]
    means: Array
    errors: Errors | None = None
    runs: Runs | None = None
    run_means: Array | None = None
    """The plain means of the runs, if `means` allow for folds that the options do not all share."""


def read_rows(table: Table, roles: Roles, *, runs: bool) -> Rows:
    """Read the objectives, then any count, then any standard deviations, which may have gaps."""
    needed = [*roles.objectives.columns, *roles.count_columns]
    optional = list(roles.objectives.spread_columns.values())
    rows = usable_rows(table, needed, roles.naming, roles.filters, optional)
    for column, values in zip([*needed, *optional], rows.values.T, strict=True):
        if (np.abs(values) > LARGEST_MEAN).any():
            raise InputError(f"{table.names[column]} has values beyond ±{LARGEST_MEAN:g}")
    if not runs or table.by_program:
        return rows
    refuse_two_spellings(table, rows)
    # With a pairing column, a copy is refused later as a second run on one fold.
    return without_copies(table, rows) if roles.pair is None else rows


def measure(table: Table, rows: Rows, roles: Roles, request: Request) -> Measurements:
    """Turn rows into options: one for each row, or with runs one for each name."""
    runs = request.runs
    objectives, (codes, names) = roles.objectives, rows.labels
    values = rows.values[:, : len(objectives.columns)]
    option_codes, option_of_row = in_order_of_appearance(codes) if runs else (codes, codes)
    refuse_beyond(len(option_codes), MOST_OPTIONS, "options")
    options = [names[code] for code in option_codes.tolist()]
    full_marks = _full_marks(objectives, rows.units)
    if runs:
        folds = None if roles.pair is None else _folds(table, roles.pair, rows, option_of_row)
        single_runs = Runs(option_of_row, values, folds)
        measured = _from_runs(options, single_runs, objectives, full_marks, adjust=True)
    elif roles.count or roles.count_columns:
        measured = Measurements(options, values, _given_errors(options, rows, roles, full_marks))
    else:
        return Measurements(options, values)
    assert measured.errors is not None
    splits = _cross_validation(table, roles.pair, rows, request.folds)
    return replace(measured, errors=replace(measured.errors, folds=splits))


def measure_race(
    options: list[str], runs: Runs, objectives: Objectives, units: list[str], folds: int | None
) -> Measurements:
    """Average each option's own runs, whichever rounds those are of."""
    measured = _from_runs(options, runs, objectives, _full_marks(objectives, units), adjust=False)
    errors = measured.errors
    assert errors is not None
    splits = CrossValidation(folds, is_guess=False) if folds else None
    return replace(measured, errors=replace(errors, folds=splits))


def _cross_validation(
    table: Table, pair: int | None, rows: Rows, given: int | None
) -> CrossValidation | None:
    """Find the K of K-fold cross-validation, if it is given or the pairing column names folds."""
    if given is not None:
        return CrossValidation(given, is_guess=False) if given else None
    if pair is None or not _NAMES_FOLDS.search(table.names[pair]):
        return None
    codes, names = table.columns[pair].labels()
    labels = [names[code] for code in np.unique(codes[rows.places]).tolist()]
    numbers = [re.search(r"(?:fold|split)\D?(\d+)", label, re.I) for label in labels]
    count = len({found[1] for found in numbers if found}) if all(numbers) else len(labels)
    if 2 <= count <= MOST_USUAL_FOLDS:
        return CrossValidation(count, is_guess=False)
    return CrossValidation(CAUTIOUS_FOLDS, is_guess=True)


def _full_marks(objectives: Objectives, units: list[str]) -> list[float]:
    """Return what a success would be in each column of 0/1 outcomes, or NaN if nothing tells."""
    marks = []
    for at in range(len(objectives.columns)):
        ends = objectives.ranges.get(at, ())
        if units[at] == "%":
            marks.append(100.0)
        elif 0 in ends:
            marks.append(sum(ends))
        else:
            marks.append(np.nan if objectives.rescaled else 1.0)
    return marks


def _from_runs(
    options: list[str], runs: Runs, objectives: Objectives, full_marks: list[float], *, adjust: bool
) -> Measurements:
    """Average repeated runs. One run, or identical ones, leave the error unknown."""
    counts, exact = np.bincount(runs.option), objectives.exact
    means, spreads = means_and_spreads(runs.option, runs.values, counts)
    varies = ~np.isnan(spreads)
    if (varies & exact).any():
        option, at = np.argwhere(varies & exact)[0]
        raise InputError(
            f"{objectives.names[at]} is declared exact, but differs between runs of "
            f"{options[option]}"
        )
    columns = runs.values.T, varies.any(axis=0), full_marks
    success = np.array(list(map(run_success, *columns, strict=True)))
    success[exact], spreads[:, exact] = np.nan, 0
    is_steady = np.isnan(spreads) & (counts >= _SEVERAL_RUNS)[:, None]
    errors = Errors(counts, spreads, success, is_steady)
    adjusted = fold_adjusted(runs, means, counts) if adjust and runs.fold is not None else None
    reported = means if adjusted is None else adjusted
    reported = np.transpose([_without_rounding(column) for column in reported.T])
    return Measurements(options, reported, errors, runs, None if adjusted is None else means)


def _given_errors(options: list[str], rows: Rows, roles: Roles, full_marks: list[float]) -> Errors:
    """Take counts and standard deviations from their columns. A deviation of 0 is unknown."""
    objectives, width = roles.objectives, len(roles.objectives.columns)
    means, given = np.split(rows.values[:, : width + len(roles.count_columns)], [width], axis=1)
    counts = np.full(len(means), float(roles.count)) if roles.count else given.min(axis=1)
    spreads, exact = _given_spreads(rows, objectives), objectives.exact
    if (unfit := (counts < 1) | (counts % 1 != 0) | (counts > 1e15)).any():
        at = unfit.argmax()
        raise InputError(
            f"the count of {options[at]} must be a whole number from 1, not {counts[at]:g}"
        )
    if (negative := (spreads < 0).any(axis=1)).any():
        raise InputError(f"a standard deviation of {options[negative.argmax()]} is negative")
    columns = zip(means.T, spreads.T, full_marks, strict=True)
    success = np.array([summarised_success(m, s, counts, marks) for m, s, marks in columns])
    is_steady = (spreads == 0) & ~exact & (counts >= _SEVERAL_RUNS)[:, None]
    spreads[spreads == 0] = np.nan
    success[exact], spreads[:, exact] = np.nan, 0
    return Errors(counts.astype(np.intp), spreads, success, is_steady)


def _given_spreads(rows: Rows, objectives: Objectives) -> Array:
    """Return K × d standard deviations, which are NaN for an objective that has no such column."""
    width = len(objectives.columns)
    spreads, first = (
        np.full((len(rows.values), width), np.nan),
        len(rows.units) - len(objectives.spread_columns),
    )
    for column, at in enumerate(objectives.spread_columns, first):
        name, given = objectives.names[at], rows.values[:, column]
        if objectives.exact[at]:
            raise InputError(f"{name} is under both ", Remedy("exact"), " and ", Remedy("sd"))
        size = factor(rows.units[column], rows.units[at]) if (given > 0).any() else 1
        if size is None:
            units = " and ".join(rows.units[place] or "no unit" for place in (at, column))
            raise InputError(f"{name} and its standard deviation are in different units: {units}")
        spreads[:, at] = given * size
    return spreads


def _folds(table: Table, pair: int, rows: Rows, option_of_row: Indices) -> Indices:
    """Number the folds by their names, so that the order of the rows does not matter."""
    column, (codes, names) = table.names[pair], table.columns[pair].labels()
    codes, lines = codes[rows.places], table.lines[rows.places]
    if "" in names and (blank := codes == names.index("")).any():
        raise InputError(f"row {lines[blank][0]} has no {column}, so its run cannot be paired")
    option_and_fold = option_of_row * len(names) + codes
    order = np.argsort(option_and_fold, kind="stable")
    if (repeated := np.diff(option_and_fold[order]) == 0).any():
        at = repeated.argmax()
        raise InputError(
            f"rows {lines[order[at]]} and {lines[order[at + 1]]} are runs of one option with the "
            f"same {column}. Is a ",
            Remedy("where"),
            " or a ",
            Remedy("name"),
            " missing?",
        )
    return alphabetical_ranks(names)[codes]


def alphabetical_ranks(names: list[str]) -> Indices:
    """Return the place that each name would have if they were sorted."""
    return np.argsort(sorted(range(len(names)), key=names.__getitem__))


def in_order_of_appearance(codes: Indices) -> tuple[Indices, Indices]:
    """Return the distinct codes, and each row's place among them."""
    distinct, firsts, places = np.unique(codes, return_index=True, return_inverse=True)
    order = np.argsort(firsts)
    return distinct[order], np.argsort(order)[places]


def _without_rounding(means: Array) -> Array:
    """Make means that differ by rounding alone equal, so that neither dominates."""
    order = np.argsort(means)
    ordered = means[order]
    new = np.append(True, np.diff(ordered) > ROUNDING / 10 * np.abs(ordered[1:]))
    merged = np.empty_like(means)
    merged[order] = ordered[new][np.cumsum(new) - 1]
    return merged
