"""Simulating a policy many times, and the result."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from radius.bandits.environment import Environment
from radius.bandits.groups import Progress, Study, run_groups
from radius.bandits.policies import named_policy
from radius.bandits.posterior import Prior
from radius.checks import Array, Indices, InputError, Mask, whole_number
from radius.noise import Noise, checked_noise
from radius.output.cells import Columns, number
from radius.output.text import Result
from radius.problem import Problem, require_best
from radius.radii import Radii

MOST_EPISODES = 10**10
MOST_RECORDED = 250_000_000
"""The most numbers in a result, which is 2 GB."""


@dataclass(frozen=True, eq=False, repr=False)
class Simulation(Result):
    """Repetitions of one policy on one problem, recorded at checkpoints."""

    problem: Problem
    noise: Noise
    policy: str
    seed: int
    episodes: Indices
    """The checkpoints, which end at the horizon."""
    regret: Array
    """Repetitions × checkpoints."""
    plays: Indices
    """Repetitions × K, at the horizon."""
    estimates: Array | None
    """Repetitions × checkpoints × K × d posterior means, if they were asked for."""
    spreads: Array | None
    """The posteriors' standard deviations, likewise."""

    @property
    def final_regret(self) -> Array:
        """Each repetition's regret at the horizon."""
        return self.regret[:, -1]

    @property
    def mean_regret(self) -> float:
        """The estimate of the expected regret at the horizon."""
        return float(self.final_regret.mean())

    @property
    def stderr(self) -> float:
        """The standard error of `mean_regret`, which is NaN for a single repetition."""
        return float(self._errors()[-1])

    def band(self) -> Array:
        """Return the 10th and 90th percentiles of the repetitions at each checkpoint."""
        return np.percentile(self.regret, [10, 90], axis=0)

    def inside(self, radii: Radii) -> Mask:
        """Return which estimates are inside their balls: repetitions × checkpoints × K."""
        errors = np.abs(self._recorded_estimates() - self.problem.means)
        return np.asarray(((errors < radii.tolerance) | (errors == 0)).all(axis=-1))

    def share_inside(self, radii: Radii) -> Array:
        """Return the share of repetitions whose estimates are all inside, at each checkpoint."""
        return np.asarray(self.inside(radii).all(axis=-1).mean(axis=0))

    def share_right(self) -> Array:
        """Return the share of repetitions whose estimates pick a winner, at each checkpoint."""
        scores, optimal = self.problem.preference(self._recorded_estimates()), self.problem.optimal
        rivals = scores[..., ~optimal].max(axis=-1, initial=-np.inf)
        return np.asarray((scores[..., optimal].max(axis=-1) > rivals).mean(axis=0))

    def _recorded_estimates(self) -> Array:
        if self.estimates is None:
            raise InputError("this simulation kept no estimates: run it with estimates=True")
        return self.estimates

    def _errors(self) -> Array:
        if len(self.regret) == 1:
            return np.full(len(self.episodes), np.nan)
        return np.asarray(self.regret.std(axis=0, ddof=1) / np.sqrt(len(self.regret)))

    def summary(self) -> list[str]:
        favourite = self.problem.option_name(int(self.plays.sum(axis=0).argmax()))
        return [
            f"{self.policy}: regret {number(self.mean_regret)} ± {number(self.stderr, 2)} "
            f"(mean and standard error of {len(self.regret):,} repetitions) after "
            f"{self.episodes[-1]:,} episodes. It played option {favourite} most."
        ]

    def columns(self) -> Columns:
        low, high = self.band()
        return {
            "episode": self.episodes,
            "regret": self.regret.mean(axis=0),
            "stderr": self._errors(),
            "10%": low,
            "90%": high,
        }

    def _shown_columns(self) -> Columns:
        return self.play_columns()

    def play_columns(self) -> Columns:
        """Return each option's gap and mean number of plays."""
        problem = self.problem
        return {"option": problem.options, "gap": problem.gaps, "plays": self.plays.mean(axis=0)}


