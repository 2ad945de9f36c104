"""What every noise offers."""

from typing import ClassVar, Self

import numpy as np

from radius.checks import (
    Array,
    Indices,
    InputError,
)
from radius.problem import Problem

NOISES: dict[str, type[Noise]] = {}
"""The noises that take no parameters, by the names that they give themselves."""


class Noise:
    """A noise model. The methods that take a problem raise if the model does not fit it.

    To be simulated it must define `luck` and `outcomes`. An episode's luck is drawn before an
    option is chosen, so that every policy meets the same noise.
    """

    name: ClassVar[str]
    """Set it in a class that takes no parameters, and the command line offers that class."""

    def __init_subclass__(cls) -> None:
        if "name" in vars(cls):
            NOISES[cls.name] = cls

    def covariances(self, problem: Problem) -> Array:
        """Return the K × d × d covariances of one observation of each option."""
        raise InputError(f"{self.describe()} does not define its covariances")

    def sub_gaussian(self, problem: Problem) -> float:
        """Return a σ for which the noise is σ-sub-Gaussian in every objective, or else infinity."""
        return np.inf

    def describe(self) -> str:
        """Return the model in a few words."""
        return type(self).__name__

    def luck(self, rng: np.random.Generator, shape: tuple[int, ...]) -> Array:
        """Draw random numbers of this shape, whose first axis runs over the objectives."""
        raise self._cannot_draw()

    def outcomes(self, means: Array, luck: Array, played: Indices) -> Array:
        """Return what the options at the positions `played` yield with this luck.

        `means` are those options' means. It broadcasts with `luck`, objectives first.
        """
        raise self._cannot_draw()

    def fit(self, problem: Problem) -> Self:
        """Return the model ready to draw for this problem."""
        return self

    def check_outcome(self, outcome: Array) -> None:
        """Refuse an observation that this noise cannot give."""

    def _cannot_draw(self) -> InputError:
        return InputError(
            f"{type(self).__name__} cannot be simulated: a noise draws its own outcomes, so define "
            f"luck(rng, shape) and outcomes(means, luck, played)"
        )

    def __repr__(self) -> str:
        return f"<{self.describe()}>"


def checked_noise(noise: object, problem: Problem) -> Noise:
    """Return the noise model if it is one and fits the problem."""
    if not isinstance(noise, Noise):
        raise InputError(
            "the noise must be a Noise, such as Gaussian(sigma=s), Bernoulli() or "
            "Additive(distribution)"
        )
    noise.sub_gaussian(problem)
    return noise
