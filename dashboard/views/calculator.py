"""The bound calculator: the paper's bounds term by term, their premises, and ours beside them."""

import math
import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

import radius as rd
from radius import figures
from radius.bounds.numerical.regret_sum import LONGEST_HORIZON
from radius.bounds.premises import half_gap_failures
from radius.findings.bounds import LABELS, SWEPT
from radius.output.text import power_of_ten
from radius.presentation import bounds as handout

from .. import computed, show, sidebar, snippets, state
from ..canvas import canvas
from ..scenario import Scenario

_Make = Callable[..., rd.RegretBounds]
_MOST_LISTED = 200


def page() -> None:
    """Draw the page. The numerical bound takes longest, so all that needs it comes last."""
    with st.sidebar:
        _source()
        choices, sharing = st.container(), st.container()
    with sharing:
        sidebar.sharing()
    scenario = state.current()
    gaps = _gaps(scenario.gaps) if scenario.typed else []
    make, key = _maker(scenario, gaps)
    field = "typed_rho_star" if scenario.typed else "rho_star"
    rho_star = getattr(scenario, field)
    if rho_star is not None:
        rho_star = min(rho_star, make().radii.max_rho_star)
    bounds = make(rho_star, r_share=scenario.r_share, constant=scenario.constant)
    with choices:
        _choices(bounds, field)

    totals, checks = st.columns(2, gap="medium")
    with checks:
        st.subheader("Do the paper's premises hold?", anchor=False)
        show.say(handout.checklist(bounds))
    terms = _formula(bounds, scenario.which)
    against_horizon, plays = _plots(bounds)
    show.python(snippets.calculator(scenario, gaps, rho_star))

    bounds = computed.with_numerical(bounds, key)
    with totals:
        st.subheader("The bounds", anchor=False)
        show.table(bounds.totals(), "bounds")
        notes = [bounds.summary()[0], bounds.numerical.reason, *handout.perspective(bounds)]
        show.say([note for note in notes if note], "aside")
    with terms:
        show.table(handout.option_table(bounds, scenario.which), "terms")
        show.download(
            "LaTeX for a handout",
            partial(handout.latex, bounds, scenario.which, scenario.worked),
            "bounds.tex",
            "text/x-tex",
            quiet=False,
        )
    if not bounds.problem.optimal.all():
        with against_horizon:
            horizons = np.geomspace(1, min(bounds.last_horizon, LONGEST_HORIZON), 30)
            show.figure(
                figures.ladder.chart(computed.with_numerical(bounds.at(horizons), key)),
                "against-horizon",
                420,
            )
        with plays:
            _plays(bounds, key)


def _source() -> None:
    state.setting(
        st.radio,
        "Start from",
        "typed",
        options=[False, True],
        horizontal=True,
        format_func=lambda typed: "Typed gaps" if typed else "An instance",
    )
    if state.current().typed:
        state.setting(st.text_input, "Gaps Δ, with commas between", "gaps", max_chars=2_000)
        state.setting(
            st.number_input, "Objectives d", "typed_objectives", min_value=1, max_value=1_000
        )
        state.setting(
            st.number_input,
            "Noise σ",
            "typed_sigma",
            min_value=0.0,
            max_value=100.0,
            step=0.05,
            format="%g",
        )
    else:
        sidebar.instance()
        with st.expander("Preference and noise"):
            sidebar.preference()
            sidebar.noise()
    _large_number("Horizon T", "bound_horizon", "such as 1e18")


def _large_number(label: str, field: str, hint: str, *, optional: bool = False) -> None:
    """Take a number as text, since a number box cannot show an exponent."""

    def write(text: str) -> None:
        with suppress(ValueError):
            value = None if optional and not text.strip() else float(text)
            if value is None or 1 <= value <= 1e300:
                return state.update(**{field: value})
        return state.complain(f"{label} must be a number from 1 to 1e300, not {text!r}.")

    value = getattr(state.current(), field)
    state.control(
        st.text_input,
        label,
        field,
        "" if value is None else f"{value:.12g}",
        write,
        placeholder=hint,
    )


