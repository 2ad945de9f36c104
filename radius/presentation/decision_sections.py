"""A decision in words and short tables, which the terminal, the page and the report all show."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from radius.checks import Array, Indices
from radius.decision import Analysis
from radius.decision.cautions import rows_left_out
from radius.decision.scale import Scale
from radius.findings import sentences
from radius.output.cells import Columns, number
from radius.output.text import listing, rounded_down, subject, unclashed
from radius.preferences import Linear, Lp, Weighted
from radius.presentation.decision_data import score_columns
from radius.presentation.radii import error_size, front_sentence
from radius.presentation.sections import Section, Topic
from radius.radii.preference_margins import Edge, Margin
from radius.remedies import Speller

_BETTER = {1: "higher", -1: "lower", 0: "depends"}


def sections(decision: Analysis, spell: Speller, most: int = 20) -> list[Section]:
    """Return the whole answer, with the `most` best options in each table.

    What could mislead comes before all else.
    """
    shown = decision.ranking[:most]
    parts = [
        Section(Topic.CAUTION, sentences(decision.cautions, spell)),
        _choice(decision, shown, spell),
        _notes(decision, spell),
        _scale(decision),
        _tolerances(decision, shown),
        _verdict(decision, shown, spell),
        _margins(decision),
    ]
    return [part for part in parts if part.lines]


def preamble(decision: Analysis, spell: Speller) -> list[Section]:
    """Return what any answer about this table must state: cautions, notes and the scale."""
    cautions = Section(Topic.CAUTION, sentences(decision.cautions, spell))
    return [part for part in (cautions, _notes(decision, spell), _scale(decision)) if part.lines]


def _notes(decision: Analysis, spell: Speller) -> Section:
    left_out = rows_left_out(decision.excluded, decision.measured)
    return Section(Topic.NOTES, sentences([*left_out, *decision.remarks], spell))


def _choice(decision: Analysis, shown: Indices, spell: Speller) -> Section:
    problem, names = decision.problem, decision.measured.options
    lines = [problem.headline() if problem.best else _nearest_to_feasible(decision)]
    if decision.verdict:
        lines.append(decision.verdict.findings[0].text(spell))
    if 0 < (problem.optimal & decision.pareto).sum() < len(problem.best):
        undominated = [names[at] for at in np.flatnonzero(problem.optimal & decision.pareto)]
        lines.append(f"Of these, prefer {listing(undominated)}: the others are dominated.")
    if decision.runner_up is not None:
        gap = problem.gaps[decision.ranking[len(problem.best)]]
        lines.append(f"Runner-up: {decision.runner_up}, {number(gap, 3)} behind in score.")
    lines += _front(decision)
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
    return Section(Topic.CHOICE, lines, {"": table})


def _front(decision: Analysis) -> list[str]:
    names, ranking = decision.measured.options, decision.ranking
    if not decision.scoring.objectives.signs[~decision.scale.constant].all():
        return []
    members = [names[at] for at in ranking[decision.pareto[ranking]]]
    lines = [f"Pareto front ({len(members):,} of {len(names):,}): {listing(members, most=8)}."]
    if decision.front and len(names) > 1:
        lines.append(front_sentence(decision.front, decision.request.widths))
    return lines


def _nearest_to_feasible(decision: Analysis) -> str:
    nearest, scale = decision.ranking[0], decision.scale
    misses = []
    for at, requirement in decision.scoring.objectives.requirements:
        shortfall = requirement.sign * (requirement.limit - decision.measured.means[nearest, at])
        if shortfall > 0:
            misses.append(f"{scale.objectives[at]} by {scale.amount(at, shortfall)}")
    name = decision.measured.options[nearest]
    return (
        f"No option is feasible. The nearest is {name}, which misses the threshold on "
        f"{listing(misses)}."
    )


def _scale(decision: Analysis) -> Section:
    """State the preference and the scale, without which its weights mean nothing."""
    scale, family = decision.scale, decision.problem.preference.unconstrained
    is_weighted = decision.scoring.is_weighted
    preference = family.family if is_weighted else family.describe()
    if is_weighted and isinstance(family, Lp):
        preference += f" with p = {family.p:g}"
    conditions = [
        f"{scale.objectives[at]} {'≥' if requirement.sign > 0 else '≤'} "
        f"{scale.amount(at, requirement.limit, 10)}"
        for at, requirement in decision.scoring.objectives.requirements
    ]
    if conditions:
        preference += f", subject to {listing(conditions, 10)}"
    lines = [f"Preference: {preference}."]
    if not decision.scoring.objectives.rescaled:
        lines.append("Values are taken as they stand: maximised, on [0, 1].")
    if isinstance(family, Linear):
        scored = np.flatnonzero((family.weights > 0) & ~scale.constant).tolist()
        if len(scored) > 1:
            lines.append(f"Exchange rates: {_exchange_rates(scale, family.weights, scored)}.")
    if decision.scoring.objectives.formula:
        lines.append("The ranges only size the errors. They play no part in the score.")
    table = {
        "objective": scale.objectives,
        "better": [_BETTER[sign] for sign in decision.scoring.objectives.signs.tolist()],
        "worst (0)": [scale.amount(at, value) for at, value in enumerate(scale.worst.tolist())],
        "best (1)": [scale.amount(at, value) for at, value in enumerate(scale.best.tolist())],
        "range": np.select(
            [scale.constant, scale.from_data], ["constant", "the data"], "fixed"
        ).tolist(),
    }
    if isinstance(family, Weighted):
        table["weight"] = family.weights
    return Section(Topic.SCALE, lines, {"": table})


def _exchange_rates(scale: Scale, weights: Array, scored: list[int]) -> str:
    """Say how much of each objective scores the same as a round amount of the first."""
    per_score = np.abs(scale.step[scored]) / weights[scored]
    round_amount = 10.0 ** math.floor(math.log10(abs(scale.step[scored[0]]) / 2))
    amounts = (per_score / per_score[0] * round_amount).tolist()
    return " = ".join(
        f"{scale.amount(at, amount, 3)} of {scale.objectives[at]}"
        for at, amount in zip(scored, amounts, strict=True)
    )


def _tolerances(decision: Analysis, shown: Indices) -> Section:
    radii, scale, champion = decision.radii, decision.scale, decision.champion
    if radii.uniform_radius == math.inf:
        return Section(Topic.TOLERANCES, radii.statements())
    tolerance, lines = decision.tolerance, []
    if champion is not None:
        limits = list(map(rounded_down, tolerance[champion].tolist()))
        within = [
            f"{scale.objectives[at]} is within {scale.amount(at, limits[at])}"
            for at in decision.ranged
            if radii.widths[champion, at] > 0
        ] or ["values are exact"]
        who = subject(decision.measured.options[champion], "Option")
        if len(decision.best) > 1:
            who += " or one tied with it"
        if decision.request.widths != "ranges":
            size = error_size(radii.uniform_radius, decision.request.widths)
            lines.append(f"{who} stays best while nothing is off by {size}.")
        lines.append(
            f"{who} stays best while its {listing(within, 8)}, "
            f"and every other option is within its own tolerances."
        )
    if radii.has_witness:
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
    return Section(Topic.TOLERANCES, [*lines, *radii.statements()], tables)


def _verdict(decision: Analysis, shown: Indices, spell: Speller) -> Section:
    if (verdict := decision.verdict) is None:
        return Section(Topic.VERDICT, [])
    table = {key: [values[at] for at in shown] for key, values in verdict.columns().items()}
    return Section(Topic.VERDICT, sentences(verdict.findings, spell), {"": table})


def _margins(decision: Analysis) -> Section:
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
        return Section(Topic.MARGINS, [])
    headings = ["setting", "now", "down to", "best below", "up to", "best above"]
    line = (
        "How far each setting can move alone before the winner changes. Other weights keep their "
        "proportions."
    )
    table = dict(zip(headings, zip(*rows, strict=True), strict=True))
    return Section(Topic.MARGINS, [line], {"": table})


def _in_own_unit(scale: Scale, objective: int, x: float) -> str:
    return scale.amount(objective, scale.worst[objective] + x * scale.step[objective])


def _headings(decision: Analysis) -> list[str]:
    pairs = zip(decision.scale.objectives, decision.scale.units, strict=True)
    return [f"{name} ({unit})" if unit else name for name, unit in pairs]
