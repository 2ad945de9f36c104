"""Formulas, their enclosures, and the radii that are proved from those."""

import pickle

import numpy as np
import pytest

import radius as rd
from instances import keeps_winner, opaque
from radius.numerics import intervals
from radius.numerics.enclosure import enclose
from radius.numerics.tracing import traced
from radius.radii import certified
from radius.radii.proofs import Effort
from random_formulas import KINDS, is_broken, random_case

F1 = "2*x1*x2/(x1 + x2)"
PAIR = [[0.8, 0.9], [0.3, 0.35]]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("x1 - x2 - 1", -2),
        ("12/x1/x2", 2),
        ("-x1^2", -4),
        ("x1**-1", 0.5),
        ("2^x2^2", 512),
        ("x2^x1", 9),
        ("x1 − 2×x2", -4),
        ("min(x1, x2, 1.5e0) + max(x1,x2)", 4.5),
        ("abs(x1 - x2) * sqrt(8*x1) + log(exp(x2))", 7),
        ("max(1,2*x1) + min(x1^2,3)", 7),
        ("`x1` +\n .5", 2.5),
        ("sqrt(x1 - x2)", -np.inf),
    ],
)
def test_a_formula_follows_the_usual_rules(text, value):
    assert rd.Formula(text)([2.0, 3.0]) == pytest.approx(value)


def test_any_name_can_be_written():
    names = ["time (ms)", "lambda", "a`b", "größe", "metrics.acc", "log"]
    formula = rd.Formula("`time (ms)` + lambda + `a``b` + größe + metrics.acc + log(log)")
    assert rd.Problem([[1, 2, 3, 4, 5, 1]], formula, objectives=names).values[0] == 15


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x1 + * x2", "character 6, “x1 \\+ ▶\\* x2”: a number or a name is missing"),
        ("2 x1", "“2 ▶x1”: an operator"),
        ("(x1 + x2", "not closed"),
        ("x1)", "not opened"),
        ("x1 - 0,5*x2", "decimals take a point"),
        ("min(x1, 0,5)", "decimals with a point"),
        ("x1 + x3", "▶x3”: there is no 'x3'; the nearest is x"),
        ("sin(x1)", "the functions are min, max, abs"),
        ("min(x1)", "two or more"),
        ("x1 + 1/0", "no finite number"),
        ("x1 * 9^9^9", "no finite number"),
        ("`x1", "backtick"),
        ("1 + 2", "must depend on an objective"),
        ("", "missing"),
        ("__import__('os')", "the functions are"),
        ("x1.__class__", "there is no"),
        ("x1 > 3", "'>' has no meaning"),
        ("x1 + \x1b[31m", r"\\x1b"),
        ("(" * 900 + "x1" + ")" * 900, "50 deep"),
        ("x1+" * 10**6, "at most 2,000 characters"),
    ],
    ids=lambda text: text[:16],
)
def test_a_mistake_is_pointed_at(text, message):
    with pytest.raises(rd.InputError, match=message):
        rd.Problem(PAIR, rd.Formula(text))


@pytest.mark.parametrize(
    ("text", "method", "monotone", "exact"),
    [
        ("0.4*x1 + 3*(x2 + 1)/5", "closed-form", True, True),
        ("x1 - 0.05*x2", "closed-form", False, True),
        ("min(x1, 2*x2) + exp(x1)^3 + sqrt(max(x2, 0))", "bisection", True, True),
        ("x1 - exp(x2)", "bisection", False, True),
        ("x1*x2", "bisection", False, False),
        ("log(x1) + x2", "bisection", False, False),
        ("-1/x1", "bisection", False, False),
    ],
)
def test_what_is_proved_of_a_formula_is_used(text, method, monotone, exact):
    radii = rd.preference_radii(rd.Problem(PAIR, rd.Formula(text)))
    assert (radii.method, radii.problem.preference.monotone) == (method, monotone)
    assert (radii.exact, radii.certified) == (exact, True)


