"""The page's own elements, whose scripts are in `web/`, and the events that they send."""

from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from radius.figures import with_svg

from . import state

WEB = Path(__file__).with_name("web")
Event = Mapping[str, Any]

_DRAW_CHARTS = {"canvas", "replay"}


def mount(
    kind: str, key: str, data: dict[str, Any], handle: Callable[[Event], None] | None = None
) -> None:
    """Show the element of `web/KIND.js`, and pass each of its events to `handle` exactly once.

    The browser sends again every event that it has not seen done, as Streamlit merges hurried
    changes into one.
    """
    visit = state.visit()

    def received() -> None:
        for event in st.session_state[key].get("events") or []:
            if handle and event["id"] > visit.last_events.get(key, 0):
                visit.last_events[key] = event["id"]
                with visit.held():
                    handle(event)

    script, style = _sources(kind)
    component = st.components.v2.component(f"radius_{kind}", css=style, js=script)
    done = visit.last_events.get(key, 0)
    component(key=key, data=data | {"done": done}, on_events_change=received)


@cache
def _sources(kind: str) -> tuple[str, str]:
    def read(name: str) -> str:
        return (WEB / name).read_text(encoding="utf-8")

    scripts = [with_svg.SCRIPT, read("events.js"), read(f"{kind}.js")]
    if kind in _DRAW_CHARTS:
        scripts.append(read("saving.js"))
    return "\n".join(scripts), with_svg.STYLE + read("elements.css")
