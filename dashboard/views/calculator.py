"""The bound calculator: the paper's bounds term by term, their premises, and ours beside them."""

import math
from functools import partial

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

import radius as rd
from radius import figures
from radius.bounds.numerical.regret_sum import LONGEST_HORIZON
from radius.bounds.premises import half_gap_failures
from radius.findings.bounds import LABELS, SWEPT
from radius.output.cells import number
from radius.output.text import number_below, power_of_ten
from radius.presentation import bounds as handout
from radius.presentation.radii import REGRET_EXPLAINED, RHO_STAR_EXPLAINED

from .. import actions, controls, jobs, preference_form, show, sidebar, snippets, state, workers
from ..canvas import canvas
from ..jobs import TypedGaps
from ..scenario import Scenario
from ..typed_numbers import read_list, read_number

_MOST_LISTED = 200
_REPETITIONS = 50


def page() -> None:
    """Draw the page. The numerical bound takes longest, so all that needs it comes last."""
    with st.sidebar:
        _source_controls()
        choices = st.container()
        sidebar.sharing()
    scenario = state.current()
    source, has_own_gap = _source(scenario)
    rho_star, r_share = _choice(scenario, source)
    bounds = jobs.bounds_of(
        source, scenario.bound_horizon, rho_star, r_share=r_share, constant=scenario.constant
    )
    with choices:
        _choice_controls(scenario, bounds, r_share)

    with workers.Job(jobs.numerical, source, scenario.bound_horizon) as numerical:
        totals, checks = st.columns(2, gap="medium")
        with checks:
            _premises(bounds)
        terms = _formula(bounds, scenario.which)
        plots = st.container()
        show.python(partial(snippets.calculator, scenario, source, rho_star, r_share))
        bounds = bounds.given_numerical(numerical.result())
    with totals:
        st.subheader("Bounds on the regret", anchor=False)
        show.table(bounds.totals(), "bounds")
        notes = [REGRET_EXPLAINED, bounds.summary()[0], bounds.numerical.reason]
        if has_own_gap:
            notes.insert(0, "The gap of 0 is taken as the best option's own. A second 0 is a tie.")
        show.say([note for note in [*notes, *handout.perspective(bounds)] if note], "aside")
    with terms:
        show.table(handout.option_table(bounds, scenario.which), "terms")
        latex = partial(handout.latex, bounds, scenario.which, scenario.worked)
        actions.download("LaTeX for a handout", latex, "bounds.tex")
    with plots:
        show.panel("What the bounds depend on", "plots", partial(_plots, bounds, source))


def _source(scenario: Scenario) -> tuple[Scenario | TypedGaps, bool]:
    """Return what the bounds are for, and whether typed gaps list the best option's own."""
    if not scenario.typed:
        return scenario.for_regret(), False
    gaps = read_list(scenario.gaps)
    has_own_gap = 0 in gaps and len(gaps) > 1
    if has_own_gap:
        gaps.remove(0)
    return TypedGaps(gaps, scenario.typed_objectives, scenario.typed_sigma), has_own_gap


def _choice(scenario: Scenario, source: Scenario | TypedGaps) -> tuple[float | None, float]:
    """Return ρ⋆ and r_a/ρ_a. While Proposition 1 is minimised, they follow every other change."""
    usual = partial(jobs.bounds_of, source, scenario.bound_horizon, constant=scenario.constant)
    if scenario.minimised:
        return rd.best_choice(usual())
    rho_star = getattr(scenario, _rho_star_field(scenario))
    if rho_star is not None:
        rho_star = min(rho_star, usual().radii.max_rho_star)
    return rho_star, scenario.r_share


def _rho_star_field(scenario: Scenario) -> str:
    """The bounds keep the paper's cubes, so they share Explore's ρ⋆ only while that is a cube's."""
    is_shared = not scenario.typed and scenario.ball_widths() is None
    return "rho_star" if is_shared else "typed_rho_star"


def _source_controls() -> None:
    controls.setting(
        st.radio,
        "Start from",
        "typed",
        options=[False, True],
        horizontal=True,
        format_func=lambda typed: "Typed gaps" if typed else "An instance",
    )
    with st.container():  # always there, so that what follows keeps its place
        if state.current().typed:
            controls.setting(st.text_input, "Gaps Δ, such as 0.1; 0.2", "gaps", max_chars=2_000)
            controls.setting(
                st.number_input, "Objectives d", "typed_objectives", min_value=1, max_value=1_000
            )
            _typed_number("Noise σ", "typed_sigma", 0, 100)
        else:
            sidebar.instance()
            with st.expander("Preference and noise"):
                preference_form.preference()
                sidebar.noise()
    _typed_number("Horizon T", "bound_horizon", 1, 1e300, "such as 10,000 or 10^18")


