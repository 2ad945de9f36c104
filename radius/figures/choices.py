"""Pictures of a decision, and of the weights behind it."""

from itertools import cycle, pairwise

import numpy as np
import shapely

from radius.bandits import Agreement
from radius.checks import InputError, Mask
from radius.decision import Analysis
from radius.decision.rates import Rates
from radius.figures.chart import (
    Area,
    Axis,
    Chart,
    Label,
    Line,
    Mark,
    Points,
    log_axis,
    round_numbers,
    strokes,
    xy,
)
from radius.figures.objective_space import balls
from radius.figures.parallel import bands
from radius.figures.plane import role_of
from radius.numerics.simplex import weight_triangles
from radius.output.text import short
from radius.presentation.sections import Topic
from radius.problem import Problem
from radius.radii.preference_margins import WeightMap, mapped_objectives, weight_map

_MOST_BARS = 10
_RIVAL_COLOURS = ["blue", "green", "pink", "amber", "sky"]
_TRIANGLE = np.array([[0, 0], [1, 0], [0.5, 3**0.5 / 2]])


def decision_charts(decision: Analysis) -> dict[Topic, Chart]:
    """Return the pictures that suit a decision, by the sections that they belong to."""
    radii, charts = decision.radii, {}
    witness = radii.any_witness()
    flat = len(decision.scale.objectives) == 2
    charts[Topic.TOLERANCES] = (
        balls(radii, witness, scale=decision.scale) if flat else bands(radii, witness)
    )
    if decision.verdict and decision.verdict.draws:
        charts[Topic.VERDICT] = chances(decision)
    if mapped_objectives(decision.problem) is not None:
        charts[Topic.MARGINS] = weights(weight_map(decision.problem))
    return charts


def chances(decision: Analysis) -> Chart:
    """The likeliest options' probability of being best.

    Args:
        decision: What `decide` returned for a table with errors.
    """
    if not (decision.verdict and decision.verdict.draws):
        raise InputError(
            "the chances of being best need the errors: give runs, or spreads and counts"
        )
    problem, p_best = decision.problem, decision.verdict.p_best
    likeliest_first = np.argsort(-p_best[decision.ranking], kind="stable")
    order = decision.ranking[likeliest_first[:_MOST_BARS]].tolist()
    marks: list[Mark] = []
    for row, at in enumerate(order):
        share = p_best[at]
        text = "< 0.1%" if share < 0.001 else "> 99.9%" if share > 0.999 else f"{share:.1%}"
        marks.append(
            Area(
                role_of(problem, at), shapely.box(0, -row - 0.32, share, -row + 0.32), opacity=0.85
            )
        )
        marks.append(Label(role_of(problem, at), (share + 0.11, -row), text, centred=True))
    x = Axis("", 0, 1.24, [(share, f"{share:.0%}") for share in (0, 0.25, 0.5, 0.75, 1)])
    y = Axis(
        "",
        0.4 - len(order),
        0.6,
        [(-row, short(problem.option_name(at), 18)) for row, at in enumerate(order)],
    )
    return Chart("Probability of being best (an estimate)", x, y, marks)


def weights(mapped: WeightMap) -> Chart:
    """The winner under every weight, on a line for two objectives and a triangle for three.

    Args:
        mapped: What `weight_map` returned.
    """
    problem = mapped.problem
    names = [short(problem.objectives[at], 18) for at in mapped.objectives]
    winners, counts = np.unique(mapped.winner, return_counts=True)
    rivals, legends = iter(_RIVAL_COLOURS), {"grey": "others"}
    marks: list[Mark] = []
    winners = winners[np.argsort(-counts, kind="stable")]
    areas = [_area(mapped, mapped.winner == option) for option in winners]
    if len(names) == 3:  # smooth the steps of the grid, alike on both sides of each border
        areas = list(shapely.coverage_simplify(areas, 4 / mapped.steps, simplify_boundary=False))
    for option, shape in zip(winners.tolist(), areas, strict=True):
        colour = "orange" if problem.optimal[option] else next(rivals, "grey")
        legend = legends.pop("grey", "") if colour == "grey" else short(problem.option_name(option))
        area = Area(colour, shape, opacity=0.45, legend=legend)
        marks += [area, Line(colour, strokes(area.rings()), 1)]
    title = "The winner under every weight"
    if len(names) == 2:
        now = float(mapped.current[0])
        marks += [
            Line("optimal", xy(now, [0, 1.15]), 2.5),
            Label("optimal", (now, 1.15), "your weights"),
        ]
        return Chart(
            title,
            Axis(f"weight of {names[0]} (the rest goes to {names[1]})", 0, 1),
            Axis("", 0, 1.4, []),
            marks,
        )
    here = mapped.current @ _TRIANGLE
    marks += [Points("optimal", here[None], 11, legend="your weights")]
    corners = zip(
        names, _TRIANGLE + np.array([[0.12, -0.06], [-0.12, -0.06], [0, 0.05]]), strict=True
    )
    marks += [Label("muted", corner, f"all {name}", centred=True) for name, corner in corners]
    return Chart(
        title, Axis("", -0.15, 1.15, []), Axis("", -0.2, 1.1, []), marks, square=True, bare=True
    )


