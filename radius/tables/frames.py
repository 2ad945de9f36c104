"""DataFrames, and other columns of Python values."""

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from radius.checks import InputError
from radius.tables.grid import column_of
from radius.tables.header import joined_name
from radius.tables.limits import MOST_CELLS, MOST_COLUMNS, refuse_beyond
from radius.tables.table import Column, NumberColumn, Table
from radius.tables.text_column import Convention, TextColumn


def read_frame(source: Any, decimal: str | None) -> Table:
    """Read a DataFrame, or whatever makes one. An index of names becomes the first column."""
    try:
        frame = pd.DataFrame(source)
    except (TypeError, ValueError) as error:
        raise InputError(f"a table must be a DataFrame, a path or a file: {error}") from None
    refuse_beyond(frame.shape[1], MOST_COLUMNS, "columns")
    index = frame.index
    named = [(_name(name), frame.iloc[:, at]) for at, name in enumerate(frame.columns)]
    if any(index.names) or not pd.api.types.is_integer_dtype(index):
        levels = (
            index.get_level_values(at).to_series().astype("string") for at in range(index.nlevels)
        )
        titles = (str(name or f"index{at or ''}") for at, name in enumerate(index.names))
        named = [pair for pair in zip(titles, levels, strict=True) if pair[0] not in frame] + named
    convention = Convention(decimal, forced=bool(decimal))
    columns = tuple(_of_series(series, convention) for _, series in named)
    return Table(tuple(name.strip() for name, _ in named), columns, np.arange(len(frame)) + 1)


def flattened(frame: pd.DataFrame, depth: int = 4) -> pd.DataFrame:
    """Give each entry of a column of mappings its own column, such as metrics.accuracy."""
    parts = []
    for name, cells in frame.items():
        if depth and cells.dtype == object and isinstance(next(iter(cells.dropna()), None), dict):
            inner = [cell if isinstance(cell, dict) else {} for cell in cells]
            own = flattened(frame_of(inner).set_axis(frame.index), depth - 1)
            is_summary = {"mean", "std"} <= set(own.columns)
            names = [
                joined_name(str(name), str(key)) if is_summary else f"{name}.{key}" for key in own
            ]
            parts.append(own.set_axis(names, axis=1))
        else:
            parts.append(cells.to_frame())
    return pd.concat(parts, axis=1) if parts else frame


def frame_of(records: Sequence[Mapping[str, Any]]) -> pd.DataFrame:
    """Return a row for each record. Records that share few keys could fill any memory."""
    names = dict.fromkeys(chain.from_iterable(records))
    refuse_beyond(len(names), MOST_COLUMNS, "columns")
    refuse_beyond(len(names) * len(records), MOST_CELLS, "cells")
    return pd.DataFrame(records, columns=list(names))


def _name(heading: object) -> str:
    if isinstance(heading, tuple):
        return joined_name(" ".join(map(str, heading[:-1])).strip(), str(heading[-1]))
    return str(heading)


def _of_series(series: pd.Series[Any], convention: Convention) -> Column:
    if isinstance(series.dtype, pd.CategoricalDtype):
        series = series.astype("string" if series.cat.categories.dtype.kind == "O" else object)
    if series.dtype.kind == "m":
        return NumberColumn(series.dt.total_seconds().to_numpy(np.float64, na_value=np.nan), "s")
    if series.dtype.kind in "Mb" or pd.api.types.infer_dtype(series) == "string":
        series = series.astype("string")
    if series.dtype.kind in "iu" and not series.hasnans:
        return NumberColumn(series.to_numpy())  # whole, as seeds may not fit a float
    if str(series.dtype).lower().startswith(("float32", "float[")):
        # Widened as it stands, 0.9 would become 0.89999998 and miss a threshold of 0.9.
        narrow = pa.array(series.to_numpy(np.float32, na_value=np.nan))
        return NumberColumn(narrow.cast(pa.string()).cast(pa.float64()).to_numpy())
    if series.dtype.kind in "iuf":
        return NumberColumn(series.to_numpy(np.float64, na_value=np.nan))
    if isinstance(series.dtype, pd.StringDtype):
        return TextColumn(
            pa.chunked_array(pa.array(series.fillna(""))).cast(pa.string()), convention
        )
    return column_of(series.astype(object).where(series.notna(), "").tolist(), convention)
