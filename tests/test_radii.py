import numpy as np
import pandas as pd
import pytest

import radius as rd
from instances import METHODS, assert_methods_agree, awkward_problem, keeps_winner, opaque
from radius.paper import EPSILON_CONSTRAINT, LINEAR, MEANS, WEIGHTS

PROBLEMS = [awkward_problem(seed) for seed in range(360)]

# fmt: off
REFERENCE = [
    (LINEAR, "9", 0.02132, 5,
     [.15728, .19856, .04960, .09254, .12192, .01066, .09088, .10096, .01066, .14402]),
    (rd.Chebyshev(WEIGHTS), "8", 0.05460, 5,
     [.35570, .47165, .02730, .31860, .39270, .09940, .19690, .02730, .21940, .37760]),
    (EPSILON_CONSTRAINT, "6", 0.0432, 4,
     [.2131, .4081, .1623, .1760, .2501, .0432, .0543, .3726, .0768, .2350]),
    (rd.IdealPoint(WEIGHTS), "6", 0.0975, 4,
     [.2054, .4004, .1589, .1683, .2424, .0466, .0466, .3692, .0691, .2273]),
]
# fmt: on


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("preference", "best", "largest", "digits", "rho"), REFERENCE)
def test_paper_table_1(preference, best, largest, digits, rho, method):
    radii = rd.preference_radii(rd.Problem(MEANS, preference), method=method)
    half_a_digit = 0.50001 * 10.0**-digits
    assert radii.problem.best == (best,)
    assert radii.rho == pytest.approx(rho, abs=half_a_digit)
    assert radii.max_rho_star == pytest.approx(largest, abs=half_a_digit)
    assert radii.exact


def test_random_problems_cover_the_edges():
    assert {problem.means.shape[1] for problem in PROBLEMS} == {1, 2, 3, 4, 5, 6}
    assert sum(len(problem.means) == 1 for problem in PROBLEMS) > 5
    assert sum(1 < len(problem.best) < len(problem.means) for problem in PROBLEMS) > 5
    assert sum(not problem.best for problem in PROBLEMS) > 5
    assert sum(rd.preference_radii(problem).rho_star == 0 for problem in PROBLEMS) > 5


@pytest.mark.parametrize("share", [None, 0, 0.37, 1])
def test_closed_form_and_bisection_agree(share):
    for seed, problem in enumerate(PROBLEMS):
        assert_methods_agree(problem, share, seed)


@pytest.mark.parametrize("share", [None, 0.9])
def test_no_perturbation_inside_the_balls_changes_the_winner(share):
    rng = np.random.default_rng(0)
    for seed, problem in enumerate(PROBLEMS):
        radii = rd.preference_radii(problem)
        if share and np.isfinite(radii.max_rho_star):
            radii = rd.preference_radii(problem, share * radii.max_rho_star)
        # Clipping puts most coordinates on a face, where a radius that is too large shows.
        moves = np.clip(rng.normal(0, 3, (400, *problem.means.shape)), -1, 1)
        moves[0] = np.where(problem.optimal, -1, 1)[:, None]
        errors = moves * np.minimum(radii.rho, 1e3)[:, None] * (1 - 1e-9)
        assert problem.optimal.all() or keeps_winner(problem, problem.means + errors).all(), seed


@pytest.mark.parametrize("method", METHODS)
def test_every_witness_changes_the_winner_from_just_outside(method):
    for seed, problem in enumerate(PROBLEMS):
        radii = rd.preference_radii(problem, method=method)
        for option in np.flatnonzero(np.isfinite(radii.rho)):
            witness = radii.witness(option)
            assert not keeps_winner(problem, witness.estimates), (seed, option)
            excess = np.abs(witness.errors).max(axis=1) - radii.rho
            assert 0 <= excess.max() < 1e-8, (seed, option)
            assert problem.optimal[option] or excess[option] >= 0, (seed, option)


