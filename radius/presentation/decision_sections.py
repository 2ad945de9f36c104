"""A decision in words and short tables, which the terminal, the page and the report all show."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from radius.checks import Array, Indices
from radius.decision import Analysis
from radius.decision.scale import Scale
from radius.decision.trade_off import round_amount
from radius.findings import sentences
from radius.findings.reading import NamesRepeat
from radius.output.cells import Columns, number
from radius.output.text import listing, unclashed
from radius.preferences import Linear, Lp, Weighted
from radius.presentation.answer import answer_lines, headings, note_lines
from radius.presentation.decision_data import score_columns
from radius.presentation.radii import front_sentence
from radius.presentation.sections import Section, Topic
from radius.radii.preference_margins import Edge, Margin
from radius.remedies import Speller

_RADIUS_EXPLAINED = "A radius is an option's tolerance on the scale, and ρ⋆ is the winner's."
_BETTER = {1: "higher", -1: "lower", 0: "depends"}


def sections(decision: Analysis, spell: Speller, most: int = 20) -> list[Section]:
    """Return the whole answer, with the `most` best options in each table. The short one leads."""
    shown = decision.ranking[:most]
    parts = [
        Section(Topic.ANSWER, answer_lines(decision, spell)),
        _choice(decision, shown),
        Section(Topic.NOTES, note_lines(decision, spell)),
        _scale(decision),
        _tolerances(decision, shown),
        _verdict(decision, shown, spell),
        _margins(decision),
    ]
    return [part for part in parts if part.lines]


def preamble(decision: Analysis, spell: Speller) -> list[Section]:
    """Return what any answer about this table must state: cautions, notes and the scale."""
    repeats = [each for each in decision.remarks if isinstance(each, NamesRepeat)]
    cautions = Section(
        Topic.CAUTION, sentences([*repeats, *decision.cautions, *decision.failures[:10]], spell)
    )
    notes = Section(Topic.NOTES, note_lines(decision, spell))
    return [part for part in (cautions, notes, _scale(decision)) if part.lines]


def _choice(decision: Analysis, shown: Indices) -> Section:
    names, scores = decision.measured.options, score_columns(decision)
    derived: Columns = {
        key: scores[key][shown] for key in ("value", "gap", "pareto", "feasible") if key in scores
    }
    means = dict(zip(headings(decision), decision.measured.means[shown].T, strict=True))
    table: Columns = {
        "option": [names[at] for at in shown],
        **unclashed(means, {"option", *derived}),
        **derived,
    }
    score = "score" if decision.request.score else "score with each column put on the scale below"
    lines = [
        *_front(decision),
        f"An option's value is its {score}, and its gap is how far that is behind.",
    ]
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


def _scale(decision: Analysis) -> Section:
    """State the preference and the scale, without which its weights mean nothing."""
    scale, family = decision.scale, decision.problem.preference.unconstrained
    is_weighted = decision.scoring.is_weighted
    preference = family.family if is_weighted else family.describe()
    if is_weighted and isinstance(family, Lp):
        preference += f" with p = {family.p:g}"
    conditions = [
        f"{scale.objectives[at]} {requirement.symbol} "
        f"{scale.amount(at, round(requirement.limit, 300), 10)}"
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
    amounts = (per_score / per_score[0] * round_amount(scale, scored[0])).tolist()
    return " = ".join(map(scale.named_amount, scored, amounts, strict=True))


def _tolerances(decision: Analysis, shown: Indices) -> Section:
    radii, scale = decision.radii, decision.scale
    if radii.uniform_radius == math.inf:
        return Section(Topic.TOLERANCES, radii.statements())
    tolerance, lines = decision.tolerance, []
    if witness := radii.any_witness():
        lines.append(witness.sentence(scale.step, scale.amount))
    names, titles = [decision.measured.options[at] for at in shown], headings(decision)

    def table(values: Array, **more: Array) -> Columns:
        return {
            "option": names,
            **{f"± {titles[at]}": values[:, at] for at in decision.ranged},
            **more,
        }

    tables = {
        "Errors that all values may have at once": table(tolerance[shown], radius=radii.rho[shown]),
        "How far one value may move alone": table(decision.alone(shown)),
    }
    return Section(Topic.TOLERANCES, [*lines, _RADIUS_EXPLAINED, *radii.statements()], tables)


def _verdict(decision: Analysis, shown: Indices, spell: Speller) -> Section:
    if (verdict := decision.verdict) is None:
        return Section(Topic.VERDICT, [])
    table = {key: [values[at] for at in shown] for key, values in verdict.columns().items()}
    lines = sentences([verdict.findings[0], verdict.findings[-1]], spell)
    if verdict.draws:
        lines.append(
            f"p_best, the chance of being best, is an estimate from {verdict.draws:,} draws."
        )
    return Section(Topic.VERDICT, lines, {"": table})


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
