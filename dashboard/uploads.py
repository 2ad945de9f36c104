"""A visitor's files: taking them in, reading them once, and what becomes of the settings."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np
import streamlit as st

import radius as rd
from radius.decision import Request
from radius.decision.analysis import table_for
from radius.decision.proposals import proposed
from radius.decision.requirements import parse_requirements
from radius.decision.roles import named_columns, wanted_columns
from radius.output.text import listing
from radius.remedies import Remedy
from radius.tables import Source, Table
from radius.tables.sources import NamedSources, errors_of

from . import show, state
from .presets import PRESETS
from .request_edits import counted_columns
from .scenario import Scenario
from .state import Upload, Uploads


def named(files: Iterable[tuple[str, bytes]]) -> Uploads:
    """Return files under names that tell them apart."""
    uploads: dict[str, Upload] = {}
    for at, (name, content) in enumerate(files, 1):
        name = f"{name} ({at})" if name in uploads else name
        uploads[name] = Upload(name, content)
    return tuple(uploads.values())


def title(files: Uploads | None) -> str:
    """Name a table by its files."""
    return listing([each.name for each in files or ()], most=3)


def source_of(files: Uploads | None) -> Source:
    """Return files as `decide` takes them."""
    assert files
    return files[0].content if len(files) == 1 else NamedSources(files)


def remembered[Value](key: tuple[object, ...], compute: Callable[[], Value]) -> Value:
    """Remember the last result of each kind, for this visitor alone."""
    slot = f"last-{key[0]}"
    if slot not in st.session_state or st.session_state[slot][0] != key:
        st.session_state[slot] = key, compute()
    return st.session_state[slot][1]


def read(files: Uploads | str, request: Request) -> Table:
    """Return the table of some files, or of an example. A change of columns reads no file again."""
    hints = {name: getattr(request, name) for name in ("sheet", "decimal", "encoding")}

    def cells() -> Source:
        if isinstance(files, str) or len(files) == 1:
            return rd.read_table(files if isinstance(files, str) else files[0].content, **hints)
        tables = NamedSources()
        for name, content in files:
            with errors_of(name):
                tables[name] = rd.read_table(content, **hints)
        if len({content for _, content in files}) < len(files):
            raise rd.InputError("two of the files are the same, so their runs would count twice")
        return tables

    source = remembered(("cells", files, hints), cells)
    wanted = "table", files, hints, request.transpose, request.name, wanted_columns(request)
    return remembered(wanted, lambda: table_for(source, request))


def take(files: Uploads) -> None:
    """Put new files in the place of the table. Settings stay if the new table has their columns."""
    scenario = state.current()
    is_kept = scenario.example is None and _fits(files, scenario.request)
    request = scenario.request if is_kept else Request()
    try:
        proposal = proposed(read(files, request))
    except rd.InputError as error:
        if not any(isinstance(part, Remedy) for part in error.args):
            state.complain(f"{title(files)} was not opened. {show.sentence(error)}")
            return
        proposal = Request()  # the page says what to set, beside its control
    unconfirmed = scenario.unconfirmed
    if not is_kept:
        request, unconfirmed = proposal, bool(proposal.runs or proposal.sd)
    elif _has_other_errors(read(files, request), request, proposal):
        errors = {
            name: getattr(proposal, name) for name in ("runs", "pair", "exact", "sd", "count")
        }
        request, unconfirmed = replace(request, **errors), True
    unconfirmed |= (request.count or "").isdecimal()  # a number that was typed for the old table
    if changed := _with_another_unit(files, request) if is_kept else []:
        limits = (
            each for each in request.require if all(own.unit for own in parse_requirements(each))
        )
        request = replace(request, score=None, ranges={}, indifference=0, require=tuple(limits))
    fresh = _without_old_options(scenario)
    state.load_table(fresh.changed(example=None, request=request, unconfirmed=unconfirmed), files)
    if changed:
        state.complain(
            f"The unit of {listing(changed)} has changed, so the score, the ranges, the margin and "
            "any threshold without a unit were cleared."
        )


def remove() -> None:
    """Go back to the built-in example."""
    usual, scenario = PRESETS["paper"].scenario, _without_old_options(state.current())
    state.load_table(
        scenario.changed(example=usual.example, request=usual.request, unconfirmed=False), None
    )


def _fits(files: Uploads, request: Request) -> bool:
    """Say whether some column counts, and the files have every column that the request names."""
    try:
        counting, table = named_columns(replace(request, name=())), read(files, request)
    except rd.InputError:
        return False
    needed = [*counting, *request.name, *request.where]
    return bool(counting) and all(table.places_of(name) for name in needed)


def _has_other_errors(table: Table, request: Request, proposal: Request) -> bool:
    """Say whether names have begun or ceased to repeat, or a column that told of errors is gone."""
    columns = [*request.sd.values(), *filter(None, [request.pair, request.count])]
    is_gone = any(not table.places_of(name) and not name.isdecimal() for name in columns)
    if table.settings or request.runs == proposal.runs:
        return is_gone and not table.settings
    return request.runs or is_gone or not _had_repeats(request)


def _with_another_unit(files: Uploads, request: Request) -> list[str]:
    """Return the columns that count, and whose unit is not what it was in the table before."""

    def units(table: Table) -> dict[str, str]:
        rows = np.arange(len(table.lines))
        return {
            name: table.column(name).numbers(rows, name, table.lines).unit
            for name in counted_columns(request)
        }

    if (old := state.table()) is None:
        return []
    try:
        before, now = units(table_for(source_of(old), request)), units(read(files, request))
    except rd.InputError:
        return []
    return [name for name in now if now[name] != before[name]]


def _had_repeats(request: Request) -> bool:
    """Say whether the visitor has been asked about repeated names, in the table before."""
    old = state.table()
    try:
        return old is None or proposed(table_for(source_of(old), request)).runs
    except rd.InputError:
        return False


def _without_old_options(scenario: Scenario) -> Scenario:
    """Explore must not go on showing the winner of a table that is gone."""
    is_from_a_table = scenario.origin and (state.table() or scenario.example)
    return scenario.with_instance_of(PRESETS["paper"].scenario) if is_from_a_table else scenario
