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
from radius.findings import Finding
from radius.findings.reading import CommaAssumed
from radius.remedies import Remedy
from radius.tables.notation import (
    DIGITS,
    DURATION,
    EITHER_WAY,
    GROUPING,
    NO_VALUE,
    PLUS_MINUS,
    QUANTITY,
    Kind,
    evident_marks,
    kind_of,
)
from radius.tables.table import Column, Labels, Numbers
from radius.tables.units import in_one_unit

Strings = Any  # an Arrow array of strings
_FIRST_CELLS = 200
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
        kinds = Counter(
            map(kind_of, pc.utf8_trim_whitespace(self._cells[:_FIRST_CELLS]).to_pylist())
        )
        del kinds[Kind.BLANK]
        return max(kinds, key=kinds.__getitem__, default=Kind.BLANK)

    def texts(self, rows: Indices) -> list[str]:
        return pc.utf8_trim_whitespace(self._cells.take(rows)).to_pylist()

    def split_at_plus_minus(self) -> tuple[Column, Column] | None:
        if not _matches(self._cells[:_FIRST_CELLS], f"[0-9].*{PLUS_MINUS}.*[0-9]").any():
            return None
        cells = pc.utf8_trim_whitespace(self._cells).combine_chunks()
        halves = pc.extract_regex(cells, f"(?s)^(?P<mean>.*?)(?:{PLUS_MINUS}(?P<spread>.*))?$")
        means, spreads = halves.field("mean"), halves.field("spread")
        own, other = (pc.extract_regex(each, QUANTITY) for each in (means, spreads))
        unit, last = (each.field("suffix") for each in (own, other))
        has_unit, has_last, is_percent = (
            _matches(unit, "."),
            _matches(last, "."),
            _matches(last, "%"),
        )
        # In 12 ± 1 ms the unit is that of both. In 850 ms ± 5% or 850 ± 5% the 5% is a share.
        over_100 = _matches(means, "^[0-9]{3}|^[0-9]+[.,' ][0-9]{3}[.,]") & ~_matches(
            means, r"^100\b"
        )
        is_large = over_100.any()
        is_share = is_percent & ~_matches(unit, "%") & (has_unit | is_large)
        means = _joined(means, pc.if_else(has_last & ~has_unit & ~is_share, last, ""))
        spreads = _joined(
            spreads, pc.if_else(has_unit & ~has_last & _matches(spreads, "."), unit, "")
        )
        spreads = pc.if_else(is_share, "", spreads)
        return self._with_cells(means), self._with_cells(spreads)

    def _with_cells(self, cells: Strings) -> TextColumn:
        return TextColumn(pa.chunked_array([cells]), self._convention, self.clash)

    def _is_tidy(self) -> bool:
        return not _matches(self._cells, r"[^ -~]|^ | $|\.0$").any()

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
        is_duration = _matches(self.cells, DURATION)
        if is_duration.any():  # beside which 2m is no length
            is_duration |= _matches(self.cells, r"^[0-9]+(\.[0-9]+)? ?m$")
        parts = pc.extract_regex(pc.if_else(is_duration, "0 s", self.cells), QUANTITY)
        found = _mask(parts.is_valid())
        if not found.any() and _matches(self.cells, "(?i)^(true|false)$").any():
            return Numbers(
                np.array([_TRUTHS.get(c.lower(), np.nan) for c in self.cells.to_pylist()])
            )
        digits = parts.field("digits")
        fits = {mark: found & _matches(digits, pattern) for mark, pattern in DIGITS.items()}
        found = fits["."] | fits[","]
        self._refuse_unreadable(~found)
        mark, findings = self._decimal_mark(fits, found & _matches(digits, EITHER_WAY), convention)

        bare = pc.replace_substring(
            pc.replace_substring_regex(digits, GROUPING[mark], ""), ",", "."
        )
        written = _joined(bare, parts.field("exponent"))
        values = np.full(len(self.cells), np.nan)
        values[found] = _floats(written.filter(found))
        negative = _matches(parts.field("sign"), "[-−–]") | _matches(parts.field("inner_sign"), ".")
        values[negative] *= -1
        if is_duration.any():
            values[is_duration] = self._seconds(is_duration)
        units = _joined(parts.field("prefix"), parts.field("suffix"))
        units = units.fill_null("").dictionary_encode()
        own = units.indices.to_numpy(), units.dictionary.to_pylist()
        numbers = in_one_unit(values, *own, self.name, self._quoted_with_row)
        return numbers._replace(findings=(*findings, *numbers.findings))

    def _seconds(self, is_duration: Mask) -> Array:
        import pandas as pd

        # pandas reads 1:10.5 only with its hours.
        texts = pc.replace_substring_regex(self.cells.filter(is_duration), r"^(\d+:\d+\.)", r"0:\1")
        seconds = pd.to_timedelta(texts.to_pylist(), errors="coerce").total_seconds().to_numpy()
        unread = is_duration.copy()
        unread[is_duration] = np.isnan(seconds)
        self._refuse_unreadable(unread)
        return seconds

    def _refuse_unreadable(self, unread: Mask) -> None:
        """A word is a missing value, but something with digits was meant as a number."""
        places = np.flatnonzero(unread)
        cells = self.cells.take(places)
        meant = (
            _matches(cells, r"\pN")
            & ~_matches(cells, NO_VALUE)
            & _mask(pc.not_equal(cells, self.name))
        )
        if len(clocks := places[_matches(cells, r"^[0-9]+:[0-5][0-9]$")]):
            raise InputError(
                f"column {self.name!r}: {self._quoted_with_row(clocks[0])} could be hours and "
                "minutes, or minutes and seconds. Write all three, as in 0:03:45"
            )
        if meant.any():
            raise InputError(
                f"column {self.name!r}: {self._quoted_with_row(places[meant][0])} cannot be read "
                "as one number"
            )

    def _decimal_mark(
        self, fits: dict[str, Mask], either_way: Mask, convention: Convention
    ) -> tuple[str, tuple[Finding, ...]]:
        """Return the mark that some cell needs, or else the one that the convention suggests."""
        only = {".": fits["."] & ~fits[","], ",": fits[","] & ~fits["."]}
        needed = {
            mark: self._quoted_with_row(cells.argmax())
            for mark, cells in only.items()
            if cells.any()
        }
        other = "," if convention.mark == "." else "."
        if convention.forced and other in needed:
            raise InputError(
                f"column {self.name!r}: {needed[other]} does not fit ", Remedy("decimal")
            )
        if len(needed) == 2:
            both = f"{needed['.']} and {needed[',']}"
            raise InputError(f"column {self.name!r} mixes decimal points and commas: {both}")
        if needed or not either_way.any():
            return next(iter(needed), "."), ()
        return self._conventional_mark(either_way, convention)

    def _conventional_mark(
        self, either_way: Mask, convention: Convention
    ) -> tuple[str, tuple[Finding, ...]]:
        """Return the mark for a column in which every separator is as in 1,234."""
        cells, example = self.cells.filter(either_way), self._quoted_with_row(either_way.argmax())
        first = cells[0].as_py()
        mark = convention.mark_for(first)
        # No price has three decimals, so the delimiter is no reason to read one that way.
        is_price = not convention.mark and _matches(cells, r"[$€£¥]").any()
        if mark is None or (is_price and mark in first and convention.delimiter != ","):
            raise InputError(
                f"column {self.name!r}: {example} could have a decimal mark or a thousands "
                f"separator. Say which mark is decimal with ",
                Remedy("decimal", "."),
                " or ",
                Remedy("decimal", ","),
            )
        if convention.mark or not _matches(cells, ",").any():
            return mark, ()
        return mark, (CommaAssumed(self.name, example, is_decimal=mark == ","),)

    def _quoted_with_row(self, cell: int | np.integer[Any]) -> str:
        line = self.lines[np.argmax(self.codes == cell)]
        return f"{self.cells[int(cell)].as_py()[:40]!r} in row {line}"


def _matches(cells: Strings, pattern: str) -> Mask:
    return _mask(pc.match_substring_regex(cells, pattern))


def _joined(left: Strings, right: Strings) -> Strings:
    return pc.binary_join_element_wise(left, right, "")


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
