"""A square chart whose points can be dragged or clicked, which Plotly's cannot in Streamlit."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import streamlit as st

from radius.checks import Array
from radius.figures.chart import Area, Chart, Line, Mark, Points
from radius.figures.placement import FONT_PIXELS, place_labels

from . import show

SIDE = 360
_SCRIPT = Path(__file__).with_name("canvas.js").read_text(encoding="utf-8")
_STYLE = Path(__file__).with_name("canvas.css").read_text(encoding="utf-8")


def canvas(
    chart: Chart,
    name: str,
    handles: Sequence[tuple[int, str, Array]] = (),
    *,
    on_drag: Callable[[int, float, float], None] | None = None,
    on_click: Callable[[int], None] | None = None,
) -> None:
    """Show a chart. Each handle is an option's position, its name, and where it is drawn."""
    low, high = np.array([[chart.x.low, chart.y.low], [chart.x.high, chart.y.high]])

    def pixels(points: Array) -> Array:
        return np.clip(((points - low) / (high - low) * [1, -1] + [0, 1]) * SIDE, -1e5, 1e5).round(
            1
        )

    def touched() -> None:
        if event := st.session_state[f"canvas-{name}"].get("touched"):
            point = low + (high - low) * np.clip([event["x"] / SIDE, 1 - event["y"] / SIDE], 0, 1)
            if on_drag:
                on_drag(
                    int(event["option"]),
                    *point.round(3 - round(np.log10(high[0] - low[0]))).tolist(),
                )
            elif on_click:
                on_click(int(event["option"]))

    data = {
        "side": SIDE,
        "font": FONT_PIXELS,
        "title": chart.title,
        "axes": [
            {
                "title": axis.title,
                "ticks": [
                    [(at - axis.low) / (axis.high - axis.low) * SIDE, text]
                    for at, text in axis.ticks
                ],
            }
            for axis in (chart.x, chart.y)
        ],
        "marks": [shape for mark in chart.marks if (shape := _shape(mark, pixels))],
        "labels": [
            [
                *(pixels(np.array(label.at)) + np.array([right, -up])).tolist(),
                label.text,
                label.colour,
            ]
            for label, right, up in place_labels(chart, SIDE, SIDE)
        ],
        "handles": [[option, text, *pixels(point).tolist()] for option, text, point in handles],
        "draggable": on_drag is not None,
    }
    component = st.components.v2.component("radius_canvas", css=_STYLE, js=_SCRIPT)
    component(key=f"canvas-{name}", data=data, on_touched_change=touched)
    show.figure_downloads(chart, name)


def _shape(mark: Mark, pixels: Callable[[Array], Array]) -> dict[str, Any] | None:
    common = {"colour": mark.colour, "opacity": mark.opacity, "legend": mark.legend}
    if isinstance(mark, Points):
        return common | {
            "points": pixels(mark.xy).tolist(),
            "size": mark.size,
            "hollow": mark.hollow,
        }
    if isinstance(mark, Line):
        return common | {"path": _path(pixels(mark.xy)), "width": mark.width, "dash": mark.dash}
    if isinstance(mark, Area):
        return common | {
            "path": "".join(_path(pixels(ring)) for ring in mark.rings()),
            "filled": True,
        }
    return None


def _path(points: Array) -> str:
    broken = np.isnan(points[:, 0])
    steps = zip(np.append(True, broken).tolist(), points.tolist(), broken, strict=False)
    return "".join(f"{'M' if new else 'L'}{x},{y}" for new, (x, y), skip in steps if not skip)