def _gaps(text: str) -> list[float]:
    try:
        return [float(part) for part in re.split(r"[,;]", text.strip(",; "))]
    except ValueError:
        raise rd.InputError(
            "write the gaps as numbers with commas between, such as 0.1, 0.2"
        ) from None


def _maker(scenario: Scenario, gaps: list[float]) -> tuple[_Make, object]:
    """Return a function from ρ⋆ and the rest to the bounds, and the key of their instance."""
    if scenario.typed:
        typed = gaps, scenario.typed_objectives, scenario.typed_sigma
        return partial(rd.bounds_from_gaps, *typed, scenario.bound_horizon), typed
    instance = scenario.problem(), scenario.noise_model()
    return partial(rd.regret_bounds, *instance, scenario.bound_horizon), computed.instance_key(
        scenario
    )


def _choices(bounds: rd.RegretBounds, field: str) -> None:
    def minimise() -> None:
        rho_star, r_share = rd.best_choice(bounds)
        state.update(**{field: rho_star}, r_share=r_share, which="proposition_1")

    sidebar.rho_star(field, bounds.radii.rho_star, bounds.radii.max_rho_star)
    share = state.current().r_share
    state.setting(
        st.slider,
        "$r_a$ as a share of $ρ_a$",
        "r_share",
        min_value=min(0.01, share),
        max_value=max(0.99, share),
        step=0.01,
    )
    st.button("Minimise Proposition 1", on_click=minimise, width="stretch")
    true_constant = power_of_ten(rd.log_constant(bounds.formula.objectives) / math.log(10), 2)
    _large_number("In place of C(d)", "constant", f"{true_constant}; try 1", optional=True)


def _formula(bounds: rd.RegretBounds, which: str) -> DeltaGenerator:
    """Show the formula and its numbers. Return the place for the table of terms."""
    worked, problem = rd.worked_out(bounds, which), bounds.problem
    st.subheader("Term by term", anchor=False)
    left, right = st.columns(2, gap="medium")
    with left:
        state.setting(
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
        state.control(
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


def _plots(bounds: rd.RegretBounds) -> tuple[DeltaGenerator, DeltaGenerator]:
    """Show the plots of the paper's bounds. Return the places for those that need ours."""
    problem, charts = bounds.problem, {}
    if len(half_gap_failures(problem)) and len(problem.objectives) > 1:
        st.subheader("Where Theorem 1's radii fail", anchor=False)
        picture, words = st.columns(2, gap="medium")
        with picture:
            canvas(figures.half_gaps.chart(problem), "half-gaps")
        with words:
            show.say(
                "Theorem 1 gives the winner and each rival half of their gap: the dashed squares. "
                "That is safe for a weighted score, but a threshold can be nearer than half a gap. "
                "The rings mark estimates inside the dashed squares at which the winner loses. "
                "Proposition 1 uses the true radii, and so is not affected."
            )
    if not problem.optimal.all():
        charts = {f"against-{name}": figures.swept.chart(rd.sweep(bounds, name)) for name in SWEPT}
    charts |= {
        "constant": figures.constant.chart(bounds.formula.objectives),
        "gap-free": figures.gap_free.chart(bounds),
    }
    st.subheader("What the bounds depend on", anchor=False)
    places = [place for _ in range(4) for place in st.columns(2, gap="medium")]
    for place, (name, chart) in zip(places[2:], charts.items(), strict=False):
        with place:
            show.figure(chart, name, height=340)
    return places[0], places[1]


def _plays(bounds: rd.RegretBounds, key: object) -> None:
    problem, horizon = bounds.problem, int(min(bounds.last_horizon, 1e10))
    if computed.seconds(horizon, 50 * problem.means.size) > computed.MOST_SECONDS:
        show.say("For simulated plays beside their bounds, choose a shorter horizon.", "aside")
        return
    run = computed.remembered(
        ("plays", key, horizon),
        lambda: rd.simulate(
            problem,
            bounds.noise,
            horizon=horizon,
            repetitions=50,
            workers=1,
            progress=computed.give_way,
        ),
    )
    show.figure(figures.plays.chart(run, bounds), "plays", height=420)
