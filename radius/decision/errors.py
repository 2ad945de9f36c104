"""Which columns of a table tell of its errors: repeated runs, or spreads and counts."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from radius.checks import Indices, InputError
from radius.decision.measurements import Measurements, Runs, from_runs, from_summaries
from radius.decision.request import Names, Objectives, as_list
from radius.decision.scale import Scoring
from radius.problem import LARGEST_MEAN
from radius.tables import Rows, Table, usable_rows
from radius.tables.limits import refuse_beyond
from radius.tables.repeats import refuse_two_spellings, without_copies

MOST_OPTIONS = 1_000_000


@dataclass(frozen=True)
class ErrorColumns:
    runs: bool
    pair: int | None
    spreads: dict[str, int]
    count: int | None
    exact: list[str]

    @classmethod
    def resolve(
        cls,
        table: Table,
        *,
        runs: bool,
        pair: str | None,
        sd: Mapping[str, str],
        count: str | None,
        exact: Names,
    ) -> Self:
        """Find the columns, and check that they go together."""
        if runs and (sd or count is not None):
            raise InputError("give either --runs, or --sd and --count, not both")
        if sd and count is None:
            raise InputError(
                "--sd needs --count, the column that says how many runs each mean is of"
            )
        if pair is not None and not runs:
            raise InputError("--pair needs --runs")
        pair_at, count_at = (None if name is None else table.find(name) for name in (pair, count))
        return cls(
            runs,
            pair_at,
            {name: table.find(of) for name, of in sd.items()},
            count_at,
            as_list(exact),
        )

    @property
    def columns(self) -> set[int]:
        """The columns that tell of errors, and so are neither names nor objectives."""
        return {at for at in (self.pair, self.count, *self.spreads.values()) if at is not None}

    def rows(
        self,
        table: Table,
        objectives: Objectives,
        naming: list[int],
        where: Mapping[int, list[str]],
    ) -> Rows:
        """Read the objectives, then any count, then any spreads, which may have gaps."""
        needed = objectives.columns + ([] if self.count is None else [self.count])
        rows = usable_rows(table, needed, naming, where, optional=list(self.spreads.values()))
        for column, values in zip([*needed, *self.spreads.values()], rows.values.T, strict=True):
            if (np.abs(values) > LARGEST_MEAN).any():
                raise InputError(f"{table.names[column]} has values beyond ±{LARGEST_MEAN:g}")
        if not self.runs:
            return rows
        refuse_two_spellings(table, rows)
        # With a pairing column, a copy is refused later as a second run on one fold.
        return without_copies(table, rows) if self.pair is None else rows

    def measure(self, table: Table, rows: Rows, scoring: Scoring) -> Measurements:
        """Turn rows into options."""
        names, objectives, (codes, labels) = scoring.names, scoring.objectives, rows.labels
        values, exact = rows.values[:, : len(names)], np.zeros(len(names), dtype=bool)
        exact[[objectives.place(table, name, "--exact") for name in self.exact]] = True
        firsts, option_of = _in_order_of_appearance(codes) if self.runs else (codes, codes)
        refuse_beyond(len(firsts), MOST_OPTIONS, "options")
        options = [labels[code] for code in firsts.tolist()]
        if self.runs:
            runs = Runs(option_of, values, self._folds(table, rows, option_of))
            return from_runs(options, runs, exact, names, scoring.full_marks)
        if self.count is None:
            return Measurements(options, values)
        spreads = np.full(values.shape, np.nan)
        for column, name in enumerate(self.spreads, len(names) + 1):
            at, given = objectives.place(table, name, "--sd"), rows.values[:, column]
            if exact[at]:
                raise InputError(f"{names[at]} is under both --exact and --sd")
            if rows.units[column] != rows.units[at] and (given > 0).any():
                units = " and ".join(rows.units[place] or "no unit" for place in (at, column))
                raise InputError(
                    f"{names[at]} and its standard deviation are in different units: {units}"
                )
            spreads[:, at] = given
        counts = rows.values[:, len(names)]
        return from_summaries(options, values, spreads, counts, exact, scoring.full_marks)

    def _folds(self, table: Table, rows: Rows, option_of: Indices) -> Indices | None:
        """Number the folds by their names, so that the order of the rows does not matter."""
        if self.pair is None:
            return None
        column, (codes, names) = table.names[self.pair], table.columns[self.pair].labels()
        codes, lines = codes[rows.places], table.lines[rows.places]
        if "" in names and (blank := codes == names.index("")).any():
            raise InputError(f"row {lines[blank][0]} has no {column}, so its run cannot be paired")
        keys = option_of * len(names) + codes
        order = np.argsort(keys, kind="stable")
        for at in np.flatnonzero(np.diff(keys[order]) == 0)[:1]:
            first, second = order[at : at + 2]
            raise InputError(
                f"rows {lines[first]} and {lines[second]} are runs of one option with the same "
                f"{column}. Is a --where or a --name missing?"
            )
        return np.argsort(sorted(range(len(names)), key=names.__getitem__))[codes]


def _in_order_of_appearance(codes: Indices) -> tuple[Indices, Indices]:
    """Return the distinct codes, and each row's place among them."""
    distinct, firsts, places = np.unique(codes, return_index=True, return_inverse=True)
    order = np.argsort(firsts)
    return distinct[order], np.argsort(order)[places]
