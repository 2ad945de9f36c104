"""The controls that pages share: instance, preference, noise, simulation, and saving."""

from functools import partial

import streamlit as st

from radius import InputError
from radius.bandits import POLICIES
from radius.figures.chart import short
from radius.preferences import FAMILIES

from . import actions, controls, show, state, storage
from .presets import PRESETS

_FAMILY_NAMES = {
    "linear": "Linear: a weighted sum",
    "chebyshev": "Chebyshev: the strongest",
    "epsilon-constraint": "ε-constraint: thresholds",
    "ideal-point": "Ideal-point: the weakest",
    "lp": "Lp: a weighted norm",
}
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


def family_name(family: str) -> str:
    """Return what the page calls a family of preferences."""
    return _FAMILY_NAMES.get(family, family)


def preference() -> None:
    """Choose the family, its weights and any thresholds."""
    families = list(dict.fromkeys([*_FAMILY_NAMES, *FAMILIES]))
    controls.setting(
        st.selectbox, "Preference", "family", options=families, format_func=family_name
    )
    scenario = state.current()
    names = [short(name, 30) for name in scenario.objectives]
    by_name = {"options": range(len(names)), "format_func": names.__getitem__}
    if scenario.family == "epsilon-constraint":
        controls.setting(st.selectbox, "Maximise", "target", **by_name)
    else:
        _weights(names)
    if scenario.family == "lp":
        controls.setting(
            st.slider,
            "Exponent p",
            "p",
            min_value=1.0,
            max_value=max(10.0, scenario.p),
            step=0.1,
            format="%.1f",
        )

    def limit(objectives: list[int]) -> None:
        state.update(thresholds={at: state.current().thresholds.get(at, 0.5) for at in objectives})

    def move(objective: int, value: float) -> None:
        state.update(thresholds=state.current().thresholds | {objective: value})

    controls.control(
        st.multiselect,
        "Thresholds on",
        "limited",
        list(scenario.thresholds),
        limit,
        placeholder="None",
        **by_name,
    )
    for at, value in scenario.thresholds.items():
        ends = {"min_value": min(0.0, value), "max_value": max(1.0, value), "step": 0.01}
        controls.control(
            st.slider,
            f"{show.literal(names[at])} at least",
            f"threshold-{at}",
            value,
            partial(move, at),
            **ends,
        )


def _weights(names: list[str]) -> None:
    weights = state.current().weights

    def move(objective: int, weight: float) -> None:
        moved = list(state.current().weights)
        moved[objective] = weight
        state.update(weights=(weight, round(1 - weight, 12)) if len(names) == 2 else tuple(moved))

    if len(names) == 2:
        weights = (weights[0] / (sum(weights) or 1),)
    for at, weight in enumerate(weights if len(names) > 1 else ()):
        label = f"Weight of {show.literal(names[at])}"
        controls.control(
            st.slider,
            label,
            f"weight-{at}",
            weight,
            partial(move, at),
            min_value=0.0,
            max_value=1.0,
            step=0.01,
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