@pytest.mark.parametrize("method", METHODS)
def test_the_roomiest_tied_winner_sets_the_radii(method):
    problem = rd.Problem([[0.5, 0.8], [0.9, 0.8], [0.9, 0.2]], EPSILON_CONSTRAINT)
    assert rd.preference_radii(problem, method=method).max_rho_star == pytest.approx(0.4)


@pytest.mark.parametrize("method", METHODS)
def test_radii_do_not_collapse_when_rho_star_is_the_slack(method):
    for mean in np.arange(0.11, 0.5, 0.013).round(3):
        problem = rd.Problem([[mean, 0.9], [0.9, 0.1]], rd.EpsilonConstraint(1, {0: 0.1}))
        radii = rd.preference_radii(problem, round(mean - 0.1, 3), method)
        assert radii.rho[1] == pytest.approx(0.9 - mean)


def test_answers_say_what_limits_them():
    linear = rd.preference_radii(rd.paper.problem())
    assert (linear.limit.kind, linear.limit.name) == ("rival", "6")
    constrained = rd.preference_radii(rd.paper.problem(EPSILON_CONSTRAINT))
    assert (constrained.max_limit.kind, constrained.max_limit.name) == ("threshold", "x1")
    assert [limit.kind for limit in constrained.limits[6:8]] == ["winner", "threshold"]
    assert constrained.to_feasible[6] == pytest.approx(0.0111)
    assert constrained.leftover[6] == pytest.approx(0.0432)
    assert constrained.witness("6").sentence() == (
        "If option 6 had x1 0.0432 lower, the best would be 9."
    )


def test_nothing_feasible_names_the_nearest():
    radii = rd.preference_radii(rd.paper.problem(rd.EpsilonConstraint(1, {0: 0.8})))
    assert radii.problem.best == ()
    assert "nearest is 9, which misses the threshold on x1 by 0.0235" in repr(radii)


def test_an_infeasible_option_never_wins():
    problem = rd.Problem([[1, -3], [1, -5], [0, 9]], EPSILON_CONSTRAINT)
    assert problem.best == ("1",)
    assert rd.preference_radii(problem).rho_star == 0.5


def test_chebyshev_curves_bend_at_tau_and_nowhere_else():
    problem = rd.Problem([[0.7, 0.55], [0.15, 0.05]], rd.Chebyshev(WEIGHTS))
    curves = rd.tradeoff(problem)
    assert curves.tau == pytest.approx([0.25, 0.15])
    slopes = np.diff(curves.rho[:, 1]) / np.diff(curves.rho_star)
    bends = curves.rho_star[1:-1][np.abs(np.diff(slopes)) > 1e-6]
    assert bends == pytest.approx(curves.kinks)
    assert rd.tradeoff(problem, method="bisection").rho == pytest.approx(curves.rho, abs=1e-9)


def test_lp_radii_match_the_root_of_a_quadratic():
    radii = rd.preference_radii(rd.Problem([[0.9, 0.9], [0.1, 0.7]], rd.Lp([1, 1], 2)), 0.1)
    assert radii.rho[1] == pytest.approx(np.sqrt(0.8**2 - 0.3**2) - 0.4, abs=1e-12)


@pytest.mark.parametrize("objectives", [1, 2, 4, 6])
def test_search_finds_the_radii_of_a_function_that_is_not_monotone(objectives):
    means = np.random.default_rng(objectives).random((12, objectives))
    problem = rd.Problem(means, rd.Custom(opaque(lambda x: -((x - 0.5) ** 2).sum(axis=-1))))
    radii = rd.preference_radii(problem)
    # For a squared distance, a ball's nearest and furthest points are known.
    offsets = np.abs(means - 0.5)
    nearest = (np.maximum(offsets - radii.rho[:, None], 0) ** 2).sum(axis=1)
    furthest = ((offsets[problem.optimal] + radii.rho_star) ** 2).sum()
    assert nearest[~problem.optimal] == pytest.approx(furthest, abs=1e-8)
    assert radii.rho.min() == pytest.approx(radii.uniform_radius, abs=1e-7)
    assert (radii.exact, radii.certified) == (False, False)
    assert "not certified: estimates from above" in repr(radii)
    assert not any(keeps_winner(problem, radii.witness(a).estimates) for a in range(12))


