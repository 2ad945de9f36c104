"""A lens: a framed, enlarged view of a ball that is too small to see, set in a free spot."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import shapely

from radius.checks import Array, Indices
from radius.figures.chart import Area, Label, Line, Mark, Points, strokes
from radius.figures.plane import Plane, role_of
from radius.output.cells import number
from radius.output.text import short
from radius.radii import Radii, Witness

_SMALL = 0.03  # a ball needs a lens if it reaches less than this share of the picture's side
_GROUP = "enlarged"
_SIDE = 0.3  # of the picture's
_SEEN = 2.1  # the lens shows this many radii on either side of the centre


def lenses(plane: Plane, radii: Radii, near: Indices, witness: Witness | None) -> list[Mark]:
    """Return a lens for each of these options whose ball is tiny, if there is room for it."""
    points, reach = plane.problem.means[near][:, plane.pair], radii.reach(near)[:, plane.pair]
    marks: list[Mark] = []
    kept_clear = [
        (point, own + 0.07 * plane.side) for point, own in zip(points, reach, strict=True)
    ]
    for option, own in zip(near.tolist(), reach, strict=True):
        if not 1e-9 < own.max() / plane.side < _SMALL:
            continue
        if (centre := _free_spot(plane, option, radii.level, kept_clear)) is not None:
            kept_clear.append((centre, np.full(2, 0.55 * _SIDE * plane.side)))
            marks += _lens(plane, radii, option, centre, witness)
    return marks


def _free_spot(
    plane: Plane, option: int, level: float, kept_clear: list[tuple[Array, Array]]
) -> Array | None:
    """Return the centre nearest to an option whose frame covers the fewest others.

    It covers no threshold, and none of the boxes that are `kept_clear`, each given by its centre
    and reach. It lies on the option's own side of the level, or it would read as a wrong place.
    """
    problem, half = plane.problem, _SIDE * plane.side / 2
    steps = np.linspace(half * 1.06, plane.side - half * 1.06, 21)
    centres = plane.low + np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)

    def covered(points: Array, reach: Array | float) -> Indices:
        return (np.abs(centres[:, None] - points) < half + reach).all(axis=2).sum(axis=1)

    clashes = covered(*map(np.array, zip(*kept_clear, strict=True))) > 0
    for objective, _, limit in getattr(problem.preference, "limits", []):
        if objective in plane.pair:
            clashes |= np.abs(centres[:, plane.pair.index(objective)] - limit) < 1.1 * half
    if plane.whole:
        clashes |= (problem.preference(centres) >= level) != problem.optimal[option]
    hidden = covered(problem.means[:500, plane.pair], 0.3 * half)
    distances = np.hypot(*(centres - problem.means[option, plane.pair]).T)
    cost = np.where(clashes, np.inf, hidden + distances / (2 * plane.side))
    few = len(problem.means) <= 60  # then no option may be lost under a lens
    return centres[cost.argmin()] if cost.min() < (1 if few else np.inf) else None


def _lens(
    plane: Plane, radii: Radii, option: int, centre: Array, witness: Witness | None
) -> Iterator[Mark]:
    problem, level, side = plane.problem, radii.level, _SIDE * plane.side
    point, role = problem.means[option, plane.pair], role_of(problem, option)
    radius = float(radii.reach([option])[:, plane.pair].max())
    close_up = replace(plane, low=point - _SEEN * radius, side=2 * _SEEN * radius)
    power = side / close_up.side
    frame = shapely.box(*(centre - side / 2), *(centre + side / 2))
    nearest_edge = np.clip(point, centre - side / 2, centre + side / 2)
    yield Line("muted", np.array([point, nearest_edge]), 1, "dot", group=_GROUP)
    yield Area("paper", frame, group=_GROUP)
    ball = close_up.squares(role, problem.means[[option]], radii.reach([option]), bold=True)
    for mark in [*close_up.level_set(level, "", grid=40), *close_up.thresholds(), *ball]:
        shape = shapely.transform(_geometry(mark), lambda xy: centre + power * (xy - point))
        yield _with_geometry(mark, shapely.clip_by_rect(shape, *frame.bounds))
    yield Points(role, centre[None], 7, group=_GROUP)
    if witness and option in witness.moved:
        estimate = centre + power * (witness.estimates[option, plane.pair] - point)
        yield Line("witness", np.array([centre, estimate]), 2.5, group=_GROUP)
        yield Points("witness", estimate[None], 11, hollow=True, group=_GROUP)
    yield Line("muted", shapely.get_coordinates(frame), 1, legend="enlarged view", group=_GROUP)
    caption = f"{short(problem.option_name(option), 5)}, zoom {number(power, 2)}×"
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
