"""Proposition 1 or Theorem 1 worked out as on a blackboard: formula, numbers, and terms."""

import math
from dataclasses import dataclass
from string import Template

import numpy as np

from radius.bounds import RegretBounds
from radius.bounds.formulas import PaperFormula
from radius.checks import InputError, Key, position
from radius.findings.bounds import LABELS
from radius.output.cells import Columns, number
from radius.output.html import html_table, notebook_output, paragraphs
from radius.output.latex import latex_number
from radius.output.text import Result, cell_from_log10, number_below, power_of_ten, subject

MEANINGS = {
    "A": "plays while the optimal option is poorly sampled",
    "B": "plays while this option is poorly sampled",
    "C": "plays while this option is poorly estimated",
}
_SYMBOLS_EXPLAINED = (
    "T counts the episodes and d the objectives, and σ is the noise. Δ is an option's gap, "
    "ρ its radius, and r the part of that radius which is left for the error of its estimate. C(d) "
    "is a constant from the paper's proof."
)
_LINES = [
    Template(r"\Lambda_a &= \max(0, \ln($d \cdot $T \cdot $gap^2))"),
    Template(
        r"A_a &= \frac{(2 \cdot $C + 8 \cdot $d)(1 + $sigma)^2 \cdot $log}{$star^2}"
        r" + \frac{2}{$gap^2}"
    ),
    Template(r"B_a &= \frac{2 \cdot $log}{($rho - $r)^2} + \frac{1}{$gap^2}"),
    Template(r"C_a &= \frac{2 \cdot $sigma^2 \cdot $log}{$r^2} + \frac{1}{$gap^2}"),
]
_SYMBOLS = {
    "d": "d",
    "T": "T",
    "C": "C(d)",
    "gap": r"\Delta_a",
    "sigma": r"\sigma",
    "log": r"\Lambda_a",
    "star": r"\rho_\star",
    "rho": r"\rho_a",
    "r": "r_a",
}
_TOTAL = r"R(T) &\le \sum_{a \ne \star} \Delta_a (A_a + B_a + C_a)"
_THEOREM = r"\rho_\star &= \rho_a = \Delta_a / 2, \quad r_a = \Delta_a / 6"


