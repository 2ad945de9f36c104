"""Noise from any of SciPy's distributions."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from radius.checks import Array, Indices, InputError, assign
from radius.noise.base import Noise
from radius.problem import Problem


@dataclass(frozen=True, eq=False, repr=False, init=False)
class Additive(Noise):
    """An outcome is the option's means plus draws from a distribution, less that one's own mean.

    So the problem's means stay the true ones. A distribution with no mean loses its median.

    Args:
        distribution: One of SciPy's with its parameters, such as `stats.t(3, scale=0.1)`, for all
            objectives. Or a list with one for each, or a multivariate one in d dimensions.
    """

    _laws: tuple[Any, ...]
    _centres: Array

    def __init__(self, distribution: Any) -> None:
        laws = tuple(distribution) if isinstance(distribution, list | tuple) else (distribution,)
        try:
            draws = [_draw(law, np.random.default_rng(0), (3,)) for law in laws]
            centres = np.hstack([_centre(law) for law in laws])
        except AttributeError, TypeError, ValueError:
            raise InputError(
                "Additive takes a SciPy distribution with its parameters, such as "
                "stats.t(3, scale=0.1), or one for each objective"
            ) from None
        if len(centres) != sum(each[0].size for each in draws) or not np.isfinite(centres).all():
            raise InputError("each distribution needs valid parameters, that are single numbers")
        assign(self, _laws=laws, _centres=centres)

    def luck(self, rng: np.random.Generator, shape: tuple[int, ...]) -> Array:
        if len(self._centres) == 1:
            return _draw(self._laws[0], rng, shape) - self._centres[0]
        count = math.prod(shape[1:])
        draws = np.column_stack(
            [_draw(law, rng, (count,)).reshape(count, -1) for law in self._laws]
        )
        return (draws - self._centres).T.reshape(shape)

    def outcomes(self, means: Array, luck: Array, played: Indices) -> Array:
        return means + luck

    def covariances(self, problem: Problem) -> Array:
        options, objectives = problem.means.shape
        # This loads with the user's own distribution, which `import radius` should not wait for.
        from scipy.linalg import block_diag

        matrix = block_diag(*(_covariance(law) for law in self._laws))
        if not np.isfinite(matrix).all():
            raise InputError(f"{self.describe()} has no known, finite variance")
        self.sub_gaussian(problem)  # which checks the dimensions
        matrix = matrix * np.eye(objectives) if matrix.size == 1 else matrix
        return np.broadcast_to(matrix, (options, objectives, objectives))

    def sub_gaussian(self, problem: Problem) -> float:
        """A normal law has its own σ, and a bounded one half its width (Hoeffding's lemma)."""
        if len(self._centres) not in {1, len(problem.objectives)}:
            raise InputError(
                f"the noise has {len(self._centres)} dimensions, and the problem "
                f"{len(problem.objectives)} objectives"
            )
        sigmas = [
            math.sqrt(_variance(law))
            if _name(law) in {"norm", "Normal", "StandardNormal"}
            else _width(law) / 2
            for law in self._laws
        ]
        return max(sigmas)

    def describe(self) -> str:
        return f"additive noise ({', '.join(map(_with_parameters, self._laws))})"


def _draw(law: Any, rng: np.random.Generator, shape: tuple[int, ...]) -> Array:
    """SciPy's newer distributions have `sample`, and its older ones `rvs`."""
    draws = (
        law.sample(shape, rng=rng)
        if hasattr(law, "sample")
        else law.rvs(size=shape, random_state=rng)
    )
    return np.asarray(draws, dtype=np.float64)


def _centre(law: Any) -> Array:
    mean = law.mean if hasattr(law, "mean") else law.loc
    mean = np.asarray(mean() if callable(mean) else mean, dtype=np.float64)
    return mean if np.isfinite(mean).all() else np.asarray(law.median())


def _covariance(law: Any) -> Array | float:
    matrix = getattr(law, "cov", None)
    return matrix if isinstance(matrix, np.ndarray) else _variance(law)


def _variance(law: Any) -> float:
    variance = getattr(law, "variance", None) or getattr(law, "var", None)
    return float(variance()) if variance and np.size(variance()) == 1 else math.nan


def _width(law: Any) -> float:
    return float(np.ptp(law.support())) if hasattr(law, "support") else math.inf


def _name(law: Any) -> str:
    return getattr(getattr(law, "dist", law), "name", type(law).__name__.removesuffix("_frozen"))


def _with_parameters(law: Any) -> str:
    named = [f"{key}={value}" for key, value in getattr(law, "kwds", {}).items()]
    return " ".join([_name(law), *map(str, getattr(law, "args", ())), *named])
