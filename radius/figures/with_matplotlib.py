"""Charts drawn by matplotlib, with no LaTeX and no global state."""

import io
import math
import threading
import warnings
from collections.abc import Sequence
from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.transforms import Bbox, offset_copy

from radius.figures.chart import PALETTE, Area, Chart, Line, Mark, Points
from radius.figures.fonts import fonts_for
from radius.figures.placement import FONT_PIXELS, place_labels

_POINTS_PER_PIXEL = 0.72
_FONT = FONT_PIXELS * _POINTS_PER_PIXEL
_DASHES: dict[str, Any] = {"solid": "-", "dash": (0, (4, 2.5)), "dot": (0, (1, 2))}
_UNDATED: dict[str, Any] = {
    "png": {"Software": None},
    "svg": {"Date": None},
    "pdf": {"CreationDate": None},
}
_DARK = {
    **dict.fromkeys(["figure.facecolor", "axes.facecolor", "savefig.facecolor"], "#0E1117"),
    **dict.fromkeys(["text.color", "axes.labelcolor", "xtick.color", "ytick.color"], "#FAFAFA"),
}
_SLIDE_INCHES, _SLIDE_DPI = (8, 4.5), 240  # 1920 × 1080
_LOCK = threading.Lock()  # matplotlib is not thread-safe, and the dashboard's visitors are threads


def draw(chart: Chart, ax: Axes) -> Axes:
    """Draw a chart on a user's axes, which shrink so that the legend stays in the figure."""
    handles = _draw_marks(chart, ax)
    _legend_below(chart, ax, handles)
    if ax.figure.get_layout_engine() is None:
        _make_room(ax)
    _draw_labels(chart, ax)
    return ax


def image(
    charts: Sequence[Chart], file_format: str, columns: int, *, dark: bool, slide: bool
) -> bytes:
    """Return charts side by side as a PNG, SVG or PDF file, the same bytes each time."""
    fonts, content = fonts_for("".join(chart.text for chart in charts)), io.BytesIO()
    # Type 42 is for TrueType outlines, which fonts other than matplotlib's own may not have.
    pdf_type = 42 if fonts.families == mpl.rcParams["font.family"] else 3
    settings: Any = {"svg.hashsalt": "radius", "svg.fonttype": "none", "pdf.fonttype": pdf_type}
    with _LOCK, mpl.rc_context(settings | _DARK if dark else settings), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # said once, below
        figure = _slide(charts) if slide else _panels(charts, min(columns, len(charts)))
        size: dict[str, Any] = (
            {"dpi": _SLIDE_DPI} if slide else {"dpi": 150, "bbox_inches": "tight"}
        )
        figure.savefig(content, format=file_format, metadata=_UNDATED[file_format], **size)
    if fonts.lacking and file_format != "svg":  # an SVG's viewer brings the fonts
        warnings.warn(fonts.caution(), stacklevel=4)
    return content.getvalue()


def _panels(charts: Sequence[Chart], columns: int) -> Figure:
    """Lay out charts of a fixed size. The file is then cut to whatever they cover."""
    rows = math.ceil(len(charts) / columns)
    # Inches: a panel, and the room for its neighbour's ticks, titles and legend.
    width, height = (5.0 if columns > 1 else 6.6), 3.5
    if charts[0].square:
        width = height = 4.2
    ticks = [text for chart in charts for _, text in chart.y.ticks]
    across, down = 0.6 + 0.075 * max(map(len, ["0.00", *ticks])), 1.75
    figure = Figure((columns * (width + across) - across, rows * (height + down) - down))
    grid = figure.add_gridspec(
        rows, columns, left=0, right=1, bottom=0, top=1, wspace=across / width, hspace=down / height
    )
    for index, chart in enumerate(charts):
        ax = figure.add_subplot(grid[index])
        _legend_below(chart, ax, _draw_marks(chart, ax))
        _draw_labels(chart, ax)
    return figure


def _slide(charts: Sequence[Chart]) -> Figure:
    """Lay out charts in one row on a 16:9 page. A single chart has its legend beside it."""
    figure = Figure(
        _SLIDE_INCHES, layout=ConstrainedLayoutEngine(h_pad=0.15, w_pad=0.15, compress=True)
    )
    axes = figure.subplots(1, len(charts), squeeze=False)[0]
    for chart, ax in zip(charts, axes, strict=True):
        handles = _draw_marks(chart, ax)
        if len(charts) > 1:
            _legend_below(chart, ax, handles)
        elif handles:
            _legend(chart, ax, handles, loc="center left", bbox_to_anchor=(1.02, 0.5))
    figure.draw_without_rendering()  # settles the sizes, on which the labels depend
    for chart, ax in zip(charts, axes, strict=True):
        _draw_labels(chart, ax)
    return figure


def _text_style(chart: Chart) -> dict[str, Any]:
    return {"parse_math": False, "usetex": False, "fontfamily": fonts_for(chart.text).families}


