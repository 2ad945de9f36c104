"""The `cv_results_` of scikit-learn's searches."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import replace
from typing import Any

import numpy as np

from radius.tables.gathering import Gathered, Piece, taken
from radius.tables.table import Column, LabelColumn, NumberColumn, Table
from radius.tables.tools.exports import (
    export,
    has_columns,
    label_column,
    numbers_of,
    prefixed,
    texts_of,
)

MOST_USUAL_FOLDS = 10
"""More splits than this are taken to count on through repeats."""
CAUTIOUS_FOLDS = 5

_TOOL = "scikit-learn's cv_results_"


def cv_results(table: Table, wanted: Collection[str]) -> Table | None:
    """Give each split a row, unless a column is wanted that the file has only as a mean."""
    splits: dict[str, list[str]] = defaultdict(list)
    for name in table.names:
        if found := re.fullmatch(r"split\d+_((?:test|train)_.+)", name):
            splits[f"mean_{found[1]}"].append(name)
    tests = [name for name in splits if name.startswith("mean_test_")]
    if not tests or not has_columns(table, *splits) or len(set(map(len, splits.values()))) > 1:
        return None
    table = table.with_columns({"candidate": label_column(_candidates(table))})
    if has_columns(table, "mean_fit_time"):
        table = table.with_columns({"time": NumberColumn(numbers_of(table, "mean_fit_time"), "s")})
    settings: dict[str, Any] = {"name": "candidate", "maximize": tests if len(tests) == 1 else ()}
    if has_columns(table, "iter", "n_resources"):  # successive halving: only the last is comparable
        settings["where"] = {"iter": f"{np.nanmax(numbers_of(table, 'iter')):g}"}
    asked = {table.names[at] for name in wanted for at in table.places_of(name)}
    if any(re.match(r"time$|(mean|std|rank|split\d+)_", name) for name in asked - splits.keys()):
        return _summaries(_with_status(table, tests), len(splits[tests[0]]), settings)
    return _single_splits(table, splits, tests, settings)


def _candidates(table: Table) -> list[str]:
    """Name each row by its parameters, and by its number too if another has the same."""
    columns = {short: texts_of(table, name) for name, short in prefixed(table, "param_").items()}
    names = [
        ", ".join(
            f"{short}={' '.join(cells[row].split())}"
            for short, cells in columns.items()
            if cells[row]
        )
        for row in range(len(table.lines))
    ]
    rounds = texts_of(table, "iter") if has_columns(table, "iter") else ["" for _ in names]
    counts = Counter(zip(names, rounds, strict=True))
    return [
        name if name and counts[name, own] == 1 else f"{name} (candidate {row})".strip()
        for row, (name, own) in enumerate(zip(names, rounds, strict=True))
    ]


def _with_status(table: Table, tests: list[str]) -> Table:
    """A fit that failed has no scores, and would be the fastest."""
    has_failed = np.isnan(np.array([numbers_of(table, name) for name in tests])).all(axis=0)
    table = table.with_columns({"status": LabelColumn(has_failed, ["ok", "failed"])})
    return replace(table, finished=("status", "ok"))


def _single_splits(
    table: Table, splits: dict[str, list[str]], tests: list[str], settings: dict[str, Any]
) -> Table:
    candidates, count = np.arange(len(table.lines)), len(splits[tests[0]])
    length = len(candidates) * count
    columns: dict[str, Column] = {"split": NumberColumn(np.arange(length, dtype=float) % count)}
    for mean, names in splits.items():
        pieces = [
            Piece(table.column(name), candidates, candidates * count + at, table.lines)
            for at, name in enumerate(names)
        ]
        columns[mean] = Gathered(length, pieces)
    rows = taken(table, candidates.repeat(count)).with_columns(columns)
    return export(
        _with_status(rows, tests),
        _TOOL,
        f"the {count} splits are paired runs behind each mean_test column",
        settings=settings | {"runs": True, "pair": "split"},
    )


def _summaries(table: Table, count: int, settings: dict[str, Any]) -> Table:
    means = {name: f"std_{rest}" for name, rest in prefixed(table, "mean_").items()}
    means = {name: spread for name, spread in means.items() if has_columns(table, spread)}
    columns: dict[str, Column] = {"splits": NumberColumn(np.full(len(table.lines), count))}
    # scikit-learn divides by n, and not by n − 1.
    spreads = {
        name: numbers_of(table, name) * np.sqrt(count / max(count - 1, 1))
        for name in means.values()
    }
    columns |= {name: NumberColumn(values) for name, values in spreads.items()}
    if "mean_fit_time" in means:
        means["time"], columns["time std"] = "time std", NumberColumn(spreads["std_fit_time"], "s")
    folds = count if 2 <= count <= MOST_USUAL_FOLDS else CAUTIOUS_FOLDS
    return export(
        table.with_columns(columns),
        _TOOL,
        "a column that counts has no single splits, so all are compared by their means, unpaired",
        settings=settings | {"folds": folds},
        deviations=means,
        counts=dict.fromkeys(means, "splits"),
    )