def test_a_linear_formula_has_the_bounds_of_its_family():
    by_formula, by_family = (
        rd.regret_bounds(rd.paper.problem(preference), rd.paper.NOISE)
        for preference in (rd.Formula("0.4*x1 + 0.6*x2 + 7"), rd.paper.LINEAR)
    )
    assert by_formula.numerical.value == pytest.approx(by_family.numerical.value, rel=1e-3)


def test_scores_that_differ_by_rounding_tie():
    means = [[0.1, 0.2, 0.3], [0.5, 0.5, 1], [0, 0, 1e-9]]
    assert rd.Problem(means, rd.Formula("x1 + x2 - x3")).best == ("1", "2")


@pytest.mark.parametrize(
    ("text", "means", "radius"),
    [(F1, PAIR, 0.26091), ("-(x1 - 0.5)^2 - (x2 - 0.5)^2", [[0.6, 0.4], [0.7, 0.7]], 0.05)],
)
def test_reference_values(text, means, radius):
    radii = pickle.loads(pickle.dumps(rd.preference_radii(rd.Problem(means, rd.Formula(text)))))
    assert radii.uniform_radius == pytest.approx(radius, abs=5e-6)
    assert radii.uniform_radius < radii.uniform_radius_at_most < radii.uniform_radius * 1.000001
    assert "certified" in repr(radii)


FUNCTIONS = [
    lambda x: x[..., 0] * x[..., 1] / (x[..., 0] + x[..., 1]),
    lambda x: np.sqrt(x[0]) - np.log(x[1]) + 2.0 ** x[0],
    lambda x: x[0] ** -2 + x[1] ** 3 - x[0] ** -3 + abs(x[1]) ** 1.5 + x[0] ** -0.5,
    lambda x: np.minimum(x[0], x[1]) * np.maximum(x[0], -x[1]) - np.abs(x).sum(),
    lambda x: np.sin(5 * x[0]) * np.cos(3 * x[1]) + np.tanh(x).mean() - np.arctan(x).prod(),
    lambda x: x.clip(0, 1) @ [1, -2] - np.linalg.norm(x) + np.hypot(*x) * np.log1p(x[0] * x[0]),
    lambda x: np.exp(x).max() - np.log10(x + 3).min() + np.dot(x, x),
]


@pytest.mark.parametrize("f", FUNCTIONS)
def test_an_enclosure_holds_every_value_and_slope(f):
    rng, program = np.random.default_rng(0), traced(f, (2,))
    low = rng.uniform(-1.5, 2, (400, 2))
    high = low + 10 ** rng.uniform(-3, 0.3, low.shape)
    values, is_regular, slopes = enclose(program, low, high)
    assert is_regular.sum() > 100
    for _ in range(20):
        point, other = rng.uniform(low, high), rng.uniform(low, high)
        with np.errstate(all="ignore"):
            scores = np.fmax([f(x) for x in point], -np.inf)
            assert ((values[0] <= scores) & (scores <= values[1])).all()
            for objective in range(2):
                moved = np.where(np.arange(2) == objective, other, point)
                secant = ([f(x) for x in moved] - scores) / (other - point)[:, objective]
                least, most = slopes[:, :, objective]
                room = 1e-6 * (1 + np.abs(secant))
                assert ((least - room <= secant) & (secant <= most + room))[is_regular].all()


def test_intervals_are_rounded_outward():
    low, high = intervals.add(intervals.point(1.0), intervals.point(1e-30))
    assert low < 1 < high


def test_a_box_with_a_pole_has_no_finite_enclosure():
    box = np.array([[-1.0, 1.0]]), np.array([[1.0, 2.0]])
    assert np.isinf(enclose(traced(lambda x: x[1] / x[0], (2,)), *box).values).all()


@pytest.mark.parametrize("f", FUNCTIONS)
def test_numpy_arithmetic_is_certified(f):
    assert rd.preference_radii(rd.Problem(PAIR, rd.Custom(f))).certified


def patched(x):
    return np.nan_to_num(np.log(abs(x[0] + 0.1) - 1e-4))


def lying(x):
    return x[..., 0] if x.dtype == object else x[..., 1]