def _pixels(chart: Chart, ax: Axes) -> tuple[float, float]:
    """Return the plot's width and height, at 100 pixels to the inch."""
    box, per_dot = ax.get_window_extent(), 100 / ax.figure.dpi
    if chart.square:
        return (min(box.width, box.height) * per_dot,) * 2
    return box.width * per_dot, box.height * per_dot


def _draw_marks(chart: Chart, ax: Axes) -> dict[str, Any]:
    """Draw all but the labels and the legend. Return the legend's entries."""
    style, handles = _text_style(chart), {}
    for order, mark in enumerate(chart.marks):
        if (artist := _artist(mark, ax)) is not None:
            artist.set_zorder(2 + order / (2 * len(chart.marks)))  # later marks lie on top
            if mark.legend:
                handles[mark.legend] = artist
    for axis, spec in ((ax.xaxis, chart.x), (ax.yaxis, chart.y)):
        places, texts = [at for at, _ in spec.ticks], [text for _, text in spec.ticks]
        axis.set_ticks(places, texts, fontsize=_FONT, **style)
        axis.set_label_text(spec.title, fontsize=_FONT + 0.5, **style)
    ax.set(xlim=(chart.x.low, chart.x.high), ylim=(chart.y.low, chart.y.high), axisbelow=True)
    ax.set_title(chart.title, loc="left", fontsize=_FONT + 1.5, **style)
    ax.spines[:].set(visible=False)
    ax.tick_params(length=0, pad=5)
    if not chart.bare:
        ax.spines[["left", "bottom"]].set(visible=True, color=PALETTE["grey"])
        ax.grid(color=PALETTE["grey"], alpha=0.15)
    if chart.square:
        ax.set_box_aspect(1)
    return handles


def _legend_below(chart: Chart, ax: Axes, handles: dict[str, Any]) -> None:
    if not handles:
        return
    entry_width = 45 + 7 * max(map(len, handles))
    columns = max(1, min(3, int(_pixels(chart, ax)[0] / entry_width)))
    drop = (10 if chart.bare else 44) * _POINTS_PER_PIXEL
    under_ticks = offset_copy(ax.transAxes, ax.get_figure(root=True), y=-drop, units="points")
    place = {"loc": "upper center", "bbox_to_anchor": (0.5, 0), "bbox_transform": under_ticks}
    _legend(chart, ax, handles, ncols=columns, **place)


def _legend(chart: Chart, ax: Axes, handles: dict[str, Any], **place: Any) -> None:
    look: dict[str, Any] = {
        "frameon": False,
        "fontsize": _FONT - 0.5,
        "columnspacing": 1.2,
        "borderaxespad": 0.2,
    }
    style = _text_style(chart)
    for text in ax.legend(handles.values(), handles, **look | place).get_texts():
        text.set(**style)


def _make_room(ax: Axes) -> None:
    """Move the axes' left and lower edges in by as much as their texts reach past the usual."""
    inner, outer = ax.get_window_extent(), ax.get_tightbbox()
    assert outer is not None
    page, inch = ax.figure.bbox, ax.figure.dpi
    left = max(0, max(page.x0 + 4, inner.x0 - 0.75 * inch) - outer.x0)
    bottom = max(0, max(page.y0 + 4, inner.y0 - 0.5 * inch) - outer.y0)
    old = ax.get_position(original=True)
    ax.set_position(Bbox([[old.x0 + left / page.width, old.y0 + bottom / page.height], old.p1]))
    ax.set_in_layout(True)  # so that a later tight_layout still counts them


def _draw_labels(chart: Chart, ax: Axes) -> None:
    style = _text_style(chart)
    for label, right, up in place_labels(chart, *_pixels(chart, ax)):
        ax.annotate(
            label.text,
            (label.at[0], label.at[1]),
            (right * _POINTS_PER_PIXEL, up * _POINTS_PER_PIXEL),
            textcoords="offset points",
            ha="center",
            va="center",
            color=label.colour,
            fontsize=_FONT,
            **style,
        )


def _artist(mark: Mark, ax: Axes) -> Any:
    colour = ax.get_facecolor() if mark.role == "paper" else mark.colour
    style: dict[str, Any] = {"color": colour, "alpha": mark.opacity}
    if isinstance(mark, Points):
        face, edge = ("none", 1.3) if mark.hollow else (colour, 0)
        size = mark.size * _POINTS_PER_PIXEL
        return ax.plot(*mark.xy.T, "o", ms=size, mfc=face, mew=edge, **style)[0]
    if isinstance(mark, Line):
        width = mark.width * _POINTS_PER_PIXEL
        return ax.plot(*mark.xy.T, ls=_DASHES[mark.dash], lw=width, **style)[0]
    if isinstance(mark, Area) and (rings := mark.rings()):
        path = Path.make_compound_path(*(Path(ring, closed=True) for ring in rings))
        return ax.add_artist(PathPatch(path, lw=0, **style))
    return None
