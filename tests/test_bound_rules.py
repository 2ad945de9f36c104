"""Single steps of docs/proof.md, which the slack of the whole bound would hide."""

import threading

import numpy as np
import pytest
from scipy import stats

import radius as rd
from radius.bounds.numerical import high_plays as lemma_2
from radius.bounds.numerical.cells import Posteriors, cell_ends
from radius.bounds.numerical.levels import Levels, choose_levels
from radius.bounds.numerical.low_episodes import LowEpisodes
from radius.bounds.numerical.play_counts import nodes_up_to, upper_sums

MEANS = np.array([[0.9, 0.9], [0.3, 0.3]])
PLAYS, LEVELS, PRICES, LOW = np.arange(40), [0.7, 0.8], [0.1, 0.03], [2.0, 9.0]


def test_every_play_count_is_summed_once():
    nodes, horizons = nodes_up_to(1000), np.arange(1.0, 1001)
    assert upper_sums(np.ones(len(nodes)), nodes, horizons) == pytest.approx(horizons)


@pytest.mark.parametrize("sign", [1, -1])
def test_cells_of_very_many_0_1_outcomes_hold_the_binomial_tails(sign):
    trials, ends = 400_000, cell_ends(0.1, 1e-12)
    posteriors = Posteriors(rd.Problem([[0.5]]), rd.Bernoulli(), 0, np.array([float(trials)]))
    [luck] = sign * posteriors.extreme_luck(np.ones(1), ends, sign) * (trials + 1) ** 0.5
    assert (stats.binom.sf(trials / 2 + luck, trials, 0.5) <= stats.norm.sf(ends)).all()


@pytest.mark.parametrize(
    "problem",
    [
        rd.Problem(MEANS, rd.Lp([1, 2])),
        rd.Problem(MEANS, rd.Constrained(rd.Chebyshev([1, 2]), {0: 0.5})),
        rd.Problem(MEANS, rd.Constrained(rd.IdealPoint([1, 2]), {0: 0.5})),
        rd.Problem(MEANS, rd.EpsilonConstraint(1, {0: 0.5})),
        rd.Problem([[0.9, 0.9], [-13, -13]], rd.Custom(lambda x: x.min(axis=-1), monotone=True)),
    ],
)
def test_inner_gates_are_enough_to_pass_a_level_and_outer_ones_are_needed(problem):
    levels = choose_levels(problem, 100)
    points = np.random.default_rng(0).normal(0.5, 1, (2000, 2))
    above = problem.preference(points)[:, None] > levels.values

    def passes(gates):
        opened = (points @ gates.directions.T)[:, None] > gates.offsets
        return opened.any(axis=-1) if gates.union else opened.all(axis=-1)

    for option in range(2):
        assert above[passes(levels.inner(option))].all()
        assert passes(levels.outer(option))[above].all()


def lemma_2_at_fixed_prices(preference, noise, monkeypatch):
    """Return B_a at the lower of two levels, for the worse option."""
    problem, values = rd.Problem(MEANS, preference), np.array(LEVELS)
    levels = Levels(problem, values, problem.preference.above(values), np.empty(0))
    monkeypatch.setattr(lemma_2, "_prices", lambda *_: (np.array([[PRICES]]), np.array([0])))
    nodes, horizons, low = np.arange(45.0), np.array([40.0]), np.array(LOW)[:, None]
    return lemma_2.high_plays(levels, noise, 1, nodes, horizons).bound(low)[0, 0]


def lemma_2_by_hand(chances, masses):
    """The same from levels × plays × estimates of the chance G, and each estimate's mass."""
    hazards = -np.log1p(-np.clip(chances, 1e-300, 1 - 1e-16))
    unpaid = np.maximum(1 - np.array(PRICES)[:, None, None] / hazards, 0).max(axis=0)
    return (unpaid @ masses).sum() + (PRICES[0] - PRICES[1]) * LOW[1] + PRICES[1] * len(PLAYS)


@pytest.mark.parametrize("correlation", [-0.5, 0, 0.9, 1])
def test_high_plays_behind_two_gates_against_integration(correlation, monkeypatch):
    sigma, (points, masses) = 0.6, np.polynomial.hermite_e.hermegauss(40)
    first, other = (axis.ravel() for axis in np.meshgrid(points, points))
    errors = sigma * np.array([first, correlation * first + (1 - correlation**2) ** 0.5 * other])
    n = PLAYS[:, None, None]
    estimates = (n * 0.3 + n**0.5 * errors) / (n + 1)
    chances = [stats.norm.sf(2 * c - 1, estimates, (n + 1) ** -0.5).prod(axis=1) for c in LEVELS]
    expected = lemma_2_by_hand(chances, np.outer(masses, masses).ravel() / masses.sum() ** 2)

    noise = rd.Gaussian.correlated(sigma, correlation, 2)
    bound = lemma_2_at_fixed_prices(rd.IdealPoint([1, 1]), noise, monkeypatch)
    assert expected <= bound
    assert bound <= 1.3 * expected or correlation == 1  # where one gate stands in for both


