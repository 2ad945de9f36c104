"""Parallel coordinates, for any number of objectives."""

import math

import numpy as np
import shapely

from radius.figures.chart import (
    Area,
    Axis,
    Chart,
    Line,
    Mark,
    Points,
    band,
    padded,
    strokes,
    xy,
)
from radius.figures.plane import closest_first, role_of
from radius.output.cells import number
from radius.output.text import short, subject
from radius.radii import Radii, Witness

_MOST_LINES = 1_000


def bands(radii: Radii, witness: Witness | None = None) -> Chart:
    """Each option as a line across the objectives, the winner and its closest rival as bands.

    Args:
        radii: What `preference_radii` returned.
        witness: A witness of those radii, to mark.
    """
    problem, order = radii.problem, closest_first(radii)
    count = len(problem.objectives)
    near = np.append(order[problem.optimal[order]][:1], order[~problem.optimal[order]][:1])
    rest = order[~np.isin(order, near)][:_MOST_LINES]
    # Each objective gets a short flat stretch, so that a single one shows as well.
    x = (np.arange(count, dtype=float)[:, None] + [-0.12, 0.12]).ravel()
    heights = np.repeat(problem.means[np.append(near, rest)], 2, axis=1)
    faint = min(0.4, max(0.04, 8 / max(len(rest), 1)))
    marks: list[Mark] = [Line("muted", strokes(xy(x, heights[len(near) :])), 1, opacity=faint)]
    extent = [problem.means.min(), problem.means.max()]
    for option, height in list(zip(near.tolist(), heights, strict=False))[::-1]:
        role, rho = role_of(problem, option), float(radii.rho[option])
        if np.isfinite(rho):
            reach = np.repeat(radii.reach([option])[0], 2)
            shape = shapely.make_valid(band(x, height - reach, height + reach), method="structure")
            marks.append(Area(role, shape, opacity=0.25))
            extent += [(height - reach).min(), (height + reach).max()]
        marks.append(
            Line(
                role,
                xy(x, height),
                2.5,
                legend=f"{subject(short(problem.option_name(option)))}, radius {number(rho, 3)}",
            )
        )
    if limits := getattr(problem.preference, "limits", None):
        ticks = [xy([at - 0.25, at + 0.25], limit) for at, _, limit in limits]
        marks.append(Line("threshold", strokes(ticks), 3, "dot", legend="threshold"))
        extent += [each.limit for each in limits]
    if witness:
        options, objectives = np.nonzero(witness.errors)
        marks.append(
            Points(
                "witness",
                xy(objectives, witness.estimates[options, objectives]),
                10,
                True,
                legend="witness",
            )
        )
    every = math.ceil(count / 8)
    names = [
        (at, short(problem.objectives[at], max(6, 56 * every // count)))
        for at in range(0, count, every)
    ]
    return Chart(
        "Tolerance bands",
        Axis("", -0.4, count - 0.6, names),
        padded("on the scale (higher is better)", extent),
        marks,
    )
