"""Pictures of the objective space."""

from dataclasses import replace

import numpy as np

from radius.bandits import Proposal, Simulation
from radius.bounds.premises import half_gap_failures, half_gap_witness
from radius.checks import Array, Indices, InputError, Key
from radius.decision.scale import Scale
from radius.figures.chart import Chart, Label, Line, Mark, Points, short, strokes
from radius.figures.lens import SMALL, lenses
from radius.figures.plane import MOST_LABELS, MOST_POINTS, Plane, role_of, winners_first
from radius.output.cells import number
from radius.output.text import listing
from radius.pareto import pareto_mask
from radius.preferences import Constrained
from radius.problem import Problem
from radius.radii import Radii, Witness, preference_radii

MOST_BALLS = 30
_FEW_OPTIONS = 4


def front(problem: Problem) -> Chart:
    """Which options are dominated, and the Pareto front.

    Args:
        problem: A problem with two objectives or more, of which the first two are shown.
    """
    plane, on_front = Plane.around(problem, problem.means), pareto_mask(problem)
    points = problem.means[:, :2]
    labels = (
        Label("front" if on_front[at] else "muted", points[at], short(problem.option_name(at)))
        for at in np.argsort(~on_front, kind="stable")[:MOST_LABELS].tolist()
    )
    marks = [
        *plane.front(problem.means),
        Points("muted", points[~on_front][:MOST_POINTS], legend="dominated"),
        Points("front", points[on_front][:MOST_POINTS], 10, legend="not dominated"),
        *labels,
    ]
    return plane.chart("Nothing lies above and to the right of the front", marks)


def options(problem: Problem) -> Chart:
    """The options, and the points that score as well as the best.

    Args:
        problem: A problem with two objectives or more, of which the first two are shown.
    """
    plane = Plane.around(problem, problem.means)
    best = float(problem.values[problem.optimal].max(initial=-np.inf))
    marks = [*plane.level_set(best, "the best score"), *plane.thresholds()]
    marks += plane.options(winners_first(problem, problem.gaps))
    return plane.chart(f"{_best(problem)} ({problem.preference.family})", marks)


def balls(
    radii: Radii,
    witness: Witness | None = None,
    *,
    pair: tuple[Key, Key] = (0, 1),
    zoom: bool = False,
    scale: Scale | None = None,
) -> Chart:
    """Every option's ball, the level that separates them, and the front.

    The winner's ball and its closest rival's stand out, and are shown enlarged too if they are
    tiny. Beyond 30 options only the smallest balls are drawn.

    Args:
        radii: What `preference_radii` returned.
        witness: A witness of those radii, to mark.
        pair: The two objectives to show. With more, the picture is a shadow of the balls.
        zoom: Whether to frame the winner and its closest rival.
        scale: A decision's `scale`, for ticks in the objectives' own units.
    """
    problem, rho = radii.problem, radii.rho
    order = winners_first(problem, rho)
    winners = order[problem.optimal[order]][:MOST_BALLS]
    rivals = order[~problem.optimal[order]][: MOST_BALLS if len(rho) <= MOST_BALLS else 6]
    closest = rivals[:1]
    near = np.append(winners[:1], closest)
    plane = _framing(radii, near, pair, zoom=zoom)
    small = [
        (option, float(rho[option]), role_of(problem, option))
        for option in near.tolist()
        if 1e-9 < rho[option] / plane.side < SMALL
    ]
    marks = [
        *plane.level_set(radii.level, "winner's lowest score"),
        *plane.thresholds(),
        *plane.squares(
            "rival", problem.means[rivals[1:]], rho[rivals[1:]], bold=False, legend="other balls"
        ),
        *plane.front(problem.means),
        *plane.squares(
            "rival", problem.means[closest], rho[closest], bold=True, legend="closest rival's ball"
        ),
        *plane.squares(
            "optimal", problem.means[winners], rho[winners], bold=True, legend="winner's ball"
        ),
        *plane.options(order),
        *lenses(plane, small, radii.level, witness),
        *(_errors(plane, witness) if witness else []),
    ]
    radius = f", ρ⋆ = {number(radii.rho_star, 4)}" if problem.best else ""
    return plane.chart(f"{_best(problem)}{radius}", marks, scale)


def _framing(radii: Radii, near: Indices, pair: tuple[Key, Key], *, zoom: bool) -> Plane:
    """Frame the balls of the options in `near` alone, or else all the options.

    Among a few options every ball matters, so then they are all framed whole.
    """
    problem = radii.problem
    if not np.isfinite(radii.rho).all() or not (zoom or len(radii.rho) <= _FEW_OPTIONS):
        return Plane.around(problem, problem.means, pair)
    framed = near if zoom else np.arange(len(radii.rho))
    corners = [problem.means[framed] + sign * radii.rho[framed, None] for sign in (-1, 1)]
    return Plane.around(problem, np.vstack(corners), pair, tight=zoom)


