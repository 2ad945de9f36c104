"""What a play returns.

An episode's luck is drawn before the option is chosen, so every policy meets the same noise.
Arrays have the objectives on their first axis.
"""

import numpy as np

from radius.bandits.normals import standard_normals
from radius.checks import Array, Indices, Key, position
from radius.noise import Gaussian, Noise, checked_noise, square_root
from radius.problem import Problem


class Environment:
    def __init__(self, problem: Problem, noise: Noise) -> None:
        self._means = np.ascontiguousarray(problem.means.T)
        self._shared: Array | None = None
        self._own: Array | None = None
        if isinstance(noise, Gaussian) and noise.covariance.ndim == 3:
            self._own = square_root(noise.covariances(problem))
        elif isinstance(noise, Gaussian):
            self._shared = square_root(noise.covariances(problem)[0])

    def luck(self, rng: np.random.Generator, episodes: int, repetitions: int) -> Array:
        """Draw objectives × episodes × repetitions of noise."""
        shape = (len(self._means), episodes, repetitions)
        if self._shared is not None:
            return np.einsum("ij,j...->i...", self._shared, standard_normals(rng, shape))
        return rng.random(shape) if self._own is None else standard_normals(rng, shape)

    def outcomes(self, played: Indices, luck: Array) -> Array:
        """Return what these options yield with this luck."""
        means = self._means.take(played, axis=1)
        if self._shared is not None:
            return means + luck
        if self._own is not None:
            return means + np.einsum("...ij,j...->i...", self._own[played], luck)
        return (luck < means).astype(np.float64)


def draw_outcome(problem: Problem, noise: Noise, option: Key, rng: np.random.Generator) -> Array:
    """Return one noisy observation of an option, as a stand-in for a real experiment."""
    environment = Environment(problem, checked_noise(noise, problem))
    played = np.array([[position(option, problem.options, "option")]])
    return environment.outcomes(played, environment.luck(rng, 1, 1)).ravel()
