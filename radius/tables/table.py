"""A table: named columns whose cells are read as numbers or as labels only when asked."""

import difflib
import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from radius.checks import Array, Indices, InputError, Mask
from radius.findings import Finding
from radius.output.text import listing
from radius.tables.notation import Kind


class Numbers(NamedTuple):
    values: Array
    """NaN where a cell holds no number."""
    unit: str = ""
    findings: tuple[Finding, ...] = ()


class Shown(NamedTuple):
    """How a workbook shows a column's numbers."""

    unit: str = ""
    factor: float = 1
    """What a stored value is multiplied by to give the one that is shown."""
    clash: str = ""
    """Two cells in different units, if there are any."""


class Labels(NamedTuple):
    codes: Indices
    """Each row's place in `names`."""
    names: list[str]


@dataclass(frozen=True)
class RaceRecord:
    """What a log says of its race. It is part of a stored format: see `race_log`."""

    version: int
    options: int
    digest: str
    """Of the options' names and commands, which tells one race's from another's."""
    seed: int
    units: dict[str, str]
    settings: dict[str, Any]


class Column(ABC):
    kind: Kind
    """What most of its first cells are."""
    clash: str = ""
    """Two cells that a workbook shows in different units, if there are any."""

    @abstractmethod
    def numbers(self, rows: Indices, name: str, lines: Indices) -> Numbers:
        """Read some rows as numbers. Errors speak of the column's name and the rows' lines."""

    @abstractmethod
    def texts(self, rows: Indices) -> list[str]:
        """Return some cells as they stand."""

    @abstractmethod
    def _distinct(self) -> Labels: ...

    def labels(self) -> Labels:
        """Read every row as a name."""
        return self._labels

    def split_at_plus_minus(self) -> tuple[Column, Column] | None:
        """Return the means and the deviations, if the first cells are such as 0.91 ± 0.01."""
        return None

    def _is_tidy(self) -> bool:
        """Say whether `tidy_label` surely changes no cell, which spares calling it."""
        return False

    @cached_property
    def _labels(self) -> Labels:
        codes, names = self._distinct()
        if self._is_tidy():
            return Labels(codes, names)
        places: dict[str, int] = {}
        merged = [places.setdefault(tidy_label(name), len(places)) for name in names]
        return Labels(np.array(merged, dtype=np.intp)[codes], list(places))


class NumberColumn(Column):
    """A column that came as numbers, from a DataFrame or a workbook."""

    def __init__(self, values: NDArray[np.number[Any]], unit: str = "", clash: str = "") -> None:
        self._values, self._unit, self.clash = values, unit, clash
        self.kind = Kind.BLANK if np.isnan(values).all() else Kind.NUMBER

    def numbers(self, rows: Indices, name: str, lines: Indices) -> Numbers:
        return Numbers(self._values[rows].astype(np.float64), self._unit)

    def texts(self, rows: Indices) -> list[str]:
        return _as_texts(self._values[rows])

    def _distinct(self) -> Labels:
        values, codes = np.unique(self._values, return_inverse=True)
        return Labels(codes, _as_texts(values))


class LabelColumn(Column):
    """A column of names, such as a program makes."""

    kind = Kind.WORD

    def __init__(self, codes: ArrayLike, names: Sequence[str]) -> None:
        self._given = Labels(np.asarray(codes, dtype=np.intp), list(names))

    def numbers(self, rows: Indices, name: str, lines: Indices) -> Numbers:
        raise InputError(f"the column {name!r} holds names, and not numbers")

    def texts(self, rows: Indices) -> list[str]:
        return [self._given.names[code] for code in self._given.codes[rows].tolist()]

    def _distinct(self) -> Labels:
        return self._given


