"""Your data: from a table of measurements to a choice, its tolerances, a verdict and a report."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TypeVar

import numpy as np
import streamlit as st

import radius as rd
from radius.decision import Analysis, Request
from radius.figures.choices import decision_charts
from radius.output.export import csv_file
from radius.presentation.decision_data import full_table
from radius.presentation.decision_sections import sections
from radius.presentation.sections import Topic
from radius.report import html_report
from radius.tables import Excluded, Table
from radius.tables.formats.xlsx import visible_sheets

from .. import actions, controls, show, sidebar, snippets, state
from ..canvas import canvas
from ..labels import LABELS, as_control
from ..presets import PRESETS
from . import request_form

_OPTIONS_SHOWN = 200

_Result = TypeVar("_Result")


def page() -> None:
    """Draw the page."""
    with st.sidebar:
        st.file_uploader(
            "Your table", ["csv", "tsv", "txt", "xlsx"], key="upload", on_change=_take_upload
        )
        if state.current().example is None:
            st.button("Back to the example", on_click=_forget_upload, type="tertiary")
        form, sharing = st.container(), st.container()
    with sharing:
        sidebar.sharing()
    scenario = state.current()
    source = scenario.example or state.table()
    if source is None:
        raise rd.InputError(
            "this scenario's settings are for a table that it does not hold: upload that table"
        )
    if scenario.example:
        show.say(
            f"This is the built-in example “{scenario.example}”. Upload a CSV, TSV or xlsx file "
            "to use your own.",
            "aside",
        )
    with form:
        table = _read(source, scenario.request)
        request_form.form(table)
    request = state.current().request
    request = replace(request, ranges=request.for_table(scenario.example).ranges)
    if not (
        request.maximize or request.minimize or request.score or scenario.example or request.weights
    ):
        show.say("Say which columns count, and which way, at the left.", "headline")
        first = np.arange(min(len(table.lines), 10))
        show.table(
            {
                name: column.texts(first)
                for name, column in zip(table.names[:50], table.columns, strict=False)
            },
            "preview",
        )
        return
    decision = _private(("decision", request), source, lambda: Analysis.of(table, request))
    _answer(decision)
    show.python(partial(snippets.own_data, state.current()))


def _take_upload() -> None:
    if file := st.session_state.upload:
        scenario, old, new = state.current(), state.table(), file.getvalue()
        # Settings are kept if they wait for their table, from a scenario file, or if it has the
        # first line of the one before, as a corrected file has.
        fits = old is None or old.partition(b"\n")[0] == new.partition(b"\n")[0]
        request = scenario.request if scenario.example is None and fits else Request()
        state.load_table(scenario.changed(example=None, request=request), new)


def _forget_upload() -> None:
    usual = PRESETS["paper"].scenario
    state.load_table(state.current().changed(example=usual.example, request=usual.request), None)


def _private(
    key: tuple[object, ...], source: str | bytes, compute: Callable[[], _Result]
) -> _Result:
    """Remember the last result of each kind, for this visitor alone."""
    slot, whole_key = f"last-{key[0]}", (key, source)
    if slot not in st.session_state or st.session_state[slot][0] != whole_key:
        st.session_state[slot] = whole_key, compute()
    return st.session_state[slot][1]


def _read(source: str | bytes, request: Request) -> Table:
    def read(sheet: str | None) -> Table:
        return _private(
            ("table", sheet, request.decimal, request.encoding),
            source,
            lambda: rd.read_table(
                source, sheet=sheet, decimal=request.decimal, encoding=request.encoding
            ),
        )

    def sheets() -> list[str]:
        return visible_sheets(source) if isinstance(source, bytes) else []

    if len(names := _private(("sheets",), source, sheets)) > 1:
        controls.control(
            st.selectbox,
            LABELS["sheet"],
            "sheet",
            request.sheet if request.sheet in names else None,
            lambda sheet: state.update(request=Request(sheet=sheet)),
            options=names,
            index=None,
            placeholder="The one with a table",
        )
    if isinstance(source, bytes) and not names and not source.isascii():
        request_form.encoding()
    return read(request.sheet)


def _answer(decision: Analysis) -> None:
    """Show the sections. The short answer comes first, so that its buttons never move."""
    charts = decision_charts(decision)
    parts = sections(decision, as_control, _OPTIONS_SHOWN)
    choice = next(part for part in parts if part.topic is Topic.ANSWER)
    show.say(choice.lines[0], "headline")
    _hand_overs(decision)
    for part in parts:
        name = part.topic.name.lower()
        if part is choice:
            part = part._replace(lines=part.lines[1:])
        else:
            st.subheader(part.topic.value, anchor=False)
        if chart := charts.get(part.topic):
            words, picture = st.columns(2, gap="medium")
            with words:
                show.say(part.lines)
            with picture:
                canvas(chart, name, 360 if chart.square else 240)
            part = part._replace(lines=[])
        show.section(part, name)
        if part.topic is Topic.NOTES and decision.excluded:
            rows = dict(zip(Excluded._fields, zip(*decision.excluded, strict=True), strict=True))
            show.table_download(partial(dict, rows), "left-out", LABELS["excluded"])


def _hand_overs(decision: Analysis) -> None:
    with st.container(horizontal=True):
        actions.download("Report", partial(html_report, decision, spell=as_control), "report.html")
        actions.download(
            LABELS["all_options"], lambda: csv_file(full_table(decision)), "decision.csv"
        )
        if actions.button("Explore these options", "explore"):
            try:
                state.load(state.current().with_decision(decision))
                st.session_state.handed_over = True
            except rd.InputError as error:
                show.say(show.sentence(error), "problem")
