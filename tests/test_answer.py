"""The short answer: its condition, its failures, its length and its exit code."""

import shlex

import numpy as np
import pandas as pd
import pytest

import radius as rd
from radius.cli import main
from radius.report import html_report

THREE = {"m": list("ABC"), "acc": [80, 88, 90], "ms": [20, 40, 100]}


@pytest.fixture
def analyze(tmp_path, capsys):
    def analyze(table, flags):
        pd.DataFrame(table).to_csv(tmp_path / "t.csv", index=False)
        status = main(["analyze", str(tmp_path / "t.csv"), *shlex.split(flags)])
        return status, capsys.readouterr().out.splitlines()

    return analyze


def repeated(**options):
    return pd.DataFrame([(name, x) for name, xs in options.items() for x in xs], columns=["m", "x"])


def test_the_first_line_gives_the_rates_at_which_the_winner_wins(analyze):
    _, lines = analyze(THREE, "--max acc --min ms")
    assert lines[0] == "B is best if 1 of acc is worth 2.5 to 30 of ms; below that A, above it C."
    winners = [rd.decide(THREE, score=f"acc - ms/{rate}").best for rate in (2.4, 2.6, 29, 31)]
    assert winners == [("A",), ("B",), ("B",), ("C",)]


def test_two_options_in_conflict_get_their_break_even_rate(analyze):
    _, lines = analyze({"m": ["A", "B"], "acc": [80, 88], "ms": [20, 40]}, "--max acc --min ms")
    assert lines[0] == "A and B tie if 1 of acc is worth 2.5 of ms; below that A, above it B."


def test_the_printed_score_gives_the_same_winner_without_a_condition(analyze):
    _, lines = analyze(THREE, "--max acc --min ms")
    advice = next(line for line in lines if "your own rate" in line)
    assert analyze(THREE, advice.partition("give ")[2])[1][0] == "Best: B."
    assert any(line.startswith("With --score 'acc - 0.125*ms', B stays best") for line in lines)


@pytest.mark.parametrize("family", ["linear", "chebyshev", "ideal-point", "lp"])
def test_dominated_and_infeasible_options_never_affect_the_winner(family):
    for seed in range(25):
        rng = np.random.default_rng(seed)
        own = np.column_stack([rng.random((4, 3)), np.ones(4)])
        dominated, infeasible = own[:2] - [9, 1, 0.1, 0] * rng.random((2, 4)), [[50, -9, 3, -1]]
        options = {"require": "3 >= 0", "preference": family, "weights": rng.random(3) + 0.1}
        before, after = (
            rd.decide(table, ["0", "1", "2"], **options)
            for table in (own, np.vstack([own, dominated, infeasible]))
        )
        assert before.champion == after.champion


def test_a_choice_that_only_the_scale_made_is_not_settled():
    noise = np.tile([-0.001, 0, 0.001], 2)
    table = {"m": list("aaabbb"), "acc": np.repeat([0.95, 0.5], 3) + noise}
    table["ms"] = np.repeat([100, 99], 3) - noise

    def verdict(weights, **options):
        return rd.decide(table, "acc", "ms", runs=True, weights=weights, **options).verdict

    assert (verdict([1, 2]).settled, verdict([1, 2]).runs_suffice) == (False, True)
    assert verdict([2, 1]).settled
    assert verdict([1, 2], ranges={"acc": (0.5, 0.95), "ms": (99, 100)}).settled
    table["ms"] = table["ms"] - 99.5
    assert not verdict([2, 1]).settled


def test_the_example_brings_its_trade_off_and_is_settled():
    decision = rd.decide("compressors")
    assert (decision.best, decision.settled, decision.cautions) == (("zlib 6",), True, [])


STEADY = [0.900, 0.902, 0.898, 0.901]


@pytest.mark.parametrize("word", ["OOM", "timeout", "did not finish", "inf"])
def test_an_option_that_fails_too_often_cannot_win(analyze, word):
    table = repeated(steady=STEADY, flaky=[0.93, word, 0.931, 0.929])
    _, lines = analyze(table, "--runs --max x")
    assert lines[0] == "Best: steady."
    assert lines[1].startswith("flaky failed 1 of 4 runs, so it cannot win")
    _, lines = analyze(table, "--runs --max x --failures 25%")
    assert lines[:2] == ["Best: flaky.", "flaky failed 1 of 4 runs, which its means leave out."]


@pytest.mark.parametrize(("failed", "settled", "status"), [(1, False, 3), (3, True, 1)])
def test_failures_that_may_be_bad_luck_settle_nothing(analyze, failed, settled, status):
    table = repeated(steady=STEADY, flaky=[0.93, 0.931, 0.929] + failed * ["OOM"])
    assert rd.decide(table, "x", runs=True).settled == settled
    assert rd.decide(table, minimize="x", runs=True).settled
    assert analyze(table, "--runs --max x --expect flaky")[0] == status


