"""The simulator against published values and against the plain algorithm."""

import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy import stats

import radius as rd
from baseline_simulator import final_regret
from radius.bandits.choosing import ready_policy
from radius.bandits.engine import Engine
from radius.bandits.environment import Environment
from radius.numerics.normals import NormalStream, standard_normals
from radius.paper import EPSILON_CONSTRAINT, LINEAR, NOISE

SMALL = [[0.8, 0.7], [0.3, 0.9], [0.6, 0.2]]


@pytest.mark.parametrize(
    ("preference", "noise", "policy", "mean", "error"),
    [
        (LINEAR, NOISE, "mvn-ts", 241.0, 0.6),
        (LINEAR, rd.Bernoulli(), "mvn-ts", 241.7, 0.7),
        (LINEAR, NOISE, "scalar-ts", 353.4, 0.6),
        (LINEAR, rd.Bernoulli(), "scalar-ts", 355.3, 0.7),
        (EPSILON_CONSTRAINT, NOISE, "mvn-ts", 656.2, 2.2),
        (EPSILON_CONSTRAINT, rd.Bernoulli(), "mvn-ts", 671.9, 3.1),
        (EPSILON_CONSTRAINT, NOISE, "scalar-ts", 1521.3, 1.4),
        (EPSILON_CONSTRAINT, rd.Bernoulli(), "scalar-ts", 1560.6, 1.5),
    ],
)
def test_paper_figure_6(preference, noise, policy, mean, error):
    run = rd.simulate(rd.paper.problem(preference), noise, policy, repetitions=400)
    assert abs(run.mean_regret - mean) < 3 * np.hypot(error, run.stderr)


def test_the_transform_gives_independent_standard_normals():
    rng = np.random.default_rng(0)
    draws = np.array([standard_normals(rng, (1_000,)) for _ in range(2_000)])
    assert stats.kstest(draws.ravel(), "norm").pvalue > 0.01
    assert (
        stats.binomtest((np.abs(draws) > 4).sum(), draws.size, 2 * stats.norm.sf(4)).pvalue > 0.01
    )
    sines, cosines = draws[:, :500].ravel(), draws[:, 500:].ravel()
    assert abs(np.corrcoef(sines**2, cosines**2)[0, 1]) < 0.004


@pytest.mark.parametrize("size", [901, 5_001])
def test_a_stream_gives_no_normals_twice_even_if_it_is_drawn_ahead(size):
    with ThreadPoolExecutor(1) as thread:
        stream, taken = NormalStream(np.random.default_rng(0), (size,), thread), []
        for count in [7, stream.most, 20, 20, 1] * 8:
            taken.extend(stream.take(count))
            thread.submit(int).result()  # by when the next block has been drawn
    assert len(np.unique(np.array(taken)[:, :4], axis=0)) == 8 * (48 + stream.most)
    assert np.std(taken) == pytest.approx(1, abs=0.003)
    assert stats.kstest(np.ravel(taken)[::50], "norm").pvalue > 0.01


@pytest.mark.parametrize("repetitions", [3, 300])
@pytest.mark.parametrize("policy", ["mvn-ts", "scalar-ts", "mvn-ts-known"])
def test_sorting_by_plays_leaves_each_option_its_own_posterior(policy, repetitions):
    problem, rng = rd.Problem(SMALL[::-1], EPSILON_CONSTRAINT), np.random.default_rng(0)
    noise = rd.Gaussian(sigma=[[0.1, 0.2], [0.3, 0.1], [0.2, 0.3]])
    environment, made = Environment(problem, noise), ready_policy(policy, problem, noise, None)
    luck = environment.luck(rng, 1200, repetitions)
    with ThreadPoolExecutor(1) as thread:
        engine = Engine(made, environment, repetitions, rng, thread)
        played = np.concatenate([engine.play(chunk) for chunk in np.split(luck, 8, axis=1)])
    # Known noise gives each place in the posterior its own basis, so it must stay unsorted.
    assert engine._options[0] == (0 if policy == "mvn-ts-known" else problem.gaps.argmin())
    seen = made.model.encode(played, environment.outcomes(played, luck))
    is_played = played[..., None] == engine._options
    weight = made.model.precision[:, None] + is_played.sum(axis=0)
    assert engine._posterior.spread == pytest.approx(weight**-0.5)
    assert engine._posterior.centre == pytest.approx((seen[..., None] * is_played).sum(1) / weight)