def _typed_number(label: str, field: str, least: float, most: float, hint: str = "") -> None:
    """Take a number as text, since a number box takes no exponent and drops a decimal comma."""

    def write(text: str) -> None:
        if field == "constant" and not text.strip():
            state.update(constant=None)
            return
        value = read_number(text, usually_large=least >= 1)
        if not least <= value <= most:
            raise rd.InputError(f"{label} must be from {least} to {number(most)}, not {text!r}")
        state.update(**{field: value})

    value = getattr(state.current(), field)
    shown = "" if value is None else number(value, 12)
    controls.control(st.text_input, label, field, shown, write, placeholder=hint)


def _choice_controls(scenario: Scenario, bounds: rd.RegretBounds, r_share: float) -> None:
    def minimise(on: bool) -> None:
        state.update(minimised=on, which="proposition_1" if on else state.current().which)

    true_constant = power_of_ten(rd.log_constant(bounds.formula.objectives) / math.log(10), 2)
    _typed_number("In place of C(d)", "constant", 1, 1e300, f"{true_constant}; try 1")
    controls.control(st.toggle, "Minimise Proposition 1", "minimised", scenario.minimised, minimise)
    radii = bounds.radii
    if scenario.minimised:
        rho_star = number_below(radii.rho_star, radii.max_rho_star)
        show.say(f"It is least at ρ⋆ = {rho_star}, with r at {number(r_share, 3)} of each ρ.")
    else:
        controls.rho_star(_rho_star_field(scenario), radii.rho_star, radii.max_rho_star)
        ends = {"min_value": min(0.01, r_share), "max_value": max(0.99, r_share), "step": 0.01}
        controls.setting(st.slider, "$r_a$ as a share of $ρ_a$", "r_share", **ends)
    show.say(RHO_STAR_EXPLAINED, "aside")


def _premises(bounds: rd.RegretBounds) -> None:
    """List the premises. Theorem 1's comes last, so that its picture follows it."""
    problem = bounds.problem
    st.subheader("Do the paper's premises hold?", anchor=False)
    show.say(handout.checklist(bounds))
    if len(half_gap_failures(problem)) and len(problem.objectives) > 1:
        canvas(figures.half_gaps.chart(problem), "half-gaps", 280)
        show.say(
            "Theorem 1 gives the winner and each rival half of their gap: the dashed balls. A "
            "threshold can be nearer than that. The rings mark estimates inside the dashed balls "
            "at which the winner loses. Proposition 1 uses the true radii, and is not affected.",
            "aside",
        )


def _formula(bounds: rd.RegretBounds, which: str) -> DeltaGenerator:
    """Show the formula and its numbers. Return the place for the table of terms."""
    worked, problem = rd.worked_out(bounds, which), bounds.problem
    st.subheader("Term by term", anchor=False)
    left, right = st.columns(2, gap="medium")
    with left:
        controls.setting(
            st.radio,
            "Bound",
            "which",
            options=["proposition_1", "theorem_1"],
            format_func=LABELS.get,
            horizontal=True,
        )
        show.say(worked.meanings())
    right.latex(worked.typeset())
    if worked.rivals:
        closest = sorted(worked.rivals, key=lambda at: problem.gaps[at])[:_MOST_LISTED]
        option = worked.rival(state.current().worked)
        controls.control(
            left.selectbox,
            "With the numbers of option",
            "worked",
            option,
            lambda at: state.update(worked=at),
            options=list(dict.fromkeys([*closest, option])),
            format_func=problem.option_name,
        )
        st.latex(worked.with_numbers(option))
    return st.container()


def _plots(bounds: rd.RegretBounds, source: Scenario | TypedGaps) -> None:
    """Show the plots of the paper's bounds, and then the two that need slow work."""
    has_rivals = not bounds.problem.optimal.all()
    charts = {
        f"against-{name}": figures.swept.chart(rd.sweep(bounds, name))
        for name in SWEPT
        if has_rivals
    }
    charts["constant"] = figures.constant.chart(bounds.formula.objectives)
    charts["gap-free"] = figures.gap_free.chart(bounds)
    ladder, plays, *places = [place for _ in range(4) for place in st.columns(2, gap="medium")]
    for place, (name, chart) in zip(places, charts.items(), strict=False):
        with place:
            canvas(chart, name, 220)
    if has_rivals:
        with ladder:
            horizons = np.geomspace(1, min(bounds.last_horizon, LONGEST_HORIZON), 30).tolist()
            numerical = workers.result(jobs.numerical, source, horizons)
            canvas(
                figures.ladder.chart(bounds.at(horizons).given_numerical(numerical)),
                "against-horizon",
                280,
            )
        with plays:
            _plays(bounds, source)


def _plays(bounds: rd.RegretBounds, source: Scenario | TypedGaps) -> None:
    horizon = int(min(bounds.last_horizon, 1e10))
    if jobs.seconds(horizon, _REPETITIONS * bounds.problem.means.size) > jobs.MOST_SECONDS:
        show.say("For simulated plays beside their bounds, choose a shorter horizon.", "aside")
        return
    run = workers.result(jobs.plays, source, horizon, _REPETITIONS)
    canvas(figures.plays.chart(run, bounds), "plays", 280)
