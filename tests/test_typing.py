"""What is typed into the dashboard's boxes and its table of options."""

import math

import pytest
from radius.dashboard import table_edits
from radius.dashboard.presets import PRESETS
from radius.dashboard.typed_numbers import read_list, read_number

import radius as rd

ABC = PRESETS["linear"].scenario


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("10,000", 1e4),
        ("10 000", 1e4),
        ("1,000,000", 1e6),
        ("10^4", 1e4),
        ("10**4", 1e4),
        ("10⁴", 1e4),
        ("2.5 x 10^{4}", 2.5e4),
        ("1E4", 1e4),
        ("e^14", math.exp(14)),
        ("1,5", 1.5),
    ],
)
def test_a_horizon_or_a_constant(text, value):
    assert read_number(text, usually_large=True) == pytest.approx(value)


@pytest.mark.parametrize(
    ("text", "value"), [("0,6", 0.6), ("0,125", 0.125), (" −.5 ", -0.5), ("1.234", 1.234)]
)
def test_a_mean(text, value):
    assert read_number(text) == value


@pytest.mark.parametrize(
    ("text", "large", "message"),
    [
        ("1,234", False, "two ways"),
        ("10.000", True, "two ways"),
        ("10^400", True, "too large"),
        ("1e999", True, "too large"),
        ("inf", True, "not a number"),
        ("1,2,3", False, "not a number"),
        ("", False, "missing"),
    ],
)
def test_what_is_not_one_number_is_refused(text, large, message):
    with pytest.raises(rd.InputError, match=message):
        read_number(text, usually_large=large)


@pytest.mark.parametrize("text", ["0,1; 0,2", "0.1, 0.2", "0.1,0.2", "0,1 0,2", "0.1;0.2;"])
def test_two_gaps(text):
    assert read_list(text) == [0.1, 0.2]


def test_commas_alone_could_be_decimal_or_separate():
    with pytest.raises(rd.InputError, match="two ways"):
        read_list("0,1,0,2")


def test_a_pasted_block_fills_cells_and_adds_rows():
    pasted = table_edits.with_text(ABC, 2, -1, "Z\t0,1\t0,2\nY\t0.3")
    assert pasted.options == ("A", "B", "Z", "Y")
    assert pasted.means == (*ABC.means[:2], (0.1, 0.2), (0.3, 0.5))


@pytest.mark.parametrize(
    ("row", "column", "text", "message"),
    [
        (1, -1, "A", "two options cannot both be named 'A'"),
        (-1, 1, " x1", "two objectives cannot both be named 'x1'"),
        (0, -1, " ", "a name needs"),
        (0, 0, "", "missing"),
        (0, 0, "1e7", "must lie within"),
        (0, 1, "1\t2", "more columns"),
    ],
)
def test_a_bad_edit_is_refused(row, column, text, message):
    with pytest.raises(rd.InputError, match=message):
        table_edits.with_text(ABC, row, column, text)


def test_a_removed_objective_takes_its_own_weight_and_threshold():
    three = PRESETS["three"].scenario.changed(
        weights=(0.1, 0.2, 0.3), thresholds={0: 0.4, 2: 0.6}, target=1
    )
    left = table_edits.without_objective(three, 0)
    assert (left.objectives, left.weights) == (("x2", "x3"), (0.2, 0.3))
    assert (left.thresholds, left.target, left.means[0]) == ({1: 0.6}, 0, (0.7, 0.75))


def test_a_new_objective_leaves_the_winner():
    assert table_edits.with_new_objective(ABC).problem().best == ABC.problem().best


def test_the_last_option_and_the_last_objective_stay():
    single = ABC.changed(options=("A",), objectives=("x",), means=((1,),), weights=(1,))
    for remove in (table_edits.without_option, table_edits.without_objective):
        with pytest.raises(rd.InputError, match="at least one"):
            remove(single, 0)


def test_a_renamed_objective_keeps_its_place_in_the_formula():
    renamed = table_edits.with_text(PRESETS["f1"].scenario, -1, 0, "top 1")
    assert renamed.formula == "2*`top 1`*recall / (`top 1` + recall)"
