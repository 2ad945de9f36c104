"""Widgets that show a value of the scenario, and write to it."""

import math
from collections.abc import Callable
from typing import Any

import streamlit as st

from radius import InputError

from . import show, state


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
    visit, name = state.visit(), key
    versions = visit.widget_versions
    if not _same(st.session_state.get(f"{key}-{versions.setdefault(key, 0)}", value), value):
        versions[key] += 1
    key = f"{key}-{versions[key]}"
    if "index" in options:  # an empty default, which lets the widget be cleared
        st.session_state[key] = value
    elif widget.__name__ in {"selectbox", "radio"}:
        options["index"] = list(options["options"]).index(value)
    else:
        options["default" if widget.__name__ == "multiselect" else "value"] = value

    taken = [value]

    def take_change() -> None:
        shown = st.session_state.get(key, taken[-1])
        if _same(shown, taken[-1]):
            return
        taken.append(shown)
        with visit.held():
            try:
                write(shown)
            except InputError as error:
                state.complain(show.sentence(error))

    visit.catch_ups[name] = take_change
    widget(label, key=key, on_change=take_change, **options)


def _same(shown: Any, value: Any) -> bool:
    both_floats = isinstance(shown, float) and isinstance(value, float)
    return math.isclose(shown, value) if both_floats else shown == value


def setting(widget: Callable[..., Any], label: str, name: str, **options: Any) -> None:
    """Show a widget for one field of the scenario."""

    def write(value: Any) -> None:
        state.update(**{name: frozen(value)})

    control(widget, label, name, thawed(getattr(state.current(), name)), write, **options)


def rho_star(name: str, value: float, largest: float) -> None:
    """Choose the winner's radius, if there is a choice. What is shown is rounded down."""
    if not 0 < largest < math.inf:
        return
    # Round steps, since the browser wraps to 0 at an end that rounding has put out of reach.
    decimals = 2 - math.floor(math.log10(largest))
    step = 10.0**-decimals
    shown, end = (
        round(math.floor(radius / step + 1e-9) * step, decimals) for radius in (value, largest)
    )
    control(
        st.slider,
        "Winner's radius ρ⋆",
        name,
        shown,
        lambda chosen: state.update(**{name: largest if chosen >= end else chosen}),
        min_value=0.0,
        max_value=end,
        step=step,
        format=f"%.{max(decimals, 0)}f",
    )


def frozen(value: Any) -> Any:
    """Scenarios hold tuples where widgets give lists."""
    return tuple(value) if isinstance(value, list) else value


def thawed(value: Any) -> Any:
    """The reverse of `frozen`."""
    return list(value) if isinstance(value, tuple) else value
