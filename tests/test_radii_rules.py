"""Single rules of the preferences, the search and the margins, on cases worked by hand."""

import numpy as np
import pytest

import radius as rd
from radius.radii.highest_points import best_moves


def highest_point(f):
    """Search the square from −1 to 1."""
    return best_moves(f, np.zeros((1, 2)), np.ones((1, 2)), np.zeros((1, 1, 2)))[0]


def distance(x, point):
    return np.linalg.norm(x - point, axis=-1)


def test_the_search_follows_ridges_that_lie_along_no_axis():
    def shortfall(along, across):
        def f(x):  # its highest value is 0
            return -np.abs(x @ [1, 1] - along) - 3 * np.abs(x @ [1, -2] - across)

        return -f(highest_point(f))

    tops = np.random.default_rng(0).uniform(-0.8, 0.8, (20, 2))
    assert np.mean([shortfall(*top) for top in tops]) < 0.025


def test_the_search_tries_the_corners_of_smaller_balls():
    def f(x):
        return 1.0 * (distance(x, [0.37, -0.37]) < 0.01)

    assert f(highest_point(f)) == 1


def test_a_winner_on_its_threshold_has_no_room_at_all():
    problem = rd.Problem([[0.5, 0.9], [0.8, 0.2]], rd.EpsilonConstraint(1, {0: 0.5}))
    radii = rd.preference_radii(problem, method="bisection")
    assert (radii.max_rho_star, radii.uniform_radius) == (0, 0)


def test_the_winners_ball_ends_where_it_draws_level_on_a_plateau():
    problem = rd.Problem([[0.75], [0.15]], rd.Custom(lambda x: x[..., 0] >= 0.5, monotone=True))
    assert rd.preference_radii(problem).max_rho_star == pytest.approx(0.25)


def rising_between(low, high):
    """Return a preference that is declared monotone, but is so only for x2 from low to high."""

    def f(x):
        beyond = np.maximum(x[..., 1] - high, 0) + np.minimum(x[..., 1] - low, 0)
        return x[..., 0] - 0.5 * beyond

    return rd.Custom(f, monotone=True)


@pytest.mark.parametrize(
    ("rival", "low", "high"), [(5, 0.4, 9), (0.5, -9, 0.6)], ids=["winner", "rival"]
)
def test_a_declaration_is_probed_in_the_balls_of_both_sides(rival, low, high):
    problem = rd.Problem([[0.9, 0.5], [0.2, rival]], rising_between(low, high))
    with pytest.raises(rd.InputError, match="declared monotone"):
        rd.preference_radii(problem)


def test_among_many_rivals_the_closest_are_probed():
    means = [[0.9, -5]] + [[0.1, -5]] * 300 + [[0.7, 0.6]] * 20
    problem = rd.Problem(means, rising_between(-9, 0.6))
    with pytest.raises(rd.InputError, match="declared monotone"):
        rd.preference_radii(problem)


def test_a_gain_in_one_objective_does_not_hide_a_loss_in_another():
    preference = rd.Custom(lambda x: x[..., 0] - 1e-5 * x[..., 1], monotone=True)
    with pytest.raises(rd.InputError, match="declared monotone"):
        rd.Problem([[0.9, 0.8], [0.2, 0.1]], preference)


def test_rounding_does_not_disprove_a_declaration():
    preference = rd.Custom(lambda x: (x[..., 0] + x[..., 1]) - x[..., 1], monotone=True)
    radii = rd.preference_radii(rd.Problem([[0.9, 0.8], [0.2, 0.1]], preference))
    assert radii.uniform_radius == pytest.approx(0.35)


def test_lp_counts_a_negative_value_as_zero():
    assert rd.Lp([1, 3], 2)([4.0, -9.0]) == pytest.approx(2)


@pytest.mark.parametrize("size", [1e-20, 1, 1e20])
def test_ties_are_relative_to_the_size_of_the_scores(size):
    means = size * np.array([[1], [1 - 1e-14], [1 - 1e-10]])
    assert rd.Problem(means).best == ("1", "2")


def test_a_tied_winner_can_fall_alone_without_limit():
    decision = rd.decide(np.array([[0.8, 0.4], [0.4, 0.8], [0.3, 0.3]]))
    assert decision.alone() == pytest.approx(np.array([[np.inf] * 2, [np.inf] * 2, [0.6] * 2]))


def test_a_thresholds_margin_ignores_options_that_miss_another():
    means = np.array([[0.5, 0.8, 0.8], [0.9, 0.4, 0.1], [0.7, 0.2, 0.9]])
    margins = rd.decide(
        means, weights=[1, 0, 0], require=["1 >= 0.5", "2 >= 0.5"]
    ).threshold_margins
    assert [margin.down for margin in margins] == [(pytest.approx(0.2), ("3",)), None]
