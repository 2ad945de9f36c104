"""Three objectives in three dimensions."""

from __future__ import annotations

from dataclasses import replace
from itertools import combinations, product
from typing import TYPE_CHECKING

import numpy as np

from radius.checks import Array, InputError
from radius.figures.chart import Chart, Label, Line, Mark, Points, padded, short, strokes
from radius.figures.plane import MOST_LABELS, MOST_POINTS, role_of, winners_first
from radius.radii import Radii, Witness

if TYPE_CHECKING:
    import plotly.graph_objects as go

_CORNERS = np.array(list(product([-1.0, 1.0], repeat=3)))
_EDGES = np.array(
    [pair for pair in combinations(_CORNERS, 2) if np.abs(pair[0] - pair[1]).sum() == 2]
)
_VIEW = np.array([[0.87, 0.17], [0.5, -0.3], [0, 0.94]])  # from above and to one side
_MOST_CUBES = 4


def _marks(radii: Radii, witness: Witness | None) -> tuple[list[Points | Line], list[int]]:
    """Return marks with three coordinates, and the options to name."""
    problem, order = radii.problem, winners_first(radii.problem, radii.rho)
    if len(problem.objectives) != 3:
        raise InputError(f"cubes need three objectives, not {len(problem.objectives)}")
    marks: list[Points | Line] = []
    for rank, option in enumerate(order[np.isfinite(radii.rho[order])][:_MOST_CUBES].tolist()):
        edges = strokes(problem.means[option] + radii.rho[option] * _EDGES)
        marks.append(
            Line(
                role_of(problem, option),
                edges,
                2.5 if rank < 2 else 1.2,
                opacity=1 if rank < 2 else 0.5,
            )
        )
    for role, chosen in (("rival", ~problem.optimal), ("optimal", problem.optimal)):
        rows = order[chosen[order]][:MOST_POINTS].tolist()
        hover = [short(problem.option_name(at), 80) for at in rows]
        marks.append(Points(role, problem.means[rows], 8 if len(rows) < 60 else 4, hover=hover))
    if witness:
        marks.append(
            Points("witness", witness.estimates[witness.moved], 11, True, legend="witness")
        )
    return marks, order[: MOST_LABELS if len(order) < 60 else 2].tolist()


def cubes(radii: Radii, witness: Witness | None = None) -> Chart:
    """The smallest balls of a problem in three objectives, from a fixed point of view.

    Args:
        radii: What `preference_radii` returned.
        witness: A witness of those radii, to mark.
    """
    problem, (solid, named) = radii.problem, _marks(radii, witness)
    low, high = min(0.0, problem.means.min()), max(1.0, problem.means.max())
    frame = low + (high - low) * (_EDGES + 1) / 2
    marks: list[Mark] = [Line("muted", strokes(frame) @ _VIEW, 1, opacity=0.4)]
    marks += [replace(mark, xy=mark.xy @ _VIEW) for mark in solid]
    for name, end in zip(problem.objectives, low + (high - low) * np.eye(3), strict=True):
        marks.append(Line("muted", np.array([np.full(3, low), end]) @ _VIEW, 2))
        marks.append(Label("muted", (end @ _VIEW), short(name)))
    marks += [
        Label(role_of(problem, at), (problem.means[at] @ _VIEW), short(problem.option_name(at)))
        for at in named
    ]
    x, y = (replace(padded("", ends, 0.12), named_ticks=[]) for ends in (frame @ _VIEW).T)
    return Chart("The smallest balls are cubes", x, y, marks, square=True, bare=True)


def cubes_3d(radii: Radii, witness: Witness | None = None, height: int = 460) -> go.Figure:
    """The same as a Plotly figure that can be turned.

    Args:
        radii: What `preference_radii` returned.
        witness: A witness of those radii, to mark.
        height: In pixels.

    Returns:
        The figure.
    """
    import plotly.graph_objects as go

    from radius.figures.with_plotly import inert

    problem, (marks, named) = radii.problem, _marks(radii, witness)
    traces = []
    for mark in marks:
        style = (
            {"mode": "lines", "line": {"color": mark.colour, "width": 2 * mark.width}}
            if isinstance(mark, Line)
            else {
                "mode": "markers",
                "marker": {
                    "color": mark.colour,
                    "size": mark.size / 2,
                    "symbol": "circle-open" if mark.hollow else "circle",
                },
            }
        )
        hover = {
            "hovertext": list(map(inert, mark.hover)),
            "hoverinfo": "text" if mark.hover else "skip",
        }
        traces.append(go.Scatter3d(**_xyz(mark.xy), **style, **hover, opacity=mark.opacity))
    names = [inert(short(problem.option_name(at))) for at in named[:_MOST_CUBES]]
    traces.append(
        go.Scatter3d(
            **_xyz(problem.means[named[:_MOST_CUBES]]),
            mode="text",
            textposition="top right",
            text=names,
            hoverinfo="skip",
        )
    )
    scene = {
        f"{axis}axis": {"title": inert(short(name))}
        for axis, name in zip("xyz", problem.objectives, strict=True)
    }
    view = {
        "aspectmode": "data",
        "camera": {"center": {"z": -0.15}, "eye": {"x": 1.5, "y": -1.7, "z": 0.8}},
        "uirevision": "kept",
    }
    margin = dict.fromkeys("lrtb", 0)
    return go.Figure(
        traces, {"scene": scene | view, "height": height, "margin": margin, "showlegend": False}
    )


def _xyz(points: Array) -> dict[str, Array]:
    return dict(zip("xyz", points.T, strict=True))
