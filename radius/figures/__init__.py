"""Figures. Each function returns a Plotly figure or, given `ax=`, draws on that matplotlib axis.

figures.balls(radii)                              # a Plotly figure, as for a notebook
figures.balls(radii, ax=ax)                       # matplotlib
figures.save(figures.balls.chart(radii), "balls.pdf")
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import update_wrapper
from pathlib import Path
from typing import TYPE_CHECKING, Any

from radius.checks import InputError
from radius.figures import (
    bound_curves,
    choices,
    learning,
    objective_space,
    parallel,
    races,
    three_dimensions,
    tradeoffs,
)
from radius.figures.chart import Chart
from radius.figures.three_dimensions import cubes_3d
from radius.output.files import write_whole

if TYPE_CHECKING:
    from matplotlib.axes import Axes

FORMATS = {"png": "image/png", "svg": "image/svg+xml", "pdf": "application/pdf"}


class Drawing[**Arguments]:
    """A figure function. Its `chart` takes the same arguments, and returns the bare `Chart`."""

    def __init__(self, chart: Callable[Arguments, Chart]) -> None:
        self.chart = chart
        update_wrapper(self, chart)

    def __call__(self, *arguments: Any, ax: Axes | None = None, **options: Any) -> Any:
        chart = self.chart(*arguments, **options)
        if ax is None:
            from radius.figures import with_plotly

            return with_plotly.draw(chart)
        from radius.figures import with_matplotlib

        return with_matplotlib.draw(chart, ax)


def image(
    charts: Chart | Sequence[Chart],
    file_format: str,
    columns: int = 2,
    *,
    dark: bool = False,
    slide: bool = False,
) -> bytes:
    """Draw charts as a file.

    Args:
        charts: One chart, or several to set side by side.
        file_format: "png", "svg" or "pdf".
        columns: How many charts go in a row.
        dark: Whether to draw light on dark.
        slide: Whether to fill a 16:9 page, of 1920 × 1080 pixels as a PNG, with one row.

    Returns:
        The file's bytes, which are the same each time.
    """
    if file_format not in FORMATS:
        raise InputError(f"figures are saved as {', '.join(FORMATS)}, not as {file_format!r}")
    from radius.figures import with_matplotlib

    return with_matplotlib.image(
        [charts] if isinstance(charts, Chart) else charts,
        file_format,
        columns,
        dark=dark,
        slide=slide,
    )


def save(
    charts: Chart | Sequence[Chart],
    path: str | Path,
    columns: int = 2,
    *,
    dark: bool = False,
    slide: bool = False,
) -> None:
    """Write charts to a file.

    Args:
        charts: One chart, or several to set side by side.
        path: A name that ends in .png, .svg or .pdf.
        columns: How many charts go in a row.
        dark: Whether to draw light on dark.
        slide: Whether to fill a 16:9 page, of 1920 × 1080 pixels as a PNG, with one row.
    """
    write_whole(
        path, image(charts, Path(path).suffix.lstrip(".").lower(), columns, dark=dark, slide=slide)
    )


front = Drawing(objective_space.front)
options = Drawing(objective_space.options)
balls = Drawing(objective_space.balls)
front_balls = Drawing(objective_space.front_balls)
half_gaps = Drawing(objective_space.half_gaps)
estimates = Drawing(objective_space.estimates)
samples = Drawing(objective_space.samples)
bands = Drawing(parallel.bands)
cubes = Drawing(three_dimensions.cubes)
tradeoff = Drawing(tradeoffs.tradeoff)
method_differences = Drawing(tradeoffs.method_differences)
regret = Drawing(learning.regret)
entering = Drawing(learning.entering)
plays = Drawing(learning.plays)
ladder = Drawing(bound_curves.ladder)
swept = Drawing(bound_curves.swept)
constant = Drawing(bound_curves.constant)
gap_free = Drawing(bound_curves.gap_free)
chances = Drawing(choices.chances)
weights = Drawing(choices.weights)
agreement = Drawing(choices.agreement)
score_table = Drawing(choices.score_table)
race = Drawing(races.race)
lasting = Drawing(races.lasting)

__all__ = [
    "FORMATS",
    "Chart",
    "agreement",
    "balls",
    "bands",
    "chances",
    "constant",
    "cubes",
    "cubes_3d",
    "entering",
    "estimates",
    "front",
    "front_balls",
    "gap_free",
    "half_gaps",
    "image",
    "ladder",
    "lasting",
    "method_differences",
    "options",
    "plays",
    "race",
    "regret",
    "samples",
    "save",
    "score_table",
    "swept",
    "tradeoff",
    "weights",
]
