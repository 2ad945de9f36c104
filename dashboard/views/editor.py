"""The table in which options are added, removed and edited."""

import numpy as np
import pandas as pd
import streamlit as st

from radius.output.text import listing

from .. import show, snippets, state
from ..scenario import LARGEST_MEAN, MOST_OPTIONS, as_tuples


def options() -> None:
    """Show the table, and put its edits into the scenario.

    Streamlit keeps edits relative to the frame it was given, so that frame stays the same until
    the options change elsewhere. Feeding the edited frame back would lose every second edit.
    """
    scenario, session = state.current(), st.session_state
    shown = scenario.objectives, scenario.options, scenario.means
    if session.get("editor_shows") != shown or session.editor_key not in session:
        session.editor_count = session.get("editor_count", 0) + 1
        session.editor_key, session.editor_shows = f"editor-{session.editor_count}", shown
        session.editor_frame = pd.DataFrame(scenario.means).rename(columns=str)
        session.editor_frame.insert(0, "name", pd.array(scenario.options, dtype="string"))
    columns = {
        str(at): st.column_config.NumberColumn(
            name, min_value=-LARGEST_MEAN, max_value=LARGEST_MEAN, format="%.4f"
        )
        for at, name in enumerate(scenario.objectives)
    }
    edited = st.data_editor(
        session.editor_frame,
        key=session.editor_key,
        num_rows="dynamic",
        hide_index=True,
        column_config={"name": st.column_config.TextColumn("option", max_chars=500), **columns},
    )
    means = edited.drop(columns="name").to_numpy(dtype=float, na_value=np.nan)
    complete = np.isfinite(means).all(axis=1)
    names = [
        str(row) if pd.isna(name) or not name else name
        for row, name in enumerate(edited["name"], 1)
    ]
    if 0 < complete.sum() <= MOST_OPTIONS:
        kept = tuple(name for name, whole in zip(names, complete, strict=True) if whole)
        state.update(options=kept, means=as_tuples(means[complete]))
        session.editor_shows = scenario.objectives, kept, state.current().means
    scenario = state.current()
    show.table_download(lambda: snippets.options_table(scenario), "edited-options")
    if not complete.any():
        show.say("The page keeps the last options until the table has a whole row.", "problem")
    elif not complete.all():
        lacking = [name for name, whole in zip(names, complete, strict=True) if not whole]
        show.say(f"Left out until every value is filled in: {listing(lacking)}.", "problem")
