"""What a winner depends on, when the objectives conflict and their ranges come from the data.

Such ranges only propose exchange rates. A second reading needs none: the weights trade percentages,
Σ ±α_i ln v_i. If that picks another winner, or cannot be made, the data's scale made the choice.
"""

import math

import numpy as np

from radius.checks import Array, Indices, Mask
from radius.decision.measurements import Measurements
from radius.decision.scale import Scale, Scoring
from radius.findings import Finding
from radius.findings.scale import DependsOnRanges, DependsOnRates, Rate, ScaleDecides
from radius.preferences import Linear
from radius.preferences.formula_text import linear_text
from radius.problem import TIE, Problem


def conditions(
    measured: Measurements, scoring: Scoring, scale: Scale, problem: Problem
) -> list[Finding]:
    """Return the condition on which the winner wins, and whether the scale alone picked it."""
    scored = np.flatnonzero((scoring.objectives.weights > 0) & ~scale.constant)
    if scoring.objectives.formula or not problem.best or not scale.from_data[scored].any():
        return []
    contenders = np.flatnonzero(scale.contenders)
    points = problem.means[contenders][:, scored]
    if (points == points[0]).all():  # one option is best in everything
        return []
    family, findings = problem.preference.unconstrained, list[Finding]()
    if isinstance(family, Linear):
        as_written = np.argsort(scale.step[scored] < 0, kind="stable")
        first, *rest = scored[as_written].tolist()
        rates = [_rate(problem, scale, family.weights, contenders, first, at) for at in rest]
        findings.append(DependsOnRates(problem.best, rates, _score(measured, scale, problem)))
    else:
        findings.append(DependsOnRanges(problem.best, _present_ranges(scale, scored)))
    values = measured.means[contenders][:, scored]
    signs = np.sign(values[0])
    if (values * signs <= 0).any():
        return [*findings, ScaleDecides([])]
    by_percent = (signs * np.log(signs * values)) @ (
        scoring.objectives.weights * np.sign(scale.step)
    )[scored]
    others = contenders[by_percent >= by_percent.max() - TIE]
    if len(problem.best) > 1 or not problem.optimal[others].all():
        findings.append(ScaleDecides([measured.options[at] for at in others]))
    return findings


def round_amount(scale: Scale, objective: int) -> float:
    """Return a power of ten that is a fair part of an objective's range."""
    return 10.0 ** math.floor(math.log10(abs(scale.step[objective]) / 2))


def _rate(
    problem: Problem, scale: Scale, weights: Array, contenders: Indices, first: int, other: int
) -> Rate:
    """Find how much of another objective an amount of the first may be worth, all else kept."""
    winner = contenders[problem.optimal[contenders]][0]
    behind = problem.means[winner] - problem.means[contenders]
    # With the other objective's weight w, the winner leads each contender by rest + w·own.
    own = behind[:, other]
    rest = behind @ weights - weights[other] * own
    amount = round_amount(scale, first)
    per_weight = amount * weights[first] * abs(scale.step[other] / scale.step[first])

    def edge(can_win: Mask, sign: int) -> tuple[str, str] | None:
        """The nearest tie with a contender that gains as w falls (sign 1) or rises."""
        if not can_win.any():
            return None
        ties = -rest[can_win] / own[can_win]
        # Of those that draw level at once, the one that gains fastest takes over.
        nearest = np.lexsort((-np.abs(own[can_win]), (-sign * ties).round(12)))[0]
        rival = problem.option_name(int(contenders[can_win][nearest]))
        return scale.named_amount(other, per_weight / ties[nearest]), rival

    now = scale.named_amount(other, per_weight / weights[other])
    below, above = edge((own < 0) & (rest > 0), -1), edge((own > 0) & (rest < 0), 1)
    tied = contenders[problem.optimal[contenders]]
    if np.ptp(values := problem.means[tied, other]):  # any move of the rate breaks the tie
        below, above = (
            (now, problem.option_name(int(tied[at]))) for at in (values.argmax(), values.argmin())
        )
    return Rate(scale.named_amount(first, amount), now, below, above)


def _score(measured: Measurements, scale: Scale, problem: Problem) -> str:
    """Write the linear score with the fewest digits that leave the winner and its gap alone."""
    assert isinstance(problem.preference.unconstrained, Linear)
    factors = problem.preference.unconstrained.weights / scale.step
    runner_up = problem.gaps[problem.feasible & ~problem.optimal].min(initial=1)
    spans = np.ptp(measured.means[scale.contenders], axis=0) @ np.abs(factors)
    digits = 4 if len(problem.best) > 1 else 2 + math.ceil(math.log10(spans / runner_up))
    return linear_text(scale.objectives, factors, min(max(digits, 3), 12))


def _present_ranges(scale: Scale, objectives: Indices) -> dict[str, tuple[float, float]]:
    """Return these objectives' ranges, without the rounding error of the scale."""
    low, high = np.sort([scale.worst, scale.worst + scale.step], axis=0)
    return {
        scale.objectives[at]: (float(f"{low[at]:.10g}"), float(f"{high[at]:.10g}"))
        for at in objectives
    }
