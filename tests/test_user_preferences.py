"""A user's own preference: nothing is assumed of it, and a search checks what it returns."""

from itertools import product

import numpy as np
import pytest

import radius as rd
from instances import opaque

CLOSE = [[0.6, 0.4], [0.7, 0.7]]


def f1(x):
    return 2 * x[..., 0] * x[..., 1] / (x[..., 0] + x[..., 1])


def ratio(x):
    return x[..., 0] / x[..., 1]


def wavy(x):
    return np.sin(9 * x).sum(axis=-1) + x[..., 0]


class Closeness(rd.Preference):
    def score(self, columns):
        return -((columns - 0.5) ** 2).sum(axis=0)

    def describe(self):
        return "closeness"


class Weakest(rd.Preference):
    monotone = True

    def score(self, columns):
        return columns.min(axis=0)

    def describe(self):
        return "the weakest objective"


def test_a_pole_does_not_stall_the_search():
    radii = rd.preference_radii(rd.Problem([[0.8, 0.9], [0.3, 0.35]], rd.Custom(opaque(f1))))
    assert radii.uniform_radius == pytest.approx(0.26091, abs=5e-6)


@pytest.mark.parametrize(("f", "points"), [(f1, 2), (ratio, 2), (wavy, 41)])
def test_no_corner_or_grid_point_of_the_searched_balls_changes_the_winner(f, points):
    moves = np.array(list(product(np.linspace(-1, 1, points), repeat=2))) * (1 - 1e-6)
    for seed in range(14):
        rng = np.random.default_rng(seed)
        problem = rd.Problem(rng.uniform(0.05, 1, (rng.integers(2, 8), 2)), rd.Custom(opaque(f)))
        radii = rd.preference_radii(problem)
        for rho in (radii.rho, np.full(len(radii.rho), radii.uniform_radius)):
            scores = f(problem.means[:, None] + rho[:, None, None] * moves)
            assert scores[problem.optimal].min() > scores[~problem.optimal].max(), seed


def test_a_subclass_is_not_monotone_unasked():
    radii = rd.preference_radii(rd.Problem(CLOSE, Closeness()))
    assert (radii.uniform_radius, radii.exact) == (pytest.approx(0.05, abs=1e-8), False)
    declared = rd.preference_radii(rd.Problem(CLOSE, Weakest()))
    assert (declared.uniform_radius, declared.exact) == (pytest.approx(0.15), True)


def test_a_new_score_inherits_no_claim_about_the_old_one():
    class Changed(Weakest):
        score = Closeness.score

    class Spread(rd.Lp):
        def combine(self, terms):
            return -sum(weight * (x - 0.5) ** 2 for weight, x in terms)

    for preference in (Changed(), Spread([1, 1])):
        radius = rd.preference_radii(rd.Problem(CLOSE, preference)).uniform_radius
        assert radius == pytest.approx(0.05, abs=1e-8)
    with pytest.raises(rd.InputError, match="closed forms"):
        type("Bent", (rd.Linear,), {"score": Closeness.score})


def test_a_false_declaration_is_refused():
    declared = type("Declared", (Closeness,), {"monotone": True})()
    custom = rd.Custom(Closeness(), monotone=True)
    for preference in (declared, custom, rd.Constrained(custom, {0: 0.1})):
        with pytest.raises(rd.InputError, match="declared monotone, but its score falls"):
            rd.Problem(CLOSE, preference)


def test_a_declaration_that_fails_only_inside_the_balls_is_refused():
    def f(x):  # monotone between the means, but not above them
        return x[..., 0] - 0.5 * np.abs(x[..., 1] - 0.6)

    problem = rd.Problem([[0.9, 0.6], [0.2, 0.5]], rd.Custom(f, monotone=True))
    with pytest.raises(rd.InputError, match="declared monotone"):
        rd.preference_radii(problem)


def test_bounds_need_monotony_wherever_samples_fall():
    area = rd.Custom(lambda x: x[..., 0] * x[..., 1], monotone=True)  # two negatives score high
    bounds = rd.regret_bounds(rd.Problem([[0.9, 0.9], [0.5, 0.5]], area), rd.Gaussian(sigma=0.1))
    assert bounds.radii.uniform_radius == pytest.approx(0.2)
    for bound in (bounds.proposition_1, bounds.theorem_1, bounds.numerical):
        assert not bound.applies
        assert "not monotone everywhere" in bound.reason