@dataclass(frozen=True, eq=False)
class Table:
    names: tuple[str, ...]
    columns: tuple[Column, ...]
    lines: Indices
    """Each row's number, as a spreadsheet would show it."""
    findings: tuple[Finding, ...] = ()
    """What the reader skipped or assumed."""
    hidden: Mask | None = None
    """Which rows a workbook hides or filters out."""
    files: Labels | None = None
    """The file of each row, if there are several."""
    is_arranged: bool = False
    """Whether `layouts.arranged` has made it a row for each option or run, and set what follows."""
    settings: Mapping[str, Any] = field(default_factory=dict)
    """The fields of a request that the file itself implies, such as that its rows are runs."""
    by_program: bool = False
    """Whether a known program wrote it. It then has no footers, misspellings or pasted rows."""
    race: RaceRecord | None = None
    """The race that it is the log of."""
    finished: tuple[str, str] | None = None
    """The one column that says how a run ended, and its word for one that counts."""
    deviations: Mapping[str, str] = field(default_factory=dict)
    """For a column of means, that of one run's standard deviation."""
    counts: Mapping[str, str] = field(default_factory=dict)
    """For a column of means, that of the number of runs."""
    parameters: Mapping[str, str] = field(default_factory=dict)
    """The columns that describe an option, with the names to show them by."""
    metric: tuple[str, str] | None = None
    """A column that says which quantity a row holds, and the column of those values."""

    def find(self, name: object) -> int:
        """Return a column's position. See `places_of` for how it may be spelled."""
        wanted = str(name).strip()
        places = self.places_of(wanted)
        if len({fold(self.names[at]) for at in places}) > 1:
            names = listing([repr(self.names[at]) for at in places])
            raise InputError(f"{wanted!r} could be any of {names}: name one in full")
        if len(places) > 1:
            raise InputError(f"{len(places)} columns are named {wanted!r}: rename all but one")
        if not places:
            raise InputError(f"there is no column {wanted!r}. {self._advice(wanted)}")
        return places[0]

    def places_of(self, name: str) -> list[int]:
        """Return the columns of this name, or else whatever its letter case and spaces.

        Failing that, accuracy finds metrics.accuracy, and time finds time (ms).
        """
        for form in (str, fold, _bare_name):
            wanted = name if form is str else fold(name)
            if places := [at for at, known in enumerate(self.names) if form(known) == wanted]:
                return places
        return []

    def column(self, name: str) -> Column:
        """Return the column of this name."""
        return self.columns[self.find(name)]

    def with_columns(self, columns: Mapping[str, Column]) -> Table:
        """Return the table with these columns in place of their namesakes, or after the others."""
        new = [name for name in columns if name not in self.names]
        kept = (columns.get(name, old) for name, old in zip(self.names, self.columns, strict=True))
        return replace(
            self, names=(*self.names, *new), columns=(*kept, *map(columns.__getitem__, new))
        )

    def _advice(self, wanted: str) -> str:
        if len(self.names) == 1 and (self.columns[0].kind is Kind.WORD or " " in self.names[0]):
            return (
                "The file seems to be plain text, and not a table: its lines are not split by "
                "commas, semicolons or tabs."
            )
        return suggestion(wanted, self.names)


def _bare_name(name: str) -> str:
    """Leave out a unit in brackets, and what comes before a dot."""
    return fold(re.sub(r"\s*[(\[][^(\[]*[)\]]$", "", name)).rpartition(".")[2]


def fold(name: str) -> str:
    """Return the form in which two spellings of a name are equal."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def tidy_label(text: str) -> str:
    """Trim a name, and write a whole number without decimals.

    >>> tidy_label(" 79.0 "), tidy_label("1.10")
    ('79', '1.10')
    """
    if not text.isascii():
        text = unicodedata.normalize("NFC", text).replace("\u00a0", " ")
    text = text.strip()
    return text[:-2] if text.endswith(".0") and re.fullmatch(r"-?[0-9]+\.0", text) else text


def suggestion(wanted: str, known: Sequence[str]) -> str:
    """Name the nearest of the known names, or else list them."""
    by_fold = {fold(name): name for name in known[:5000]}
    nearest = difflib.get_close_matches(fold(wanted), by_fold, n=1)
    if not nearest:
        nearest = [
            name for name in by_fold if name and (fold(wanted) in name or name in fold(wanted))
        ]
    if nearest:
        return f"Did you mean {by_fold[nearest[0]]!r}?"
    return f"Choose from {listing([repr(name) for name in known[:5000]], most=12)}."


def _as_texts(values: NDArray[np.number[Any]]) -> list[str]:
    return ["" if value != value else str(value) for value in values.tolist()]
