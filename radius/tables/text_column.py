"""A column of text, and how it becomes numbers in one unit."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from radius.checks import Array, Indices, InputError, Mask
from radius.tables.notation import (
    DIGITS,
    EITHER_WAY,
    GROUPING,
    NO_VALUE,
    QUANTITY,
    Kind,
    evident_marks,
    kind_of,
)
from radius.tables.table import Column, Labels, Numbers

Strings = Any  # an Arrow array of strings
_TRUTHS = {"true": 1.0, "false": 0.0}


@dataclass(frozen=True)
class Convention:
    """What a file tells of its decimal mark, for a column that does not tell by itself."""

    mark: str | None = None
    """As the user gave it, or as other columns show."""
    forced: bool = False
    delimiter: str = ""

    def mark_for(self, digits: str) -> str | None:
        """Return the decimal mark by which to read a number such as 1,234, if there is a reason."""
        if self.mark or self.delimiter == ",":
            return self.mark or "."
        # Files with semicolons usually have decimal commas, and all others decimal points.
        usual = "," if self.delimiter == ";" else "."
        return usual if usual in digits else None


class TextColumn(Column):
    def __init__(self, cells: Strings, convention: Convention, clash: str = "") -> None:
        self._cells, self._convention, self.clash = cells, convention, clash

    @cached_property
    def kind(self) -> Kind:  # type: ignore[override]
        kinds = Counter(map(kind_of, pc.utf8_trim_whitespace(self._cells[:200]).to_pylist()))
        return max([Kind.BLANK, *kinds], key=lambda kind: kinds[kind] * (kind is not Kind.BLANK))

    def texts(self, rows: Indices) -> list[str]:
        return pc.utf8_trim_whitespace(self._cells.take(rows)).to_pylist()

    def _distinct(self) -> Labels:
        encoded = self._cells.dictionary_encode().combine_chunks()
        return Labels(encoded.indices.to_numpy().astype(np.intp), encoded.dictionary.to_pylist())

    def numbers(self, rows: Indices, name: str, lines: Indices) -> Numbers:
        cells = pc.utf8_trim_whitespace(self._cells.take(rows)).combine_chunks()
        values = np.full(len(rows), np.nan)
        # Most cells are plain numbers, which need none of the slower reading.
        if self._convention.mark_for("1.234") == ".":
            plain = _matches(cells, r"^-?[0-9]+(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?$")
            if plain.any() and not _matches(cells.filter(~plain), r"\pN").any():
                values[plain] = _floats(cells.filter(plain))
                return Numbers(values)
        encoded = cells.dictionary_encode()
        codes = encoded.indices.to_numpy()
        numbers = _Reading(encoded.dictionary, codes, name, lines).numbers(self._convention)
        return numbers._replace(values=numbers.values[codes])


@dataclass(frozen=True)
class _Reading:
    """The distinct cells of a column, with what it takes to say where each one stands."""

    cells: Strings
    codes: Indices
    name: str
    lines: Indices

    def numbers(self, convention: Convention) -> Numbers:
        parts = pc.extract_regex(self.cells, QUANTITY)
        found = _mask(parts.is_valid())
        if not found.any() and _matches(self.cells, "(?i)^(true|false)$").any():
            return Numbers(
                np.array([_TRUTHS.get(c.lower(), np.nan) for c in self.cells.to_pylist()])
            )
        digits = parts.field("digits")
        fits = {mark: found & _matches(digits, pattern) for mark, pattern in DIGITS.items()}
        found = fits["."] | fits[","]
        self._refuse_unreadable(~found)
        mark, note = self._decimal_mark(fits, found & _matches(digits, EITHER_WAY), convention)

        bare = pc.replace_substring(
            pc.replace_substring_regex(digits, GROUPING[mark], ""), ",", "."
        )
        written = pc.binary_join_element_wise(bare, parts.field("exponent"), "")
        values = np.full(len(self.cells), np.nan)
        values[found] = _floats(written.filter(found))
        values[
            _matches(parts.field("sign"), "[-−–]") | _matches(parts.field("inner_sign"), ".")
        ] *= -1
        units = pc.binary_join_element_wise(parts.field("prefix"), parts.field("suffix"), "")
        counted = found & ((values != 0) | _matches(units, "."))  # a bare 0 suits any unit
        return Numbers(values, self._unit(units, counted), note)

    def _refuse_unreadable(self, unread: Mask) -> None:
        """A word is a missing value, but something with digits was meant as a number."""
        places = np.flatnonzero(unread)
        cells = self.cells.take(places)
        meant = (
            _matches(cells, r"\pN")
            & ~_matches(cells, NO_VALUE)
            & _mask(pc.not_equal(cells, self.name))
        )
        if meant.any():
            raise InputError(
                f"column {self.name!r}: {self._where(places[meant][0])} cannot be read "
                "as one number"
            )

    def _decimal_mark(
        self, fits: dict[str, Mask], open_: Mask, convention: Convention
    ) -> tuple[str, str]:
        only = {".": fits["."] & ~fits[","], ",": fits[","] & ~fits["."]}
        shown = {mark: self._where(cells.argmax()) for mark, cells in only.items() if cells.any()}
        if convention.forced and convention.mark:
            for mark in shown.keys() - {convention.mark}:
                raise InputError(f"column {self.name!r}: {shown[mark]} does not fit --decimal")
        elif len(shown) == 2:
            both = f"{shown['.']} and {shown[',']}"
            raise InputError(f"column {self.name!r} mixes decimal points and commas: {both}")
        if shown or not open_.any():
            return next(iter(shown), "."), ""
        example = self._where(open_.argmax())
        chosen = convention.mark_for(self.cells[open_.argmax()].as_py())
        # No price has three decimals, so the delimiter is no reason to read one that way.
        priced = not convention.mark and _matches(self.cells.filter(open_), r"[$€£¥]").any()
        if chosen is None or (
            priced and chosen in self.cells[open_.argmax()].as_py() and convention.delimiter != ","
        ):
            raise InputError(
                f"column {self.name!r}: {example} could have a decimal mark or a thousands "
                f"separator. Say which mark is decimal with --decimal . or --decimal ,"
            )
        if convention.mark or not _matches(self.cells.filter(open_), ",").any():
            return chosen, ""
        role = "a thousands separator" if chosen == "." else "a decimal mark"
        return chosen, f"In {self.name}, the comma of {example} is read as {role}; see --decimal."

    def _unit(self, units: Strings, counted: Mask) -> str:
        places = np.flatnonzero(counted)
        if not len(places):
            return ""
        unit = units[places[0]].as_py()
        if len(other := places[_mask(pc.not_equal(units.take(places), unit))]):
            both = f"{self._where(places[0])} and {self._where(other[0])}"
            raise InputError(f"column {self.name!r} mixes units: {both}. Use one unit throughout")
        return unit

    def _where(self, cell: int | np.integer[Any]) -> str:
        line = self.lines[np.argmax(self.codes == cell)]
        return f"{self.cells[int(cell)].as_py()[:40]!r} in row {line}"


def _matches(cells: Strings, pattern: str) -> Mask:
    return _mask(pc.match_substring_regex(cells, pattern))


def _mask(flags: Any) -> Mask:
    return flags.to_numpy(zero_copy_only=False)


def _floats(cells: Strings) -> Array:
    return cells.cast(pa.float64()).to_numpy()


def convention_of(cells: Iterable[str], decimal: str | None, delimiter: str = "") -> Convention:
    """Return the user's decimal mark, or else the one that these cells agree on."""
    if decimal:
        return Convention(decimal, True, delimiter)
    marks = evident_marks(cell.strip() for cell in cells)
    return Convention(marks.pop() if len(marks) == 1 else None, False, delimiter)
