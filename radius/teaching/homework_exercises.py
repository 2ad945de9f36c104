"""The exercises of a homework sheet: instances drawn until one suits, and the library's answers.

An instance suits if it has no ties, if its answers are short decimals, and if no earlier sheet has
it. Each function that draws an exercise returns None for an instance that does not suit.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random
from string import ascii_lowercase, ascii_uppercase
from typing import NamedTuple

import numpy as np

from radius.bounds import regret_bounds
from radius.checks import Array
from radius.noise import Gaussian
from radius.output.cells import Columns, number
from radius.pareto import pareto_mask
from radius.preferences import Chebyshev, EpsilonConstraint, Linear, Preference
from radius.problem import Problem
from radius.radii import preference_radii

_MEANS = [twentieths / 20 for twentieths in range(2, 20)]
_LINEAR_WEIGHTS = [(0.2, 0.8), (0.3, 0.7), (0.4, 0.6), (0.6, 0.4), (0.7, 0.3), (0.8, 0.2)]
# A Chebyshev radius divides by a weight, which 0.3 and 0.7 would seldom leave round.
_CHEBYSHEV_WEIGHTS = [(0.2, 0.8), (0.4, 0.6), (0.6, 0.4), (0.8, 0.2)]
_THRESHOLDS = [0.3, 0.4, 0.5, 0.6]
_GIVEN_RADII = [0.01, 0.02, 0.03, 0.04, 0.06, 0.08]
_SIGMAS = [0.1, 0.2, 0.25, 0.3]
_HORIZONS = [1_000, 2_000, 5_000, 10_000, 20_000, 50_000]

_LEAST_DIFFERENCE = 0.019
"""Numbers that a student compares differ by 0.02 or more. This is less, to allow for rounding."""
_MOST_DECIMALS = 3


class Question(NamedTuple):
    """A question, and its answer as the key writes it."""

    text: str
    answer: str


@dataclass(frozen=True, eq=False)
class Exercise:
    """Options, the sentences that say what to do with them, and questions."""

    title: str
    problem: Problem
    givens: str
    """The instance's numbers other than the means, in brief."""
    setting: list[str]
    questions: list[Question]

    def means(self) -> Columns:
        """Return the options' means, and nothing that follows from them."""
        columns = dict(zip(self.problem.objectives, self.problem.means.T, strict=True))
        return {"option": self.problem.options, **columns}

    def parts(self) -> dict[str, Question]:
        """Return the questions by their letters."""
        return dict(zip(ascii_lowercase, self.questions, strict=False))

    def instance(self) -> str:
        """Return all the numbers that the answers depend on, in one line."""
        options = zip(self.problem.options, self.problem.means.tolist(), strict=True)
        means = [f"{name} = ({first:g}, {second:g})" for name, (first, second) in options]
        return "; ".join([self.givens, *means])


class Sheet(NamedTuple):
    """One student's exercises. The numbers count from 1."""

    number: int
    exercises: list[Exercise]


def draw_sheets(students: int, seed: int) -> list[Sheet]:
    """Draw sheets of which no two share an exercise. Each depends only on those before it."""
    rng = Random(seed)
    used: set[str] = set()
    kinds = [_linear, _chebyshev, _epsilon_constraint, _bounds]
    return [
        Sheet(place, [_unused(kind, rng, used) for kind in kinds])
        for place in range(1, students + 1)
    ]


def _unused(draw: Callable[[Random], Exercise | None], rng: Random, used: set[str]) -> Exercise:
    """Draw until an exercise suits and is not among those used, and add it to them."""
    while True:
        exercise = draw(rng)
        if exercise is not None and exercise.instance() not in used:
            used.add(exercise.instance())
            return exercise


def _linear(rng: Random) -> Exercise | None:
    weights = _pick(rng, _LINEAR_WEIGHTS)
    problem = _problem(rng, Linear(weights), options=4)
    score = _linear_score(weights)
    return _radii_exercise(rng, "A linear preference", problem, score, [f"The score is {score}."])


def _chebyshev(rng: Random) -> Exercise | None:
    first, second = weights = _pick(rng, _CHEBYSHEV_WEIGHTS)
    problem = _problem(rng, Chebyshev(weights), options=3)
    terms = problem.means * weights
    if not all(_are_apart(pair) for pair in terms):
        return None
    # If one objective gave every maximum, the score would pass for a linear one.
    if len(set(terms.argmax(axis=1))) == 1:
        return None
    score = f"f(x) = max({first:g}·x₁, {second:g}·x₂)"
    setting = [
        f"The score is {score}.",
        "Check both objectives: the one that gives the maximum at an option's means may not give "
        "it at a corner of its ball.",
    ]
    return _radii_exercise(rng, "A Chebyshev preference", problem, score, setting)