@pytest.mark.parametrize(
    "f", [lambda x: np.where(x[0] > 0.5, x[1], 0), lambda x: min(x), np.median, lying, patched]
)
def test_a_function_that_cannot_be_enclosed_says_so(f):
    radii = rd.preference_radii(rd.Problem(PAIR, rd.Custom(f)))
    assert not radii.certified
    assert "not certified" in repr(radii)


def test_a_declaration_is_no_proof():
    def f(x):
        return x.sum(axis=-1)

    plain, hidden = (
        rd.preference_radii(rd.Problem(PAIR, rd.Custom(each, monotone=True)))
        for each in (f, opaque(f))
    )
    assert (plain.certified, hidden.certified, hidden.exact) == (True, False, True)


def test_a_false_declaration_is_not_certified_by_an_infinite_radius():
    bump = rd.Custom(lambda x: x[0] + np.exp(-((x[1] - 3) ** 2)), monotone=True)
    assert not rd.preference_radii(rd.Problem([[1, 0], [0.5, 0]], bump), widths=[0, 1]).certified


def test_a_rival_that_can_only_draw_level_at_a_peak_has_a_witness():
    radii = rd.preference_radii(rd.Problem([[0], [1]], rd.Formula("-x1^2")), widths=[[0], [1]])
    assert radii.witness().best == ("1", "2")


def test_a_wide_enclosure_makes_no_tie():
    formula = rd.Formula("abs(1 - x1^2 - x2^2)^0.1 + x3")
    assert rd.Problem([[0.6, 0.8, 1], [0.6, 0.8, 0.98]], formula).best == ("1",)


def test_a_huge_objective_leaves_the_others_errors_alone():
    problem = rd.Problem([[1e16, 0.9], [1e16, 0.5]], rd.Formula("x2^3"))
    radii = rd.preference_radii(problem, widths=[0, 1])
    assert radii.rho == pytest.approx([0.2, 0.2])
    assert radii.witness().sentence().startswith("If option 1 had x2 0.2 lower")


def notched(x):
    distance = ((x - [0.7731, 0.8812]) ** 2).sum(axis=-1)
    return x.sum(axis=-1) - 5 * np.exp(-distance / 5e-5**2)


def test_a_notch_that_the_search_misses_is_found():
    proved, searched = (
        rd.preference_radii(rd.Problem(PAIR, rd.Custom(f))) for f in (notched, opaque(notched))
    )
    assert searched.uniform_radius > 0.2
    assert proved.uniform_radius == pytest.approx(0.8 - 0.7731, abs=1e-4)
    assert not keeps_winner(proved.problem, proved.witness().estimates)


@pytest.mark.parametrize("seed", range(5 * len(KINDS)))
def test_certified_radii_are_tight_and_never_broken(seed):
    case = random_case(seed)
    radii = rd.preference_radii(case.problem, widths=case.widths)
    assert not is_broken(case, radii.rho, samples=300)
    assert radii.uniform_radius >= 0.99 * radii.uniform_radius_at_most
    for option in np.flatnonzero(np.isfinite(radii.rho_at_most)):
        assert not keeps_winner(case.problem, radii.witness(option).estimates)
    errors = np.abs(radii.witness().errors)
    assert (errors <= radii.uniform_radius_at_most * case.widths + 1e-7).all()
    other = rd.preference_radii(case.problem, 0.9 * radii.max_rho_star, widths=case.widths)
    assert not is_broken(case, other.rho, samples=300)


def test_the_brute_force_check_can_fail():
    cases = list(map(random_case, range(len(KINDS))))
    too_large = [1.02 * rd.preference_radii(c.problem, widths=c.widths).rho for c in cases]
    assert all(map(is_broken, cases, too_large, strict=True))


def test_with_little_effort_the_bracket_widens_but_stays_valid(monkeypatch):
    feeble = [rung._replace(effort=Effort(depth=1, parts=2)) for rung in certified._LADDER]
    monkeypatch.setattr(certified, "_LADDER", feeble)
    loose = 0
    for case in map(random_case, range(len(KINDS), 3 * len(KINDS))):
        radii = rd.preference_radii(case.problem, widths=case.widths)
        assert not is_broken(case, radii.rho, samples=300)
        loose += radii.uniform_radius < 0.99 * radii.uniform_radius_at_most
    assert loose >= 2