@pytest.mark.parametrize(
    ("column", "good", "bad"),
    [
        ("exit_code", 0, 1),
        ("Return Code", 0, -9),
        ("status", "no error", "TIMED_OUT"),
        ("status", 200, 503),
        ("status", "ok", "error: file not found"),
        ("state", "ok", "not ok"),
    ],
)
def test_an_exit_code_or_a_status_can_report_a_failure(column, good, bad):
    table = repeated(ok=STEADY, broken=[5, 5.1, 5.2]).assign(**{column: 4 * [good] + 3 * [bad]})
    assert rd.decide(table, "x", runs=True).best == ("ok",)
    assert rd.decide(table, "x").best == ("ok",)


def test_if_all_fail_too_often_all_stay():
    decision = rd.decide(repeated(a=[1, 1.1, "crash"], b=[7, 7.1, "crash"]), "x", runs=True)
    assert (decision.verdict.runs_suffice, decision.settled) == (True, False)
    assert (decision.best, [each.is_barred for each in decision.failures]) == (("b",), [False] * 2)


@pytest.mark.parametrize("gap", ["", "NA", "-"])
def test_blank_runs_leave_a_champion_unsettled(gap):
    decision = rd.decide(repeated(a=[*STEADY, gap], b=[0.1, 0.11, 0.12]), "x", runs=True)
    assert (decision.best, decision.settled, decision.verdict.runs_suffice) == (("a",), False, True)
    assert not decision.failures


def test_a_settled_answer_says_what_the_runs_could_have_missed(analyze):
    table = repeated(a=[10.0, 10.1, 9.9, 10.0], b=[9.0, 9.1, 8.9, 9.0])
    _, lines = analyze(table, "--runs --max x")
    assert "Runner-up: b, behind by 1 of x (10%)." in lines
    assert any("hits 53% of runs. One more run with x below 5 would" in line for line in lines)


@pytest.mark.parametrize(("slower", "status"), [(0.008, 0), (0.05, 3), (0.2, 1), (-0.2, 0)])
def test_a_gate_on_at_most_5_percent_slower(analyze, slower, status):
    noise = np.linspace(-0.02, 0.02, 10)
    table = repeated(main=1 + noise, pr=1 + slower + noise)
    assert analyze(table, "--runs --min x --expect pr --indifference 5%")[0] == status
    assert analyze(table, "--runs --min x --expect pr --indifference 0.05")[0] == status
    assert analyze(table, "--runs --min x --expect nobody")[0] == 2


def test_the_answer_is_short_however_much_there_is_to_say(analyze):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.random((400, 4)), columns=list("abcd")).astype(object)
    table = table.assign(m=[f"m{at % 40}" for at in range(400)], fold=np.arange(400) // 40, e=1.0)
    table.loc[rng.choice(400, 30), "a"], table.loc[rng.choice(400, 30), "b"] = "OOM", ""
    flags = "--runs --pair fold --max a --max b --min c --max e --require 'd >= 0.45'"
    short, full = analyze(table, flags)[1], analyze(table, f"{flags} --full")[1]
    assert 20 < len(short) <= 25 < len(full)
    assert full[1] == short[0]


def test_the_report_opens_with_the_answer_and_names_its_settings():
    decision = rd.decide(THREE | {"set": ["u"] * 3}, "acc", "ms", where={"set": "u"})
    report = html_report(decision, "models.csv")
    assert report.index("B is best if") < report.index("models.csv") < report.index("where=")


def test_a_margin_in_percent_needs_the_users_trade_off(analyze):
    table = repeated(A=[90, 90.1, 89.9], B=[60, 60.1, 59.9]).assign(
        t=[100, 100.1, 99.9, 101, 101.1, 100.9]
    )
    gate = "--runs --indifference 5% --expect B"
    assert analyze(table, f"{gate} --max x --min t")[0] == 2
    assert analyze(table, f"{gate} --score x-t/10")[0] == 1


def test_an_expected_option_with_blank_runs_stays_open(analyze):
    table = repeated(A=[10, 10.1, 10.2], B=[10.2, "", "", 10.3, 10.1])
    assert analyze(table, "--runs --min x --indifference 10% --expect B")[0] == 3


def test_a_fold_that_one_option_alone_ran_moves_no_mean_across_a_threshold():
    table = repeated(A=[10, 10.2, 10.1], B=[11, 11.3, 11.1, 100]).assign(seed=[1, 2, 3, 1, 2, 3, 4])
    decision = rd.decide(table, minimize="x", runs=True, pair="seed", require="x <= 20")
    assert decision.measured.means.ravel() == pytest.approx([10.1, 33.4 / 3])
    assert (decision.best, decision.is_good_enough("A")) == (("A",), True)


def test_a_margin_is_offered_only_where_it_would_settle(analyze):
    table = repeated(A=[89.1, 88, 89.5], B=[86.1, 86.8, 87.5], C=[82.7, 80.3, 78.6])
    table["t"] = [26, 23.4, 24.9, 19.8, 19.6, 22, 12.4, 15.4, 14.4]
    assert "--indifference" not in " ".join(analyze(table, "--runs --max x --min t")[1])
