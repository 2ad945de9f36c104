"""One run, episode by episode: the link between the radii and the regret."""

import streamlit as st

import radius as rd
from radius import figures

from .. import show, sidebar, state
from ..canvas import canvas

_SECONDS_A_FRAME = 0.3
_CHECKPOINTS_A_FRAME = 2


def section(run: rd.Simulation, radii: rd.Radii) -> None:
    """Draw the replay. Only this part reruns while it plays or is scrubbed."""
    st.subheader("Watch one run", anchor=False)
    if run.estimates is None:
        show.say("To keep the estimates for a replay, choose fewer repetitions.", "aside")
        return
    show.say(
        f"{run.policy} starts from estimates of 0, and tries the options. Once every estimate is "
        "inside its ball, the estimates pick the right option; regret is the cost of "
        "getting there."
    )
    playing = st.session_state.get("playing", False)
    st.fragment(_frame, run_every=_SECONDS_A_FRAME if playing else None)(run, radii, playing)


def _frame(run: rd.Simulation, radii: rd.Radii, playing: bool) -> None:
    episodes, last = run.episodes.tolist(), max(len(run.episodes) - 1, 1)
    at = min(
        round(state.current().moment * last) + playing * _CHECKPOINTS_A_FRAME, len(episodes) - 1
    )
    if playing:
        state.update(moment=at / last)

    button, slider, which = st.columns([1, 6, 1.3], vertical_alignment="center", gap="medium")
    pressed = button.button("Pause" if playing else "Play", key="play", width="stretch")
    if pressed or (playing and at == len(episodes) - 1):
        st.session_state.playing = not playing
        state.update(moment=0.0 if not playing and at == len(episodes) - 1 else at / last)
        st.rerun()
    if len(episodes) > 1:
        state.control(
            slider.select_slider,
            "Episode",
            "episode",
            episodes[at],
            lambda episode: state.update(moment=episodes.index(episode) / last),
            options=episodes,
            format_func="{:,}".format,
            disabled=playing,
        )
    repetition = min(state.current().repetition, len(run.regret) - 1)
    state.control(
        which.number_input,
        "Run",
        "run",
        repetition + 1,
        lambda number: state.update(repetition=number - 1),
        min_value=1,
        max_value=len(run.regret),
    )
    if not playing:
        sidebar.publish()

    left, right = st.columns(2, gap="medium")
    with left:
        if len(run.problem.objectives) > 1:
            canvas(figures.estimates.chart(run, radii, at, repetition), "estimates")
    with right:
        show.figure(figures.regret.chart(run, cursor=(repetition, at)), "one-run", height=235)
        show.figure(figures.entering.chart(run, radii, at), "inside", height=235)
