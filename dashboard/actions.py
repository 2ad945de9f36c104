"""Downloads and hand-overs, which act on what the page shows *after* their click.

A click also commits a half-typed field. So a click only asks, and the run that follows answers,
once it has worked out what it shows.
"""

import time
from collections.abc import Callable
from secrets import token_hex
from typing import Any, NamedTuple

import streamlit as st

from . import components, state

_SECONDS_TO_FETCH = 20


class _Parcel(NamedTuple):
    key: str
    file_name: str
    content: bytes | str
    made: float


def ask(name: str, how: Any) -> None:
    """Note a click. It stays noted through runs that a newer change cuts short."""
    state.visit().asked[name] = how


def button(label: str, name: str, **options: Any) -> bool:
    """Show a button, and say whether its click is yet to be answered."""
    asked = state.visit().asked
    st.button(label, key=f"once-{name}", on_click=asked.update, args=({name: True},), **options)
    return name in asked


def download(
    label: str, content: Callable[[], bytes | str], file_name: str, *, quiet: bool = False
) -> None:
    """Offer a file, which is made only after a click."""
    look = "tertiary" if quiet else "secondary"
    if button(label, file_name, type=look, icon=":material/download:"):
        deliver(file_name, file_name, content())


def deliver(name: str, file_name: str, content: bytes | str) -> None:
    """Answer the click of this name by sending the browser a file."""
    parcel = _Parcel(f"parcel-{token_hex(6)}", file_name, content, time.monotonic())
    with st.session_state.parcel_place:
        _send(parcel)
    st.session_state.parcels.append(parcel)
    state.visit().asked.pop(name, None)


def open_post() -> None:
    """Make the unseen place for files. Recent ones stay in it, as the browser may be fetching."""
    now = time.monotonic()
    parcels = st.session_state.get("parcels", [])
    st.session_state.parcels = [each for each in parcels if now - each.made < _SECONDS_TO_FETCH]
    st.session_state.parcel_place = st.container(key="parcels")
    with st.session_state.parcel_place:
        for parcel in st.session_state.parcels:
            _send(parcel)


def _send(parcel: _Parcel) -> None:
    st.download_button("File", parcel.content, parcel.file_name, key=parcel.key, on_click="ignore")
    components.mount("courier", f"courier-{parcel.key}", {"key": parcel.key})
