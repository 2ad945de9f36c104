"""The controls that pages share: instance, noise, simulation, and saving."""

from functools import partial

import streamlit as st

from radius import InputError
from radius.bandits import POLICIES

from . import actions, controls, show, state, storage
from .presets import PRESETS

_OWN = "own"
_HORIZONS = [k * 10**power for power in range(1, 7) for k in (1, 2, 5)]


def instance(*, new_game: bool = False) -> None:
    """Choose a preset. Options built by hand stay on offer. `new_game` drops the expert's picks."""
    scenario, visit = state.current(), state.visit()
    is_own = scenario.instance() != PRESETS[scenario.preset].scenario.instance()

    def choose(key: str) -> None:
        now = state.current()
        chosen = (visit.own_instance or now) if key == _OWN else PRESETS[key].scenario
        if now.instance() != PRESETS[now.preset].scenario.instance():
            visit.own_instance = now
        if new_game:
            now = now.changed(picks=(), finished=False)
        state.load(now.with_instance_of(chosen))

    controls.control(
        st.selectbox,
        "Instance",
        "preset",
        _OWN if is_own else scenario.preset,
        choose,
        options=[_OWN, *PRESETS] if is_own or visit.own_instance else list(PRESETS),
        format_func=lambda key: "Your own instance" if key == _OWN else PRESETS[key].title,
    )


def noise() -> None:
    """Choose the noise."""
    kinds = ["gaussian", "bernoulli"]
    if state.current().covariances:
        kinds.append("estimated")
    controls.setting(
        st.radio, "Noise", "noise", options=kinds, format_func=str.capitalize, horizontal=True
    )
    if state.current().noise == "gaussian":
        controls.setting(
            st.slider, "Standard deviation σ", "sigma", min_value=0.0, max_value=2.0, step=0.01
        )


def simulation() -> None:
    """Choose the horizon and, folded away, the rest of a simulation."""
    horizons = sorted({*_HORIZONS, state.current().horizon})
    controls.setting(
        st.select_slider, "Horizon", "horizon", options=horizons, format_func="{:,}".format
    )
    show.panel("Policies and repetitions", "policies", _policies)


def _policies() -> None:
    meanings = "\n\n".join(f"**{name}**, {policy.meaning}" for name, policy in POLICIES.items())
    controls.setting(st.multiselect, "Policies", "policies", options=list(POLICIES), help=meanings)
    controls.setting(
        st.number_input, "Repetitions", "repetitions", min_value=1, max_value=10**6, step=10
    )
    seed()
    if state.current().noise == "gaussian":
        label = "Correlation of the noise"
        controls.setting(st.slider, label, "correlation", min_value=0.0, max_value=1.0, step=0.05)


def seed() -> None:
    """Choose the seed."""
    controls.setting(st.number_input, "Seed", "seed", min_value=0, max_value=2**31)


def sharing() -> None:
    """Offer to save or open the scenario."""
    show.panel("Share, save or open", "sharing", _sharing)


def _sharing() -> None:
    def open_file() -> None:
        if file := st.session_state[uploader]:
            st.session_state.files_opened = opened + 1  # a new uploader takes the same file again
            try:
                state.load(storage.from_file(file.getvalue()))
            except InputError as error:
                state.complain(f"This file cannot be opened: {error}.")

    opened, scenario = st.session_state.get("files_opened", 0), state.current()
    uploader = f"scenario-file-{opened}"
    remark = storage.to_link(scenario)[1]
    show.say(remark or "The address of this page is a link to all its settings.", "aside")
    actions.download("Save the scenario", partial(storage.to_file, scenario), "scenario.json")
    st.file_uploader("Open a scenario", ["json"], key=uploader, on_change=open_file)
