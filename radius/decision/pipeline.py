"""`decide`: read the table, choose its rows and columns, and put them on a scale."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from radius.checks import InputError, finite_floats, finite_number, whole_number
from radius.decision.errors import ErrorColumns
from radius.decision.notes import table_notes
from radius.decision.request import (
    Names,
    Objectives,
    as_list,
    as_mapping,
    name_columns,
    parse_requirement,
    resolve_objectives,
)
from radius.decision.result import Decision
from radius.decision.scale import Scoring
from radius.decision.verdict import Standard
from radius.problem import LARGEST_MEAN
from radius.radii import preference_radii
from radius.tables import EXAMPLES, Rows, Source, Table, read_table


def decide(
    table: Source,
    maximize: Names = None,
    minimize: Names = None,
    *,
    weights: Sequence[float] | Mapping[Any, float] | None = None,
    preference: str = "linear",
    p: float | None = None,
    require: Names = None,
    ranges: Mapping[str, tuple[float, float]] | None = None,
    name: Names = None,
    where: Mapping[str, Names] | None = None,
    sheet: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    runs: bool = False,
    pair: str | None = None,
    sd: Mapping[str, str] | None = None,
    count: str | None = None,
    exact: Names = None,
    confidence: float = 0.95,
    indifference: float = 0.0,
    sequential: bool = False,
    rho_star: float | None = None,
    method: str = "auto",
    seed: int = 0,
) -> Decision:
    """Choose among the options of a table, and say how firm the choice is.

    `table` is a DataFrame, a CSV, TSV or xlsx file, or the name of an example. The other arguments
    are those of `radius analyze`, which docs/reference.md lists.

    >>> cars = {"car": ["A", "B", "C"], "range": [500, 400, 300], "price": [60, 30, 40]}
    >>> decision = decide(cars, maximize="range", minimize="price")
    >>> decision.best, decision.tolerance[1].tolist()
    (('B',), [25.0, 3.75])
    """
    if isinstance(table, str) and table in EXAMPLES and not (maximize or minimize):
        usual = EXAMPLES[table]
        maximize, minimize = usual.get("maximize"), usual.get("minimize")
        weights = usual.get("weights") if weights is None else weights
        runs, pair = runs or "runs" in usual, pair or usual.get("pair")
        exact = exact or usual.get("exact")
    standard = _standard(confidence, indifference, sequential, seed)
    directions = [(n, 1) for n in as_list(maximize)] + [(n, -1) for n in as_list(minimize)]
    requirements = [parse_requirement(text) for text in as_list(require)]
    wanted = [
        *(column for column, _ in directions),
        *(r.column for r in requirements),
        *as_list(name),
    ]
    grid = read_table(table, sheet=sheet, decimal=decimal, encoding=encoding, wanted=wanted)

    filters = {grid.find(key): as_list(kept) for key, kept in as_mapping(where, "where").items()}
    errors = ErrorColumns.resolve(
        grid, runs=runs, pair=pair, sd=as_mapping(sd, "sd"), count=count, exact=exact
    )
    naming = name_columns(
        grid, as_list(name), errors.columns | set(map(grid.find, wanted)), set(filters)
    )
    if runs and not naming:
        raise InputError("--runs needs to know which option each run is of: give --name COLUMN")
    objectives = resolve_objectives(
        grid, directions, requirements, weights, {*filters, *errors.columns, *naming}
    )
    rows = errors.rows(grid, objectives, naming, filters)

    scoring = _scoring(grid, rows, objectives, as_mapping(ranges, "ranges"), preference, p)
    measured = errors.measure(grid, rows, scoring)
    scale = scoring.scale(measured.means)
    problem = scoring.problem(measured.means, scale, objectives.weights, measured.options)
    notes = [*grid.notes, *rows.notes, *table_notes(measured, scoring, scale)]
    if measured.counts is None and (confidence != 0.95 or indifference or sequential):
        notes.append("There is no verdict without errors: give --runs, or --sd and --count.")
    radii = preference_radii(problem, rho_star, method)
    return Decision(measured, scoring, scale, radii, standard, rows.excluded, notes)


def _standard(confidence: float, indifference: float, sequential: bool, seed: int) -> Standard:
    if not 0 < finite_number(confidence, "the confidence") < 1:
        raise InputError(
            f"the confidence must lie between 0 and 1, such as 0.95, not {confidence:g}"
        )
    indifference = finite_number(indifference, "the indifference margin", least=0)
    return Standard(confidence, indifference, sequential, whole_number(seed, "the seed", least=0))


def _scoring(
    table: Table,
    rows: Rows,
    objectives: Objectives,
    ranges: Mapping[str, tuple[float, float]],
    family: str,
    p: float | None,
) -> Scoring:
    names = [table.names[table.find(table.names[column])] for column in objectives.columns]
    units, fixed = rows.units[: len(names)], {}
    for at, requirement in objectives.requirements.items():
        if requirement.unit not in {"", units[at]}:
            own = f"is in {units[at]}" if units[at] else "has no unit"
            raise InputError(
                f"the threshold on {names[at]} is in {requirement.unit}, but the column {own}"
            )
        limit, percent = requirement.limit, units[at] == "%" != requirement.unit
        if percent and 0 < limit < 1 < rows.values[:, at].min():
            raise InputError(
                f"{names[at]} is in percent: write its threshold as {100 * limit:g}% or "
                f"as {limit:g}%"
            )
    for column, given in ranges.items():
        ends = finite_floats(given, f"the range of {column}")
        if ends.shape != (2,) or not 1 / LARGEST_MEAN < np.ptp(ends / 2) < LARGEST_MEAN:
            raise InputError(f"the range of {column} needs two different ends, within ±1e100")
        fixed[objectives.place(table, column, "--range")] = (float(ends[0]), float(ends[1]))
    return Scoring(objectives, names, units, fixed, family, p)
