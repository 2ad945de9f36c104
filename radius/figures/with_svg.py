"""Charts as plain data for `chart.js`, which draws them as SVG in the dashboard and the lesson.

Places are whole numbers from 0 to `SIDE` across the plot, from its top left, whatever its size.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from radius.checks import Array, Mask
from radius.figures.chart import Area, Axis, Chart, Line, Mark, Points, View
from radius.figures.placement import place_labels

SCRIPT = Path(__file__).with_name("chart.js").read_text(encoding="utf-8")
STYLE = Path(__file__).with_name("chart.css").read_text(encoding="utf-8")
SIDE = 10_000
_NARROWEST = 300  # pixels: labels that keep apart at this width do so at any greater one


def describe(chart: Chart, height: int, view: View | None = None) -> dict[str, Any]:
    """Return a chart as seen in a view. The legend keeps what is hidden, to bring it back."""
    view = view or View()
    seen = chart.viewed(view)
    labels = place_labels(seen, _NARROWEST, _NARROWEST if chart.square else height)
    return {
        "title": seen.title,
        "square": seen.square,
        "bare": seen.bare,
        "height": height,
        "x": _axis(seen.x),
        "y": _axis(seen.y),
        "marks": [shape for mark in seen.marks if (shape := _shape(mark, seen))],
        "labels": [
            [
                *places(seen, np.array(label.at)).tolist(),
                round(right),
                round(-up),
                label.text,
                label.colour,
            ]
            for label, right, up in labels
        ],
        "legend": [
            _style(mark) | {"text": text, "key": mark.key, "hidden": mark.key in view.hidden}
            for text, mark in {mark.legend: mark for mark in chart.marks if mark.legend}.items()
        ],
    }


class Pool:
    """The pieces of many charts, each kept once, since frames of an animation share most."""

    def __init__(self) -> None:
        self.pieces: list[Any] = []
        self._places: dict[bytes, int] = {}

    def add(self, piece: Any) -> int:
        """Return the place of a piece."""
        place = self._places.setdefault(msgspec.json.encode(piece), len(self.pieces))
        if place == len(self.pieces):
            self.pieces.append(piece)
        return place

    def add_chart(self, chart: Chart, height: int) -> dict[str, Any]:
        """Return a chart's description with places for its pieces, as `unpooled` reads it."""
        described = describe(chart, height)
        pooled = {key: self.add(described[key]) for key in ("x", "y", "labels", "legend")}
        return described | pooled | {"marks": list(map(self.add, described["marks"]))}


def places(chart: Chart, points: Array) -> Array:
    """Return where points, with x and y on their last axis, are drawn."""
    top_left = np.array([chart.x.low, chart.y.high])
    extent = np.array([chart.x.high, chart.y.low]) - top_left
    shares = np.clip((points - top_left) / extent, -200, 200)
    return (shares * SIDE).round().astype(np.int32)


def point_at(chart: Chart, place: Sequence[float]) -> Array:
    """Return the point that is drawn at a place in the plot."""
    across, down = np.clip(np.array(place) / SIDE, 0, 1)
    x, y = chart.x, chart.y
    return np.array([x.low + across * (x.high - x.low), y.high - down * (y.high - y.low)])


def _axis(axis: Axis) -> dict[str, Any]:
    length = axis.high - axis.low
    ticks = [[round((at - axis.low) / length * SIDE), text] for at, text in sorted(axis.ticks)]
    return {"title": axis.title, "ticks": ticks}


def _style(mark: Mark) -> dict[str, Any]:
    style: dict[str, Any] = {
        "colour": None if mark.role == "paper" else mark.colour,
        "opacity": mark.opacity,
    }
    if isinstance(mark, Points):
        return style | {"kind": "points", "size": mark.size, "hollow": mark.hollow}
    if isinstance(mark, Line):
        return style | {"kind": "line", "width": mark.width, "dash": mark.dash}
    return style | {"kind": "area"}


def _shape(mark: Mark, chart: Chart) -> dict[str, Any] | None:
    if isinstance(mark, Area):
        return _style(mark) | {
            "runs": [places(chart, ring).ravel().tolist() for ring in mark.rings()]
        }
    if not isinstance(mark, Points | Line):
        return None
    drawn: Mask = np.asarray(np.isfinite(mark.xy).all(axis=1))
    runs = np.split(places(chart, mark.xy[drawn]), np.cumsum(drawn)[~drawn].tolist())
    shape = _style(mark) | {"runs": [run.ravel().tolist() for run in runs if len(run)]}
    if mark.hover:
        shape["hover"] = [
            text for text, is_drawn in zip(mark.hover, drawn, strict=True) if is_drawn
        ]
    return shape
