"""A decision in words and short tables, which the terminal, the page and the report all show."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from radius.checks import Array, Indices
from radius.decision.margins import Edge, Margin
from radius.decision.scale import Scale
from radius.decision.tabulated import score_columns
from radius.display import Columns, Section, listing, number, rounded_down, subject, unclashed
from radius.preferences import Linear, Weighted

if TYPE_CHECKING:
    from radius.decision.result import Decision

_NAMED_ROWS = 10


def sections(decision: Decision, most: int) -> list[Section]:
    """Return the answer, with what could mislead before all else."""
    shown, setting = decision.ranking[:most], preamble(decision)
    setting.insert(bool(decision.warnings), _choice(decision, shown))
    verdict = [_verdict(decision, shown)] if decision.verdict else []
    return [*setting, _tolerances(decision, shown), *verdict, *_margins(decision)]


def preamble(decision: Decision) -> list[Section]:
    """Return what any answer about this table must state: cautions, notes and the scale."""
    notes = [*_left_out(decision), *decision.notes]
    remarks = [Section("Caution", decision.warnings), Section("Notes", notes)]
    return [*(section for section in remarks if section.lines), _scale(decision)]


def _left_out(decision: Decision) -> list[str]:
    """Name the rows that were left out, and any option that was lost with them."""
    excluded = decision.excluded
    lines = [
        f"Left out row {row}{f' ({name[:80]})' if name else ''}: {reason}."
        for row, name, reason in excluded[:_NAMED_ROWS]
    ]
    if len(excluded) > _NAMED_ROWS:
        counts = Counter(row.name or "no name" for row in excluded)
        by_name = listing([f"{name} ({count:,})" for name, count in counts.most_common()], most=10)
        lines.append(f"Left out {len(excluded):,} rows in all: {by_name}. --json lists them.")
    if decision.measured.runs and excluded:
        repeated = {
            name for name, count in Counter(row.name for row in excluded).items() if count > 1
        }
        lost = sorted(repeated - {"", *decision.measured.options})
        lines += [f"No run of {listing(lost)} could be used."] * bool(lost)
    return lines


def _choice(decision: Decision, shown: Indices) -> Section:
    problem, names = decision.problem, decision.measured.options
    lines = [problem.headline() if problem.best else _nearest_to_feasible(decision)]
    if decision.verdict:
        lines.append(decision.verdict.summary()[0])
    if (problem.optimal & ~decision.pareto).any():
        undominated = [names[at] for at in np.flatnonzero(problem.optimal & decision.pareto)]
        lines.append(f"Of these, prefer {listing(undominated)}: the others are dominated.")
    if decision.runner_up is not None:
        gap = problem.gaps[decision.ranking[len(problem.best)]]
        lines.append(f"Runner-up: {decision.runner_up}, {number(gap, 3)} behind in score.")
    front = [names[at] for at in decision.ranking[decision.pareto[decision.ranking]]]
    lines.append(f"Pareto front ({len(front):,} of {len(names):,}): {listing(front, most=8)}.")
    scores = score_columns(decision)
    derived: Columns = {
        key: scores[key][shown] for key in ("value", "gap", "pareto", "feasible") if key in scores
    }
    means = dict(zip(_headings(decision), decision.measured.means[shown].T, strict=True))
    table: Columns = {
        "option": [names[at] for at in shown],
        **unclashed(means, {"option", *derived}),
        **derived,
    }
    if len(shown) < len(names):
        lines.append(f"The tables show the best {len(shown):,} options.")
    return Section("Choice", lines, {"": table})


def _nearest_to_feasible(decision: Decision) -> str:
    nearest, scale = decision.ranking[0], decision.scale
    misses = []
    for at, requirement in decision.scoring.objectives.requirements.items():
        shortfall = requirement.sign * (requirement.limit - decision.measured.means[nearest, at])
        if shortfall > 0:
            misses.append(f"{scale.objectives[at]} by {scale.amount(at, shortfall)}")
    name = decision.measured.options[nearest]
    return (
        f"No option is feasible. The nearest is {name}, which misses the threshold on "
        f"{listing(misses)}."
    )


def _scale(decision: Decision) -> Section:
    """State the preference and the scale, without which its weights mean nothing."""
    scale, family = decision.scale, decision.problem.preference.unconstrained
    assert isinstance(family, Weighted)
    conditions = [
        f"{scale.objectives[at]} {'≥' if requirement.sign > 0 else '≤'} "
        f"{scale.amount(at, requirement.limit, 10)}"
        for at, requirement in sorted(decision.scoring.objectives.requirements.items())
    ]
    kind = family.family + (f" with p = {family.p:g}" if hasattr(family, "p") else "")
    lines = [
        f"Preference: {kind}{f', subject to {listing(conditions, 10)}' if conditions else ''}."
    ]
    if not decision.scoring.objectives.rescaled:
        lines.append("Values are taken as they stand: maximised, on [0, 1].")
    scored = np.flatnonzero((family.weights > 0) & ~scale.constant).tolist()
    if isinstance(family, Linear) and len(scored) > 1:
        per_score = np.abs(scale.step[scored]) / family.weights[scored]
        round_amount = 10.0 ** math.floor(math.log10(abs(scale.step[scored[0]]) / 2))
        amounts = zip(scored, (per_score / per_score[0] * round_amount).tolist(), strict=True)
        rates = " = ".join(
            f"{scale.amount(at, amount, 3)} of {scale.objectives[at]}" for at, amount in amounts
        )
        lines.append(f"Exchange rates: {rates}.")
    return Section("Scale", lines, {"": scale.columns(family.weights)})


def _tolerances(decision: Decision, shown: Indices) -> Section:
    radii, scale, champion = decision.radii, decision.scale, decision.champion
    if decision.problem.optimal.all():
        return Section("Tolerances", radii.findings())
    tolerance, lines = decision.tolerance, []
    if champion is not None:
        limits = list(map(rounded_down, tolerance[champion].tolist()))
        within = [
            f"{scale.objectives[at]} is within {scale.amount(at, limits[at])}"
            for at in decision.ranged
        ]
        who = subject(decision.measured.options[champion], "Option")
        tied = " or one tied with it" * (len(decision.best) > 1)
        lines.append(
            f"{who}{tied} stays best while its "
            f"{listing(within, 8)}, "
            f"and every other option is within its own tolerances."
        )
    lines.append(radii.witness().sentence(scale.step, scale.amount))
    names, headings = [decision.measured.options[at] for at in shown], _headings(decision)

    def table(values: Array, **more: Array) -> Columns:
        return {
            "option": names,
            **{f"± {headings[at]}": values[:, at] for at in decision.ranged},
            **more,
        }

    tables = {
        "Errors that all values may have at once": table(tolerance[shown], radius=radii.rho[shown]),
        "How far one value may move alone": table(decision.alone(shown)),
    }
    return Section("Tolerances", [*lines, *radii.findings()], tables)


def _verdict(decision: Decision, shown: Indices) -> Section:
    assert decision.verdict
    verdict = decision.verdict
    table = {key: [values[at] for at in shown] for key, values in verdict.columns().items()}
    return Section("Verdict", verdict.summary(), {"": table})


def _margins(decision: Decision) -> list[Section]:
    scale, rows = decision.scale, []

    def then(edge: Edge | None) -> str:
        return "–" if edge is None else listing(edge.best, 3) or "none is feasible"

    def row(setting: str, margin: Margin, write: Callable[[float], str]) -> tuple[str, ...]:
        down, up = ("any" if edge is None else write(edge.at) for edge in (margin.down, margin.up))
        return (
            f"{setting} {scale.objectives[margin.objective]}",
            write(margin.now),
            down,
            then(margin.down),
            up,
            then(margin.up),
        )

    for margin in decision.weight_margins:
        rows.append(row("weight of", margin, lambda weight: number(round(weight, 7), 4)))
    for margin in decision.threshold_margins:
        if scale.step[margin.objective] < 0:
            margin = margin._replace(down=margin.up, up=margin.down)
        rows.append(row("threshold on", margin, partial(_in_own_unit, scale, margin.objective)))
    if not rows:
        return []
    headings = ["setting", "now", "down to", "best below", "up to", "best above"]
    line = (
        "How far each setting can move alone before the winner changes. Other weights keep their "
        "proportions."
    )
    return [
        Section(
            "Margins of the preference",
            [line],
            {"": dict(zip(headings, zip(*rows, strict=True), strict=True))},
        )
    ]


def _in_own_unit(scale: Scale, objective: int, x: float) -> str:
    return scale.amount(objective, scale.worst[objective] + x * scale.step[objective])


def _headings(decision: Decision) -> list[str]:
    pairs = zip(decision.scale.objectives, decision.scale.units, strict=True)
    return [f"{name} ({unit})" if unit else name for name, unit in pairs]
