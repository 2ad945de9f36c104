import math

import numpy as np
import pytest
from scipy.special import rel_entr

import radius as rd
from instances import keeps_winner
from radius.bounds.premises import half_gap_failures, half_gap_witness
from radius.paper import EPSILON_CONSTRAINT, LINEAR, NOISE, WEIGHTS


@pytest.mark.parametrize(
    ("preference", "texts", "theorem_applies"),
    [
        (LINEAR, ["2,092.2", "5.0308e15", "1.7722e14"], True),
        (EPSILON_CONSTRAINT, ["7,153", "1.5649e15", "7.9111e13"], False),
    ],
)
def test_reference_values(preference, texts, theorem_applies):
    bounds = rd.regret_bounds(rd.paper.problem(preference), NOISE)
    assert [bounds.trivial.text, bounds.proposition_1.text, bounds.theorem_1.text] == texts
    assert (bounds.proposition_1.applies, bounds.theorem_1.applies) == (True, theorem_applies)


def test_the_constant():
    assert [rd.log_constant(d) for d in (1, 2, 3, 4, 5, 10, 50)] == [14, 24, 35, 47, 59, 123, 743]


def test_theorem_1_is_its_printed_sum():
    gaps, d, sigma, horizon = np.array([0.001, 0.1, 0.3]), 3, 0.2, 5000
    factor = (8 * math.exp(35) + 32 * d) * (1 + sigma) ** 2 + 18 + 72 * sigma**2
    expected = ((factor * np.maximum(np.log(d * horizon * gaps**2), 0) + 4) / gaps).sum()
    assert rd.bounds_from_gaps(gaps, d, sigma, horizon).theorem_1.value == pytest.approx(expected)


def test_terms_by_hand():
    bounds = rd.bounds_from_gaps([0.5], 1, 0.5, 4 * math.e, 0.25, r_share=0.5, constant=1)
    row = rd.worked_out(bounds).to_frame().iloc[0]
    assert pytest.approx([10 * 2.25 * 16 + 8, 128 + 4, 32 + 4]) == [row.A, row.B, row.C]
    assert "= 368" in rd.worked_out(bounds).with_numbers(1)
    assert "the proof needs 14" in bounds.proposition_1.reason


@pytest.mark.parametrize(
    ("problem", "noise", "cause"),
    [
        (rd.paper.problem(), rd.Bernoulli(), "σ² = 0.25 is above 1/(4d) = 0.125"),
        (rd.Problem([[1, 0], [0, 1], [0, 0]]), NOISE, "tie"),
        (rd.Problem([[2, 0], [0, 1]]), NOISE, "outside [0, 1]"),
        (rd.paper.problem(rd.Custom(LINEAR)), NOISE, "not declared monotone"),
        (rd.Problem([[0.5, 1], [1, 0.5]], EPSILON_CONSTRAINT), NOISE, "infinite"),
    ],
)
def test_a_failed_premise_is_named(problem, noise, cause):
    bound = rd.regret_bounds(problem, noise).proposition_1
    assert not bound.applies
    assert cause in bound.reason


@pytest.mark.parametrize("family", [rd.Linear, rd.Chebyshev, rd.IdealPoint, rd.Lp])
def test_half_gaps_are_valid_without_thresholds(family):
    for seed in range(30):
        means = np.random.default_rng(seed).random((6, 2))
        assert rd.regret_bounds(rd.Problem(means, family(WEIGHTS)), NOISE).theorem_1.applies


def test_half_gap_witness_is_inside_the_balls_and_changes_the_winner():
    problem = rd.paper.problem(EPSILON_CONSTRAINT)
    failures = half_gap_failures(problem)
    assert len(failures) == 9
    for option in failures:
        witness = half_gap_witness(problem, option)
        assert np.abs(witness.errors).max() < problem.gaps[option] / 2
        assert not keeps_winner(problem, witness.estimates)


@pytest.mark.parametrize("constant", [None, 1])
@pytest.mark.parametrize("preference", [LINEAR, EPSILON_CONSTRAINT, rd.Chebyshev(WEIGHTS)])
def test_no_choice_beats_the_best_choice(preference, constant):
    def value(rho_star=None, r_share=1 / 3):
        problem = rd.paper.problem(preference)
        return rd.regret_bounds(problem, NOISE, 1e4, rho_star, r_share=r_share, constant=constant)

    best = value(*rd.best_choice(value())).proposition_1.value
    for share in (0.1, 0.5, 0.7, 0.8, 0.9, 0.999, 0.9999, 1):
        for r_share in (0.1, 0.3, 0.33, 0.6):
            other = value(share * value().radii.max_rho_star, r_share).proposition_1.value
            assert best <= other * (1 + 1e-4)


