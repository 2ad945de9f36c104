"""A chart: a few kinds of marks, each with a role, and nothing of any plotting library.

All coordinates are linear. A logarithmic or broken axis is one whose ticks say so. The libraries'
own cannot show 10^743, which is no float, or a break, and the dashboard's SVG has none to ask.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import Literal

import numpy as np
import shapely
from numpy.typing import ArrayLike

from radius.checks import Array
from radius.output.cells import number

# Okabe and Ito's six colour-blind-safe hues, and five more for a comparison of many policies. All
# are mid-tones, which show on white and on near-black.
PALETTE = {
    "orange": "#D95F0E",
    "blue": "#2B83C6",
    "green": "#009E73",
    "pink": "#C4699E",
    "amber": "#B98A00",
    "sky": "#56B4E9",
    "purple": "#8D6CD9",
    "red": "#E0475B",
    "olive": "#7F9A1F",
    "brown": "#A9714B",
    "teal": "#1AA7B0",
    "grey": "#868B94",
    "paper": "#FFFFFF",  # the background, which a dark theme replaces
}
ROLES = {
    "optimal": "orange",
    "rival": "blue",
    "front": "green",
    "witness": "pink",
    "threshold": "amber",
    "muted": "grey",
    "mvn-ts": "blue",
    "scalar-ts": "pink",
    "mvn-ts-known": "sky",
    "mvn-ts-adaptive": "purple",
    "uniform": "brown",
    "ucb": "red",
    "pareto-ucb1": "olive",
    "pareto-ts": "teal",
    "numerical": "orange",
    "trivial": "grey",
    "proposition_1": "amber",
    "theorem_1": "green",
}
Dash = Literal["solid", "dash", "dot"]
Ticks = Sequence[tuple[float, str]]
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True, eq=False)
class Mark:
    role: str
    """A key of `ROLES`, or of `PALETTE`."""
    _: KW_ONLY
    legend: str = ""
    opacity: float = 1.0
    group: str = ""
    """Marks of one group are hidden together. By default a mark's legend is its group."""

    @property
    def key(self) -> str:
        return self.group or self.legend

    @property
    def colour(self) -> str:
        return PALETTE[ROLES.get(self.role, self.role)]


@dataclass(frozen=True, eq=False)
class Points(Mark):
    xy: Array
    size: float = 8
    hollow: bool = False
    hover: Sequence[str] = ()


@dataclass(frozen=True, eq=False)
class Line(Mark):
    xy: Array
    """Rows of NaN break the line."""
    width: float = 2
    dash: Dash = "solid"
    hover: Sequence[str] = ()


@dataclass(frozen=True, eq=False)
class Area(Mark):
    shape: shapely.Geometry

    def rings(self) -> list[Array]:
        """Return the outlines, outer ones anticlockwise and holes clockwise."""
        parts = shapely.get_parts(shapely.orient_polygons(self.shape))
        return [shapely.get_coordinates(ring) for ring in shapely.get_rings(parts)]


@dataclass(frozen=True, eq=False)
class Label(Mark):
    """Text beside a point, or centred on it. Where labels would overlap, the later is dropped."""

    at: Array | tuple[float, float]
    text: str
    centred: bool = False


@dataclass(frozen=True)
class Axis:
    title: str
    low: float
    high: float
    named_ticks: Ticks | None = None
    ticks_between: Callable[[float, float], Ticks] | None = None
    """Gives named ticks for a part of the axis."""

    def part(self, start: float, end: float) -> Axis:
        """Return the part between two shares of the axis's length."""
        low, high = (self.low + share * (self.high - self.low) for share in (start, end))
        ticks = self.ticks_between(low, high) if self.ticks_between else self.named_ticks
        return replace(self, low=low, high=high, named_ticks=ticks)

    @property
    def ticks(self) -> list[tuple[float, str]]:
        if self.named_ticks is None:
            return [(at, number(at, 8)) for at in round_numbers(self.low, self.high)]
        return [(at, text) for at, text in self.named_ticks if self.low <= at <= self.high]