def _epsilon_constraint(rng: Random) -> Exercise | None:
    threshold = _pick(rng, _THRESHOLDS)
    problem = _problem(rng, EpsilonConstraint(target=1, thresholds={0: threshold}), options=4)
    # Two infeasible options would tie at a score of 0.
    if np.count_nonzero(~problem.feasible) != 1 or threshold in problem.means[:, 0]:
        return None
    if not _are_apart(problem.means[:, 1]):
        return None
    score = f"f(x) = x₂ if x₁ ≥ {threshold:g}, and 0 otherwise"
    setting = [
        f"The score is {score}.",
        "Check both ends of x₁ in each ball: an estimate's score jumps at the threshold.",
    ]
    return _radii_exercise(rng, "An ε-constraint", problem, score, setting)


def _radii_exercise(
    rng: Random, title: str, problem: Problem, score: str, setting: list[str]
) -> Exercise | None:
    """Ask the same four questions of any preference."""
    if not _is_clear_choice(problem):
        return None
    radii, rho_star = preference_radii(problem), _pick(rng, _GIVEN_RADII)
    if radii.max_rho_star - rho_star < _LEAST_DIFFERENCE:
        return None
    last_radius = float(preference_radii(problem, rho_star).rho[problem.values.argmin()])
    answers = [radii.max_rho_star, radii.uniform_radius, last_radius]
    # The given ρ⋆ is printed on the sheet, so it must not be an answer.
    if any(math.isclose(answer, rho_star) or not _is_round(answer) for answer in answers):
        return None
    questions = [
        Question("Which option is best?", problem.best[0]),
        Question(
            "How large can ρ⋆ be if the rivals' means are known exactly?",
            _written(radii.max_rho_star),
        ),
        Question("What is the uniform radius?", _written(radii.uniform_radius)),
        Question(
            f"Let ρ⋆ = {rho_star:g}. How large can the lowest-scoring option's radius be?",
            _written(last_radius),
        ),
    ]
    return Exercise(title, problem, score, setting, questions)


def _bounds(rng: Random) -> Exercise | None:
    weights = _pick(rng, _LINEAR_WEIGHTS)
    problem = _problem(rng, Linear(weights), options=3)
    if not _is_clear_choice(problem):
        return None
    sigma, horizon = _pick(rng, _SIGMAS), _pick(rng, _HORIZONS)
    bounds = regret_bounds(problem, Gaussian(sigma=sigma), horizon)
    formula = bounds.formula
    closest = int(formula.gaps.argmin())
    closest_lambda = float(formula.lambdas(math.log(horizon))[closest])
    # A Λ at or near 0 is a tie in its max, and hard to get to three digits.
    if not bounds.theorem_1.applies or closest_lambda < 1:
        return None
    score = _linear_score(weights)
    setting = [
        f"The score is {score}, so there are d = {formula.objectives} objectives. A learner plays "
        f"one option in each of T = {horizon:,} episodes, and sees its means plus Gaussian noise "
        f"with σ = {sigma:g} in each objective.",
        "Its regret R is the expected sum of the gaps of the options that it plays.",
        "The trivial bound is R ≤ T·max Δ. For Thompson sampling, Theorem 1 sums over the rivals:",
        "R ≤ Σ [ ((8C(d) + 32d)(1 + σ)² + 18 + 72σ²)·Λ/Δ + 4/Δ ],",
        f"where Δ is the rival's gap, Λ = max(0, ln(d·T·Δ²)) and C(d) = exp({formula.log_c:g}) "
        f"≈ {number(math.exp(formula.log_c))}. The theorem's premises hold here: one option is "
        f"best, the score is linear, the means lie in [0, 1], and σ² ≤ 1/(4d).",
    ]
    questions = [
        Question("What is the gap of the second-best option?", _written(formula.gaps[closest])),
        Question("What is that option's Λ, to three significant digits?", _written(closest_lambda)),
        Question("What is the trivial bound?", _written(bounds.trivial.value)),
        Question(
            "What is the bound of Theorem 1, to three significant digits?",
            _written(bounds.theorem_1.value),
        ),
    ]
    givens = f"{score}; σ = {sigma:g}; T = {horizon}"
    return Exercise("Two bounds on the regret", problem, givens, setting, questions)


def _problem(rng: Random, preference: Preference, options: int) -> Problem:
    means = [[_pick(rng, _MEANS), _pick(rng, _MEANS)] for _ in range(options)]
    return Problem(means, preference, options=ascii_uppercase[:options], objectives=["x₁", "x₂"])


def _pick[Choice](rng: Random, choices: Sequence[Choice]) -> Choice:
    """Choose by `random` alone, the one method whose numbers Python keeps between its versions."""
    return choices[int(rng.random() * len(choices))]


def _is_clear_choice(problem: Problem) -> bool:
    """Whether no scores tie, and no option is so good that the preference does not matter."""
    return _are_apart(problem.values) and int(pareto_mask(problem.means).sum()) > 1


def _are_apart(values: Array) -> bool:
    return bool(np.diff(np.sort(values)).min() > _LEAST_DIFFERENCE)


def _is_round(value: float) -> bool:
    return math.isclose(value, round(value, _MOST_DECIMALS))


def _linear_score(weights: tuple[float, float]) -> str:
    return f"f(x) = {weights[0]:g}·x₁ + {weights[1]:g}·x₂"


def _written(answer: float) -> str:
    return f"{answer:.5g}"
