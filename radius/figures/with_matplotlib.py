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
from matplotlib.patches import PathPatch
from matplotlib.path import Path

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
_LOCK = threading.Lock()  # matplotlib is not thread-safe, and the dashboard's visitors are threads


def draw(chart: Chart, ax: Axes) -> Axes:
    """Draw a chart on an axis, and return that axis."""
    plain: dict[str, Any] = {"parse_math": False, "usetex": False}
    plain["fontfamily"] = fonts_for(chart.text).families
    handles = {mark.legend: artist for mark in chart.marks if (artist := _artist(mark, ax))}
    handles.pop("", None)
    for axis, spec in ((ax.xaxis, chart.x), (ax.yaxis, chart.y)):
        axis.set_ticks(
            [at for at, _ in spec.ticks], [text for _, text in spec.ticks], fontsize=_FONT, **plain
        )
        axis.set_label_text(spec.title, fontsize=_FONT + 0.5, **plain)
    ax.set(xlim=(chart.x.low, chart.x.high), ylim=(chart.y.low, chart.y.high), axisbelow=True)
    ax.set_title(chart.title, loc="left", fontsize=_FONT + 1.5, **plain)
    ax.spines[:].set(visible=False)
    ax.tick_params(length=0, pad=5)
    if not chart.bare:
        ax.spines[["left", "bottom"]].set(visible=True, color=PALETTE["grey"])
        ax.grid(color=PALETTE["grey"], alpha=0.15)
    if chart.square:
        ax.set_box_aspect(1)
    box, per_dot = ax.get_window_extent(), 100 / ax.figure.dpi
    width, height = box.width * per_dot, box.height * per_dot
    if handles:
        columns = max(1, min(3, int(width / (45 + 7 * max(map(len, handles))))))
        legend = ax.legend(
            handles.values(),
            handles,
            loc="upper center",
            bbox_to_anchor=(0.5, -(10 if chart.bare else 44) / height),
            ncols=columns,
            frameon=False,
            fontsize=_FONT - 0.5,
            columnspacing=1.2,
            borderaxespad=0.2,
        )
        for text in legend.get_texts():
            text.set(**plain)
    for label, right, up in place_labels(chart, width, height):
        ax.annotate(
            label.text,
            (label.at[0], label.at[1]),
            (right * _POINTS_PER_PIXEL, up * _POINTS_PER_PIXEL),
            textcoords="offset points",
            ha="center",
            va="center",
            color=label.colour,
            fontsize=_FONT,
            **plain,
        )
    return ax


def _artist(mark: Mark, ax: Axes) -> Any:
    style: dict[str, Any] = {"color": mark.colour, "alpha": mark.opacity}
    if isinstance(mark, Points):
        face, size = "none" if mark.hollow else mark.colour, mark.size * _POINTS_PER_PIXEL
        return ax.plot(*mark.xy.T, "o", ms=size, mfc=face, mew=1.3 if mark.hollow else 0, **style)[
            0
        ]
    if isinstance(mark, Line):
        return ax.plot(
            *mark.xy.T, ls=_DASHES[mark.dash], lw=mark.width * _POINTS_PER_PIXEL, **style
        )[0]
    if isinstance(mark, Area) and (rings := mark.rings()):
        path = Path.make_compound_path(*(Path(ring, closed=True) for ring in rings))
        return ax.add_artist(PathPatch(path, lw=0, **style))
    return None


def image(charts: Sequence[Chart], file_format: str, columns: int = 2) -> bytes:
    """Return charts side by side as a PNG, SVG or PDF file, the same bytes each time."""
    columns = min(columns, len(charts))
    rows = math.ceil(len(charts) / columns)
    # Inches: a panel, and the room for its neighbour's ticks, titles and legend.
    width = 4.2 if charts[0].square else 5.0 if columns > 1 else 6.6
    height = 4.2 if charts[0].square else 3.5
    gap = 0.6 + 0.075 * max(
        len(text) for chart in charts for _, text in [*chart.y.ticks, (0, "0.00")]
    )
    content = io.BytesIO()
    fonts = fonts_for("".join(chart.text for chart in charts))
    # Type 42 is for TrueType outlines, which fonts other than matplotlib's own may not have.
    pdf_type = 42 if fonts.families == mpl.rcParams["font.family"] else 3
    settings: Any = {"svg.hashsalt": "radius", "svg.fonttype": "none", "pdf.fonttype": pdf_type}
    with _LOCK, mpl.rc_context(settings), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # said once, below
        figure = Figure((columns * (width + gap) - gap, rows * (height + 1.75) - 1.75))
        grid = figure.add_gridspec(
            rows,
            columns,
            left=0,
            right=1,
            bottom=0,
            top=1,
            wspace=gap / width,
            hspace=1.75 / height,
        )
        for index, chart in enumerate(charts):
            draw(chart, figure.add_subplot(grid[index]))
        figure.savefig(
            content,
            format=file_format,
            dpi=150,
            bbox_inches="tight",
            metadata=_UNDATED[file_format],
        )
    if fonts.lacking and file_format != "svg":  # an SVG's viewer brings the fonts
        warnings.warn(fonts.caution(), stacklevel=4)
    return content.getvalue()
