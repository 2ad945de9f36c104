"""What each column of a table is for, according to a request."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from radius.checks import Array, InputError, Mask
from radius.decision.request import Request
from radius.decision.requirements import Requirement, parse_requirement
from radius.output.text import listing
from radius.problem import LARGEST_MEAN
from radius.remedies import Remedy
from radius.tables import Table
from radius.tables.limits import refuse_beyond
from radius.tables.notation import NUMERIC, Kind

MOST_OBJECTIVES = 100

MAXIMIZE, MINIMIZE = Remedy("maximize"), Remedy("minimize")
_RUNS, _SD, _COUNT = Remedy("runs", True), Remedy("sd"), Remedy("count")


@dataclass(frozen=True, eq=False)
class Objectives:
    """The d columns that count, in the table's order. Mappings are by position among them."""

    columns: list[int]
    names: list[str]
    signs: Array
    """1 where more is better, −1 where less is."""
    weights: Array
    requirements: dict[int, Requirement]
    ranges: dict[int, tuple[float, float]]
    exact: Mask
    spread_columns: dict[int, int]
    rescaled: bool
    """False if no column was named, so that the table is taken as the paper takes its means."""


@dataclass(frozen=True, eq=False)
class Roles:
    """Columns, by their positions in the table."""

    objectives: Objectives
    naming: list[int]
    filters: dict[int, tuple[str, ...]]
    pair: int | None
    count: int | None


def named_columns(request: Request) -> list[str]:
    """Return the columns that a request scores, limits or takes names from."""
    limited = [parse_requirement(text).column for text in request.require]
    return [*request.maximize, *request.minimize, *limited, *request.name]


def assign_roles(table: Table, request: Request) -> Roles:
    """Find the request's columns in the table, and choose those that it leaves open."""
    filters = {table.find(column): kept for column, kept in request.where.items()}
    _check_error_settings(request)
    pair = None if request.pair is None else table.find(request.pair)
    count = None if request.count is None else table.find(request.count)
    about_errors = {pair, count, *map(table.find, request.sd.values())}
    taken = about_errors | set(map(table.find, named_columns(request)))
    naming = [table.find(name) for name in request.name] or _name_column(table, taken, filters)
    if request.runs and not naming:
        raise InputError(_RUNS, " needs to know which option each run is of: give ", Remedy("name"))
    objectives = _objectives(table, request, spoken_for={*filters, *about_errors, *naming})
    return Roles(objectives, naming, filters, pair, count)


def _check_error_settings(request: Request) -> None:
    if request.runs and (request.sd or request.count is not None):
        raise InputError("give either ", _RUNS, ", or ", _SD, " and ", _COUNT, ", not both")
    if request.sd and request.count is None:
        raise InputError(
            _SD, " needs ", _COUNT, ", the column that says how many runs each mean is of"
        )
    if request.pair is not None and not request.runs:
        raise InputError(Remedy("pair"), " needs ", _RUNS)


def _name_column(table: Table, taken: set[int | None], filters: Mapping[int, object]) -> list[int]:
    """Return the first free column of text. Dates and filtered columns serve only if none is."""
    kinds = {at: column.kind for at, column in enumerate(table.columns) if at not in taken}
    texts = [at for at, kind in kinds.items() if kind in {Kind.WORD, Kind.DATE}]
    if kinds.get(0) is Kind.QUANTITY:  # sizes such as 7B and 13B are names too
        texts.insert(0, 0)
    return sorted(texts, key=lambda at: (kinds[at] is Kind.DATE, at in filters))[:1]


