"""The premises of the paper's bounds, checked on an instance."""

import numpy as np

from radius.bounds.bound import Premise
from radius.bounds.formulas import Formula, log_constant
from radius.checks import Array, Indices, InputError
from radius.display import listing, number, subject
from radius.preferences.monotony import is_claimed, probe_box
from radius.problem import Problem, merit
from radius.radii import Radii, Witness
from radius.radii.solver import just_inside

_SAMPLE_REACH = 3.0  # standard deviations of the prior N(0, I)


def shared_premises(problem: Problem, formula: Formula) -> list[Premise]:
    """Check what both Proposition 1 and Theorem 1 assume."""
    best, low, high = problem.best, problem.means.min(), problem.means.max()
    variance, allowed = formula.sigma**2, 1 / (4 * formula.objectives)
    quiet, in_range = formula.quiet, bool(low >= 0 and high <= 1)
    true_log_c = log_constant(formula.objectives)
    premises = [
        Premise(
            "One option is optimal",
            len(best) == 1,
            f"Only {subject(best[0])} is."
            if len(best) == 1
            else f"Options {listing(best)} tie for best.",
        ),
        _monotone(problem),
        Premise(
            "The means lie in [0, 1]",
            in_range,
            f"The means run from {number(low)} to {number(high)}"
            f"{'' if in_range else ', outside [0, 1]'}.",
        ),
        Premise(
            "The noise is small: σ² ≤ 1/(4d)",
            quiet,
            f"σ² = {number(variance)} is {'within' if quiet else 'above'} "
            f"1/(4d) = {number(allowed)}.",
        ),
    ]
    if formula.log_c != true_log_c:
        evidence = f"ln C(d) is set to {number(formula.log_c, 3)}; the proof needs {true_log_c}."
        premises.append(Premise("C(d) is large enough", formula.log_c > true_log_c, evidence))
    return premises


def _monotone(problem: Problem) -> Premise:
    claim = "The preference is monotone"
    if doubt := monotony_doubt(problem):
        return Premise(claim, False, f"{doubt[0].upper()}{doubt[1:]}.")
    if problem.values.min() < problem.preference.floor:
        return Premise(claim, False, "A feasible option scores below the floor: f is not monotone.")
    return Premise(claim, True, "Doing better in an objective never lowers the score.")


def monotony_doubt(problem: Problem) -> str:
    """Say why f cannot be taken as monotone wherever posterior samples fall, if it cannot."""
    preference, means = problem.preference, problem.means
    if not preference.monotone:
        return "the preference is not declared monotone"
    if is_claimed(preference):
        low, high = np.minimum(means.min(axis=0), 0), np.maximum(means.max(axis=0), 0)
        try:
            probe_box(preference, low - _SAMPLE_REACH, high + _SAMPLE_REACH)
        except InputError:
            return "the preference is not monotone everywhere that posterior samples can fall"
    return ""


def positive_radii(radii: Radii) -> Premise:
    """Check that Proposition 1 does not divide by 0."""
    smallest = int(radii.rho.argmin())
    holds = bool(radii.rho[smallest] > 0)
    name = radii.problem.option_name(smallest)
    evidence = f"The smallest radius, that of {subject(name)}, is {number(radii.rho[smallest])}"
    evidence += "." if holds else ", so the bound is infinite."
    return Premise("Proposition 1: the radii are positive", holds, evidence)


def half_gap_failures(problem: Problem) -> Indices:
    """Return the options a whose ball of radius Δ_a/2 can beat the winner's, closest first."""
    rivals = np.flatnonzero(~problem.optimal)
    rivals = rivals[np.argsort(problem.gaps[rivals], kind="stable")]
    lowered, raised = _half_gap_corners(problem, rivals)
    return rivals[problem.preference(raised) > merit(problem.preference, lowered)]


def half_gap_premise(problem: Problem) -> Premise:
    """Check Theorem 1's own premise, for each option separately."""
    claim = "Theorem 1: the radii Δ/2 are valid"
    if not len(failures := half_gap_failures(problem)):
        if not problem.preference.monotone:
            return Premise(claim, False, "The radii Δ/2 can be confirmed for a monotone f only.")
        return Premise(
            claim, True, "For each option, the winner's ball of radius Δ/2 beats its own."
        )
    names = listing([problem.option_name(option) for option in failures.tolist()])
    evidence = f"The radii Δ/2 are not valid against option{'s' * (len(failures) > 1)} {names}"
    slack = float(problem.preference.slack(problem.means[problem.optimal][0]))
    if slack < (half := float(problem.gaps[failures[0]]) / 2):
        evidence += (
            f": the winner is {number(slack)} from its threshold, and Δ/2 is {number(half)} or more"
        )
    return Premise(claim, False, evidence + ".")


def half_gap_witness(problem: Problem, option: int) -> Witness:
    """Return estimates inside the balls of radius Δ/2 at which this option beats the winner."""
    lowered, raised = _half_gap_corners(problem, np.array([option]))
    estimates = problem.means.copy()
    estimates[problem.optimal.argmax()], estimates[option] = lowered[0], raised[0]
    return Witness(problem, estimates)


def _half_gap_corners(problem: Problem, rivals: Indices) -> tuple[Array, Array]:
    means = problem.means[rivals]
    radii = just_inside(means, problem.gaps[rivals] / 2 * (1 - 1e-9))[:, None]
    return problem.means[problem.optimal][0] - radii, means + radii