@dataclass(frozen=True)
class View:
    """How a reader has chosen to look at a chart."""

    window: tuple[float, float, float, float] | None = None
    """Left, right, bottom and top, as shares of the whole axes."""
    hidden: frozenset[str] = frozenset()
    """The keys of the marks to leave out."""


@dataclass(frozen=True, eq=False)
class Chart:
    title: str
    x: Axis
    y: Axis
    marks: Sequence[Mark]
    square: bool = False
    bare: bool = False
    """Whether to leave out the frame and the grid."""

    @property
    def text(self) -> str:
        """Everything that is written on the chart."""
        ticks = [text for axis in (self.x, self.y) for _, text in axis.ticks]
        labels = [mark.text if isinstance(mark, Label) else mark.legend for mark in self.marks]
        return " ".join([self.title, self.x.title, self.y.title, *ticks, *labels])

    def viewed(self, view: View) -> Chart:
        """Return the chart as it is seen in this view."""
        shown = replace(self, marks=[mark for mark in self.marks if mark.key not in view.hidden])
        if view.window is None:
            return shown
        return replace(shown, x=self.x.part(*view.window[:2]), y=self.y.part(*view.window[2:]))

    def titled(self, title: str) -> Chart:
        """Return the chart under another title."""
        return replace(self, title=title)


def xy(x: ArrayLike, y: ArrayLike) -> Array:
    """Pair two coordinates, which broadcast."""
    return np.stack(np.broadcast_arrays(x, y), axis=-1).astype(np.float64)


def strokes(lines: Array | Sequence[Array]) -> Array:
    """Join several lines into one with breaks."""
    parts = [part for line in lines for part in (line, np.full(line.shape[1], np.nan))]
    return np.vstack(parts) if parts else np.empty((0, 2))


def band(x: Array, low: Array, high: Array) -> shapely.Polygon:
    """Return the region between two curves."""
    outline = np.vstack([xy(x, low), xy(x, high)[::-1]])
    return shapely.Polygon(outline if len(x) > 1 else None)


def round_numbers(low: float, high: float, most: int = 6) -> list[float]:
    """Return evenly spaced round numbers in a range.

    >>> round_numbers(0, 1)
    [0.0, 0.2, 0.4, 0.6, 0.8, 1.0]
    """
    decade = 10.0 ** math.floor(math.log10((high - low) / most))
    step = next(k * decade for k in (1, 2, 5, 10) if (high - low) / (k * decade) <= most)
    counts = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
    return [float(f"{count * step:.14g}") for count in counts]


def padded(title: str, values: ArrayLike, margin: float = 0.06) -> Axis:
    """Return an axis around the finite values."""
    finite = np.asarray(values, dtype=np.float64)
    finite = finite[np.isfinite(finite)]
    low, high = (float(finite.min()), float(finite.max())) if finite.size else (0.0, 1.0)
    room = margin * ((high - low) if high - low > 1e-9 * abs(high) else abs(high) or 1)
    return Axis(title, low - room, high + room)


def log_axis(title: str, log10: ArrayLike) -> Axis:
    """Return an axis for values that are given as their logarithms."""
    linear = padded(title, log10, margin=0.04)
    low, high = min(linear.low, linear.high - 1.05), linear.high
    return Axis(title, low, high, _log_ticks(low, high), _log_ticks)


def _log_ticks(low: float, high: float) -> Ticks:
    if high - low < 1 and abs(high) < 300:
        return [(math.log10(at), number(at)) for at in round_numbers(10**low, 10**high, 4)]
    powers = {round(power) for power in round_numbers(low, high, most=7) if power % 1 == 0}
    ticks: list[tuple[float, str]] = [(power, power_text(power)) for power in sorted(powers)]
    if high - low < 2.5 and abs(high) < 6:
        between = [3 * 10.0**power for power in range(math.floor(low), math.ceil(high))]
        ticks += [(math.log10(value), number(value)) for value in between]
    return ticks


def power_text(power: int) -> str:
    """Write a power of ten.

    >>> power_text(2), power_text(14)
    ('100', '10¹⁴')
    """
    return number(10.0**power) if -2 <= power <= 3 else f"10{str(power).translate(_SUPERSCRIPTS)}"
