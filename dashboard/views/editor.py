"""The table in which options and objectives are added, removed and edited."""

import math
from typing import NamedTuple

import streamlit as st

from radius import InputError

from .. import components, controls, show, snippets, state, table_edits
from ..components import Event
from ..scenario import Scenario
from ..table_edits import cell_text

_ROWS_A_PAGE = 50
_NO_CELL = (-1, -1)


class _Refusal(NamedTuple):
    """Text that stays in its cell, marked, for as long as the value that it was to replace."""

    text: str
    why: str
    kept: str | None


def options() -> None:
    """Show the table."""
    scenario = state.current()
    pages = math.ceil(len(scenario.options) / _ROWS_A_PAGE)
    page = min(state.visit().editor_page, pages)
    rows = range((page - 1) * _ROWS_A_PAGE, min(page * _ROWS_A_PAGE, len(scenario.options)))
    columns = range(-1, len(scenario.objectives))
    data = {
        "first": rows.start,
        "objectives": scenario.objectives,
        "rows": [[cell_text(scenario, row, column) for column in columns] for row in rows],
        "refused": [
            {"row": row, "column": column, "text": refusal.text, "why": refusal.why}
            for (row, column), refusal in _refusals().items()
            if refusal.kept == cell_text(scenario, row, column)
        ],
    }
    components.mount("editor", "editor", data, _edit)
    if pages > 1:
        label = f"Page of {_ROWS_A_PAGE} rows, out of {pages:,}"
        controls.control(
            st.number_input, label, "page", page, _turn_to, min_value=1, max_value=pages
        )
    show.table_download(lambda: snippets.options_table(scenario), "edited-options")


def _turn_to(page: int) -> None:
    state.visit().editor_page = page


def _refusals() -> dict[tuple[int, int], _Refusal]:
    return state.visit().refusals


def _edit(event: Event) -> None:
    scenario, refusals = state.current(), _refusals()
    text = str(event.get("text", ""))
    is_one_cell = event["do"] == "type" and not {"\t", "\n"} & set(text)
    cell = (int(event["row"]), int(event["column"])) if is_one_cell else _NO_CELL
    refusals.pop(_NO_CELL, None)
    try:
        state.load(_edited(scenario, event))
        refusals.pop(cell, None)
    except InputError as error:
        kept = cell_text(scenario, *cell)
        still = "" if kept is None else f" Until that is mended, {kept} counts."
        refusals[cell] = _Refusal(text, show.sentence(error) + still, kept)


def _edited(scenario: Scenario, event: Event) -> Scenario:
    match event["do"]:
        case "type":
            row, column = int(event["row"]), int(event["column"])
            return table_edits.with_text(scenario, row, column, str(event["text"]))
        case "add option":
            _turn_to(len(scenario.options) // _ROWS_A_PAGE + 1)
            return table_edits.with_new_options(scenario)
        case "remove option":
            return table_edits.without_option(scenario, int(event["row"]))
        case "add objective":
            return table_edits.with_new_objective(scenario)
    return table_edits.without_objective(scenario, int(event["column"]))