@dataclass(frozen=True, eq=False, repr=False)
class Worked(Result):
    """One of the paper's bounds, term by term for each suboptimal option."""

    bounds: RegretBounds
    which: str
    formula: PaperFormula

    @property
    def rivals(self) -> list[int]:
        """The positions of the options that have terms."""
        return np.flatnonzero(~self.bounds.problem.optimal).tolist()

    def rival(self, wanted: int | None = None) -> int:
        """Return the position of this option if it is a rival, and otherwise of the closest one."""
        rivals = self.rivals
        if wanted is not None and wanted in rivals:
            return wanted
        return rivals[self.formula.gaps.argmin()]

    def typeset(self) -> str:
        """Return the formula as LaTeX."""
        choice = [_THEOREM] if self.which == "theorem_1" else []
        return _aligned([_TOTAL, *(line.substitute(_SYMBOLS) for line in _LINES), *choice])

    def with_numbers(self, option: Key) -> str:
        """Return the formula as LaTeX, with one option's numbers put in."""
        index = position(option, self.bounds.problem.options, "option")
        if index not in self.rivals:
            raise InputError("an optimal option adds no regret, so it has no terms")
        at, formula = self.rivals.index(index), self.formula
        log_horizon = math.log(self.bounds.last_horizon)
        figures = {
            "d": formula.objectives,
            "T": self.bounds.last_horizon,
            "gap": formula.gaps[at],
            "sigma": formula.sigma,
            "log": formula.lambdas(log_horizon)[at],
            "rho": formula.rho[at],
            "r": formula.r[at],
        }
        texts = {name: _factor(number(float(value), 4)) for name, value in figures.items()}
        texts["star"] = _factor(
            number_below(formula.rho_star[at], self.bounds.radii.max_rho_star, 4)
        )
        texts["C"] = f"e^{{{number(formula.log_c, 4)}}}"
        terms = [_from_log(log) for log in formula.log_terms(log_horizon)[:, at]]
        results = zip(_LINES, [texts["log"], *terms], strict=True)
        lines = [f"{line.substitute(texts)} = {result}" for line, result in results]
        share, total = formula.log_shares(log_horizon)[at], float(formula.log_total(log_horizon))
        lines.append(rf"R_a &= \Delta_a (A_a + B_a + C_a) = {_from_log(share)}")
        lines.append(rf"R(T) &\le {_from_log(total)} \quad \text{{over all options}}")
        return _aligned(lines)

    def meanings(self) -> list[str]:
        """Return a line on what each term pays for, and one on the symbols."""
        terms = [f"Term {term} pays for {meaning}." for term, meaning in MEANINGS.items()]
        return [*terms, _SYMBOLS_EXPLAINED]

    def summary(self) -> list[str]:
        return [
            f"{LABELS[self.which]} is Σ Δ·(A + B + C). With Λ = max(0, ln(d·T·Δ²)),",
            "  A = (2C(d) + 8d)(1 + σ)²Λ/ρ⋆² + 2/Δ²,  B = 2Λ/(ρ − r)² + 1/Δ²,  C = 2σ²Λ/r² + 1/Δ².",
            *self.meanings(),
        ]

    def columns(self) -> Columns:
        formula, log_horizon = self.formula, math.log(self.bounds.last_horizon)
        logs = [*formula.log_terms(log_horizon), formula.log_shares(log_horizon)]
        entries = [list(map(cell_from_log10, (log / math.log(10)).tolist())) for log in logs]
        return {
            "option": [self.bounds.problem.option_name(rival) for rival in self.rivals],
            "Δ": formula.gaps,
            "ρ": formula.rho,
            "r": formula.r,
            **dict(zip([*MEANINGS, "Δ·(A+B+C)"], entries, strict=True)),
        }

    def _notebook_outputs(self) -> list[dict[str, str]]:
        """Return words and formulas in turn, each by its media type.

        Colab typesets no LaTeX inside HTML, so each formula is an output of its own. That also
        keeps users' names out of the LaTeX.
        """
        opening = paragraphs([f"{LABELS[self.which]} bounds the expected regret R(T):"])
        # A front end that shows neither HTML nor LaTeX gets the whole text, once.
        outputs = [{**_html(opening), "text/plain": repr(self)}, _latex(self.typeset())]
        if not self.rivals:
            return [*outputs, _html(paragraphs(["Every option is optimal, so the sum is empty."]))]
        rival = self.rival()
        name = subject(self.bounds.problem.option_name(rival))
        return [
            *outputs,
            _html(paragraphs([*self.meanings(), f"For the closest rival, {name}:"])),
            _latex(self.with_numbers(rival)),
            _html(html_table(self.columns(), "Every rival's terms")),
        ]

    def _ipython_display_(self) -> None:
        # Only IPython calls this, so it need not be installed otherwise.
        from IPython.display import publish_display_data

        for output in self._notebook_outputs():
            publish_display_data(output)  # type: ignore[no-untyped-call]


def worked_out(bounds: RegretBounds, which: str = "proposition_1") -> Worked:
    """Work out one of the paper's bounds term by term.

    Args:
        bounds: The bounds, which are taken at their last horizon.
        which: "proposition_1" or "theorem_1".

    Returns:
        A result with a row of terms for each rival, and the formula as LaTeX. A notebook shows
        the formula typeset, in symbols and with the numbers of the closest rival.
    """
    if which not in {"proposition_1", "theorem_1"}:
        raise InputError(f"only proposition_1 and theorem_1 have terms, not {which!r}")
    return Worked(
        bounds, which, bounds.formula.theorem_1() if which == "theorem_1" else bounds.formula
    )


def _html(content: str) -> dict[str, str]:
    return {"text/html": notebook_output(content)}


def _latex(formula: str) -> dict[str, str]:
    return {"text/latex": f"$${formula}$$"}


def _aligned(lines: list[str]) -> str:
    return "\\begin{aligned}\n" + " \\\\[2pt]\n".join(lines) + "\n\\end{aligned}"


def _factor(written: str) -> str:
    text = latex_number(written)
    return f"({text})" if "times" in text else text


def _from_log(log: float) -> str:
    return latex_number(power_of_ten(float(log) / math.log(10), 4))
