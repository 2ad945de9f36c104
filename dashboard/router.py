"""The pages, and what every run does around them."""

from collections.abc import Callable
from urllib.parse import urlencode

import streamlit as st

from . import actions, components, show, state, storage
from .components import WEB, Event
from .views import calculator, expert, explore, own_data

_PAGES: dict[str, tuple[str, Callable[[], None]]] = {
    "explore": ("Explore", explore.page),
    "expert": ("Be the expert", expert.page),
    "bounds": ("Bound calculator", calculator.page),
    "data": ("Your data", own_data.page),
}
_STYLE = f"<style>{(WEB / 'style.css').read_text(encoding='utf-8')}</style>"
_ICON = (WEB / "icon.svg").read_text(encoding="utf-8")


def main() -> None:
    """Show the page that the address asks for."""
    st.set_page_config("Preference radius", _ICON, layout="wide")
    st.html(_STYLE)
    state.start()
    pages = {
        path: st.Page(draw, title=title, url_path=path, default=path == "explore")
        for path, (title, draw) in _PAGES.items()
    }
    page = st.navigation(list(pages.values()), position="hidden")
    link, left_out = storage.to_link(state.current())
    with st.container(key="pages", horizontal=True, vertical_alignment="center", gap="xsmall"):
        for each in pages.values():
            st.page_link(each, query_params=link)  # for a new tab, which is a new visit
        st.button(
            "Undo",
            key="undo",
            type="tertiary",
            icon=":material/undo:",
            on_click=state.undo,
            disabled=not state.can_undo(),
        )
    framed(page.run, urlencode(link), left_out, page.url_path)
    if st.session_state.pop("handed_over", False):
        state.visit().has_entry = True  # the change of page makes one
        st.switch_page(pages["explore"])


def framed(page: Callable[[], None], link: str = "", left_out: str = "", path: str = "") -> None:
    """Draw a page below any complaint, and turn bad input into a message."""
    visit = state.visit()
    with st.container(key="unseen"):
        address = {"visit": visit.name, "step": visit.step, "hasEntry": visit.has_entry}
        components.mount("shell", "shell", address | {"link": link, "path": path}, _go_back)
        st.session_state.heartbeat = st.empty()
    actions.open_post()
    with st.container():  # always there, so that what follows keeps its place on the page
        if visit.complaint:
            show.say(visit.complaint, "problem")
        if left_out:
            show.say(f"{left_out}", "aside")
    with show.errors_shown():
        page()
    state.visit().asked.clear()  # what a whole run did not answer is no longer on the page


def _go_back(event: Event) -> None:
    state.go_back(event["visit"], event["step"], event["link"])
