"""A lens: a framed, enlarged view of a ball that is too small to see, set in a free spot."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import shapely

from radius.checks import Array
from radius.figures.chart import Area, Label, Line, Mark, Points, short, strokes
from radius.figures.plane import Plane
from radius.output.cells import number
from radius.radii import Witness

SMALL = 0.03
"""A ball needs a lens if its radius is less than this share of the picture's side."""

_GROUP = "enlarged"
_SIDE = 0.3  # of the picture's
_SEEN = 2.1  # the lens shows this many radii on either side of the centre


def lenses(
    plane: Plane, balls: list[tuple[int, float, str]], level: float, witness: Witness | None
) -> list[Mark]:
    """Return a lens for each option, radius and role. `level` is the score that they touch."""
    points = plane.problem.means[:, plane.pair]
    side = _SIDE * plane.side
    marks: list[Mark] = []
    taken = [points[option] for option, _, _ in balls]
    frames: list[Array] = []
    for option, radius, role in balls:
        centre = _free_spot(plane, points[option], np.array(taken), frames)
        if centre is not None:
            frames.append(centre)
            marks += _lens(plane, option, radius, role, level, centre, side, witness)
    return marks


def _free_spot(plane: Plane, target: Array, kept_clear: Array, frames: list[Array]) -> Array | None:
    """Return the centre nearest to a target whose frame covers the fewest options."""
    half = _SIDE * plane.side / 2
    steps = np.linspace(half * 1.06, plane.side - half * 1.06, 15)
    centres = plane.low + np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)

    def covered(points: Array, reach: float) -> Array:
        return (np.abs(centres[:, None] - points) < reach).all(axis=2).sum(axis=1)

    clashes = covered(kept_clear, 1.45 * half) + covered(np.reshape(frames, (-1, 2)), 2.1 * half)
    hidden = covered(plane.problem.means[:500, plane.pair], 1.3 * half)
    cost = np.where(clashes, np.inf, hidden + np.hypot(*(centres - target).T) / (2 * plane.side))
    few = len(plane.problem.means) <= 60  # then no option may be lost under a lens
    return centres[cost.argmin()] if cost.min() < (1 if few else np.inf) else None


def _lens(
    plane: Plane,
    option: int,
    radius: float,
    role: str,
    level: float,
    centre: Array,
    side: float,
    witness: Witness | None,
) -> Iterator[Mark]:
    problem = plane.problem
    point = problem.means[option, plane.pair]
    close_up = replace(plane, low=point - _SEEN * radius, side=2 * _SEEN * radius)
    power = side / close_up.side
    frame = shapely.box(*(centre - side / 2), *(centre + side / 2))
    nearest_edge = np.clip(point, centre - side / 2, centre + side / 2)
    yield Line("muted", np.array([point, nearest_edge]), 1, group=_GROUP)
    yield Area("paper", frame, group=_GROUP)
    ball = close_up.squares(role, problem.means[[option]], np.array([radius]), bold=True)
    for mark in [*close_up.level_set(level, "", grid=40), *close_up.thresholds(), *ball]:
        shape = shapely.transform(_geometry(mark), lambda xy: centre + power * (xy - point))
        yield _with_geometry(mark, shapely.clip_by_rect(shape, *frame.bounds))
    yield Points(role, centre[None], 7, group=_GROUP)
    if witness and option in witness.moved:
        estimate = centre + power * (witness.estimates[option, plane.pair] - point)
        yield Line("witness", np.array([centre, estimate]), 2.5, group=_GROUP)
        yield Points("witness", estimate[None], 11, hollow=True, group=_GROUP)
    yield Line("muted", shapely.get_coordinates(frame), 1, legend="enlarged", group=_GROUP)
    caption = f"{short(problem.option_name(option), 5)} at {number(power, 2)}×"
    away_from_level = 1 if problem.optimal[option] else -1
    yield Label(
        role,
        centre + np.array([0, 0.38 * side * away_from_level]),
        caption,
        centred=True,
        group=_GROUP,
    )


def _geometry(mark: Mark) -> shapely.Geometry:
    if isinstance(mark, Area):
        return mark.shape
    assert isinstance(mark, Line)
    runs = np.split(mark.xy, np.flatnonzero(np.isnan(mark.xy[:, 0])))
    return shapely.MultiLineString(
        [kept for run in runs if len(kept := run[~np.isnan(run[:, 0])]) > 1]
    )


def _with_geometry(mark: Mark, shape: shapely.Geometry) -> Mark:
    if isinstance(mark, Area):
        return replace(mark, shape=shape, legend="", group=_GROUP)
    assert isinstance(mark, Line)
    lines = [shapely.get_coordinates(line) for line in shapely.get_parts(shape)]
    return replace(mark, xy=strokes(lines), legend="", group=_GROUP)
