"""Rows that sum up or describe the others, and are no options."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from radius.checks import Array, Indices
from radius.tables.table import Labels, fold

_MOST_FOOTERS = 8
_TOTAL = re.compile(r"(grand )?(totals?|totale|totaal|gesamt|summe)")
_SUBTOTAL = re.compile(r"(?i)sub-? ?total\b")
_DIRECTIONS = re.compile(r"(criteri\w+ )?(type|direction|sense)s?")
_AGGREGATES: dict[str, Callable[..., Any]] = {
    "sum": np.sum,
    **dict.fromkeys(["average", "avg", "mean", "mittelwert", "moyenne"], np.mean),
    **dict.fromkeys(["sd", "std", "stdev", "std dev"], partial(np.std, ddof=1)),
}
_PICKS: dict[str, Callable[..., Any]] = {
    "median": np.median,
    **dict.fromkeys(["min", "minimum"], np.min),
    **dict.fromkeys(["max", "maximum"], np.max),
}


def find_footers(labels: Labels, values: Array) -> tuple[Indices, list[str]]:
    """Return the rows that are footers or subtotals, and a note on a last row that only seems one.

    An option may well be called Mean or Max, so such a row's figures must fit its name.
    """
    subtotals = [code for code, name in enumerate(labels.names) if _SUBTOTAL.match(name)]
    is_footer = np.isin(labels.codes, subtotals)
    rows = np.flatnonzero(~is_footer)
    names = [labels.names[code] for code in labels.codes[rows[-_MOST_FOOTERS:]].tolist()]
    words = [fold(name.split(" / ")[0]).rstrip(":.") for name in names]
    values = values[rows]
    for count in range(min(len(words), len(rows) - 2), 0, -1):
        last = zip(words[-count:], values[-count:], strict=True)
        if all(_sums_up(word, row, values[:-count]) for word, row in last):
            is_footer[rows[-count:]] = True
            return np.flatnonzero(is_footer), []
    doubtful = words and (words[-1] in _AGGREGATES | _PICKS or _TOTAL.fullmatch(words[-1]))
    doubts = (
        [f"The last row, {names[-1]}, counts as an option. Delete it if it is a footer."]
        if doubtful
        else []
    )
    return np.flatnonzero(is_footer), doubts


def _sums_up(word: str, row: Array, above: Array) -> bool:
    if _TOTAL.fullmatch(word) or (_DIRECTIONS.fullmatch(word) and (np.abs(row) == 1).all()):
        return True
    if summary := (_AGGREGATES | _PICKS).get(word):
        fits = np.isclose(
            row, summary(above, axis=0), rtol=0.005, atol=0.005 * np.ptp(above, axis=0)
        )
        # A footer's average may take in rows that were left out here, so half the columns will do.
        return bool(fits.mean() >= (0.5 if word in _AGGREGATES else 1))
    is_sum = np.allclose(row, above.sum(axis=0), rtol=1e-9, atol=0)
    return bool(is_sum and len(row) > 1 and (np.count_nonzero(above, axis=0) > 2).all())
