"""Single rules of docs/deciding.md, against textbook statistics."""

import numpy as np
import pandas as pd
import pytest
from scipy import integrate, stats

import radius as rd

UNIT = {"x": (0, 1)}


def runs(**options):
    """Each option's runs are values of x, or pairs of x and y."""
    rows = [
        (name, fold, *np.atleast_1d(values).astype(float))
        for name, own in options.items()
        for fold, values in enumerate(own)
    ]
    return pd.DataFrame(rows, columns=["name", "fold", "x", "y"][: len(rows[0])])


def judge(frame, maximize="x", **options):
    ranges = dict.fromkeys(np.atleast_1d(maximize).tolist(), (0, 1))
    return rd.decide(frame, maximize, runs=True, ranges=ranges, **options)


def summaries(means, spreads, counts, **options):
    frame = pd.DataFrame({"x": means, "sd": spreads, "n": counts})
    return rd.decide(frame, "x", sd={"x": "sd"}, count="n", **options)


def student(values, alpha):
    return stats.t.interval(1 - 2 * alpha, len(values) - 1, np.mean(values), stats.sem(values))


def clopper_pearson(values, alpha):
    return stats.binomtest(int(sum(values)), len(values)).proportion_ci(1 - 2 * alpha)


def settles_just_from(margin, frame, *arguments, **options):
    """Say whether this is the least indifference margin that settles the choice."""
    below, above = (
        judge(frame, *arguments, indifference=margin * factor, **options).settled
        for factor in (1 - 1e-6, 1 + 1e-6)
    )
    return above and not below


def chance_of_exceeding(first, second):
    return integrate.quad(lambda x: first.pdf(x) * second.cdf(x), *first.interval(1 - 1e-4))[0]


def test_paired_differences_are_tested_at_their_own_level():
    a, b = np.array([0.5, 0.7, 0.6, 0.9]), np.array([0.45, 0.6, 0.62, 0.8])
    frame = runs(A=a, B=b, C=b - 5)
    assert settles_just_from(-student(a - b, 0.05 / (3 * 4))[0], frame, pair="fold")


def test_a_paired_plan_runs_both_options_on_every_new_fold():
    a, b = np.array([0.5, 0.7, 0.6, 0.9]), np.array([0.45, 0.6, 0.62, 0.8])
    n = np.arange(4, 100)
    lower = (a - b).mean() - stats.t.isf(0.05 / 6, n - 1) * (a - b).std(ddof=1) / n**0.5
    more = judge(runs(A=a, B=b), pair="fold").verdict.more_runs
    assert more.tolist() == [(lower > 0).argmax()] * 2


def test_pairing_leaves_0_1_outcomes_their_exact_intervals():
    a, b, alpha = [1, 1, 1, 1, 1, 0], [0, 0, 0, 1, 0, 0], 0.05 / 6
    margin = clopper_pearson(b, alpha).high - clopper_pearson(a, alpha).low
    assert settles_just_from(margin, runs(A=a, B=b), pair="fold")


def test_pairing_does_not_make_an_unknown_error_known():
    assert not judge(runs(A=[0.9] * 4, B=[0.1, 0.11, 0.12, 0.1]), pair="fold").settled


def test_a_score_with_one_unknown_error_has_an_unknown_error():
    frame = runs(
        A=[(0.9, 0.8), (0.91, 0.8), (0.92, 0.8)], B=[(0.1, 0.2), (0.11, 0.21), (0.12, 0.2)]
    )
    assert not judge(frame, ["x", "y"]).settled


def test_a_0_1_column_keeps_its_own_interval_in_a_weighted_score():
    a, b = np.array([[0.7, 0.8, 0.9, 0.6], [1, 1, 1, 0]]), np.array([[5, 6, 7, 4], [0, 10, 0, 0]])
    b, alpha = b / 10, 0.05 / 8
    in_x = student(b[0], alpha)[1] - student(a[0], alpha)[0]
    in_y = clopper_pearson(b[1], alpha).high - clopper_pearson(a[1], alpha).low
    frame = runs(A=a.T, B=b.T)
    assert settles_just_from(0.75 * in_x + 0.25 * in_y, frame, ["x", "y"], weights=[3, 1])


@pytest.mark.parametrize("preference", ["chebyshev", "ideal-point"])
def test_the_winners_worst_corner_meets_the_rivals_best(preference):
    a, b = [0.7, 0.8, 0.9, 0.6], [0.5, 0.6, 0.7, 0.45]
    margin = student(b, 0.05 / 4)[1] - student(a, 0.05 / 4)[0]
    assert settles_just_from(margin, runs(A=a, B=b), preference=preference)


def test_a_rival_that_surely_misses_a_threshold_is_beaten_whatever_its_score():
    frame = runs(A=[(0.1, 1), (0.2, 1.1), (0.3, 1.2)], B=[(0.7, 9), (0.8, 9.1), (0.9, 9.2)])
    decision = judge(frame, require="y <= 5")
    assert (decision.best, decision.settled) == (("A",), True)