def rate_map(rates: Rates, other: int) -> Chart:
    """Who wins at which exchange rate between the first objective and another."""
    scale, stretches, now = rates.decision.scale, rates.stretches(other), np.log10(rates.now(other))
    edges = np.log10([each.high for each in stretches[:-1]])
    room = max(float(np.ptp([*edges, now])) / 4, 0.5)
    first = scale.named_amount(rates.first, rates.amount)
    worth = f"{first} is worth this much {scale.objectives[other]}"
    unit = f" ({scale.units[other]})" if scale.units[other] else ""
    x = log_axis(worth + unit, [min([*edges, now]) - room, max([*edges, now]) + room])
    marks: list[Mark] = [Line("optimal", xy(now, [0, 1.2]), 2.5)]
    ends, colours = pairwise([x.low, *edges, x.high]), cycle(_RIVAL_COLOURS)
    for place, (stretch, (low, high)) in enumerate(zip(stretches, ends, strict=True)):
        colour = "orange" if (stretch.option,) == rates.decision.best else next(colours)
        marks.insert(0, Area(colour, shapely.box(low, 0, high, 1), opacity=0.25))
        middle = (low + high) / 2, 0.7 - 0.4 * (place % 2)
        marks.append(Label(colour, middle, short(stretch.option), centred=True))
    marks.append(Points("optimal", xy(now, [1.2]), 12))
    return Chart("Who wins at which rate", x, Axis("", 0, 1.45, []), marks)


def _area(mapped: WeightMap, won: Mask) -> shapely.Geometry:
    if len(mapped.objectives) == 2:
        edges = (
            np.flatnonzero(np.diff(won, prepend=False, append=False)).reshape(-1, 2) / mapped.steps
        )
        return shapely.multipolygons(
            [shapely.box(left, 0, right, 1) for left, right in edges.tolist()]
        )
    cells = shapely.polygons(weight_triangles(mapped.steps)[won] @ _TRIANGLE)
    return shapely.coverage_union_all(cells)


def agreement(agreed: Agreement) -> Chart:
    """How many of a person's picks each weight explains, at best over the other weights.

    Args:
        agreed: What `agreeing_weights` returned.
    """
    marks: list[Mark] = []
    names = agreed.problem.objectives
    single = len(names) <= 2
    edges = np.linspace(0, 1, 251 if single else 21)
    for at, colour in zip(
        range(1 if single else len(names)), ["blue", *_RIVAL_COLOURS[1:], "orange"], strict=False
    ):
        most = np.zeros(len(edges) - 1)
        np.maximum.at(most, np.searchsorted(edges[1:-1], agreed.weights[:, at]), agreed.agreed)
        steps = xy(np.repeat(edges, 2)[1:-1], np.repeat(most, 2))
        marks.append(Line(colour, steps, 2.5, legend="" if single else short(names[at])))
    if single:
        stretches = agreed.stretches() if len(names) == 2 else [(1.0, 1.0)]
        top = int(agreed.agreed.max())
        area = shapely.union_all(
            [shapely.box(low - 0.002, 0, high + 0.002, top) for low, high in stretches]
        )
        marks.insert(0, Area("optimal", area, opacity=0.25, legend="agrees best"))
    counts = [(count, f"{count:.0f}") for count in round_numbers(0, max(agreed.rounds, 4), 5)]
    y = Axis("picks explained", 0, 1.08 * agreed.rounds, counts)
    return Chart(
        "Which weights agree with the picks",
        Axis(f"weight of {short(names[0])}" if single else "weight", 0, 1),
        y,
        marks,
    )


def score_table(first: Problem, *others: Problem) -> Chart:
    """The options' means, and their scores and gaps under each preference, as a picture.

    Args:
        first: A problem.
        others: The same options under other preferences.
    """
    columns: list[tuple[str, list[str], Problem | None]] = [("option", list(first.options), None)]
    columns += [
        (name, [f"{v:.4f}" for v in means], None)
        for name, means in zip(first.objectives, first.means.T, strict=True)
    ]
    for each in (first, *others):
        columns += [
            (name, [f"{v:.4f}" for v in values], each)
            for name, values in (("score", each.values), ("gap Δ", each.gaps))
        ]
    rows, marks = len(first.options), []
    for x, (heading, cells, problem) in enumerate(columns):
        marks.append(Label("muted", (x, 0), short(heading, 10), centred=True))
        for row, text in enumerate(cells):
            role = role_of(problem, row) if problem else "muted"
            marks.append(Label(role, (x, -1 - row), short(text, 10), centred=True))
        if problem and heading == "score":
            marks.append(Label("muted", (x + 0.5, 1), problem.preference.family, centred=True))
    right = len(columns) - 0.5
    rule = Line("muted", xy([-0.5, right], -0.5), 1)
    return Chart(
        "Means, scores and gaps",
        Axis("", -0.5, right, []),
        Axis("", -rows - 0.6, 1.6, []),
        [rule, *marks],
        bare=True,
    )
