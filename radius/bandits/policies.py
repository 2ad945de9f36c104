"""The policies: what each one learns, and how it scores a sample."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from radius.bandits.posterior import KnownNoise, Model, Prior
from radius.checks import Array, Indices, InputError
from radius.noise import Noise
from radius.preferences import Linear, Preference, Solvable
from radius.problem import Problem

POLICIES = {
    "mvn-ts": "Algorithm 2: learns every objective, and assumes unit noise",
    "scalar-ts": "Algorithm 3: scores each outcome first, and learns the mean score",
    "mvn-ts-known": "learns every objective, and knows the noise covariance",
}

Pick = Callable[[Array, np.random.Generator], Indices]


@dataclass(frozen=True)
class Policy:
    model: Model
    pick: Pick
    """From samples in the model's coordinates to the option to play."""


class _Summarised(Model):
    """A posterior on one number that sums up each outcome."""

    def __init__(self, options: int, summary: Callable[[Array], Array]) -> None:
        super().__init__(options, 1)
        self._summary = summary

    def encode(self, played: Indices, outcomes: Array) -> Array:
        return self._summary(outcomes)[None]


def objective_model(name: str, problem: Problem, noise: Noise, prior: Prior | None) -> Model:
    """Return the model of all the objectives that goes with a policy."""
    if name not in POLICIES:
        raise InputError(f"there is no policy {name!r}: choose from {', '.join(POLICIES)}")
    if name == "mvn-ts-known":
        return KnownNoise(noise.covariances(problem), prior or Prior())
    if prior is not None:
        raise InputError(f"{name} has the fixed prior N(0, I): only mvn-ts-known takes another")
    return Model(*problem.means.shape)


def make_policy(name: str, problem: Problem, model: Model) -> Policy:
    """Return the policy of this name, given its `objective_model`."""
    f, options = problem.preference, len(problem.means)
    if name == "scalar-ts":
        return Policy(_Summarised(options, _finite(f)), _highest)
    if name == "mvn-ts" and type(f) is Linear:
        # α·θ/‖α‖ is itself N(S/w, 1/w), so one draw for each option does the work of d.
        unit = f.weights / np.linalg.norm(f.weights)
        along = _Summarised(options, lambda outcomes: outcomes.T.dot(unit).T)
        return Policy(along, _highest)
    choose = chooser(f)
    return Policy(model, lambda samples, rng: choose(model.decode(samples), rng))


def chooser(f: Preference) -> Pick:
    """Return the function that picks the highest-scoring sample, with ties broken at random."""
    # Without plateaus, samples tie only at a floor.
    plateaus, floor = not isinstance(f.unconstrained, Solvable), f.floor
    can_tie = plateaus or floor > -np.inf

    def choose(samples: Array, rng: np.random.Generator) -> Indices:
        scores = f.score(samples)
        played = scores.argmax(axis=-1)
        if not can_tie:
            return played
        top = scores.take(_row_starts(scores.shape) + played)
        if not (plateaus or np.count_nonzero(top == floor)):
            return played
        at_top = scores == top[..., None]
        if np.count_nonzero(at_top) == played.size:
            return played
        return np.where(at_top, rng.random(scores.shape), -1).argmax(axis=-1)

    return choose


@lru_cache(maxsize=16)
def _row_starts(shape: tuple[int, ...]) -> Indices:
    return np.arange(0, math.prod(shape), shape[-1]).reshape(shape[:-1])


def _highest(samples: Array, _: np.random.Generator) -> Indices:
    return samples[0].argmax(axis=-1)


def _finite(f: Preference) -> Callable[[Array], Array]:
    """Return f for noisy outcomes, where a user's function may well be undefined."""

    def checked(outcomes: Array) -> Array:
        scores = f.score(outcomes)
        if not np.isfinite(scores).all():
            raise InputError("scalar-ts averages scores, but an outcome scored NaN or infinity")
        return scores

    return checked if f.unconstrained.probed else f.score
