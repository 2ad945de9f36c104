"""Exact radii with widths, limits, bands and targets, against the definition by brute force."""

from itertools import product

import numpy as np
import pytest

import radius as rd
from instances import WEIGHTED, assert_methods_agree, awkward_problem, keeps_winner, random_widths


def linear_formula(seed):
    """Coefficients of both signs, with limits on the sides that they point away from."""
    rng = np.random.default_rng(seed)
    means = rng.random((rng.integers(2, 8), 1 + seed % 4)).round(rng.choice([1, 9]))
    factors = rng.choice([-3, -0.5, 0.25, 2], means.shape[1])
    formula = rd.Formula(" + ".join(f"{k}*x{at + 1}" for at, k in enumerate(factors)) + " + 9")
    limit = (0.3, None) if factors[0] > 0 else (None, 0.7)
    return rd.Problem(means, rd.Constrained(formula, {0: limit}) if seed % 2 else formula)


def not_monotone(seed):
    """Targets, and bands or upper limits around any family."""
    rng = np.random.default_rng(seed)
    means = rng.random((rng.integers(2, 8), 1 + seed % 3)).round(rng.choice([1, 9]))
    weights, target = rng.random((2, means.shape[1])) + 0.05
    inner = [*(family(weights) for family in WEIGHTED), rd.Lp(weights), rd.Target(target, weights)]
    limits = [{0: (0.2, 0.7)}, {0: (None, 0.6)}, {0: (0.45, 0.55), means.shape[1] - 1: 0.2}]
    if seed % 4 == 0:
        return rd.Problem(means, inner[-1])
    return rd.Problem(means, rd.Constrained(inner[seed % 5], limits[rng.integers(3)]))


def with_widths(problems):
    return [(each, random_widths(seed, each.means.shape)) for seed, each in enumerate(problems)]


SOLVABLE = with_widths([*map(awkward_problem, range(300)), *map(linear_formula, range(60))])
ALL = SOLVABLE + with_widths(list(map(not_monotone, range(120))))


def test_the_cases_cover_the_edges():
    radii = [rd.preference_radii(problem, widths=widths) for problem, widths in SOLVABLE]
    usual = [each for each in radii if each.problem.best and not each.problem.optimal.all()]
    assert sum(each.uniform_radius == np.inf for each in usual) > 2
    assert sum(each.uniform_radius < each.max_rho_star == np.inf for each in usual) > 5
    assert sum(each.uniform_radius < each.rho.max() == np.inf for each in usual) > 20


@pytest.mark.parametrize("share", [None, 0, 0.37, 1])
def test_closed_form_and_bisection_agree(share):
    for seed, (problem, widths) in enumerate(SOLVABLE):
        assert_methods_agree(problem, share, seed, widths)


@pytest.mark.parametrize("share", [None, 0.9])
def test_no_error_inside_the_balls_changes_the_winner(share):
    rng = np.random.default_rng(0)
    for seed, (problem, widths) in enumerate(ALL):
        radii = rd.preference_radii(problem, widths=widths)
        if share and np.isfinite(radii.max_rho_star):
            radii = rd.preference_radii(problem, share * radii.max_rho_star, widths=widths)
        moves = np.clip(rng.normal(0, 1.5, (600, *problem.means.shape)), -1, 1)
        moves[0] = np.where(problem.optimal, -1, 1)[:, None]
        errors = moves * np.minimum(radii.tolerance, 1e3) * (1 - 1e-9)
        assert problem.optimal.all() or keeps_winner(problem, problem.means + errors).all(), seed
        assert radii.exact and radii.certified


@pytest.mark.parametrize("method", ["auto", "bisection"])
def test_every_witness_changes_the_winner_from_just_outside(method):
    for seed, (problem, widths) in enumerate(ALL):
        radii = rd.preference_radii(problem, method=method, widths=widths)
        for option in np.flatnonzero(np.isfinite(radii.rho)):
            witness = radii.witness(option)
            assert not keeps_winner(problem, witness.estimates), (seed, option)
            assert (np.abs(witness.errors) - radii.tolerance).max() < 1e-7, (seed, option)
            assert not witness.errors[radii.widths == 0].any(), (seed, option)


def test_linear_radii_share_the_gap_by_their_weighted_widths():
    problem = rd.Problem([[0.7, 0.7], [0.14, 0.76]], rd.Linear([0.4, 0.6]))
    radii = rd.preference_radii(problem, 0.1, widths=[[1, 0.5], [2, 0]])
    assert radii.rho[1] == pytest.approx((0.188 - 0.1 * 0.7) / 0.8)
    assert radii.tolerance == pytest.approx(np.array([[0.1, 0.05], [0.295, 0]]))


def test_a_width_is_a_change_of_unit_for_the_trade_off_and_its_kinks():
    means, widths = np.array([[0.7, 0.55], [0.15, 0.05]]), np.array([2, 1.5])
    wide = rd.tradeoff(rd.Problem(means, rd.Chebyshev([0.4, 0.6])), widths=widths)
    plain = rd.tradeoff(rd.Problem(means / widths, rd.Chebyshev(widths * [0.4, 0.6])))
    assert wide.rho == pytest.approx(plain.rho)
    assert wide.tau == pytest.approx(plain.tau)


def test_an_exact_winner_has_a_trade_off_without_an_end():
    curves = rd.tradeoff(rd.Problem([[1.0], [0.0]]), widths=[[0], [1]])
    assert (curves.rho_star[-1], *np.unique(curves.rho[:, 1])) == (2, 1)


