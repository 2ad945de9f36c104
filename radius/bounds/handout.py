"""The bound calculator's answer: as sections, as LaTeX for a handout, and as a JSON document."""

from dataclasses import asdict
from typing import Any

import numpy as np

from radius.bounds.bound import power_of_ten
from radius.bounds.premises import half_gap_failures, half_gap_witness
from radius.bounds.regret import LABELS, RegretBounds
from radius.bounds.worked import worked_out
from radius.display import PRINTED_ROWS, Columns, Section, first_rows, number, subject
from radius.latex import latex_table, latex_text


def option_table(bounds: RegretBounds, which: str = "proposition_1") -> Columns:
    """Return each rival's terms, and beside them the numerical bound on its plays."""
    worked = worked_out(bounds, which)
    plays = np.atleast_2d(bounds.numerical.plays)[-1]
    return {**worked.columns(), "plays, numerical": plays[worked.rivals]}


def checklist(bounds: RegretBounds) -> list[str]:
    """Return a line for each premise, and the witness if the radii Δ/2 fail."""
    lines = [f"{'✓' if p.holds else '✗'} {p.claim}. {p.evidence}" for p in bounds.premises]
    failures = half_gap_failures(bounds.problem)[:1].tolist()
    witnesses = (half_gap_witness(bounds.problem, option) for option in failures)
    return [*lines, *(f"  Inside those radii: {witness.sentence()}" for witness in witnesses)]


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
    more = f"The first {PRINTED_ROWS} rivals" * (len(worked.rivals) > PRINTED_ROWS)
    return [
        Section("Bounds", bounds.summary(), {"": bounds.totals()}),
        Section("Premises of the paper's bounds", checklist(bounds)),
        Section("Terms", worked.summary(), {more: first_rows(option_table(bounds), PRINTED_ROWS)}),
        Section("In perspective", perspective(bounds)),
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
    """Return what `radius bound --json` prints."""
    every = bounds.all() | {"lai_robbins_slope": bounds.lai_robbins}
    return {
        **{name: asdict(bound) for name, bound in every.items()},
        "horizon": bounds.horizon,
        "rho_star": bounds.radii.rho_star,
        "log_constant": bounds.formula.log_c,
        "log10_crossover": bounds.log10_crossover,
        "options": bounds.problem.options,
        "premises": bounds.premises,
    }
