"""The pages, and what every run does first."""

from collections.abc import Callable
from pathlib import Path

import streamlit as st

from . import show, state
from .views import calculator, expert, explore, own_data

_PAGES: dict[str, tuple[str, Callable[[], None]]] = {
    "explore": ("Explore", explore.page),
    "expert": ("Be the expert", expert.page),
    "bounds": ("Bound calculator", calculator.page),
    "data": ("Your data", own_data.page),
}


def main() -> None:
    """Show the page that the address asks for."""
    st.set_page_config("Preference radius", Path(__file__).with_name("icon.svg"), layout="wide")
    st.html(Path(__file__).with_name("style.css"))
    state.start()
    pages = {
        path: st.Page(draw, title=title, url_path=path, default=path == "explore")
        for path, (title, draw) in _PAGES.items()
    }
    page = st.navigation(list(pages.values()), position="top")
    if st.session_state.pop("go-explore", False):
        st.switch_page(pages["explore"])
    framed(page.run)


def framed(page: Callable[[], None]) -> None:
    """Draw a page below any complaint, and turn bad input into a message."""
    # Always there, so that what follows keeps its place on the page.
    with st.container():
        if complaint := st.session_state.pop("complaint", None):
            show.say(complaint, "problem")
    with show.errors_shown():
        page()