def test_a_rival_that_an_exact_value_holds_back_still_limits_the_winner():
    problem = rd.Problem([[0.9, 0.9], [0.6, 0.99], [0.1, 0.1]], rd.IdealPoint([1, 1]))
    radii = rd.preference_radii(problem, widths=[[1, 1], [0, 1], [1, 1]])
    assert radii.rho == pytest.approx([0.3, np.inf, 0.5])
    assert radii.limit.name == "2"
    assert radii.witness().best == ("2",)


def test_a_band_and_a_target_by_hand():
    band = rd.EpsilonConstraint(1, {0: (0.45, 0.55)})
    radii = rd.preference_radii(rd.Problem([[0.52, 0.6], [0.9, 0.9]], band), method="closed-form")
    assert radii.rho == pytest.approx([0.03, 0.35])
    assert "x1 ≥ 0.45 and x1 ≤ 0.55" in repr(radii)
    target = rd.Problem([[0.6, 0.4], [0.7, 0.7]], rd.Target([0.5, 0.5]))
    assert rd.preference_radii(target).uniform_radius == pytest.approx(0.05, abs=1e-15)


def test_the_papers_bounds_do_not_apply_under_an_upper_limit():
    problem = rd.paper.problem(rd.Constrained(rd.paper.LINEAR, {0: (None, 0.7)}))
    bounds = rd.regret_bounds(problem, rd.paper.NOISE)
    assert not (bounds.theorem_1.applies or bounds.numerical.applies)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda p: rd.preference_radii(p, widths=[1]), "give 2 widths, or 10 × 2"),
        (lambda p: rd.preference_radii(p, widths=[1, -1]), "from 0"),
        (lambda p: rd.front_radius(p, widths=[1, np.nan]), "from 0"),
        (lambda p: rd.Problem(p.means, rd.Target([1, 2, 3])), "3 values for 2"),
        (lambda p: rd.Problem(p.means, rd.Target({0: 1}, [1, 1])), "needs one value"),
        (lambda p: rd.Problem(p.means, rd.EpsilonConstraint(0, {1: (2, 1)})), "must lie below"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(rd.InputError, match=message):
        call(rd.paper.problem())


def front_radius_by_pairs(means, widths):
    """The definition, over all pairs. `lasts[a, b, i]` is how long a keeps its lead over b in i."""
    widths = np.broadcast_to(widths, means.shape)
    with np.errstate(all="ignore"):
        lasts = (means[:, None] - means) / (widths[:, None] + widths)
    radii = [np.inf]
    for a, on_front in enumerate(rd.pareto_mask(means)):
        others = np.delete(np.arange(len(means)), a)
        if on_front:
            own = lasts[a, others]
            radii += [max(0, np.nanmax(row)) for row in own if not np.isnan(row).all()]
        else:
            above = [b for b in others if (means[b] >= means[a]).all() and any(means[b] > means[a])]
            radii.append(max(np.nanmin(lasts[b, a]) for b in above))
    return min(radii)


def test_the_fronts_radius_of_the_papers_instance():
    assert rd.front_radius(rd.paper.problem()).radius == pytest.approx(0.01305, abs=5e-6)


@pytest.mark.parametrize("has_widths", [False, True])
def test_the_front_stays_inside_its_radius_and_changes_just_outside(has_widths):
    for seed in range(150):
        rng = np.random.default_rng(seed)
        means = rng.random((rng.choice([1, 2, 5, 9, 60]), 1 + seed % 4))
        if seed % 3 == 0:  # all on the front
            means /= np.linalg.norm(means, axis=1, keepdims=True)
        if seed % 8 == 2:  # a third objective in which all are nearly equal
            means = np.column_stack([means[:, 0], 1 - means[:, 0], 1e-9 * means[:, 2]])
        means = means.round(rng.choice([1, 2, 12]))
        widths = random_widths(seed, means.shape) if has_widths else np.ones(means.shape[1])
        front = rd.front_radius(means, widths=widths)
        assert front.radius == pytest.approx(front_radius_by_pairs(means, widths)), seed
        reach = min(front.radius, 1e3) * widths * (1 - 1e-9)
        for moves in rng.choice([-1, 1], (10, *means.shape)):
            assert (rd.pareto_mask(means + reach * moves) == front.on_front).all(), seed
        if front.radius < np.inf:
            witness = front.witness()
            assert rd.pareto_mask(witness.estimates)[front.option] == front.enters, seed
            assert (np.abs(witness.errors) - front.radius * widths).max() < 1e-8, seed


def test_the_fronts_radius_says_who_enters_or_leaves():
    sentences = [
        rd.front_radius(rd.Problem(means, options="ABC")).witness().sentence()
        for means in ([[1, 0], [0, 1], [0.2, 0.9]], [[1, 1], [0.9, 0.5], [0, 0]])
    ]
    assert sentences == [
        "If B had x2 0.05 lower, and C had x2 0.05 higher, B would leave the Pareto front.",
        "If A had x1 0.05 lower, and B had x1 0.05 higher, B would enter the Pareto front.",
    ]


def test_a_value_alone_moves_as_far_as_a_fine_grid_allows():
    for seed, objective in product(range(12), range(2)):
        means = np.random.default_rng(seed).random((4, 2))
        decision = rd.decide(means, preference="ideal-point")
        for option, margin in enumerate(decision.alone()[:, objective]):
            estimates = np.tile(means, (4001, 1, 1))
            moves = np.linspace(-4, 4, 4001)
            estimates[:, option, objective] += moves
            upsets = np.abs(moves)[~keeps_winner(decision.problem, estimates)]
            assert margin == pytest.approx(upsets.min(initial=np.inf), abs=0.0021)
