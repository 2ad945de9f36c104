"""Single rules of the noises, the posteriors and a simulation's figures."""

import os
import signal

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import radius as rd
from radius.bandits.environment import Environment
from radius.bandits.posterior import Posterior
from radius.bandits.sights import Sights, quickest_sights
from radius.bandits.thompson import POLICIES, Chooser, UnitNoiseSampling

PROBLEM = rd.Problem([[0.7, 0.6], [0.3, 0.4]])
NOISE = rd.Gaussian(sigma=0.3)


def test_the_standard_error_is_that_of_a_sample():
    run = rd.simulate(PROBLEM, NOISE, horizon=50, repetitions=4)
    assert 0 < run.stderr == pytest.approx(stats.sem(run.final_regret))


def test_an_estimate_is_inside_its_ball_only_if_every_objective_is():
    run = rd.simulate(PROBLEM, NOISE, horizon=30, repetitions=5, estimates=True)
    furthest = np.abs(run.estimates - PROBLEM.means).max(axis=-1)
    assert np.array_equal(run.inside(rd.preference_radii(PROBLEM)), furthest < 0.15)


def test_a_prior_given_without_a_noise_meets_unit_noise():
    sampler = rd.Sampler(1, 1, prior=rd.Prior(2, [[3]]))
    sampler.observe(0, [6])
    precision = 1 / 3 + 1
    assert sampler.means[0, 0] == pytest.approx((2 / 3 + 6) / precision)
    assert sampler.spreads[0, 0] == pytest.approx(precision**-0.5)


def test_an_objective_without_noise_is_learnt_in_one_play():
    sampler = rd.Sampler(1, 2, noise=rd.Gaussian([[1, 0], [0, 0]]))
    sampler.observe(0, [0.8, 0.8])
    assert sampler.means[0] == pytest.approx([0.4, 0.8])
    assert sampler.spreads[0] == pytest.approx([0.5**0.5, 0], abs=1e-6)


def test_scalar_ts_refuses_an_outcome_that_has_no_score():
    problem = rd.Problem(PROBLEM.means, rd.Custom(lambda x: np.sqrt(x).sum(axis=-1)))
    with pytest.raises(rd.InputError, match="an outcome scored NaN"):
        rd.simulate(problem, rd.Gaussian(sigma=1), "scalar-ts", horizon=20, repetitions=5)


def test_the_sub_gaussian_sigma_is_the_largest_of_any_objective():
    assert rd.Gaussian([[0.01, 0], [0, 0.25]]).sub_gaussian(PROBLEM) == 0.5
    assert rd.Gaussian(sigma=[[0.1, 0.2], [0.5, 0.3]]).sub_gaussian(PROBLEM) == 0.5


@pytest.mark.parametrize("objectives", [3, 4, 5])
def test_perfectly_correlated_noise_moves_all_objectives_together(objectives):
    problem, noise = rd.Problem(np.zeros((1, objectives))), rd.Gaussian.correlated(1, 1, objectives)
    outcome = rd.draw_outcome(problem, noise, 0, np.random.default_rng(0))
    assert 0 != outcome[0] == pytest.approx(outcome, abs=1e-6)


@pytest.mark.parametrize(
    ("noise", "released"),
    [
        (rd.paper.NOISE, [0.399005, 0.310412, 1.115892, 0.645508]),
        (rd.Gaussian(sigma=0.1), [0.517971, 0.421911, 0.891461, 0.580934]),
        (rd.Bernoulli(), [0, 1, 1, 1]),
    ],
)
def test_a_saved_game_meets_the_outcomes_that_it_met_in_0_1_0(noise, released):
    problem, rng = rd.paper.problem(), np.random.default_rng(0)
    outcomes = [rd.draw_outcome(problem, noise, pick, rng) for pick in (0, 8)]
    assert np.ravel(outcomes) == pytest.approx(released, abs=1e-5)


def test_an_outcome_with_a_misspelt_label_is_refused():
    with pytest.raises(rd.InputError, match="labelled"):
        rd.Sampler(2, ["taste", "calm"]).observe(0, pd.Series({"Calm": 1.0, "taste": 0.0}))


@pytest.mark.parametrize("shape", [(3000,), (30, 100)])
def test_a_tie_is_drawn_among_the_tied_options_of_its_own_repetition(shape):
    problem = rd.Problem(np.ones((3, 2)), rd.EpsilonConstraint(1, {0: 0.5}))
    clear = [[1, 0.2], [1, 0.9], [0, 5]]
    tied = [[0, 5], [1, -1], [0, 7]]  # the option that meets the threshold scores below the floor
    rng = np.random.default_rng(0)
    is_tied = rng.random(shape) < 0.5
    samples = np.moveaxis(np.where(is_tied[..., None, None], tied, clear), -1, 0)
    played = Chooser(problem.preference).pick(samples, rng)
    assert (played[~is_tied] == 1).all()
    first, second, third = np.bincount(played[is_tied], minlength=3)
    assert second == 0
    assert stats.chisquare([first, third]).pvalue > 0.01


def test_a_subclass_does_not_take_its_parents_name():
    type("Mine", (UnitNoiseSampling,), {})
    assert POLICIES["mvn-ts"] is UnitNoiseSampling


@pytest.mark.parametrize("name", ["mvn-ts", "scalar-ts"])
@pytest.mark.parametrize("preference", [rd.paper.LINEAR, rd.paper.EPSILON_CONSTRAINT])
@pytest.mark.parametrize(
    "noise", [rd.paper.NOISE, rd.Bernoulli(), rd.Gaussian(sigma=np.arange(1, 21).reshape(10, 2))]
)
def test_outcomes_worked_out_beforehand_are_those_of_the_plain_way(name, preference, noise):
    problem, rng = rd.paper.problem(preference), np.random.default_rng(0)
    policy, environment = POLICIES[name](problem, noise, None), Environment(problem, noise)
    luck, played = environment.luck(rng, 4, 7), rng.integers(10, size=7)
    cells = Posterior(policy.model.precision, 7).cells_of(played)
    options = rng.permutation(10)
    quick, plain = (way(policy, environment, 7, options) for way in (quickest_sights, Sights))
    assert type(quick) is not Sights
    expected = policy.model.encode(played, environment.outcomes(options[played], luck[:, 2]))
    for way in (quick, plain):
        assert way.seen(way.rows(luck)[2], played, cells) == pytest.approx(expected.ravel())


def test_ctrl_c_raises_nothing_in_a_worker():
    parent = os.getpid()

    def own(x):
        assert os.getpid() == parent or signal.getsignal(signal.SIGINT) == signal.SIG_DFL
        return x.min(axis=-1)

    problem = rd.paper.problem(rd.Custom(own))
    assert len(rd.simulate(problem, NOISE, horizon=5, repetitions=1_100, workers=2).plays) == 1_100
