"""Explore: the radii, their trade-off, the regret and its bounds, on one page.

The fast parts are drawn first, into places laid out beforehand, so the slow ones hold nothing up.
"""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import combinations

import numpy as np
import streamlit as st

import radius as rd
from radius import figures
from radius.checks import Array
from radius.figures.chart import short
from radius.figures.plane import winners_first
from radius.presentation.radii import REGRET_EXPLAINED, RHO_STAR_EXPLAINED, headline

from .. import controls, jobs, show, sidebar, snippets, state, workers
from ..canvas import Handle, canvas
from ..presets import PRESETS
from ..scenario import Scenario
from . import editor, replay

_MOST_HANDLES = 200
_MOST_ROWS = 50
_PLANE, _BANDS, _CUBES = "", "Tolerance bands", "Three dimensions"
_HOW_TO_READ = {
    _PLANE: "Each dot is an option, and its ball is how far its estimates may be off before the "
    "best option can change. Drag a dot, and watch the balls follow.",
    _BANDS: "Each line is an option, and its band is how far its estimates may be off before the "
    "best option can change. Move a weight, or edit the table below.",
    _CUBES: "Each dot is an option, and its cube is how far its estimates may be off before the "
    "best option can change. Turn the picture, or edit the table below.",
}


def page() -> None:
    """Draw the page."""
    scenario = state.current()
    top = st.container()
    left, right = st.columns(2, gap="medium")
    regret, trade = right.container(), right.container()
    watching = st.container()
    st.subheader("The options", anchor=False)
    edited, results = st.columns(2, gap="medium")
    code = st.container()
    with st.sidebar:
        sidebar.instance()
        sidebar.preference()
        sidebar.noise()
        sidebar.simulation()
        sidebar.sharing()
    with edited:
        editor.options()

    with top, show.errors_shown():
        radii = _radii(scenario)
        chosen = (
            radii.rho_star
            if scenario.rho_star is not None and np.isfinite(radii.rho_star)
            else None
        )
        show.say(headline(radii), "headline")
        show.say(_lesson(scenario), "aside")
        with left:
            _picture(scenario, radii)
        with _regret(scenario, radii, chosen) as draw_regret:
            with trade:
                _tradeoff(scenario, radii)
            with results:
                closest_first = winners_first(radii.problem, radii.rho)
                columns = {
                    key: np.asarray(cells)[closest_first] for key, cells in radii.columns().items()
                }
                show.table(columns, "radii", most=_MOST_ROWS)
            with code:
                show.python(partial(snippets.explore, scenario, chosen))
            with regret, show.errors_shown():
                draw_regret()
        if radii.problem.best and not jobs.too_large(scenario):
            with watching:
                watch = partial(replay.section, scenario, _policies(scenario), chosen)
                show.panel("Watch one run", "replay", watch, is_open=_came_for_replay(scenario))


def _radii(scenario: Scenario) -> rd.Radii:
    """Return the radii, with a ρ⋆ from a link held to its maximum."""
    usual = rd.preference_radii(scenario.problem())
    if scenario.rho_star is None or not np.isfinite(usual.max_rho_star):
        return usual
    return rd.preference_radii(usual.problem, min(scenario.rho_star, usual.max_rho_star))


def _came_for_replay(scenario: Scenario) -> bool:
    """Say whether the link that opened the page had a moment or a run of the replay."""
    usual = PRESETS[scenario.preset].scenario
    moved = (scenario.moment, scenario.repetition) != (usual.moment, usual.repetition)
    return st.session_state.setdefault("came_for_replay", moved)


def _policies(scenario: Scenario) -> list[str]:
    return sorted(set(scenario.policies)) or ["mvn-ts"]


def _kind_of_view(scenario: Scenario) -> str:
    if len(scenario.objectives) == 2 or scenario.pair:
        return _PLANE
    return _CUBES if len(scenario.objectives) == 3 else _BANDS


def _lesson(scenario: Scenario) -> str:
    """A preset's lesson holds only for its own instance, in its own view."""
    preset = PRESETS[scenario.preset]
    if scenario.instance() == preset.scenario.instance() and not scenario.pair:
        return preset.lesson
    if scenario.floor is None and not scenario.private:
        return _HOW_TO_READ[_kind_of_view(scenario)]
    return (
        f"{_HOW_TO_READ[_kind_of_view(scenario)]} The objectives are on a scale where 1 is best; "
        "Your data gives the radii in your own units."
    )


def _picture(scenario: Scenario, radii: rd.Radii) -> None:
    witness = radii.witness() if scenario.witness and not radii.problem.optimal.all() else None
    view = _kind_of_view(scenario)
    with st.container():  # always there, so that what follows keeps its place on the page
        if len(scenario.objectives) > 2:
            _choose_view(scenario)
    if view == _CUBES:
        chart = figures.cubes.chart(radii, witness, scenario.turn, scenario.tilt)
        canvas(chart, "balls", 330, on_turn=_turn)
    elif view == _BANDS:
        canvas(figures.bands.chart(radii, witness), "balls", 280)
    else:
        _draggable(radii, witness, scenario.pair or (0, 1), zoom=scenario.zoom)
    _picture_controls(radii, view)
    with st.container():
        if witness:
            show.say(witness.sentence(), "witness")
    if np.isfinite(radii.rho_star):
        show.say([RHO_STAR_EXPLAINED, radii.statements()[2]], "aside")


