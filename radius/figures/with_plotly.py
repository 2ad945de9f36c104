"""Charts drawn by Plotly, which takes text for HTML unless it is escaped."""

import html
import math
from typing import Any

import plotly.graph_objects as go

from radius.figures.chart import Area, Axis, Chart, Line, Mark, Points, strokes
from radius.figures.placement import FONT_PIXELS, place_labels

_GRID = "rgba(134,139,148,0.18)"


def inert(text: str) -> str:
    """Escape text, including the dollar signs that would start mathematics in a notebook."""
    return html.escape(text, quote=False).replace("$", "&#36;")


def draw(chart: Chart, height: int = 460, width: int = 400) -> go.Figure:
    """Return a chart as a Plotly figure. `width` is the least that its labels should suit."""
    legend_width = sum(8 * len(mark.legend) + 40 for mark in chart.marks if mark.legend)
    legend_rows = math.ceil(legend_width / width)
    plot_height = height - 110 - 20 * legend_rows
    plot_width = min(width - 70, plot_height) if chart.square else width - 70
    annotations = [
        {
            "x": label.at[0],
            "y": label.at[1],
            "xshift": right,
            "yshift": up,
            "text": inert(label.text),
            "showarrow": False,
            "xanchor": "center",
            "yanchor": "middle",
            "font": {"color": label.colour, "size": FONT_PIXELS},
        }
        for label, right, up in place_labels(chart, plot_width, plot_height)
    ]
    ratio = (chart.x.high - chart.x.low) / (chart.y.high - chart.y.low)
    layout = {
        "title": {
            "text": inert(chart.title),
            "x": 0,
            "y": 1,
            "yanchor": "top",
            "pad": {"t": 8},
            "font": {"size": 15},
        },
        "xaxis": _axis(chart.x, chart),
        "yaxis": _axis(chart.y, chart)
        | ({"scaleanchor": "x", "scaleratio": ratio} if chart.square else {}),
        "annotations": annotations,
        "height": height,
        "margin": {"l": 10, "r": 10, "t": 34, "b": 10},
        "legend": {
            "orientation": "h",
            "yref": "container",
            "y": 0,
            "yanchor": "bottom",
            "x": 0,
            "xref": "container",
        },
        "plot_bgcolor": "rgba(0,0,0,0)",
        "hovermode": "closest",
    }
    return go.Figure([trace for mark in chart.marks if (trace := _trace(mark))], layout)


def _axis(axis: Axis, chart: Chart) -> dict[str, Any]:
    spec = {
        "title": {"text": inert(axis.title), "standoff": 10},
        "range": [axis.low, axis.high],
        "constrain": "domain",
        "showgrid": not chart.bare,
        "gridcolor": _GRID,
        "zeroline": False,
        "automargin": True,
        "tickangle": 0,
        "tickfont": {"size": FONT_PIXELS},
    }
    if axis.named_ticks is None:
        return spec
    return spec | {
        "tickvals": [at for at, _ in axis.ticks],
        "ticktext": [inert(text) for _, text in axis.ticks],
    }


def _trace(mark: Mark) -> dict[str, Any] | None:
    trace: dict[str, Any]
    if isinstance(mark, Points):
        symbol = "circle-open" if mark.hollow else "circle"
        marker = {
            "color": mark.colour,
            "size": mark.size,
            "symbol": symbol,
            "line": {"width": 2 if mark.hollow else 0},
        }
        points, hover, trace = mark.xy, mark.hover, {"mode": "markers", "marker": marker}
    elif isinstance(mark, Line):
        dash = {"solid": "solid", "dash": "7px,4px", "dot": "2px,3px"}[mark.dash]
        line = {"color": mark.colour, "width": mark.width, "dash": dash}
        points, hover, trace = mark.xy, mark.hover, {"mode": "lines", "line": line}
    elif isinstance(mark, Area):
        trace = {"mode": "none", "fill": "toself", "fillcolor": mark.colour}
        points, hover = strokes(mark.rings()), ()
    else:
        return None
    return trace | {
        "type": "scatter",
        "x": points[:, 0],
        "y": points[:, 1],
        "opacity": mark.opacity,
        "name": inert(mark.legend),
        "showlegend": bool(mark.legend),
        "hovertext": list(map(inert, hover)),
        "hoverinfo": "text" if hover else "skip",
    }
