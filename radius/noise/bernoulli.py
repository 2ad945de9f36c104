"""Outcomes of 0 or 1."""

from dataclasses import dataclass

import numpy as np

from radius.checks import (
    Array,
    Indices,
    InputError,
)
from radius.noise.base import Noise
from radius.noise.covariances import diagonal_covariances
from radius.problem import Problem


@dataclass(frozen=True, repr=False)
class Bernoulli(Noise):
    """Each objective is observed as 1 with its mean as the probability, independently, else 0."""

    name = "bernoulli"

    def covariances(self, problem: Problem) -> Array:
        means = self._probabilities(problem)
        return diagonal_covariances(means * (1 - means))

    def sub_gaussian(self, problem: Problem) -> float:
        self._probabilities(problem)
        return 0.5

    def luck(self, rng: np.random.Generator, shape: tuple[int, ...]) -> Array:
        return rng.random(shape)

    def outcomes(self, means: Array, luck: Array, played: Indices) -> Array:
        return (luck < means).astype(np.float64)

    def check_outcome(self, outcome: Array) -> None:
        if not np.isin(outcome, [0, 1]).all():
            raise InputError(f"Bernoulli outcomes are 0 or 1, not {outcome.tolist()}")

    def describe(self) -> str:
        return "Bernoulli noise"

    @staticmethod
    def _probabilities(problem: Problem) -> Array:
        if len(outside := np.argwhere((problem.means < 0) | (problem.means > 1))):
            option, objective = outside[0].tolist()
            raise InputError(
                f"Bernoulli noise needs means in [0, 1], but option {problem.option_name(option)} "
                f"has {problem.means[option, objective]:g} in {problem.objectives[objective]}"
            )
        return problem.means