def _picture_controls(radii: rd.Radii, view: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        with st.container(width=120):
            breaking = "Show the smallest errors that change the winner"
            controls.setting(st.toggle, "Break it", "witness", help=breaking)
            if view == _PLANE:
                controls.setting(st.toggle, "Zoom in", "zoom")
        controls.rho_star("rho_star", radii.rho_star, radii.max_rho_star)
    with st.container(horizontal=True, gap="medium"):
        if view == _CUBES:
            controls.setting(st.slider, "Turn", "turn", min_value=-180, max_value=180, step=5)
            controls.setting(st.slider, "Tilt", "tilt", min_value=0, max_value=80, step=5)


def _turn(across: float, down: float) -> None:
    scenario = state.current()
    turn = (scenario.turn + 5 * round(36 * across) + 180) % 360 - 180
    state.update(turn=turn, tilt=min(max(scenario.tilt + 5 * round(18 * down), 0), 80))


def _choose_view(scenario: Scenario) -> None:
    names = [short(name, 16) for name in scenario.objectives]
    overview = _CUBES if len(names) == 3 else _BANDS
    pairs = dict.fromkeys([*combinations(range(len(names)), 2), scenario.pair or (0, 1)])

    def label(view: tuple[int, int] | str) -> str:
        return view if isinstance(view, str) else f"Drag in {names[view[0]]} and {names[view[1]]}"

    controls.control(
        st.selectbox,
        "View",
        "view",
        scenario.pair or overview,
        lambda view: state.update(pair=None if isinstance(view, str) else view),
        options=[overview, *pairs],
        format_func=label,
        label_visibility="collapsed",
    )


def _draggable(
    radii: rd.Radii, witness: rd.Witness | None, pair: tuple[int, int], *, zoom: bool
) -> None:
    def move(option: int, point: Array) -> None:
        means = list(state.current().means)
        moved = dict(enumerate(means[option])) | dict(zip(pair, point.tolist(), strict=True))
        means[option] = tuple(moved.values())
        state.update(means=tuple(means))

    problem = radii.problem
    # The closest come last, and so lie on top.
    nearest = winners_first(problem, radii.rho)[:_MOST_HANDLES][::-1].tolist()
    points, rho = problem.means[:, list(pair)], radii.rho.tolist()
    handles = [Handle(at, problem.option_name(at), points[at], rho[at]) for at in nearest]
    chart = figures.balls.chart(radii, witness, pair=pair, zoom=zoom)
    canvas(chart, "balls", 350, handles=handles, on_drag=move)


def _tradeoff(scenario: Scenario, radii: rd.Radii) -> None:
    if not np.isfinite(radii.rho_star):
        return
    bisected, check = partial(workers.result, jobs.bisected_curves, scenario.for_regret()), None
    if radii.method == "bisection":
        curves = bisected(21)
    else:
        curves = rd.tradeoff(radii.problem, points=21)
        check = bisected(6) if st.session_state.get("check") else None
    canvas(figures.tradeoff.chart(curves, check, radii.rho_star), "trade-off", 150)
    if radii.method != "bisection":
        st.checkbox("Check these curves by bisection", key="check")


@contextmanager
def _regret(
    scenario: Scenario, radii: rd.Radii, rho_star: float | None
) -> Iterator[Callable[[], None]]:
    """Start the simulations and the bound. Yield the function that waits for them and draws."""
    if not radii.problem.best:
        yield partial(show.say, "Regret needs a best option, so lower a threshold.", "aside")
        return
    if jobs.too_large(scenario):
        yield partial(_refuse_simulation, scenario)
        return
    source, horizons = scenario.for_regret(), jobs.curve_horizons(scenario.horizon)
    with ExitStack() as stack:
        start = stack.enter_context
        runs = [start(workers.Job(jobs.simulation, source, each)) for each in _policies(scenario)]
        numerical = start(workers.Job(jobs.numerical, source, horizons))

        def draw() -> None:
            bounds = rd.regret_bounds(radii.problem, scenario.noise_model(), horizons, rho_star)
            bounds = bounds.given_numerical(numerical.result())
            chart = figures.regret.chart([run.result() for run in runs], bounds)
            canvas(chart.titled("Regret while learning, and bounds for mvn-ts"), "regret", 230)
            show.say(REGRET_EXPLAINED, "aside")

        yield draw


def _refuse_simulation(scenario: Scenario) -> None:
    show.say("This simulation is too large for the page. The Python below runs it.", "problem")
    if (command_for := state.OPENING.command_for) and scenario.noise != "estimated":
        st.code(command_for(scenario), "bash", wrap_lines=True)
    show.table_download(lambda: snippets.options_table(scenario), "options", "options.csv")
