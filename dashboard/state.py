"""One visitor's scenario, and widgets that show it and write to it.

The scenario is the only truth. Widgets only show it, so settings survive a page switch, and a link
or a file needs only to replace it.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import streamlit as st

from radius import InputError

from .presets import PRESETS
from .scenario import Scenario
from .storage import from_link


@dataclass
class Opening:
    """What `radius dashboard SOURCE` asked for, which every visitor starts from."""

    scenario: Scenario = PRESETS["paper"].scenario
    table: bytes | None = None
    command_for: Callable[[Scenario], str] | None = None


OPENING = Opening()


def start() -> None:
    """Give a new visitor the scenario of their link, or else the opening one."""
    if "scenario" in st.session_state:
        return
    st.session_state.table = OPENING.table
    load(OPENING.scenario)
    link = st.query_params.to_dict()
    if "partial" in link:
        if OPENING.table:  # a reload: the options that the link lacks are the opening ones
            return
        complain("This link was made without its options, which were private or too many.")
    if "v" in link or link.keys() & vars(OPENING.scenario).keys():
        try:
            load(from_link(link))
        except InputError as error:
            complain(f"This link cannot be opened: {error}. The page starts afresh.")


def current() -> Scenario:
    """Return this visitor's scenario."""
    return st.session_state.scenario


def load(scenario: Scenario) -> None:
    """Replace this visitor's scenario."""
    st.session_state.scenario = scenario
    st.session_state.setdefault("latest", [scenario])[0] = scenario


def latest() -> Callable[[], Scenario]:
    """Return a way to get the scenario later, from a download, which runs outside the session."""
    box = st.session_state.latest
    return lambda: box[0]


def update(**changes: Any) -> None:
    """Change some fields of this visitor's scenario."""
    load(current().changed(**changes))


def update_request(**changes: Any) -> None:
    """Change some settings of the own-data page."""
    update(request=replace(current().request, **changes))


def complain(message: str) -> None:
    """Keep an error from a callback, to be shown once at the top of the page."""
    st.session_state.complaint = message


def control(
    widget: Callable[..., Any],
    label: str,
    key: str,
    value: Any,
    write: Callable[[Any], None],
    /,
    **options: Any,
) -> None:
    """Show a widget with this value, and call `write` when the visitor changes it.

    A value that changed elsewhere gets a new widget. Were it written into the old one, a browser
    that is a step behind would send the old value back, and that would look like a change.
    """
    versions = st.session_state.setdefault("versions", {})
    if not _same(st.session_state.get(f"{key}-{versions.setdefault(key, 0)}", value), value):
        versions[key] += 1
    key = f"{key}-{versions[key]}"
    if "index" in options:  # an empty default, which lets the widget be cleared
        st.session_state[key] = value
    elif widget.__name__ in {"selectbox", "radio"}:
        options["index"] = list(options["options"]).index(value)
    else:
        options["default" if widget.__name__ == "multiselect" else "value"] = value
    widget(label, key=key, on_change=lambda: write(st.session_state[key]), **options)


def _same(shown: Any, value: Any) -> bool:
    both_floats = isinstance(shown, float) and isinstance(value, float)
    return math.isclose(shown, value) if both_floats else shown == value


def setting(widget: Callable[..., Any], label: str, name: str, **options: Any) -> None:
    """Show a widget for one field of the scenario."""
    value = getattr(current(), name)
    control(
        widget, label, name, thawed(value), lambda new: update(**{name: frozen(new)}), **options
    )


def frozen(value: Any) -> Any:
    """Scenarios hold tuples where widgets give lists."""
    return tuple(value) if isinstance(value, list) else value


def thawed(value: Any) -> Any:
    """The reverse of `frozen`."""
    return list(value) if isinstance(value, tuple) else value
