"""What a user asks of a table, resolved against its columns."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from radius.checks import Array, InputError, finite_floats, finite_number
from radius.display import listing
from radius.tables import Table
from radius.tables.limits import refuse_beyond
from radius.tables.notation import NUMERIC, QUANTITY, Kind

MOST_OBJECTIVES = 100

Names = str | int | Iterable[str | int] | None


class Requirement(NamedTuple):
    column: str
    sign: int
    """1 for at least, −1 for at most."""
    limit: float
    unit: str


class WeightsInOrder(NamedTuple):
    """Weights without names, and the order in which their columns were named."""

    weights: Sequence[float]
    named: Sequence[str]


def parse_requirement(text: str) -> Requirement:
    """Read "COLUMN <= NUMBER" or "COLUMN >= NUMBER".

    >>> parse_requirement("latency <= 120 ms")
    Requirement(column='latency', sign=-1, limit=120.0, unit='ms')
    """
    parts = re.fullmatch(r"(.+)(<=|>=|≤|≥)\s*(.+)", text.strip(), re.DOTALL)
    quantity = parts and re.match(QUANTITY, parts[3])
    if not parts or not quantity:
        raise InputError(
            f"write the requirement {text!r} as 'COLUMN <= NUMBER' or 'COLUMN >= NUMBER'"
        )
    if re.fullmatch(r"[-\d.]+\s*(<=?|>=?|≤|≥).+", parts[1]):
        raise InputError(f"{text!r} is a band, which is not monotone: require one side only")
    if not re.fullmatch(r"\d*\.?\d*", quantity["digits"]):
        raise InputError(f"write the number in {text!r} with a decimal point and no separators")
    limit = float(quantity["digits"] + (quantity["exponent"] or ""))
    negative = quantity["inner_sign"] or quantity["sign"] not in {"", "+"}
    limit = finite_number(-limit if negative else limit, f"the limit in {text!r}")
    unit = (quantity["prefix"] or "") + (quantity["suffix"] or "")
    return Requirement(parts[1].strip(), 1 if parts[2] in {">=", "≥"} else -1, limit, unit)


def parse_range(text: str) -> tuple[float, float]:
    """Read "LO:HI"."""
    try:
        low, high = map(float, text.split(":"))
    except ValueError:
        raise InputError(f"write the range {text!r} as two numbers, such as 0:100") from None
    return finite_number(low, "a range's end"), finite_number(high, "a range's end")


def as_list(names: Names) -> list[str]:
    """Let one name stand for a list of one."""
    if isinstance(names, str) or not isinstance(names, Iterable):
        return [] if names is None else [str(names)]
    return [str(name) for name in names]


def as_mapping(given: Mapping[Any, Any] | None, what: str) -> Mapping[Any, Any]:
    """Return a mapping from columns, which is empty if none was given."""
    if not isinstance(given, Mapping | None):
        raise InputError(f"{what} must be a dict whose keys are columns, not {given!r}")
    return given or {}


@dataclass(frozen=True, eq=False)
class Objectives:
    """The columns that count, in the table's order."""

    columns: list[int]
    signs: Array
    """1 where more is better, −1 where less is."""
    weights: Array
    requirements: dict[int, Requirement]
    """By position among the objectives."""
    rescaled: bool
    """False if no column was named, so that the table is taken as the paper takes its means."""

    def place(self, table: Table, name: str, flag: str) -> int:
        """Return the position among the objectives of a column that a flag names."""
        if (column := table.find(name)) not in self.columns:
            raise InputError(f"{flag} names {table.names[column]}, which is not an objective")
        return self.columns.index(column)


def resolve_objectives(
    table: Table,
    directions: Sequence[tuple[str, int]],
    requirements: Sequence[Requirement],
    weights: Any,
    spoken_for: set[int],
) -> Objectives:
    """Find the objectives: the named columns, or else every numeric one without another role."""
    signs: dict[int, int] = {}
    for name, sign in directions:
        if signs.setdefault(table.find(name), sign) != sign:
            raise InputError(f"{name} is both maximised and minimised")
    if not directions:
        numeric = (at for at, column in enumerate(table.columns) if column.kind in NUMERIC)
        signs = {at: 1 for at in numeric if at not in spoken_for}
        if not signs:
            raise InputError(f"no column holds numbers. The columns are {listing(table.names, 12)}")
    scored, strictest = sorted(signs), {}
    for requirement in sorted(requirements, key=lambda r: r.sign * r.limit):
        column = table.find(requirement.column)
        if signs.setdefault(column, requirement.sign) != requirement.sign:
            better, limit = ("higher", "An upper") if signs[column] > 0 else ("lower", "A lower")
            raise InputError(
                f"{table.names[column]} is better when {better}. {limit} limit on it, or a band, "
                f"is not monotone, and has no preference radius here: check --max and --min"
            )
        strictest[column] = requirement
    columns = sorted(signs)
    refuse_beyond(len(columns), MOST_OBJECTIVES, "objectives")
    if not (weights is None or hasattr(weights, "items") or isinstance(weights, WeightsInOrder)):
        weights = WeightsInOrder(weights, [name for name, _ in directions])
    by_column = _weights_by_column(table, scored, weights)
    return Objectives(
        columns,
        np.array([signs[column] for column in columns], dtype=np.float64),
        np.array([by_column.get(column, 0.0) for column in columns]),
        {columns.index(column): requirement for column, requirement in strictest.items()},
        rescaled=bool(directions),
    )


def _weights_by_column(table: Table, scored: list[int], weights: Any) -> Mapping[int, float]:
    if weights is None:
        return dict.fromkeys(scored, 1.0)
    if isinstance(weights, WeightsInOrder):
        return _weights_by_place(table, scored, weights)
    named = {
        table.find(name): finite_number(w, f"the weight of {name}") for name, w in weights.items()
    }
    for column in named:
        if column not in scored and named[column]:
            raise InputError(f"{table.names[column]} has a weight, but is not under --max or --min")
    return named


def _weights_by_place(table: Table, scored: list[int], given: WeightsInOrder) -> dict[int, float]:
    """Pair weights with columns, if the table's order and the user's give the same pairs."""
    bare = finite_floats(given.weights, "weights").ravel().tolist()
    names = listing([table.names[column] for column in scored], most=12)
    if len(bare) != len(scored):
        raise InputError(f"there are {len(bare)} weights for {len(scored)} objectives: {names}")
    as_named = list(dict.fromkeys(map(table.find, given.named))) or scored
    by_column = dict(zip(as_named, bare, strict=True))
    if by_column != dict(zip(scored, bare, strict=True)):
        example = ",".join(f"{table.names[at]}={weight:g}" for at, weight in by_column.items())
        raise InputError(
            f"the table lists {names} in another order than you did, so give the weights by "
            f"name, such as --weights {example}"
        )
    return by_column


def name_columns(table: Table, given: list[str], taken: set[int], filtered: set[int]) -> list[int]:
    """Return the columns that name the options: as given, or else the first column of text.

    Dates, and columns that rows are filtered by, serve only if there is no other.
    """
    if given:
        return [table.find(name) for name in given]
    kinds = {at: column.kind for at, column in enumerate(table.columns) if at not in taken}
    # A first column of sizes, such as 7B and 13B, holds names too.
    texts = [
        at
        for at, kind in kinds.items()
        if kind in {Kind.WORD, Kind.DATE} or (at, kind) == (0, Kind.QUANTITY)
    ]
    return sorted(texts, key=lambda at: (kinds[at] is Kind.DATE, at in filtered))[:1]