def test_high_plays_without_noise_are_the_formula_itself(monkeypatch):
    n = PLAYS[:, None]
    chances = [stats.norm.sf(c, 0.3 * n / (n + 1), (2 * (n + 1)) ** -0.5) for c in LEVELS]
    bound = lemma_2_at_fixed_prices(rd.Linear([1, 1]), rd.Gaussian(sigma=0), monkeypatch)
    assert bound == pytest.approx(lemma_2_by_hand(chances, np.ones(1)), rel=1e-3)


def test_gates_that_share_an_objective_are_not_taken_as_independent(monkeypatch):
    n, normals = PLAYS[:, None, None], np.random.default_rng(0).normal(size=(10_000, 2))
    samples = 0.3 * n / (n + 1) + normals / (n + 1) ** 0.5
    preference = rd.Constrained(rd.Linear([1, 1]), {0: 0.6})
    chances = [(preference(samples) > c).mean(axis=1, keepdims=True) for c in LEVELS]
    bound = lemma_2_at_fixed_prices(preference, rd.Gaussian(sigma=0), monkeypatch)
    assert bound >= lemma_2_by_hand(chances, np.ones(1))


def test_an_estimate_beyond_the_last_cell_is_charged_a_whole_play():
    problem, nodes = rd.Problem([[0.9], [0.3]]), np.arange(20.0)
    posteriors = Posteriors(problem, rd.Gaussian(sigma=0.1), 1, nodes)
    part = lemma_2._part(posteriors, problem.preference.above(np.array([0.8])), [0], 20)
    shares = lemma_2._unpaid_shares(part, np.array([[10.0]]), np.array([0]))  # pays for every cell
    left_out = stats.norm.sf(cell_ends(0.025, 1e-3 / 20)[-1])
    assert shares == pytest.approx(left_out)


def test_the_theorem_puts_the_two_lemmas_together(monkeypatch):
    monkeypatch.setattr(LowEpisodes, "can_share", False)
    problem, noise = rd.Problem([[0.9], [0.1], [0.4]]), rd.Gaussian(sigma=0.3)
    levels, nodes, horizon = choose_levels(problem, 500), nodes_up_to(500), np.array([500.0])
    low = LowEpisodes(levels, noise, nodes, horizon).counts
    worst, second = (
        lemma_2.high_plays(levels, noise, a, nodes, horizon).bound(low) for a in (1, 2)
    )
    bound = rd.regret_bounds(problem, noise, 500).numerical
    plays = [500, (low + worst).min(), (low + second).min()]
    regret = (0.8 - 0.5) * plays[1] + 0.5 * (low + worst + second).min()
    assert bound.plays == pytest.approx(plays, rel=2e-4)
    assert regret < bound.value < regret * (1 + 2e-4)


def test_a_feasible_option_below_the_floor_breaks_the_premise_of_monotony():
    preference = rd.EpsilonConstraint(0, {1: 0.2}, floor=0.5)
    bound = rd.regret_bounds(rd.Problem(MEANS, preference), rd.Gaussian(sigma=0.1)).proposition_1
    assert not bound.applies
    assert "below the floor" in bound.reason


def test_the_gap_free_order_is_its_printed_formula():
    size = 3 * 4 * 500
    expected = np.sqrt(size * np.log(3)) + np.sqrt(size * np.log(4))
    assert rd.bounds_from_gaps([0.1, 0.2, 0.3], 3, 0.1, 500).gap_free_order == pytest.approx(
        expected
    )


@pytest.mark.parametrize("p", [1, 1.5, 2, 10])
def test_prices_fall_with_the_level_even_where_a_chords_hazards_do_not(p):
    problem = rd.Problem([[0.5, 0.4], [0.4, 0.6]], rd.Lp([1, 4], p))
    setting = rd.Gaussian(sigma=0.1), 0, nodes_up_to(1e4), np.array([1e4])
    assert lemma_2.high_plays(choose_levels(problem, 1e4), *setting).drops.min() >= 0


def test_a_users_convex_preference_is_called_on_their_own_thread_only():
    callers = set()

    class SmoothMaximum(rd.Preference):
        monotone = True

        def score(self, columns):
            callers.add(threading.current_thread())
            return np.logaddexp.reduce(columns)

        def describe(self):
            return "a smooth maximum"

        def tangent(self, point):
            return np.exp(point) / np.exp(point).sum()

    problem = rd.Problem([[0.9, 0.8], [0.3, 0.4], [0.2, 0.5]], SmoothMaximum())
    assert rd.regret_bounds(problem, rd.Gaussian(sigma=0.1), 1_000).numerical.applies
    assert callers == {threading.current_thread()}