def _objectives(table: Table, request: Request, spoken_for: set[int | None]) -> Objectives:
    scored = _scored_columns(table, request, spoken_for)
    requirements = _strictest_requirements(table, request, scored)
    signs = {column: requirement.sign for column, requirement in requirements.items()} | scored
    columns = sorted(signs)
    refuse_beyond(len(columns), MOST_OBJECTIVES, "objectives")
    weights = _weights(table, request, sorted(scored))

    def place(name: str, setting: str) -> int:
        if (column := table.find(name)) not in columns:
            raise InputError(
                Remedy(setting), f" names {table.names[column]}, which is not an objective"
            )
        return columns.index(column)

    return Objectives(
        columns=columns,
        names=[table.names[table.find(table.names[at])] for at in columns],  # refuses namesakes
        signs=np.array([signs[column] for column in columns], dtype=np.float64),
        weights=np.array([weights.get(column, 0.0) for column in columns]),
        requirements={columns.index(column): each for column, each in requirements.items()},
        ranges={place(name, "ranges"): _range(name, ends) for name, ends in request.ranges.items()},
        exact=np.isin(range(len(columns)), [place(name, "exact") for name in request.exact]),
        spread_columns={place(name, "sd"): table.find(of) for name, of in request.sd.items()},
        rescaled=bool(request.maximize or request.minimize),
    )


def _scored_columns(table: Table, request: Request, spoken_for: set[int | None]) -> dict[int, int]:
    """Return the sign of each named column, or else of every numeric one without another role."""
    signs = {table.find(name): 1 for name in request.maximize}
    for name in request.minimize:
        if signs.setdefault(table.find(name), -1) != -1:
            raise InputError(f"{name} is both maximised and minimised")
    if signs:
        return signs
    numeric = [at for at, column in enumerate(table.columns) if column.kind in NUMERIC]
    if set(numeric) <= spoken_for:
        raise InputError(f"no column holds numbers. The columns are {listing(table.names, 12)}")
    return {at: 1 for at in numeric if at not in spoken_for}


def _strictest_requirements(
    table: Table, request: Request, scored: Mapping[int, int]
) -> dict[int, Requirement]:
    signs, strictest = dict(scored), {}
    requirements = map(parse_requirement, request.require)
    for requirement in sorted(requirements, key=lambda each: each.sign * each.limit):
        column = table.find(requirement.column)
        if signs.setdefault(column, requirement.sign) != requirement.sign:
            better, limit = ("higher", "An upper") if signs[column] > 0 else ("lower", "A lower")
            raise InputError(
                f"{table.names[column]} is better when {better}. {limit} limit on it, or a band, "
                f"is not monotone, and has no preference radius here: check ",
                MAXIMIZE,
                " and ",
                MINIMIZE,
            )
        strictest[column] = requirement
    return strictest


def _range(name: str, ends: tuple[float, float]) -> tuple[float, float]:
    if not 1 / LARGEST_MEAN < abs(ends[0] / 2 - ends[1] / 2) < LARGEST_MEAN:
        raise InputError(f"the range of {name} needs two different ends, within ±1e100")
    return ends


def _weights(table: Table, request: Request, scored: list[int]) -> dict[int, float]:
    """Return the weights by column."""
    if isinstance(request.weights, tuple):
        return _weights_by_place(table, request, request.weights, scored)
    weights = {table.find(name): weight for name, weight in request.weights.items()}
    for column, weight in weights.items():
        if weight and column not in scored:
            name = table.names[column]
            raise InputError(f"{name} has a weight, but is not under ", MAXIMIZE, " or ", MINIMIZE)
    return weights or dict.fromkeys(scored, 1.0)


def _weights_by_place(
    table: Table, request: Request, weights: tuple[float, ...], scored: list[int]
) -> dict[int, float]:
    """Pair weights with columns, if the table's order and the user's give the same pairs."""
    names = listing([table.names[column] for column in scored], most=12)
    if len(weights) != len(scored):
        raise InputError(f"there are {len(weights)} weights for {len(scored)} objectives: {names}")
    named = map(table.find, [*request.named_order, *request.maximize, *request.minimize])
    as_named = [column for column in dict.fromkeys(named) if column in scored] or scored
    by_column = dict(zip(as_named, weights, strict=True))
    if by_column != dict(zip(scored, weights, strict=True)):
        raise InputError(
            f"the table lists {names} in another order than you did, so give the weights by "
            f"name, such as ",
            Remedy("weights", {table.names[at]: weight for at, weight in by_column.items()}),
        )
    return by_column
