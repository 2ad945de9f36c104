"""The controls that pages share: instance, preference, noise, simulation, and saving."""

import math
from dataclasses import replace
from functools import partial

import streamlit as st

from radius import InputError
from radius.bandits import POLICIES
from radius.figures.chart import short
from radius.preferences import FAMILIES

from . import show, state, storage
from .presets import PRESETS

_FAMILY_NAMES = {
    "linear": "Linear: a weighted sum",
    "chebyshev": "Chebyshev: the strongest",
    "epsilon-constraint": "ε-constraint: thresholds",
    "ideal-point": "Ideal-point: the weakest",
    "lp": "Lp: a weighted norm",
}
_NOT_OF_THE_INSTANCE = [
    "example",
    "request",
    "gaps",
    "typed_objectives",
    "typed_sigma",
    "bound_horizon",
    "which",
    "constant",
]
_HORIZONS = [k * 10**power for power in range(1, 7) for k in (1, 2, 5)]


def instance() -> None:
    """Choose a preset."""

    def choose(key: str | None) -> None:
        if key:
            kept = {name: getattr(state.current(), name) for name in _NOT_OF_THE_INSTANCE}
            state.load(replace(PRESETS[key].scenario, **kept))

    scenario = state.current()
    preset = PRESETS[scenario.preset]
    # With nothing selected, choosing the same preset again restores it.
    edited = scenario.instance() != preset.scenario.instance()
    own = scenario.private or scenario.objectives != preset.scenario.objectives
    state.control(
        st.selectbox,
        "Instance",
        "preset",
        None if edited else scenario.preset,
        choose,
        options=list(PRESETS),
        format_func=lambda key: PRESETS[key].title,
        placeholder="Your own options" if own else f"Changed: {preset.title}",
        **({"index": None} if edited else {}),
    )


def family() -> None:
    """Choose the family of preferences."""
    state.setting(
        st.selectbox,
        "Preference",
        "family",
        options=list(dict.fromkeys([*_FAMILY_NAMES, *FAMILIES])),
        format_func=lambda family: _FAMILY_NAMES.get(family, family),
    )


def preference() -> None:
    """Choose the family, its weights and any thresholds."""
    family()
    scenario = state.current()
    names = [short(name, 30) for name in scenario.objectives]
    by_name = {"options": range(len(names)), "format_func": names.__getitem__}
    if scenario.family == "epsilon-constraint":
        state.setting(st.selectbox, "Maximise", "target", **by_name)
    else:
        _weights(names)
    if scenario.family == "lp":
        state.setting(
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

    state.control(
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
        state.control(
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
        state.control(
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
    state.setting(
        st.radio, "Noise", "noise", options=kinds, format_func=str.capitalize, horizontal=True
    )
    if state.current().noise == "gaussian":
        state.setting(
            st.slider, "Standard deviation σ", "sigma", min_value=0.0, max_value=2.0, step=0.01
        )


def simulation() -> None:
    """Choose the horizon and, folded away, the rest of a simulation."""
    horizons = sorted({*_HORIZONS, state.current().horizon})
    state.setting(
        st.select_slider, "Horizon", "horizon", options=horizons, format_func="{:,}".format
    )
    with st.expander("Policies and repetitions"):
        meanings = "\n\n".join(f"**{name}**, {meaning}" for name, meaning in POLICIES.items())
        state.setting(st.multiselect, "Policies", "policies", options=list(POLICIES), help=meanings)
        state.setting(
            st.number_input, "Repetitions", "repetitions", min_value=1, max_value=10**6, step=10
        )
        seed()
        if state.current().noise == "gaussian":
            state.setting(
                st.slider,
                "Correlation of the noise",
                "correlation",
                min_value=0.0,
                max_value=1.0,
                step=0.05,
            )


def seed() -> None:
    """Choose the seed."""
    state.setting(st.number_input, "Seed", "seed", min_value=0, max_value=2**31)


def sharing() -> None:
    """Put the scenario into the address, and offer to save or open it."""

    def open_file() -> None:
        if file := st.session_state[uploader]:
            st.session_state.files_opened = (
                opened + 1
            )  # an empty uploader takes the same file again
            try:
                state.load(storage.from_file(file.getvalue()))
            except InputError as error:
                state.complain(f"This file cannot be opened: {error}.")

    opened, scenario, remark = st.session_state.get("files_opened", 0), state.latest(), publish()
    uploader = f"scenario-file-{opened}"
    with st.expander("Share, save or open"):
        show.say(remark or "The address of this page is a link to all its settings.", "aside")
        show.download(
            "Save the scenario",
            lambda: storage.to_file(scenario()),
            "scenario.json",
            "application/json",
            quiet=False,
        )
        st.file_uploader("Open a scenario", ["json"], key=uploader, on_change=open_file)


def publish() -> str:
    """Put the scenario into the address. Return what the link leaves out, if anything."""
    link, remark = storage.to_link(state.current())
    if link != st.query_params.to_dict():
        st.query_params.from_dict(link)
    return remark


def rho_star(name: str, value: float, largest: float) -> None:
    """Choose the winner's radius, if there is a choice."""
    if 0 < largest < float("inf"):
        # Round steps, since the browser wraps to 0 at an end that rounding has put out of reach.
        decimals = 2 - math.floor(math.log10(largest))
        step = 10.0**-decimals
        end = round(math.ceil(largest / step - 1e-9) * step, decimals)
        state.control(
            st.slider,
            "Winner's radius ρ⋆",
            name,
            min(value, end),
            lambda chosen: state.update(**{name: min(chosen, largest)}),
            min_value=0.0,
            max_value=end,
            step=step,
            format=f"%.{max(decimals, 0)}f",
        )
