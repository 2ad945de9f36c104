"""The verdict, the plan and the probability of being best, against textbook statistics."""

import numpy as np
import pandas as pd
import pytest
from scipy import integrate, stats

import radius as rd
from verdict_calibration import HARD_CASES, follow_plan


def runs(**options):
    rows = [(name, fold, x) for name, values in options.items() for fold, x in enumerate(values)]
    return pd.DataFrame(rows, columns=["name", "seed", "x"])


def judge(frame, **options):
    return rd.decide(frame, "x", runs=True, **options)


def summaries(means, spreads, counts, **options):
    frame = pd.DataFrame({"x": means, "sd": spreads, "n": counts})
    return rd.decide(frame, "x", sd={"x": "sd"}, count="n", **options)


def test_one_run_or_identical_runs_are_an_unknown_error():
    single = judge(runs(A=[1, 2, 3], B=[500]))
    assert (single.settled, single.verdict.more_runs.tolist()) == (False, [0, 2])
    identical = runs(A=[0.1] * 9, B=[0.7] * 9)
    assert not judge(identical).settled
    assert "declare it with `exact`" in repr(judge(identical))
    assert judge(identical, exact="x").settled


def test_a_spread_that_is_zero_or_blank_is_unknown():
    assert not summaries([1, 0], [0, 0], [2, 2]).settled
    blank = summaries([9, 5, 1], [np.nan, 0.1, 0.1], [1, 9, 9])
    assert (blank.best, blank.settled) == (("1",), False)
    assert summaries([2, 0], [1, 1], [1, 1]).verdict.p_best[0] == pytest.approx(
        stats.norm.cdf(2**0.5), abs=0.01
    )


def test_equal_means_of_a_noisy_column_are_a_caution():
    frame = runs(A=[1, 1, 1], B=[1, 1, 1]).assign(cost=[1.0] * 3 + [1.01] * 3)
    assert "give ranges={'x': (LO, HI)}" in judge(frame, minimize="cost", exact="cost").warnings[0]


def test_an_exact_column_must_not_vary():
    with pytest.raises(rd.InputError, match="differs between runs of A"):
        judge(runs(A=[1, 2], B=[3, 3]), exact="x")


def test_pairing_removes_what_the_folds_share():
    rng = np.random.default_rng(0)
    folds = rng.normal(0, 5, 8)
    frame = runs(A=folds + 1 + rng.normal(0, 0.1, 8), B=folds + rng.normal(0, 0.1, 8))
    apart, paired = judge(frame), judge(frame, pair="seed")
    assert (apart.settled, paired.settled) == (False, True)
    assert apart.verdict.p_best[0] < 0.8 < 0.999 < paired.verdict.p_best[0]
    with pytest.raises(rd.InputError, match="same seed"):
        judge(pd.concat([frame, frame]), pair="seed")


def test_summaries_give_the_verdict_of_their_runs():
    frame = runs(A=[0, 1, 2, 1.5], B=[-1, 0, 0.5])
    summary = frame.groupby("name").x.agg(["mean", "std", "count"])
    from_runs, from_summary = judge(frame).verdict, summaries(*summary.to_numpy().T).verdict
    assert from_summary.more_runs.tolist() == from_runs.more_runs.tolist()


def test_a_threshold_can_keep_it_open():
    verdict = judge(runs(A=[10, 11, 12], B=[0, 0.1, 0.2]), require="x >= 10").verdict
    assert (verdict.settled, verdict.open_thresholds, len(verdict.open_rivals)) == (False, ["x"], 0)
    assert verdict.more_runs[0] > verdict.more_runs[1] == 0


def test_a_near_tie_needs_an_indifference_margin():
    near_tie = [1, 0.9999, 0], [0.1] * 3, [30] * 3
    assert "No practical number" in repr(summaries(*near_tie))
    assert summaries(*near_tie, indifference=0.1).settled


def test_p_best_against_integration():
    a, b = stats.t(4, 1, 1 / 5**0.5), stats.t(7, 0.6, 2 / 8**0.5)
    expected = integrate.quad(lambda x: a.pdf(x) * b.cdf(x), -np.inf, np.inf)[0]
    assert summaries([1, 0.6], [1, 2], [5, 8]).verdict.p_best[0] == pytest.approx(
        expected, abs=0.01
    )

    a, b = stats.beta(5, 2), stats.beta(3, 3)
    expected = integrate.quad(lambda x: a.pdf(x) * b.cdf(x), 0, 1)[0]
    p_best = judge(runs(A=[1, 1, 1, 1, 0], B=[1, 0, 1, 0])).verdict.p_best
    assert p_best == pytest.approx([expected, 1 - expected], abs=0.01)


