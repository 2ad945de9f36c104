"""Rows that sum up or describe the others, and are no options.

An option may well be called Mean or Max, so such a row's figures must fit its name. Where they
leave it open, the row stays an option and a note says so.
"""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from radius.checks import Array, Mask
from radius.tables.table import Labels, fold

_MOST_FOOTERS = 10
_TOTAL_WORD = r"(?:(?:grand |sub-? ?)?total(?:s|e|es)?|totaal|gesamt|summe)"
_HAS_TOTAL = re.compile(r"(?i)total|totaal|gesamt|summe")
_TOTAL = re.compile(rf"{_TOTAL_WORD}(?: ?[(:].*)?")
_SUBTOTAL = re.compile(rf"(.+) {_TOTAL_WORD}|{_TOTAL_WORD}:? (.+)")
_DIRECTIONS = re.compile(r"(criteri\w+ )?(type|direction|sense)s?")
_AVERAGES = {"average", "avg", "mittelwert", "moyenne"}
_SUMMARIES: dict[str, Callable[..., Any]] = {
    "sum": np.sum,
    "mean": np.mean,
    "median": np.median,
    **dict.fromkeys(["min", "minimum"], np.min),
    **dict.fromkeys(["max", "maximum"], np.max),
    **dict.fromkeys(["sd", "std", "stdev", "std dev"], partial(np.std, ddof=1)),
    "count": lambda above, axis: len(above),
}
_TELLING_DIGITS = 6  # so many digits that add up are no coincidence


def find_footers(labels: Labels, values: Array) -> tuple[Mask, list[str]]:
    """Return which rows are footers or subtotals, and notes on those that only seem to be."""
    is_footer, doubts = _totals(labels, values), []
    last = np.flatnonzero(~is_footer)[2:][-_MOST_FOOTERS:].tolist()
    words = [_word(labels.names[labels.codes[row]]) for row in last]
    # Footers end the table, so only the last row, and summary words before it, are looked at.
    while len(last) > 1 and not all(map(_is_summary, words)):
        last, words = last[1:], words[1:]
    for row, word in zip(last, words, strict=True):
        above, name = values[:row][~is_footer[:row]], labels.names[labels.codes[row]]
        is_sum = (np.count_nonzero(above, axis=0) > 2).all() and _adds_up(values[row], above)
        is_sum = is_sum and labels.codes[row] not in labels.codes[:row]
        digits = sum(
            len(f"{abs(v):.12e}".split("e")[0].replace(".", "").rstrip("0")) for v in values[row]
        )
        is_footer[row] = _fits(word, values[row], above) or (is_sum and digits >= _TELLING_DIGITS)
        if not is_footer[row] and (is_sum or _is_summary(word)):
            doubts.append(f"{name} counts as an option. If that row is a footer, delete it.")
    return is_footer, list(dict.fromkeys(doubts))


def _totals(labels: Labels, values: Array) -> Mask:
    """Find rows called Total that come last or add up, and subtotals such as "A Total"."""
    is_total = np.zeros(len(values), dtype=bool)
    suspects = {
        code: _word(name) for code, name in enumerate(labels.names) if _HAS_TOTAL.search(name)
    }
    known = set(map(_word, labels.names)) if suspects else set()
    subtotals = [
        code
        for code, word in suspects.items()
        if word.startswith(("subtotal", "sub-total", "grand total"))
        or ((group := _SUBTOTAL.fullmatch(word)) and (group[1] or group[2]) in known)
    ]
    is_total[np.isin(labels.codes, subtotals)] = True
    plain = np.isin(
        labels.codes, [code for code, word in suspects.items() if _TOTAL.fullmatch(word)]
    )
    others = np.flatnonzero(~is_total & ~plain)
    while len(others) and _is_summary(_word(labels.names[labels.codes[others[-1]]])):
        others = others[:-1]
    if len(others) and plain.any():
        below = np.arange(len(values)) > others[-1]
        so_far = np.cumsum(values * np.isin(np.arange(len(values)), others)[:, None], axis=0)
        running = np.isclose(values, so_far, rtol=1e-9, atol=0).all(axis=1)
        is_total |= plain & (below | running | _adds_up(values, values[others]))
    return is_total


def _word(name: str) -> str:
    return fold(name.split(" / ")[0]).rstrip(":.")


def _is_summary(word: str) -> bool:
    return word in _SUMMARIES or word in _AVERAGES or bool(_DIRECTIONS.fullmatch(word))


def _adds_up(rows: Array, above: Array) -> Mask:
    return np.isclose(rows, above.sum(axis=0), rtol=1e-9, atol=0).all(axis=-1)


def _fits(word: str, row: Array, above: Array) -> bool:
    if word in _AVERAGES:  # it may take in rows that were left out here, so it need only lie within
        return bool(((above.min(axis=0) <= row) & (row <= above.max(axis=0))).all())
    if word in _SUMMARIES:
        rounding = 0.005 * np.ptp(above, axis=0)
        return bool(
            np.isclose(row, _SUMMARIES[word](above, axis=0), rtol=0.005, atol=rounding).all()
        )
    return bool(_DIRECTIONS.fullmatch(word) and (np.abs(row) == 1).all())
