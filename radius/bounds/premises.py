"""The premises of the paper's bounds, checked on an instance."""

import numpy as np

from radius.bounds.formulas import PaperFormula, log_constant
from radius.checks import Array, Indices, InputError
from radius.findings.premises import (
    HalfGapsValid,
    LargeConstant,
    MeansInRange,
    Monotone,
    Monotony,
    OneWinner,
    PositiveRadii,
    Premise,
    SmallNoise,
)
from radius.preferences.monotony import is_claimed, probe_box
from radius.problem import Problem, merit
from radius.radii import Radii, Witness
from radius.radii.balls import Balls

_SAMPLE_REACH = 3.0  # standard deviations of the prior N(0, I)


def shared_premises(problem: Problem, formula: PaperFormula) -> list[Premise]:
    """Check what both Proposition 1 and Theorem 1 assume."""
    low, high = float(problem.means.min()), float(problem.means.max())
    monotony = monotony_of(problem)
    if monotony is Monotony.HOLDS and problem.values.min() < problem.preference.floor:
        monotony = Monotony.BELOW_FLOOR
    premises: list[Premise] = [
        OneWinner(len(problem.best) == 1, problem.best),
        Monotone(monotony is Monotony.HOLDS, monotony),
        MeansInRange(low >= 0 and high <= 1, low, high),
        SmallNoise(formula.has_small_noise, formula.sigma**2, 1 / (4 * formula.objectives)),
    ]
    if formula.log_c != (needed := log_constant(formula.objectives)):
        premises.append(LargeConstant(formula.log_c > needed, formula.log_c, needed))
    return premises


def monotony_of(problem: Problem) -> Monotony:
    """Say whether f, inside any thresholds, is monotone wherever posterior samples can fall."""
    preference, means = problem.preference, problem.means
    if not preference.monotone:
        return Monotony.UNDECLARED
    if is_claimed(preference):
        low, high = np.minimum(means.min(axis=0), 0), np.maximum(means.max(axis=0), 0)
        try:
            probe_box(preference, low - _SAMPLE_REACH, high + _SAMPLE_REACH)
        except InputError:
            return Monotony.DISPROVED
    return Monotony.HOLDS


def positive_radii(radii: Radii) -> Premise:
    """Check that Proposition 1 does not divide by 0."""
    option = int(radii.rho.argmin())
    radius = float(radii.rho[option])
    return PositiveRadii(radius > 0, radii.problem.option_name(option), radius)


def half_gap_failures(problem: Problem) -> Indices:
    """Return the options a whose ball of radius Δ_a/2 can beat the winner's, closest first."""
    rivals = np.flatnonzero(~problem.optimal)
    rivals = rivals[np.argsort(problem.gaps[rivals], kind="stable")]
    lowered, raised = _half_gap_corners(problem, rivals)
    return rivals[problem.preference(raised) > merit(problem.preference, lowered)]


def half_gap_premise(problem: Problem) -> Premise:
    """Check Theorem 1's own premise, for each option separately."""
    failures = half_gap_failures(problem)
    return HalfGapsValid(
        holds=problem.preference.monotone and not len(failures),
        failures=[problem.option_name(option) for option in failures.tolist()],
        slack=float(problem.preference.slack(problem.means[problem.optimal][0])),
        half_gap=float(problem.gaps[failures].min(initial=np.inf)) / 2,
    )


def half_gap_witness(problem: Problem, option: int) -> Witness:
    """Return estimates inside the balls of radius Δ/2 at which this option beats the winner."""
    lowered, raised = _half_gap_corners(problem, np.array([option]))
    estimates = problem.means.copy()
    estimates[problem.optimal.argmax()], estimates[option] = lowered[0], raised[0]
    return Witness(problem, estimates)


def _half_gap_corners(problem: Problem, rivals: Indices) -> tuple[Array, Array]:
    """Return the winner lowered, and each rival raised, by just under Δ/2."""
    radii, cube = problem.gaps[rivals] / 2 * (1 - 1e-9), np.ones(len(problem.objectives))
    winner = Balls(problem.means[problem.optimal][:1], cube)
    return winner.inner_box(radii)[0], Balls(problem.means[rivals], cube).inner_box(radii)[1]
