"""The Thompson-sampling policies: what each one learns, and how it scores a sample."""

import math
from collections.abc import Callable
from functools import lru_cache, partial
from typing import ClassVar

import numpy as np

from radius.bandits.policy import POLICIES
from radius.bandits.posterior import KnownNoise, Model, Prior
from radius.checks import Array, Indices, InputError
from radius.noise import Noise
from radius.preferences import Linear, Preference, Solvable
from radius.problem import Problem


class ThompsonPolicy:
    """A model to learn, and a rule from its samples to the option to play."""

    name: ClassVar[str]
    meaning: ClassVar[str]
    model: Model
    """What the policy learns."""
    objective_model: Model
    """What gives estimates of every objective, to those who watch the policy."""
    pick: Callable[[Array, np.random.Generator], Indices]
    """What gives the options to play, from coordinates × ... × options of samples."""
    is_cheap = False
    """Whether the model can encode any outcome in a few steps, alike for every option."""
    is_linear = False
    """Whether the encoding of a sum is the sum of the encodings, whatever was played."""

    def __init_subclass__(cls) -> None:
        if "name" in vars(cls):
            POLICIES[cls.name] = cls

    def __init__(self, problem: Problem, noise: Noise, prior: Prior | None) -> None:
        refuse_prior(self.name, prior)
        self.model = self.objective_model = Model(*problem.means.shape)
        self.pick = Chooser(problem.preference).pick


class UnitNoiseSampling(ThompsonPolicy):
    name = "mvn-ts"
    meaning = "Algorithm 2: learns every objective, and assumes unit noise"
    is_cheap = is_linear = True

    def __init__(self, problem: Problem, noise: Noise, prior: Prior | None) -> None:
        super().__init__(problem, noise, prior)
        if isinstance(problem.preference, Linear):
            # α·θ/‖α‖ is itself N(S/w, 1/w), so one draw for each option does the work of d.
            unit = problem.preference.weights / np.linalg.norm(problem.preference.weights)
            self.model = _Summarised(len(problem.means), partial(np.einsum, "i,i...->...", unit))
            self.pick = _highest_summary


class ScalarSampling(ThompsonPolicy):
    name = "scalar-ts"
    meaning = "Algorithm 3: scores each outcome first, and learns the mean score"

    def __init__(self, problem: Problem, noise: Noise, prior: Prior | None) -> None:
        super().__init__(problem, noise, prior)
        self._preference = problem.preference
        self.is_cheap = problem.preference.unconstrained.always_finite
        self.is_linear = type(problem.preference) is Linear
        score = problem.preference.score if self.is_cheap else self._finite_score
        self.model = _Summarised(len(problem.means), score)
        self.pick = _highest_summary

    def _finite_score(self, outcomes: Array) -> Array:
        """Score noisy outcomes, where a user's function may well be undefined."""
        scores = self._preference.score(outcomes)
        if not np.isfinite(scores).all():
            raise InputError("scalar-ts averages scores, but an outcome scored NaN or infinity")
        return scores


class KnownNoiseSampling(ThompsonPolicy):
    name = "mvn-ts-known"
    meaning = "learns every objective, and knows the noise covariance"

    def __init__(self, problem: Problem, noise: Noise, prior: Prior | None) -> None:
        super().__init__(problem, noise, None)
        covariances, (options, objectives) = noise.covariances(problem), problem.means.shape
        if np.shape(covariances) != (options, objectives, objectives):
            raise InputError(
                f"a noise's covariances must be {options} × {objectives} × {objectives}"
            )
        self.model = self.objective_model = KnownNoise(covariances, prior or Prior())
        choose, decode = self.pick, self.model.decode
        self.pick = lambda samples, rng: choose(decode(samples), rng)


def refuse_prior(name: str, prior: Prior | None) -> None:
    """Raise if a policy that takes no prior is given one."""
    if prior is not None:
        raise InputError(f"{name} takes no other prior: only mvn-ts-known does")


class _Summarised(Model):
    """A posterior on one number that sums up each outcome."""

    def __init__(self, options: int, summary: Callable[[Array], Array]) -> None:
        super().__init__(options, 1)
        self._summary = summary

    def encode(self, played: Indices, outcomes: Array) -> Array:
        return self._summary(outcomes)[None]


def _highest_summary(samples: Array, rng: np.random.Generator) -> Indices:
    return samples[0].argmax(-1)


class Chooser:
    """Picks the highest-scoring sample, with ties broken at random."""

    def __init__(self, preference: Preference) -> None:
        self._score = preference.score
        # Without plateaus, samples tie only at a floor.
        has_plateaus = not isinstance(preference.unconstrained, Solvable)
        self._highest_tie = math.inf if has_plateaus else preference.floor

    def pick(self, samples: Array, rng: np.random.Generator) -> Indices:
        """Return the options to play, given objectives × ... × options of samples."""
        scores = self._score(samples)
        played = scores.argmax(-1)
        if self._highest_tie == -math.inf:
            return played
        top = scores.ravel()[_row_starts(scores.shape) + played]
        if top.item(top.argmin()) > self._highest_tie:
            return played
        (rows,) = (top <= self._highest_tie).ravel().nonzero()  # usually a few among many
        at_top = scores.reshape(played.size, -1).take(rows, axis=0) == top.take(rows)[:, None]
        if np.count_nonzero(at_top) > len(rows):
            played.put(rows, np.where(at_top, rng.random(at_top.shape), -1.0).argmax(-1))
        return played


@lru_cache(maxsize=16)
def _row_starts(shape: tuple[int, ...]) -> Indices:
    """Return where each row of an array of this shape starts, if the array is flattened."""
    return np.arange(0, math.prod(shape), shape[-1]).reshape(shape[:-1])
