"""What one run gave."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from radius.checks import InputError
from radius.output.cells import printable
from radius.tables.race_log import FINISHED, FIRST_COLUMNS, LAST_COLUMNS
from radius.tables.table import fold, suggestion

RESERVED = {*FIRST_COLUMNS, *LAST_COLUMNS}
"""The log's own columns."""

_LARGEST = 1e100


class Outcome(NamedTuple):
    numbers: Mapping[str, float]
    status: str = FINISHED
    complaint: str = ""
    """Such as a failed command's last words. They may hold secrets, so they stay out of the log."""


def numbers_in(result: Mapping[Any, Any]) -> dict[str, float]:
    """Return the entries that are single numbers, under names that a header can hold.

    >>> numbers_in({"acc": 0.9, "passed": True, "model": "v2", "loss": None})
    {'acc': 0.9, 'passed': 1.0, 'loss': nan}
    """
    numbers = {}
    for key, value in result.items():
        name = printable(" ".join(str(key).split()))
        if name and (number := _as_number(value)) is not None:
            numbers[name] = number
    return numbers


def returned_outcome(result: Any, needed: Sequence[str]) -> Outcome:
    """Read what a user's function returned: numbers by name, one number, or None if it failed."""
    if result is None:
        return Outcome({}, "failed")
    if not hasattr(result, "items"):
        if len(needed) > 1 or _as_number(result) is None:
            example = dict.fromkeys(needed, 0.5)
            raise InputError(f"measure must return numbers such as {example}, not {result!r:.80}")
        result = {needed[0]: result}
    numbers = numbers_in(result).items()
    return Outcome({f"returned_{key}" if fold(key) in RESERVED else key: at for key, at in numbers})


def checked(outcome: Outcome, needed: Sequence[str], name: str, round_: int) -> Outcome:
    """Count a run that lacks a needed number as failed. In the first round it is a mistake."""
    if outcome.status != FINISHED:
        return outcome
    numbers = dict(outcome.numbers)
    for column in needed:
        if column not in numbers and (
            alike := [key for key in numbers if fold(key) == fold(column)]
        ):
            numbers[column] = numbers.pop(alike[0])
        if column not in numbers and round_ == 0:
            advice = suggestion(column, list(numbers)) if numbers else "It gave no numbers at all."
            raise InputError(
                f"the run of {name} gave no number called {column!r}. {outcome.complaint or advice}"
            )
        if math.isnan(numbers.get(column, math.nan)):
            return Outcome({}, f"failed: no value for {column}")
    return Outcome(numbers)


def _as_number(value: Any) -> float | None:
    """Return NaN for a number that cannot be used, and None for anything else."""
    if value is None:
        return math.nan
    if not hasattr(value, "__float__") or isinstance(value, str) or np.ndim(value):
        return None
    try:
        number = float(value)
    except TypeError, OverflowError:
        return math.nan
    return number if abs(number) <= _LARGEST else math.nan