def test_crossover_is_where_theorem_1_meets_the_trivial_bound():
    bounds = rd.regret_bounds(rd.paper.problem(), NOISE)
    around = bounds.at(10**bounds.log10_crossover * np.array([0.999, 1.001]))
    assert (around.theorem_1.value < around.trivial.value).tolist() == [False, True]


def test_sweeps_agree_with_fresh_calculations():
    bounds = rd.bounds_from_gaps([0.1, 0.2], 2, 0.3)
    for quantity, fresh in {
        "objectives": lambda d: rd.bounds_from_gaps([0.1, 0.2], d, 0.3),
        "sigma": lambda sigma: rd.bounds_from_gaps([0.1, 0.2], 2, sigma),
        "gap": lambda gap: rd.bounds_from_gaps([gap, 2 * gap], 2, 0.3),
    }.items():
        swept = rd.sweep(bounds, quantity)
        for name, curve in swept.log10.items():
            assert curve[-2] == pytest.approx(getattr(fresh(swept.values[-2]), name).log10)


@pytest.mark.parametrize(
    ("gaps", "objectives", "horizon"),
    [([0.1], 100, 1e4), ([0.1], 2, 1), ([0.1, 0.3], 2, 10**18), ([1e-9, 0.2], 2, 10**18),
     ([1e-9], 2, 1e4), ([0, 0.2], 2, 1e4), ([0], 2, 1e4), ([0.1], 2, 1e300)],
)  # fmt: skip
def test_extremes_give_a_number_or_a_reason(gaps, objectives, horizon):
    bounds = rd.bounds_from_gaps(gaps, objectives, 0.04, horizon)
    for bound in bounds.all().values():
        assert bound.value >= 0
        assert math.isfinite(bound.log10) or bound.value == 0
    assert bounds.numerical.value <= bounds.trivial.value == horizon * max(gaps)
    assert "nan" not in f"{bounds} {rd.worked_out(bounds)}"


def test_lai_robbins_for_linear_gaussian():
    problem, weights = rd.paper.problem(), np.array(WEIGHTS)
    expected = (2 * weights @ NOISE.covariance @ weights / problem.gaps[problem.gaps > 0]).sum()
    assert rd.regret_bounds(problem, NOISE).lai_robbins.value == pytest.approx(expected)


@pytest.mark.parametrize("noise", [NOISE, rd.Bernoulli()])
@pytest.mark.parametrize(
    "preference",
    [LINEAR, EPSILON_CONSTRAINT, rd.Chebyshev(WEIGHTS), rd.IdealPoint(WEIGHTS),
     rd.Constrained(LINEAR, {1: 0.65})],
)  # fmt: skip
def test_lai_robbins_by_brute_force(preference, noise):
    problem = rd.paper.problem(preference)
    axis = np.linspace(1e-4, 1 - 1e-4 if noise != NOISE else 1.4, 1200)
    grid = np.stack(np.meshgrid(axis, axis), axis=-1).reshape(-1, 2)
    better = grid[problem.preference(grid) > problem.values.max()]
    slope = 0
    for mean, gap in zip(problem.means, problem.gaps, strict=True):
        if noise == NOISE:
            offsets = better - mean
            divergence = (offsets @ np.linalg.inv(NOISE.covariance) * offsets).sum(axis=1) / 2
        else:
            divergence = (rel_entr(mean, better) + rel_entr(1 - mean, 1 - better)).sum(axis=1)
        slope += gap and gap / divergence.min()
    assert slope <= rd.regret_bounds(problem, noise).lai_robbins.value <= 1.05 * slope


@pytest.mark.parametrize("noise", [rd.Bernoulli(), rd.Gaussian([[0.1, 0], [0, 0]])])
def test_a_rival_that_can_only_draw_level_adds_nothing_to_the_slope(noise):
    problem = rd.Problem([[0.9, 1], [0.3, 1]], EPSILON_CONSTRAINT)
    assert rd.regret_bounds(problem, noise).lai_robbins.value == 0
