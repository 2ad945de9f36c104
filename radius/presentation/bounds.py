"""The bound calculator's answer: as sections, as LaTeX for a handout, and as a JSON document."""

from typing import Any

import numpy as np

from radius.bounds import Bound, RegretBounds
from radius.bounds.premises import half_gap_failures, half_gap_witness
from radius.findings.bounds import LABELS
from radius.output.cells import PRINTED_ROWS, Columns, number
from radius.output.latex import latex_table, latex_text
from radius.output.text import first_rows, power_of_ten, subject
from radius.presentation.sections import Section, Topic
from radius.presentation.worked import worked_out


def option_table(bounds: RegretBounds, which: str = "proposition_1") -> Columns:
    """Return each rival's terms, and beside them the numerical bound on its plays."""
    worked = worked_out(bounds, which)
    plays = np.atleast_2d(bounds.numerical.plays)[-1]
    return {**worked.columns(), "plays, numerical": plays[worked.rivals]}


def checklist(bounds: RegretBounds) -> list[str]:
    """Return a line for each premise, and the witness if the radii Δ/2 fail."""
    lines = [
        f"✓ {each.claim}. {each.evidence}" if each.holds else f"✗ {each.denial}. {each.evidence}"
        for each in bounds.premises
    ]
    if len(failures := half_gap_failures(bounds.problem)):
        witness = half_gap_witness(bounds.problem, int(failures[0]))
        lines.append(f"  Inside those radii: {witness.sentence()}")
    return lines


def perspective(bounds: RegretBounds) -> list[str]:
    """Return the figures that put the bounds in perspective."""
    if bounds.problem.optimal.all():
        return ["Every option is optimal, so there is no regret."]
    slope, order = bounds.lai_robbins, float(np.ravel(bounds.gap_free_order)[-1])
    unproven = "" if bounds.theorem_1.applies else ", though its premises fail here"
    limit = (
        f"Lai–Robbins slope κ = {slope.text}: as T grows, no policy that is good on all instances "
        f"stays below κ·ln T. It is asymptotic, and no bound at this horizon."
    )
    return [
        "Theorem 1 first beats the trivial bound at T = "
        f"{power_of_ten(bounds.log10_crossover, 3)}{unproven}.",
        f"Its gap-free order √(dKT ln d) + √(dKT ln K) is {number(order, 4)}: a shape with "
        "no constant.",
        limit if slope.applies else slope.reason,
    ]


def sections(bounds: RegretBounds) -> list[Section]:
    """Return the whole calculation for a terminal."""
    worked = worked_out(bounds)
    more = f"The first {PRINTED_ROWS} rivals" if len(worked.rivals) > PRINTED_ROWS else ""
    return [
        Section(Topic.BOUNDS, bounds.summary(), {"": bounds.totals()}),
        Section(Topic.PREMISES, checklist(bounds)),
        Section(
            Topic.TERMS, worked.summary(), {more: first_rows(option_table(bounds), PRINTED_ROWS)}
        ),
        Section(Topic.PERSPECTIVE, perspective(bounds)),
    ]


def latex(bounds: RegretBounds, which: str = "proposition_1", option: int | None = None) -> str:
    """Return the formula, one rival's numbers (by default the closest's) and the tables."""
    worked = worked_out(bounds, which)
    parts = [
        "% To go into a document that loads amsmath.",
        *map(latex_text, bounds.summary()),
        _centred(bounds.totals(), ""),
    ]
    parts.append(f"{LABELS[which]} of Durand and Gagn\\'e (arXiv 1701.01095):")
    parts.append(f"\\[\n{worked.typeset()}\n\\]")
    if worked.rivals:
        rival = worked.rival(option)
        parts.append(latex_text(f"For {subject(bounds.problem.option_name(rival))}:"))
        parts.append(f"\\[\n{worked.with_numbers(rival)}\n\\]")
        parts.append(_centred(worked.columns(), r"\scriptsize\setlength{\tabcolsep}{3pt}"))
    return "\n\n".join(parts) + "\n"


def _centred(columns: Columns, style: str) -> str:
    opening = rf"\begin{{center}}\renewcommand{{\arraystretch}}{{1.3}}{style}"
    return f"{opening}\n{latex_table(columns)}\n\\end{{center}}"


def document(bounds: RegretBounds) -> dict[str, Any]:
    """Return the bounds for `json_text`."""
    entries = {name: _entry(bound) for name, bound in bounds.all().items()}
    entries["numerical"]["plays"] = bounds.numerical.plays
    return {
        **entries,
        "lai_robbins_slope": _entry(bounds.lai_robbins),
        "horizon": bounds.horizon,
        "rho_star": bounds.radii.rho_star,
        "log_constant": bounds.formula.log_c,
        "log10_crossover": bounds.log10_crossover,
        "options": bounds.problem.options,
        "premises": [
            {"claim": premise.claim, "holds": premise.holds, "evidence": premise.evidence}
            for premise in bounds.premises
        ],
    }


def _entry(bound: Bound) -> dict[str, Any]:
    return {key: getattr(bound, key) for key in ("value", "log10", "applies", "reason")}