@pytest.mark.parametrize("way", ["step", "stride"])
@pytest.mark.parametrize(
    ("preference", "covariance", "policy"),
    [
        (LINEAR, NOISE.covariance * 8, "mvn-ts"),
        (rd.Chebyshev([1, 1]), None, "mvn-ts"),
        (rd.Custom(lambda x: x[..., 0] * x[..., 1]), NOISE.covariance, "mvn-ts"),
        (EPSILON_CONSTRAINT, None, "scalar-ts"),
    ],
)
def test_each_way_of_playing_has_the_distribution_of_the_plain_algorithm(
    way, preference, covariance, policy
):
    problem, runs, rng = rd.Problem(SMALL, preference), 3000, np.random.default_rng(1)
    noise = rd.Bernoulli() if covariance is None else rd.Gaussian(covariance)
    environment = Environment(problem, noise)
    made = ready_policy(policy, problem, noise, None)
    thread = ThreadPoolExecutor(1)
    engines = [Engine(made, environment, runs // 10, rng, thread) for _ in range(10)]
    regret = []
    for engine in engines:
        luck = environment.luck(rng, 80, runs // 10)
        leader = np.arange(runs // 10) % 3  # a wrong guess must cost time only
        played = engine.step(luck) if way == "step" else engine.stride(luck, leader, 9)
        regret.extend(problem.gaps[played].sum(axis=0))
    plain = final_regret(
        problem.means, problem.preference, covariance,
        scalarised=policy == "scalar-ts", horizon=80, repetitions=runs,
    )  # fmt: skip
    assert stats.ks_2samp(np.round(regret, 9), plain.round(9), method="asymp").pvalue > 0.005


def test_long_runs_that_change_their_way_have_the_plain_distribution():
    problem = rd.Problem(SMALL[::-1], LINEAR)  # so that the engine reorders them
    runs = [
        rd.simulate(problem, NOISE, "mvn-ts", 4000, 50, seed, checkpoints=10) for seed in range(12)
    ]
    plain = final_regret(problem.means, LINEAR, NOISE.covariance, horizon=4000, repetitions=600)
    ours = np.concatenate([run.final_regret for run in runs])
    assert stats.ks_2samp(ours.round(9), plain.round(9), method="asymp").pvalue > 0.01


@pytest.mark.parametrize(
    "preference",
    [rd.EpsilonConstraint(0, {1: 50}), rd.Custom(lambda x: x[..., 1] >= 50)],
)
def test_ties_are_broken_at_random(preference):
    problem = rd.Problem([[1, 0], [1, 0], [1, 50]], preference)  # no sample comes near 50
    plays = rd.simulate(problem, NOISE, horizon=1, repetitions=3000).plays.sum(axis=0)
    assert stats.chisquare(plays).pvalue > 0.01


def test_policies_meet_the_same_noise():
    problem = rd.Problem([[0.5, 0.5]])
    runs = [
        rd.simulate(problem, NOISE, policy, 3000, 5, estimates=True)
        for policy in ("mvn-ts", "scalar-ts")
    ]
    assert np.array_equal(runs[0].estimates, runs[1].estimates)
    assert runs[0].estimates[:, -1].std() > 0


def test_the_seed_alone_fixes_the_result():
    def regret(**options):
        return rd.simulate(
            rd.paper.problem(), NOISE, horizon=60, repetitions=1100, **options
        ).regret

    assert np.array_equal(regret(workers=1), regret(workers=2, estimates=True))
    assert np.array_equal(regret()[:, -1], regret(checkpoints=3)[:, -1])
    assert not np.array_equal(regret(), regret(seed=1))


def test_memory_does_not_grow_with_the_horizon():
    def peak(horizon):
        tracemalloc.start()
        rd.simulate(rd.Problem(SMALL), NOISE, horizon=horizon, repetitions=2, checkpoints=2)
        try:
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(1_000_000) < peak(1_000) + 8e6  # one number for each episode would add 16e6


def test_progress_rises_to_one():
    shares = []
    rd.simulate(rd.paper.problem(), NOISE, horizon=30, repetitions=900, progress=shares.append)
    assert shares == sorted(shares)
    assert shares[-1] == 1


def test_each_option_has_its_own_covariance():
    covariances = np.array([[[1, 0.9], [0.9, 1]], [[4, -2], [-2, 1]]])
    environment = Environment(rd.Problem(np.zeros((2, 2))), rd.Gaussian(covariances))
    luck = environment.luck(np.random.default_rng(0), 1, 100_000)[:, 0]
    for option, covariance in enumerate(covariances):
        outcomes = environment.outcomes(np.full(100_000, option), luck)
        assert np.cov(outcomes) == pytest.approx(covariance, abs=0.05)


def test_known_noise_posterior_is_that_of_section_4():
    prior = rd.Prior([0.5, 0.2], [[2, 0.3], [0.3, 0.5]])
    sampler = rd.Sampler(2, 2, noise=NOISE, prior=prior)
    outcomes = np.array([[0.9, 0.1], [0.4, 0.3], [0.8, 0.8]])
    for outcome in outcomes:
        sampler.observe(1, outcome)
    prior_precision, precision = np.linalg.inv(prior.covariance), np.linalg.inv(NOISE.covariance)
    covariance = np.linalg.inv(prior_precision + 3 * precision)
    mean = covariance @ (prior_precision @ prior.mean + precision @ outcomes.sum(axis=0))
    assert sampler.means == pytest.approx(np.array([prior.mean, mean]))
    assert sampler.spreads[1] == pytest.approx(np.sqrt(covariance.diagonal()))
    samples = np.array([sampler.propose().samples[1] for _ in range(5000)])
    assert np.cov(samples.T) == pytest.approx(covariance, abs=0.003)


def test_knowing_the_noise_lowers_the_regret():
    unit, known = (rd.simulate(rd.paper.problem(), NOISE, p) for p in ("mvn-ts", "mvn-ts-known"))
    assert known.mean_regret < unit.mean_regret / 2


def test_estimates_inside_their_balls_pick_the_winner():
    problem = rd.Problem(SMALL, LINEAR)
    run = rd.simulate(problem, rd.Gaussian(sigma=0.1), horizon=2000, estimates=True)
    inside = run.share_inside(rd.preference_radii(problem))
    assert (inside[0], inside[-1]) == (0, 1)
    assert (run.share_right() >= inside).all()
    assert run.spreads[:, -1, :, 0] == pytest.approx((run.plays + 1) ** -0.5)


def test_a_sampler_learns_and_its_picks_reveal_its_weights():
    problem, rng = rd.Problem(SMALL, LINEAR), np.random.default_rng(0)
    sampler, proposals = rd.Sampler(3, 2, LINEAR), []
    for _ in range(300):
        proposals.append(proposal := sampler.propose())
        sampler.observe(proposal.choice, rd.draw_outcome(problem, NOISE, proposal.choice, rng))
    assert sampler.plays.argmax() == 0
    agreement = rd.agreeing_weights(
        problem, [p.samples for p in proposals], [p.choice for p in proposals]
    )
    assert agreement.agreed.max() >= 299  # the true weights lie between grid points
    assert agreement.weights[agreement.closest, 0] == pytest.approx(0.4, abs=0.05)
    assert agreement.regret[199] == pytest.approx(sampler.plays @ problem.gaps, rel=0.02)