def half_gaps(problem: Problem) -> Chart:
    """Theorem 1's radii Δ/2 over the true ones, with the witness that breaks them.

    Args:
        problem: A problem on which the radii Δ/2 are not valid.
    """
    if not len(failures := half_gap_failures(problem)):
        raise InputError("the radii Δ/2 are valid on this instance")
    witness = half_gap_witness(problem, int(failures[0]))
    radii, pair = preference_radii(problem), witness.moved
    half = np.full(len(pair), problem.gaps[failures[0]] / 2)
    tightest = (
        int(problem.preference.tightest(problem.means[problem.optimal][0]))
        if isinstance(problem.preference, Constrained)
        else 0
    )
    framed = np.vstack(
        [
            problem.means[pair] + sign * np.maximum(half, radii.rho[pair])[:, None]
            for sign in (-1, 1)
        ]
    )
    plane = Plane.around(problem, framed, (0, max(tightest, 1)), tight=True)
    marks = plane.thresholds()
    for option in pair.tolist():
        role, legend = (
            ("optimal", "winner's true ball")
            if problem.optimal[option]
            else ("rival", "rival's true ball")
        )
        marks += plane.squares(
            role, problem.means[[option]], radii.rho[[option]], bold=True, legend=legend
        )
    outlines = plane.squares("witness", problem.means[pair], half, bold=False)
    marks += [
        Line("witness", m.xy, 2, "dash", legend="radii Δ/2")
        for m in outlines
        if isinstance(m, Line)
    ]
    marks += [*plane.options(winners_first(problem, problem.gaps)), *_errors(plane, witness)]
    return plane.chart("Theorem 1's radii reach too far", marks)


def estimates(
    run: Simulation, radii: Radii, checkpoint: int = -1, repetition: int = 0, *, zoom: bool = False
) -> Chart:
    """One run's estimates at a checkpoint, with the ball of each that is still outside its own.

    Args:
        run: A simulation with `estimates=True`.
        radii: What `preference_radii` returned.
        checkpoint: A position in `run.episodes`.
        repetition: Which of the runs to show.
        zoom: Whether to frame the winner and its closest rival.
    """
    inside = run.inside(radii)[repetition, checkpoint]
    assert run.estimates is not None and run.spreads is not None
    problem, means = run.problem, run.estimates[repetition, checkpoint]
    order = winners_first(problem, radii.rho)
    shown, near = order[:MOST_LABELS], order[:2]
    origin = np.zeros(len(problem.objectives))  # where the estimates start
    plane = Plane.around(problem, np.vstack([problem.means, origin]))
    if zoom:
        plane = _framing(radii, near, (0, 1), zoom=True)
    outside = shown[2:][~inside[shown[2:]]]
    turn = np.linspace(0, 2 * np.pi, 41)[:, None]
    spreads = run.spreads[repetition, checkpoint][near, None, :2]
    circles = means[near, None, :2] + spreads * np.hstack([np.cos(turn), np.sin(turn)])
    marks = plane.thresholds()
    marks += plane.squares(
        "witness", problem.means[outside], radii.rho[outside], bold=False, faint=0.55
    )
    for option in near[::-1].tolist():
        marks += plane.squares(
            role_of(problem, option), problem.means[[option]], radii.rho[[option]], bold=True
        )
    marks += [
        *plane.front(means, "estimated front"),
        Line("muted", strokes(circles), 1, opacity=0.55, legend="posterior, ±1 sd"),
        Line(
            "muted",
            strokes(np.stack([problem.means, means], axis=1)[shown, :, :2]),
            1,
            "dot",
            opacity=0.6,
        ),
        Points("front", means[shown[inside[shown]], :2], 8, legend="estimate in its ball"),
        Points("witness", means[shown[~inside[shown]], :2], 9, True, legend="estimate outside"),
        *(replace(m, size=4) if isinstance(m, Points) else m for m in plane.options(order)),
    ]
    title = f"Episode {run.episodes[checkpoint]:,}: {inside.sum():,} of {len(inside):,} inside"
    return plane.chart(title, marks)


def samples(proposal: Proposal, means: Array) -> Chart:
    """The samples of one round, each tied to the posterior mean that it was drawn around.

    Args:
        proposal: What `Sampler.propose` returned.
        means: The sampler's K × d means.
    """
    layout = Problem(proposal.samples, options=proposal.options, objectives=proposal.objectives)
    unit = np.outer([0, 1], np.ones(len(proposal.objectives)))
    plane, points = (
        Plane.around(layout, np.vstack([proposal.samples, means, unit]), tight=True),
        proposal.samples[:, :2],
    )
    marks: list[Mark] = [
        Line("muted", strokes(np.stack([means[:, :2], points], axis=1)), 1.2, "dot", opacity=0.9),
        Points("muted", means[:, :2], 5, legend="estimate so far"),
        Points("rival", points, 12, hover=proposal.options, legend="this round's sample"),
        *(
            Label("rival", point, short(name))
            for point, name in zip(points, proposal.options, strict=True)
        ),
    ]
    return plane.chart("Which would you rather have?", marks)


def _errors(plane: Plane, witness: Witness) -> list[Mark]:
    moved = witness.moved[:MOST_BALLS]
    start, end = (
        witness.problem.means[moved][:, plane.pair],
        witness.estimates[moved][:, plane.pair],
    )
    return [
        Line("witness", strokes(np.stack([start, end], axis=1)), 2.5),
        Points("witness", end, 11, True, legend="witness"),
    ]


def _best(problem: Problem) -> str:
    names = listing([short(name, 18) for name in problem.best], most=2)
    return f"Best: {names}" if names else "No option is feasible"