def test_an_exact_value_on_its_threshold_surely_meets_it():
    frame = runs(A=[(0.9, 5), (0.91, 5), (0.92, 5)], B=[(0.1, 2), (0.11, 2), (0.12, 2)])
    assert judge(frame, require="y <= 5", exact="y").settled


def test_an_unknown_error_at_a_threshold_asks_for_a_third_run():
    frame = runs(A=[(0.9, 3), (0.901, 3)], B=[(0.1, 2), (0.11, 2.1), (0.12, 2.2)])
    assert judge(frame, require="y <= 5").verdict.more_runs.tolist() == [1, 0]


def test_open_rivals_come_in_the_order_of_their_upper_limits():
    verdict = summaries([5, 4.9, 3, 4], [1, 1, 9, 4], [9] * 4).verdict
    assert verdict.open_rivals.tolist() == [2, 3, 1]


def test_a_spread_given_with_one_run_gets_the_normal_interval():
    verdict = summaries([7, 2], [0.5, 0.5], [1, 1], ranges=UNIT).verdict
    expected = stats.norm.interval(1 - 0.05 / 2, 7, 0.5)
    assert (verdict.low[0, 0], verdict.high[0, 0]) == pytest.approx(expected)


def test_repeated_looks_leave_no_share_of_the_error_for_a_single_run():
    table = [12, 2], [1, 1], [1, 1]
    assert summaries(*table).settled
    assert not summaries(*table, sequential=True).settled


def test_a_long_plan_is_still_the_fewest_runs():
    spreads, n = np.array([1, 2]), np.arange(5, 1200)[:, None]
    widths = stats.t.isf(0.05 / 4, n - 1) * spreads / np.sqrt(n)
    first, second = np.nonzero(np.add.outer(*widths.T) <= 0.3)
    assert summaries([5.3, 5], spreads, [5, 5]).verdict.more_runs.sum() == (first + second).min()


def test_a_0_1_column_may_come_in_any_unit():
    outcomes = np.array([1, 1, 0, 1, 0])
    verdict = rd.decide(runs(A=7 * outcomes, B=[0, 7]), "x", runs=True, ranges=UNIT).verdict
    expected = 7 * np.array(clopper_pearson(outcomes, 0.05 / 4))
    assert [verdict.low[0, 0], verdict.high[0, 0]] == pytest.approx(expected)


def test_a_mean_that_no_count_of_successes_gives_is_not_of_0_1_outcomes():
    verdict = summaries([0.55, 0.55], [0.51, 0.51], [10, 10], ranges=UNIT).verdict
    expected = stats.t.interval(1 - 0.05 / 2, 9, 0.55, 0.51 / 10**0.5)
    assert (verdict.low[0, 0], verdict.high[0, 0]) == pytest.approx(expected)


def test_p_best_lends_an_unknown_spread_that_of_the_others():
    expected = chance_of_exceeding(stats.t(8, 3.4, 1 / 3), stats.t(8, 3, 1 / 3))
    p_best = summaries([3.4, 3], [np.nan, 1], [9, 9]).verdict.p_best
    assert p_best[0] == pytest.approx(expected, abs=0.01)


def test_p_best_is_split_among_tied_options():
    frame = runs(A=[0.7, 0.7], B=[0.7, 0.7], C=[0.2, 0.2])
    assert judge(frame, exact="x").verdict.p_best.tolist() == [0.5, 0.5, 0]


def test_p_best_follows_the_correlation_between_objectives():
    errors = np.random.default_rng(0).multivariate_normal([0, 0], [[1, -0.9], [-0.9, 1]], (2, 8))
    a, b = errors - errors.mean(axis=1, keepdims=True) + [[[3.1]], [[3]]]
    scores = [stats.t(7, x.mean(), stats.sem(x.mean(axis=1))) for x in (a, b)]
    p_best = judge(runs(A=a, B=b), ["x", "y"]).verdict.p_best
    assert p_best[0] == pytest.approx(chance_of_exceeding(*scores), abs=0.01)


def test_a_tables_noise_is_the_sample_covariance_or_else_the_default():
    a = np.array([[0.7, 0.2], [0.8, 0.5], [0.95, 0.6]])
    decision = judge(runs(A=a, B=[(0.3, 0.4)]), ["x", "y"])
    assert decision.noise.covariance == pytest.approx(np.array([np.cov(a.T), 0.1**2 * np.eye(2)]))


def test_means_that_differ_by_rounding_alone_do_not_dominate():
    assert judge(runs(A=[0.1 + 0.2] * 2, B=[0.3] * 2)).pareto.all()


@pytest.mark.parametrize(("apart", "within"), [(3.9, True), (4.1, False)])
def test_a_range_is_within_the_noise_while_two_standard_errors_overlap(apart, within):
    a, b = [(10, 50), (12, 51)], [(10 + apart, 5), (12 + apart, 6)]  # x has standard errors of 1
    notes = rd.decide(runs(A=a, B=b), ["x", "y"], runs=True).notes
    assert any("range of x is within the noise" in note for note in notes) == within