def simulate(
    problem: Problem,
    noise: Noise,
    policy: str = "mvn-ts",
    horizon: int = 10_000,
    repetitions: int = 100,
    seed: int = 0,
    *,
    checkpoints: int = 200,
    estimates: bool = False,
    prior: Prior | None = None,
    workers: int | None = None,
    progress: Progress | bool = True,
) -> Simulation:
    """Run a Thompson-sampling policy many times, and record its regret.

    Time is O(horizon · repetitions · K · d), and memory does not grow with the horizon. Calls that
    differ only in `policy` meet the same noise.

    Args:
        problem: The options and the preference.
        noise: How outcomes scatter around the means.
        policy: "mvn-ts", "scalar-ts" or "mvn-ts-known".
        horizon: The episodes in each repetition.
        repetitions: How many independent runs to make.
        seed: Fixes every random number.
        checkpoints: At about how many episodes to record the regret.
        estimates: Whether to keep the posteriors too. For scalar-ts they are those that Algorithm 2
            would form from its plays.
        prior: For mvn-ts-known.
        workers: joblib's `n_jobs`. By default only large studies use every core. It never changes
            the result.
        progress: A function that gets the share done, or whether to show a bar on standard error
            once a run has taken two seconds.

    Returns:
        A `Simulation`, whose `regret` is repetitions × checkpoints and `plays` repetitions × K.

    >>> from radius import Bernoulli
    >>> run = simulate(Problem([[0.9], [0.1]]), Bernoulli(), horizon=50, repetitions=3)
    >>> run.plays.sum(axis=1).tolist(), int(run.episodes[-1])
    ([50, 50, 50], 50)
    """
    noise = checked_noise(noise, problem)
    horizon = whole_number(horizon, "the horizon", most=MOST_EPISODES)
    seed = whole_number(seed, "the seed", least=0)
    episodes = _checkpoints(horizon, whole_number(checkpoints, "checkpoints", most=1_000_000))
    per_checkpoint = 1 + 2 * problem.means.size if estimates else 1
    recorded = len(problem.means) + len(episodes) * per_checkpoint
    repetitions = whole_number(repetitions, "repetitions", most=MOST_RECORDED // recorded)
    if workers is not None and whole_number(workers, "workers", least=-1_000) == 0:
        raise InputError("workers must be at least 1, or -1 for one on each core")
    require_best(problem)
    player = named_policy(policy, problem, noise, prior)
    watcher = player.objective_model if estimates else None
    study = Study(player, Environment(problem, noise), problem.gaps, episodes, watcher)
    with _reporter(progress, policy) as report:
        records = list(run_groups(study, repetitions, problem.means.size, seed, workers, report))
    regret, plays, *posteriors = (np.concatenate(part) for part in zip(*records, strict=True))
    means, spreads = posteriors or (None, None)
    return Simulation(problem, noise, policy, seed, episodes, regret, plays, means, spreads)


def _checkpoints(horizon: int, count: int) -> Indices:
    """Space half of them evenly and half by ratio, to suit linear and logarithmic axes alike."""
    if horizon <= count:
        return np.arange(1, horizon + 1)
    even = np.linspace(horizon, 0, (count + 1) // 2, endpoint=False)
    return np.union1d(even.round(), np.geomspace(1, horizon, count // 2).round()).astype(np.intp)


@contextmanager
def _reporter(progress: Progress | bool, label: str) -> Iterator[Progress]:
    if callable(progress):
        yield progress
        return
    from tqdm import tqdm

    layout = "{l_bar}{bar}| {elapsed} so far, {remaining} to go"
    with tqdm(
        total=1,
        desc=label,
        bar_format=layout,
        delay=2,
        leave=False,
        disable=not (progress and sys.stderr),
    ) as bar:
        yield lambda share: bar.update(share - bar.n)
