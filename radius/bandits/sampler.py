"""Thompson sampling one step at a time, for a real experiment (Algorithm 1)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from radius.bandits.adaptive import AdaptiveSampling
from radius.bandits.posterior import KnownNoise, Model, Posterior, Prior
from radius.bandits.thompson import Chooser
from radius.checks import Array, InputError, Key, finite_floats, position, whole_number
from radius.noise import Gaussian, Noise, checked_noise
from radius.output.cells import Columns
from radius.output.text import Result, unclashed
from radius.preferences import Preference
from radius.problem import LARGEST_MEAN, Problem


@dataclass(frozen=True, eq=False, repr=False)
class Proposal(Result):
    """One sample from each option's posterior, for a person or a preference to choose among."""

    options: tuple[str, ...]
    objectives: tuple[str, ...]
    samples: Array
    choice: int | None
    """The position of the option that the sampler's preference picks, if it has one."""

    def summary(self) -> list[str]:
        if self.choice is None:
            return ["Try the option whose sample you like best."]
        return [f"Try option {self.options[self.choice]}."]

    def columns(self) -> Columns:
        samples = dict(zip(self.objectives, self.samples.T, strict=True))
        return {"option": self.options, **unclashed(samples, {"option"})}


class Sampler(Result):
    """Propose samples, try an option, observe its outcome, and repeat.

    The posterior is that of mvn-ts, which suits outcomes on about [0, 1]. Given `noise` or a
    `prior` it is that of mvn-ts-known.

    Args:
        options: Their number, or their names.
        objectives: Likewise.
        preference: What picks among the samples. Leave it out to let a person choose.
        noise: The noise, if it is known. Bernoulli noise gets its largest variance, 1/4.
        prior: A prior other than N(0, I).
        seed: Fixes the samples.
        adaptive: Whether to learn the noise, as mvn-ts-adaptive does. That is ours, and no bound
            covers it. It first proposes every option twice.

    >>> sampler = Sampler(["tea", "coffee"], ["taste", "calm"])
    >>> sampler.propose().samples.shape
    (2, 2)
    >>> sampler.observe("tea", [0.6, 1.0])
    >>> sampler.means.tolist()
    [[0.3, 0.5], [0.0, 0.0]]
    """

    def __init__(
        self,
        options: int | Sequence[str],
        objectives: int | Sequence[str],
        preference: Preference | None = None,
        *,
        noise: Noise | None = None,
        prior: Prior | None = None,
        seed: int = 0,
        adaptive: bool = False,
    ) -> None:
        rows, row_names = _count_and_names(options, "options")
        columns, column_names = _count_and_names(objectives, "objectives")
        layout = Problem(np.full((rows, columns), 0.5), options=row_names, objectives=column_names)
        self.options, self.objectives = layout.options, layout.objectives
        self.plays = np.zeros(rows, dtype=np.intp)
        self._preference = None if preference is None else preference.bind(self.objectives)
        self._noise = checked_noise(Gaussian(sigma=1) if noise is None else noise, layout)
        self._rng = np.random.default_rng(whole_number(seed, "the seed", least=0))
        self._model, self._learner = Model(rows, columns), None
        if adaptive and (noise or prior):
            raise InputError("an adaptive sampler learns the noise, and takes no noise or prior")
        if adaptive:
            self._learner = AdaptiveSampling()
            self._learner.preference = layout.preference
            self._learner.start(rows, columns, 1, self._rng)
        elif noise or prior:
            self._model = KnownNoise(self._noise.covariances(layout), prior or Prior())
        self._posterior = Posterior(self._model.precision, 1)

    @property
    def means(self) -> Array:
        """The K × d posterior means."""
        return self._model.decode((self._learner or self._posterior).centre)[:, 0].T.copy()

    @property
    def spreads(self) -> Array:
        """The K × d posterior standard deviations."""
        return self._model.deviations((self._learner or self._posterior).spread)[:, 0].T.copy()

    def propose(self) -> Proposal:
        """Draw a fresh sample for every option."""
        belief, choice = self._learner or self._posterior, None
        normals = self._rng.standard_normal(belief.centre.shape)
        samples = self._model.decode(belief.centre + belief.spread * normals)
        if self._learner and self.plays.min() < self._learner.first_rounds:
            choice = int(self.plays.argmin())
        elif self._preference is not None:
            choice = int(Chooser(self._preference).pick(samples, self._rng)[0])
        return Proposal(self.options, self.objectives, samples[:, 0].T, choice)

    def observe(self, option: Key, outcome: ArrayLike | Mapping[Any, float]) -> None:
        """Record what one trial of an option gave.

        Args:
            option: A position or a name.
            outcome: d values in the objectives' order, or a mapping from their names.
        """
        played = np.array([position(option, self.options, "option")])
        values = finite_floats(self._in_order(outcome), "the outcome").ravel()
        if len(values) != len(self.objectives):
            raise InputError(f"the outcome needs {len(self.objectives)} values, not {len(values)}")
        if np.abs(values).max() > LARGEST_MEAN:
            raise InputError(f"the outcome must lie within ±{LARGEST_MEAN:g}")
        self._noise.check_outcome(values)
        if self._learner:
            self._learner.update(played, values[None])
        else:
            self._posterior.update(played, self._model.encode(played, values[:, None]))
        self.plays[played] += 1

    def _in_order(self, outcome: Any) -> Any:
        """Follow the labels of a mapping or a pandas Series, if they are names."""
        labels = list(outcome.keys()) if hasattr(outcome, "keys") else []
        if not any(isinstance(label, str) for label in labels):
            return outcome
        if sorted(labels, key=str) != sorted(self.objectives):
            raise InputError(f"the outcome is labelled {labels}, not {list(self.objectives)}")
        return [outcome[name] for name in self.objectives]

    def summary(self) -> list[str]:
        return [f"Posterior means after {self.plays.sum():,} observations."]

    def columns(self) -> Columns:
        means = zip(self.objectives, self.means.T, strict=True)
        return {"option": self.options, "plays": self.plays, **{f"mean {n}": m for n, m in means}}


def _count_and_names(given: int | Sequence[str], what: str) -> tuple[int, Sequence[str] | None]:
    if isinstance(given, int | np.integer):
        return whole_number(given, f"the number of {what}"), None
    return len(given), given
