"""Explore: the radii, their trade-off, the regret and its bounds, on one page.

The fast parts are drawn first, into places laid out beforehand, so the slow ones hold nothing up.
"""

import time
from itertools import combinations

import numpy as np
import streamlit as st

import radius as rd
from radius import figures
from radius.figures.chart import short
from radius.figures.plane import winners_first
from radius.output.text import listing, number, rounded_down, subject

from .. import computed, show, sidebar, snippets, state
from ..canvas import canvas
from ..presets import PRESETS
from ..scenario import Scenario
from . import editor, replay

_MOST_HANDLES = 200
# Seconds for the browser to paint the radii before the rest competes with them. On a first visit
# the rest includes loading Plotly, which blocks the browser for a second or more.
_HEAD_START, _FIRST_HEAD_START = 0.1, 0.8
_BANDS, _CUBES = "Tolerance bands", "Three dimensions"


def page() -> None:
    """Draw the page."""
    top, (left, right) = st.container(), st.columns(2, gap="medium")
    watching, tables = st.container(), st.container()
    with tables:
        st.subheader("The options", anchor=False)
        edited, results = st.columns(2, gap="medium")
    with edited:
        editor.options()
    with st.sidebar:
        sidebar.instance()
        sidebar.preference()
        sidebar.noise()
        sidebar.simulation()
        sidebar.sharing()

    scenario = state.current()
    with top, show.errors_shown():
        radii = computed.radii(scenario)
        show.say(headline(radii), "headline")
        show.say(_lesson(scenario), "aside")
        with left:
            _space(scenario, radii)
        time.sleep(_HEAD_START if "explored" in st.session_state else _FIRST_HEAD_START)
        st.session_state.explored = True
        regret, trade = right.container(), right.container()
        with trade:
            _tradeoff(scenario, radii)
        with results:
            show.table(radii.columns(), "radii")
        with tables:
            rho_star = (
                None if scenario.rho_star is None or not radii.problem.best else radii.rho_star
            )
            show.python(snippets.explore(scenario, rho_star))
        with regret, show.errors_shown():
            if runs := _regret(scenario, radii):
                with watching:
                    replay.section(runs[0], radii)


def headline(radii: rd.Radii) -> str:
    """Say in plain words who wins, and how firmly."""
    problem = radii.problem
    if not problem.best:
        return problem.headline()
    names = listing([short(name, 40) for name in problem.best], most=3)
    who = f"{names} tie for best" if problem.best[1:] else f"{subject(names, 'Option')} is best"
    if problem.optimal.all():
        return f"{who}, and no error can change that."
    return (
        f"{who}, as long as no estimate is off by "
        f"{number(rounded_down(radii.uniform_radius))} or more."
    )


def _lesson(scenario: Scenario) -> str:
    preset = PRESETS[scenario.preset]
    if scenario.private or scenario.objectives != preset.scenario.objectives:
        return (
            "The objectives are on their scale, where 1 is best, and each radius is how far an "
            "option's estimates may be off. Your data gives the same in your own units."
        )
    # The first preset's lesson holds for any instance, and the others' only for their own.
    return (
        preset.lesson
        if scenario.instance() == preset.scenario.instance()
        else PRESETS["paper"].lesson
    )


def _space(scenario: Scenario, radii: rd.Radii) -> None:
    problem = radii.problem
    witness = radii.witness() if scenario.witness and not problem.optimal.all() else None
    slider, switches = st.columns([3, 2], gap="medium", vertical_alignment="center")
    with slider:
        sidebar.rho_star("rho_star", radii.rho_star, radii.max_rho_star)
    with switches:
        state.setting(
            st.toggle, "Break it", "witness", help="Show the smallest errors that change the winner"
        )
        state.setting(
            st.toggle,
            "Zoom in",
            "zoom",
            disabled=not (len(scenario.objectives) == 2 or scenario.pair),
        )
    with st.container():  # always there, so that the picture keeps its place on the page
        if witness:
            show.say(witness.sentence(), "witness")
    view = _view(scenario)
    if view == _CUBES:
        show.plotly(figures.cubes_3d(radii, witness, height=400), "cubes")
        show.figure_downloads(figures.cubes.chart(radii, witness), "balls")
    elif view == _BANDS:
        show.figure(figures.bands.chart(radii, witness), "balls", height=400)
    else:
        _draggable(radii, witness, scenario.pair or (0, 1), zoom=scenario.zoom)
    if np.isfinite(radii.rho_star):
        show.say(radii.statements()[::2], "aside")


def _view(scenario: Scenario) -> str:
    """Offer the views that suit the number of objectives, and return the chosen one."""
    names = [short(name, 16) for name in scenario.objectives]
    if len(names) <= 2:
        return _BANDS if len(names) == 1 else ""
    overview = _CUBES if len(names) == 3 else _BANDS

    def label(pair: tuple[int, int] | str) -> str:
        return pair if isinstance(pair, str) else f"Drag in {names[pair[0]]} and {names[pair[1]]}"

    views = [
        overview,
        *dict.fromkeys([*combinations(range(len(names)), 2), scenario.pair or (0, 1)]),
    ]
    state.control(
        st.selectbox,
        "View",
        "view",
        scenario.pair or overview,
        lambda view: state.update(pair=None if isinstance(view, str) else view),
        options=views,
        format_func=label,
        label_visibility="collapsed",
    )
    return "" if scenario.pair else overview


def _draggable(
    radii: rd.Radii, witness: rd.Witness | None, pair: tuple[int, int], *, zoom: bool
) -> None:
    def move(option: int, *point: float) -> None:
        means = list(state.current().means)
        moved = dict(enumerate(means[option])) | dict(zip(pair, point, strict=True))
        means[option] = tuple(moved.values())
        state.update(means=tuple(means))

    problem = radii.problem
    nearest = winners_first(problem, radii.rho)[:_MOST_HANDLES][::-1].tolist()
    handles = [(at, problem.option_name(at), problem.means[at, list(pair)]) for at in nearest]
    canvas(
        figures.balls.chart(radii, witness, pair=pair, zoom=zoom), "balls", handles, on_drag=move
    )


def _tradeoff(scenario: Scenario, radii: rd.Radii) -> None:
    if np.isfinite(radii.rho_star):
        curves, check = computed.curves(scenario, radii.problem)
        show.figure(figures.tradeoff.chart(curves, check, radii.rho_star), "trade-off", height=250)


def _regret(scenario: Scenario, radii: rd.Radii) -> list[rd.Simulation]:
    problem = radii.problem
    if not problem.best:
        show.say("Regret needs a best option, so lower a threshold.", "aside")
        return []
    if computed.too_large(scenario):
        show.say("This simulation is too large for the page. The Python below runs it.", "problem")
        if command_for := state.OPENING.command_for:
            st.code(command_for(scenario), "bash", wrap_lines=True)
        if scenario.noise == "estimated":
            show.say(
                "For the estimated noise, give it your table of runs, or use the Python below.",
                "aside",
            )
        show.table_download(lambda: snippets.options_table(scenario), "options", "options.csv")
        return []
    policies = sorted(set(scenario.policies)) or ["mvn-ts"]
    runs = [computed.simulation(scenario, problem, policy) for policy in policies]
    rho_star = radii.rho_star if np.isfinite(radii.rho_star) else None
    bounds = rd.regret_bounds(problem, runs[0].noise, runs[0].episodes, rho_star)
    bounds = computed.with_numerical(bounds, computed.instance_key(scenario))
    chart = figures.regret.chart(runs, bounds).titled(
        "Regret while learning, and bounds for mvn-ts"
    )
    show.figure(chart, "regret", height=390)
    return runs
