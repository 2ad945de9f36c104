"""Decisions by a formula of the columns, with bands, and with the three shapes of error."""

import json

import numpy as np
import pandas as pd
import pytest

import radius as rd
from radius.cli import main

MODELS = pd.DataFrame(
    {
        "model": list("ABC"),
        "Accuracy": [90, 88, 80],
        "time (ms)": [100, 40, 20],
        "pH": [7.1, 6, 7.4],
    }
)
LINEAR = "accuracy - 0.05*`time (ms)`"


def upsets(table, tolerance, score, best):
    """Count random errors within the tolerances after which another option scores highest."""
    moves = np.random.default_rng(0).choice([-1, 0, 1], (3000, *tolerance.shape))
    return (score(table + moves * tolerance).argmax(axis=1) != best).sum()


def test_a_score_is_in_the_columns_own_units_and_sets_their_directions():
    decision = rd.decide(MODELS, score=LINEAR)
    assert decision.problem.values == pytest.approx([85, 86, 79])
    assert (decision.best, decision.radii.method) == (("B",), "closed-form")
    assert decision.scale.step.tolist() == [10, -80]
    assert decision.alone()[1] == pytest.approx([1, 20])
    assert not decision.warnings
    assert rd.decide(MODELS, preference=rd.Formula(LINEAR)).best == ("B",)


@pytest.mark.parametrize("widths", ["ranges", "percent"])
@pytest.mark.parametrize(
    ("text", "score"),
    [
        ("accuracy / `time (ms)`", lambda v: v[..., 0] / v[..., 1]),
        ("accuracy - abs(`time (ms)` - 45)", lambda v: v[..., 0] - np.abs(v[..., 1] - 45)),
    ],
)
def test_tolerances_in_own_units_are_valid_and_cannot_grow(text, score, widths):
    decision, values = rd.decide(MODELS, score=text, widths=widths), MODELS.iloc[:, 1:3].to_numpy()
    best = score(values).argmax()
    assert decision.radii.certified
    assert upsets(values, decision.tolerance * (1 - 1e-9), score, best) == 0
    assert upsets(values, decision.tolerance * 1.01, score, best) > 0


def test_a_column_with_a_target_has_no_direction_and_no_front():
    decision = rd.decide(MODELS, score="-abs(pH - 7)")
    assert (decision.best, decision.front, decision.pareto.all()) == (("A",), None, True)
    assert "depends" in repr(decision)
    assert "Pareto front" not in repr(decision)


def test_percent_is_of_each_value():
    decision = rd.decide({"m": ["A", "B"], "x": [103, 97]}, "x", widths="percent")
    assert decision.tolerance.ravel() == pytest.approx([3.09, 2.91])
    assert "A stays best while nothing is off by 3%" in repr(decision)


def test_standard_errors_are_each_options_own():
    table = {"m": ["A", "B"], "x": [10, 4], "sd": [2, 8], "n": [4, 16]}
    decision = rd.decide(table, "x", sd={"x": "sd"}, count="n", widths="errors")
    assert decision.tolerance.ravel() == pytest.approx([2, 4])
    assert "nothing is off by 2 standard errors" in repr(decision)


def test_an_exact_column_takes_no_tolerance_and_leaves_more_for_the_others():
    plain, exact = (rd.decide(MODELS, score=LINEAR, exact=names) for names in ([], "time (ms)"))
    assert exact.tolerance[1] == pytest.approx([0.5, 0])
    assert plain.tolerance[1, 0] < 0.5
    assert "B stays best while its Accuracy is within 0.5, and each" in repr(exact)
    both = rd.decide(MODELS, score=LINEAR, exact=["accuracy", "time (ms)"])
    assert "exact values alone decide" in repr(both)


@pytest.mark.parametrize("band", ["6.5 <= pH <= 7.5", ["pH >= 6.5", "pH <= 7.5"], "7.5 ≥ pH ≥ 6.5"])
def test_a_band(band):
    decision = rd.decide(MODELS, score=LINEAR, require=band)
    assert (decision.best, decision.alone()[0, 2]) == (("A",), pytest.approx(0.4))
    assert decision.alone()[1, 2] == pytest.approx(0.5)
    assert [margin.down.best for margin in decision.threshold_margins] == [("B",), ()]


def test_an_upper_limit_on_a_column_that_is_maximised():
    decision = rd.decide(MODELS, "accuracy", require="accuracy <= 88.5")
    assert (decision.best, decision.tolerance[1, 0]) == (("B",), pytest.approx(0.5))
    assert "prefer" not in repr(decision)


def test_an_infeasible_option_is_far_below_a_score_in_any_unit():
    table = {"m": ["A", "B"], "x": [5e6, 9e6], "y": [0, 10]}
    assert rd.decide(table, score="x", require="y <= 5").radii.uniform_radius == pytest.approx(0.5)


def test_the_front_is_measured_with_the_same_widths():
    decision = rd.decide(MODELS, "accuracy", "time (ms)", exact="time (ms)", widths="percent")
    assert decision.front.radius == pytest.approx(2 / 178)
    assert "off by 1.123%. Beyond that, A would leave it first, overtaken by B" in repr(decision)


def test_a_preference_from_python_gets_the_scale():
    assert rd.decide(MODELS, "accuracy", "time (ms)", preference=rd.Target([0, 1])).best == ("C",)


def test_a_verdict_allows_for_a_target_inside_an_interval():
    def settled(spread):
        table = {"m": ["A", "B"], "x": [7.1, 7.8], "sd": [0.01, spread], "n": [9, 9]}
        return rd.decide(table, score="-abs(x - 7)", sd={"x": "sd"}, count="n").settled

    assert (settled(0.1), settled(9)) == (True, False)


def test_the_command_takes_a_score_with_a_leading_minus_and_gives_back_a_linear_one(
    tmp_path, capsys
):
    MODELS.to_csv(table := tmp_path / "t.csv", index=False)

    def answer(*flags):
        assert main(["analyze", str(table), *flags, "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    assert answer("--score", "-pH")["best"] == ["B"]
    weighted = answer("--max", "accuracy", "--min", "time (ms)")
    assert weighted["score"] == "Accuracy - 0.125*`time (ms)`"
    assert answer("--score", weighted["score"])["uniform_radius"] == pytest.approx(
        weighted["uniform_radius"]
    )
    for command in ("simulate", "bound"):
        assert main([command, str(table), "--score", "accuracy/pH", "--horizon", "20"]) == 0


def test_a_score_keeps_its_digits_beside_a_huge_range_and_at_the_edge_of_its_domain():
    wide = rd.decide({"m": list("ABC"), "err": [1e-12, 2e-12, 1e4]}, score="-log(err)")
    assert wide.problem.values == pytest.approx(-np.log([1e-12, 2e-12, 1e4]), rel=1e-14)
    assert rd.decide({"m": list("ABC"), "a": [0.1, 0.7, 0.3]}, score="-sqrt(a - 0.1)").best == (
        "A",
    )


def test_a_witness_that_only_reaches_the_floor_says_so():
    table = {"m": ["A", "B"], "acc": [80, 88], "price": [20, 40]}
    decision = rd.decide(table, score="acc", require="price <= 30", exact="price")
    assert "no more than the floor" in repr(decision)
