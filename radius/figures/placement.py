"""Where labels go, so that none covers another or leaves the plot."""

from typing import NamedTuple
from unicodedata import east_asian_width

import numpy as np

from radius.checks import Array
from radius.figures.chart import Chart, Label, Line, Points

FONT_PIXELS = 13
_SIDES = np.array([(1, 1), (-1, 1), (1, -1), (-1, -1), (1, 0), (-1, 0), (0, 1), (0, -1)])


class Placed(NamedTuple):
    """A label, and how many pixels to the right of and above its point its centre lies."""

    label: Label
    right: float
    up: float


def place_labels(chart: Chart, width: float, height: float) -> list[Placed]:
    """Give each label in turn the free side that covers the fewest points and lines."""
    size = np.array([width, height])
    low, high = np.array([[chart.x.low, chart.y.low], [chart.x.high, chart.y.high]])

    def pixels(points: Array) -> Array:
        return (points - low) / (high - low) * size

    dots = [pixels(mark.xy[:2000]) for mark in chart.marks if isinstance(mark, Points)]
    lines = [_along(pixels(m.xy)) for m in chart.marks if isinstance(m, Line) and m.opacity > 0.6]
    obstacles = np.vstack([np.empty((0, 2)), *dots * 20, *lines])
    placed: list[Placed] = []
    taken = np.empty((0, 2, 2))
    labels = [mark for mark in chart.marks if isinstance(mark, Label)]
    for label in sorted(labels, key=lambda label: not label.centred):  # those have no other place
        anchor = pixels(np.array(label.at))
        half = np.array([0.3 * _letter_widths(label.text) + 0.1, 0.58]) * FONT_PIXELS
        offsets = (
            np.zeros((1, 2))
            if label.centred
            else _SIDES * (half + np.where(_SIDES.all(axis=1), 3, 7)[:, None])
        )
        if label.centred and ((anchor >= 0) & (anchor <= size)).all():
            offsets += np.clip(anchor, half, np.maximum(size - half, half)) - anchor
        centres = anchor + offsets
        inside = ((centres >= half - 1) & (centres <= size - half + 1)).all(axis=1)
        clashes = (
            (np.abs(centres[:, None] - taken[:, 0]) < half + taken[:, 1]).all(axis=2).any(axis=1)
        )
        covered = (np.abs(centres[:, None] - obstacles) < half + 2).all(axis=2).sum(axis=1)
        if (free := inside & ~clashes).any():
            side = np.where(free, covered, np.inf).argmin()
            placed.append(Placed(label, *offsets[side].tolist()))
            taken = np.append(taken, [[centres[side], half]], axis=0)
    return placed


def _letter_widths(text: str) -> int:
    """Count the letters, and those of East Asian scripts twice."""
    return sum(2 if east_asian_width(letter) in "WF" else 1 for letter in text)


def _along(line: Array) -> Array:
    """Return points along a line, so that a long straight piece is seen too."""
    if len(line) > 60:
        return line[:: 1 + len(line) // 300]
    return np.linspace(line[:-1], line[1:], 1 + 120 // max(len(line), 1)).reshape(-1, 2)