def test_search_agrees_with_closed_forms_when_not_told_that_f_is_monotone():
    for preference, *_ in REFERENCE:
        searched = rd.preference_radii(rd.Problem(MEANS, rd.Custom(preference)))
        closed = rd.preference_radii(rd.Problem(MEANS, preference))
        assert searched.rho == pytest.approx(closed.rho, abs=1e-9)


def test_a_band_is_not_jumped_over():
    def banded(x):
        return np.where(np.abs(x[..., 0] - 0.5) <= 0.05, x[..., 1], 0)

    radii = rd.preference_radii(rd.Problem([[0.5, 0.6], [0.9, 0.9]], rd.Custom(banded)))
    assert radii.rho == pytest.approx([0.05, 0.35], abs=1e-7)


def test_a_step_function_has_a_witness():
    problem = rd.Problem([[0.75], [0.15]], rd.Custom(lambda x: x[..., 0] >= 0.5, monotone=True))
    radii = rd.preference_radii(problem, 0.25)
    assert radii.rho == pytest.approx([0.25, 0.35])
    assert radii.witness(1).best == ("1", "2")


def test_points_where_f_is_undefined_never_win():
    problem = rd.Problem([[0.9, 0.9], [0.0, 0.0]], rd.Custom(lambda x: np.sqrt(x).sum(axis=-1)))
    assert rd.preference_radii(problem).rho == pytest.approx([0.45, 0.45])


def test_many_options_in_many_blocks():
    means = np.random.default_rng(0).random((20_000, 3))
    problem = rd.Problem(means, rd.Constrained(rd.Chebyshev([1, 2, 3]), {0: 0.5}))
    closed, bisected = (rd.preference_radii(problem, method=method).rho for method in METHODS)
    np.testing.assert_allclose(closed, bisected, rtol=0, atol=1e-9)


def test_names_survive():
    frame = pd.DataFrame({"speed": [0.9, 0.4], "safety": [0.6, 0.7]}, index=["hare", "tortoise"])
    radii = rd.preference_radii(rd.Problem(frame, rd.EpsilonConstraint("speed", {"safety": 0.5})))
    assert radii.to_frame().loc["hare", "limited by"] == "the threshold on safety"
    assert list(rd.tradeoff(radii.problem).to_frame()) == ["tortoise"]


@pytest.mark.parametrize("method", METHODS)
def test_below_the_floor_a_rival_wins_by_turning_infeasible(method):
    problem = rd.Problem([[0.1, 5], [-1, 0.52]], rd.EpsilonConstraint(0, {1: 0.5}))
    radii = rd.preference_radii(problem, 0.5, method)
    assert radii.rho[1] == pytest.approx(0.02)
    assert radii.uniform_radius == pytest.approx(0.1)
    assert not keeps_winner(problem, radii.witness(1).estimates)


@pytest.mark.parametrize("family", [rd.Lp, rd.Linear])
def test_a_winner_on_its_threshold_is_broken_by_a_slight_error_of_its_own(family):
    means = [[0.7, 0.7], [0.14, 0.76], [0.78, 0.22]]
    problem = rd.Problem(means, rd.Constrained(family(WEIGHTS), {0: 0.7}), options="ABC")
    witness = rd.preference_radii(problem, method="bisection").witness()
    assert witness.sentence() == "If A had x1 slightly lower, the best would be C."


def test_bisection_agrees_with_the_closed_form_on_thousands_of_options():
    problem = rd.Problem(np.random.default_rng(0).random((5000, 2)), LINEAR)
    bisected = rd.preference_radii(problem, method="bisection")
    assert bisected.rho == pytest.approx(rd.preference_radii(problem).rho, abs=1e-9)