@pytest.mark.parametrize("count", [4, 200])
def test_paired_p_best_is_that_of_the_differences(count):
    rng = np.random.default_rng(1)
    a = rng.normal(size=count)
    b = a + rng.normal(0, 0.3, count)
    expected = stats.ttest_rel(a, b, alternative="less").pvalue
    assert judge(runs(A=a, B=b), pair="seed").verdict.p_best[0] == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize(
    ("means", "spreads"), [([0.998, 0.991], [0.001, 0.001]), ([0.004, 0.001], [1e-4, 1e-4])]
)
def test_steady_shares_are_not_taken_for_0_1_outcomes(means, spreads):
    assert summaries(means, spreads, [5, 5]).settled


def test_summaries_of_0_1_outcomes_settle_a_missed_threshold_rarely():
    """The exact chance, over all counts of successes, that a rate of 0.1 passes for under 0.099."""
    wrong = 0
    for k in range(1, 8):
        spread = np.std(np.arange(60) < k, ddof=1)
        frame = pd.DataFrame({"x": [k / 60], "sd": [spread], "n": [60]})
        options = {"sd": {"x": "sd"}, "count": "n", "require": "x <= 0.099"}
        wrong += stats.binom.pmf(k, 60, 0.1) * rd.decide(frame, minimize="x", **options).settled
    assert wrong <= 0.025


@pytest.mark.parametrize(("shared", "settled"), [(4, False), (5, True)])
def test_pairing_needs_half_of_the_runs_to_be_shared(shared, settled):
    rng = np.random.default_rng(0)
    level = rng.normal(0, 5, 10)
    frame = runs(A=level + 1, B=level + rng.normal(0, 0.01, 10))
    frame.loc[10 + shared :, "seed"] += 100
    assert judge(frame, pair="seed").settled == settled


def test_zeros_alone_do_not_show_the_unit_of_a_0_1_column():
    def verdict(zero, limit, **options):
        frame = runs(A=[90, 91, 90.5], B=[70, 71, 70.5]).assign(crash=zero)
        return judge(frame, require=f"crash <= {limit}", **options).verdict

    assert (verdict(0, 5).settled, verdict(0, 5).more_runs) == (False, None)
    plans = [verdict("0%", 5).more_runs, verdict(0, 0.05, ranges={"crash": (0, 1)}).more_runs]
    assert plans[0][0] == plans[1][0] > np.log(0.05) / np.log(0.95)


def test_a_plan_has_a_reserve_and_starts_small():
    means, spreads, counts = [1, 0.8, 0.2], [0.5, 0.3, 0.9], np.array([4, 3, 5])
    verdict = summaries(means, spreads, counts).verdict
    assert verdict.next_runs.tolist() == [5, 5, 5]
    assert summaries(means, spreads, counts + verdict.more_runs // 2).settled
    assert not summaries(means, spreads, counts + verdict.more_runs // 5).settled


def test_one_plan_usually_settles():
    outcomes = list(filter(None, (follow_plan(seed, "normal") for seed in range(40))))
    assert np.mean(outcomes, axis=0)[0] >= 0.7


@pytest.mark.parametrize("case", HARD_CASES)
def test_wrong_verdicts_are_rare(case):
    trials = 12 if "looks" in case else 40
    assert sum(map(HARD_CASES[case], range(trials))) <= 0.13 * trials


def test_a_near_tie_gets_the_margin_that_is_already_settled():
    near_tie = [1, 0.9999, 0], [0.1] * 3, [30] * 3
    margin = summaries(*near_tie).verdict.findings[-2].indifference
    assert margin == "5.2%"
    assert summaries(*near_tie, indifference=margin).settled
    assert not summaries(*near_tie, indifference="5.1%").settled


def test_a_leader_on_its_threshold_is_followed_by_the_best_that_surely_meets_it():
    frame = runs(A=[0.94, 0.96, 0.9501], B=[0.99, 0.991, 0.989], C=[0.999, 0.998, 0.9985])
    frame = frame.assign(t=np.repeat([1, 2, 3], 3))
    decision = rd.decide(frame, minimize="t", exact="t", require="x >= 0.95", runs=True)
    assert "surely meets every threshold is B" in repr(decision)


def test_the_winner_comes_from_the_shared_folds():
    frame = runs(A=[90, 85.1, 88, 92.1], B=[91, 86, 89.1, 93, 70])
    decision = judge(frame, pair="seed")
    assert (judge(frame).best, decision.best, decision.settled) == (("A",), ("B",), True)
    assert np.diff(decision.measured.means.ravel()) == pytest.approx([0.975])


def test_several_identical_runs_borrow_their_rivals_spread():
    old = [210, 209, 210, 211, 210]
    assert judge(runs(old=old, new=[240.5] * 3)).settled
    assert not judge(runs(old=old, new=[211] * 5)).settled
    assert not judge(runs(old=old, new=[240.5] * 2)).settled
