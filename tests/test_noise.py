"""Each noise draws its own outcomes, and a bound refuses a law that it does not know."""

import tracemalloc

import joblib
import numpy as np
import pandas as pd
import pytest

import radius as rd

PROBLEM = rd.Problem([[0.7, 0.6], [0.3, 0.4]])


class Described(rd.Noise):
    def covariances(self, problem):
        return np.broadcast_to(np.eye(2) * 0.01 / 3, (2, 2, 2))

    def sub_gaussian(self, problem):
        return 0.1

    def describe(self):
        return "uniform noise"


class Uniform(Described):
    def luck(self, rng, shape):
        return rng.uniform(-0.1, 0.1, shape)

    def outcomes(self, means, luck, played):
        return means + luck


def draws(noise, rng, count=2_000):
    return np.array([rd.draw_outcome(PROBLEM, noise, 0, rng) for _ in range(count)])


def test_a_noise_draws_its_own_outcomes():
    errors = draws(Uniform(), np.random.default_rng(0)) - PROBLEM.means[0]
    assert 0.099 < np.abs(errors).max() < 0.1
    run = rd.simulate(PROBLEM, Uniform(), horizon=2_000, repetitions=200, estimates=True)
    expected = 0.1 / 3**0.5 / run.plays[:, 0].mean() ** 0.5
    assert run.estimates[:, -1, 0].std(axis=0) == pytest.approx(expected, rel=0.2)


def test_a_noise_that_cannot_draw_or_draws_nonsense_is_refused():
    with pytest.raises(rd.InputError, match="draws its own outcomes"):
        rd.simulate(PROBLEM, Described())
    for outcomes in (lambda *_: np.zeros(1), lambda _, means, *__: means * np.nan):
        with pytest.raises(rd.InputError, match="finite, and of the shape"):
            rd.simulate(PROBLEM, type("Odd", (Uniform,), {"outcomes": outcomes})())


@pytest.mark.parametrize("noise", [Uniform(), type("Clipped", (rd.Gaussian,), {})(sigma=0.1)])
def test_only_the_papers_bounds_hold_for_any_law(noise):
    bounds = rd.regret_bounds(PROBLEM, noise)
    assert bounds.theorem_1.applies
    assert (bounds.numerical.applies, bounds.lai_robbins.applies) == (False, False)
    assert bounds.numerical.value == bounds.trivial.value


@pytest.mark.parametrize("kind", ["MT19937", "PCG64", "Philox", "SFC64"])
def test_any_generator_gives_normal_noise(kind):
    outcomes = draws(rd.Gaussian(sigma=1), np.random.Generator(getattr(np.random, kind)(0)))
    assert outcomes.mean(axis=0) == pytest.approx(PROBLEM.means[0], abs=0.08)
    assert outcomes.std(axis=0) == pytest.approx(1, abs=0.06)


def test_each_option_and_objective_may_have_its_own_sigma():
    noise = rd.Gaussian(sigma=[[0.1, 2], [5, 5]])
    assert draws(noise, np.random.default_rng(0)).std(axis=0) == pytest.approx([0.1, 2], rel=0.06)
    assert noise.covariances(PROBLEM)[0] == pytest.approx(np.diag([0.01, 4]))


def test_a_sampler_takes_bernoulli_outcomes_only_and_learns_them_gradually():
    sampler = rd.Sampler(2, 2, noise=rd.Bernoulli())
    with pytest.raises(rd.InputError, match="0 or 1"):
        sampler.observe(0, [5, -1])
    sampler.observe(0, [1, 0])
    assert sampler.plays.tolist() == [1, 0]
    # A prior of variance 1, and one outcome of variance 1/4.
    assert (sampler.means[0, 0], sampler.spreads[0, 0]) == pytest.approx((0.8, 0.2**0.5))


def test_a_sampler_follows_the_labels_of_an_outcome():
    sampler = rd.Sampler(1, ["speed", "cost"])
    sampler.observe(0, pd.Series({"cost": 2, "speed": 8}))
    assert sampler.means.tolist() == [[4, 1]]


@pytest.mark.parametrize("backend", ["multiprocessing", "threading"])
def test_any_joblib_backend_gives_the_same_result(backend):
    problem = rd.paper.problem(rd.Custom(lambda x: x.min(axis=-1)))
    study = {"horizon": 20, "repetitions": 1_100}
    with joblib.parallel_config(backend):
        spread = rd.simulate(problem, rd.paper.NOISE, **study, workers=2)
    assert np.array_equal(spread.regret, rd.simulate(problem, rd.paper.NOISE, **study).regret)


def peak_bytes(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_the_noise_of_a_wide_table_of_summaries_takes_no_more_memory_than_the_table():
    frame = pd.DataFrame(np.random.default_rng(0).random((2_500, 100))).assign(sd=0.1, n=5)
    decision = rd.decide(frame, sd=dict.fromkeys(map(str, range(100)), "sd"), count="n")
    assert peak_bytes(lambda: decision.noise.sub_gaussian(decision.problem)) < 2e7
    assert peak_bytes(lambda: decision.verdict) < 1e8  # K × d × d numbers take 2e8


def test_covariances_past_the_limit_are_refused_and_the_verdict_does_without():
    runs = pd.DataFrame(np.random.default_rng(0).random((10_200, 100)))
    runs.iloc[:2] = [[1e3], [999]]
    decision = rd.decide(
        runs.assign(name="o" + (runs.index // 2).astype(str)), range(100), runs=True
    )
    with pytest.raises(rd.InputError, match="50,000,000 numbers, which is the limit"):
        decision.noise  # noqa: B018
    assert decision.verdict.p_best[0] > 0.5
