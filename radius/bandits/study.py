"""`simulate`: split the repetitions into groups, play them, and record the checkpoints.

The groups and their random streams depend on the arguments alone, never on the workers.
"""

import math
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from radius.bandits.engine import Engine
from radius.bandits.environment import Environment
from radius.bandits.policies import Policy, make_policy, objective_model
from radius.bandits.posterior import Model, Prior, moments
from radius.bandits.simulation import Simulation
from radius.checks import Array, Indices, InputError, whole_number
from radius.noise import Noise, checked_noise
from radius.problem import Problem, require_best

MOST_EPISODES = 10**10
MOST_RECORDED = 250_000_000
"""The most numbers in a result, which is 2 GB."""

_GROUP_CELLS = 10_000  # means in a group: enough to hide NumPy's calls, few enough for the cache
_LUCK_AT_ONCE = 65_536
_WORTH_WORKERS = 5e8  # samples that take long enough to repay starting processes

Progress = Callable[[float], object]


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
    """Run a Thompson-sampling policy many times, and record its regret at about `checkpoints`.

    Time is O(horizon · repetitions · K · d), and memory does not grow with the horizon. Calls that
    differ only in `policy` meet the same noise.

    `estimates` keeps the posteriors too (for scalar-ts, those that Algorithm 2 would form from its
    plays). `prior` is for mvn-ts-known. `workers` is joblib's `n_jobs`; by default only large
    studies use every core. It never changes the result. `progress` is a function that gets the
    share done, or whether to show a bar on standard error once a run has taken two seconds.

    >>> from radius import Bernoulli
    >>> run = simulate(Problem([[0.9], [0.1]]), Bernoulli(), horizon=50, repetitions=3)
    >>> run.plays.sum(axis=1).tolist(), int(run.episodes[-1])
    ([50, 50, 50], 50)
    """
    noise = checked_noise(noise, problem)
    horizon = whole_number(horizon, "the horizon", most=MOST_EPISODES)
    seed = whole_number(seed, "the seed", least=0)
    episodes = _checkpoints(horizon, whole_number(checkpoints, "checkpoints", most=1_000_000))
    recorded = len(problem.means) + len(episodes) * (1 + 2 * estimates * problem.means.size)
    repetitions = whole_number(repetitions, "repetitions", most=MOST_RECORDED // recorded)
    if workers is not None and whole_number(workers, "workers", least=-1_000) == 0:
        raise InputError("workers must be at least 1, or -1 for one on each core")
    require_best(problem)
    model = objective_model(policy, problem, noise, prior)
    study = _Study(
        make_policy(policy, problem, model),
        Environment(problem, noise),
        problem.gaps,
        episodes,
        model if estimates else None,
    )

    count = min(repetitions, math.ceil(repetitions * problem.means.size / _GROUP_CELLS))
    sizes = [len(part) for part in np.array_split(np.arange(repetitions), count)]
    groups = list(zip(sizes, np.random.SeedSequence(seed).spawn(count), strict=True))
    if workers is None:
        workers = (
            -1 if horizon * repetitions * study.policy.model.precision.size > _WORTH_WORKERS else 1
        )
    with _reporter(progress, policy) as report:
        records = list(_run_groups(study, groups, workers, report))
    regret, plays, *posteriors = (np.concatenate(part) for part in zip(*records, strict=True))
    means, spreads = posteriors or (None, None)
    return Simulation(problem, noise, policy, seed, episodes, regret, plays, means, spreads)


@dataclass(frozen=True)
class _Study:
    policy: Policy
    environment: Environment
    gaps: Array
    episodes: Indices
    watcher: Model | None

    def run(
        self, repetitions: int, seeds: np.random.SeedSequence, report: Progress | None = None
    ) -> list[Any]:
        """Return a group's regret and plays and, if there is a watcher, its posteriors."""
        plays = np.zeros((repetitions, len(self.gaps)), dtype=np.intp)
        first = np.arange(0, plays.size, len(self.gaps))
        watcher = self.watcher
        totals = np.zeros((len(watcher.precision) if watcher else 0, plays.size))
        regret, means, spreads = [], [], []
        for played, luck, done, is_checkpoint in self._stretches(repetitions, seeds):
            cells = (first + played).ravel()
            plays += np.bincount(cells, minlength=plays.size).reshape(plays.shape)
            if watcher:
                seen = watcher.encode(played, self.environment.outcomes(played, luck))
                totals += [np.bincount(cells, row.ravel(), plays.size) for row in seen]
            if report:
                report(done / self.episodes[-1])
            if not is_checkpoint:
                continue
            regret.append((plays * self.gaps).sum(axis=1))
            if watcher:
                weight = watcher.precision[:, None] + plays
                centre, spread = moments(totals.reshape(weight.shape), weight)
                means.append(watcher.decode(centre))
                spreads.append(watcher.deviations(spread))
        kept = [np.transpose(part, (2, 0, 3, 1)) for part in (means, spreads) if part]
        return [np.transpose(regret), plays, *kept]

    def _stretches(
        self, repetitions: int, seeds: np.random.SeedSequence
    ) -> Iterator[tuple[Indices, Array, int, bool]]:
        """Play in chunks, and only then cut them at the checkpoints, which so leave no trace."""
        luck_rng, sample_rng = (np.random.Generator(np.random.SFC64(s)) for s in seeds.spawn(2))
        horizon = int(self.episodes[-1])
        size = max(1, _LUCK_AT_ONCE // max(repetitions, 32, repetitions * len(self.gaps) // 200))
        size = min(size, horizon)
        with ThreadPoolExecutor(1) as thread:
            engine = Engine(self.policy, self.environment, repetitions, sample_rng, thread)
            draw_luck = partial(self.environment.luck, luck_rng, size, repetitions)
            coming = thread.submit(draw_luck)
            for start in range(0, horizon, size):
                stop = min(start + size, horizon)
                luck = coming.result()[:, : stop - start]
                if stop < horizon:
                    coming = thread.submit(draw_luck)
                played = engine.play(luck)
                low, high = np.searchsorted(self.episodes, [start, stop], side="right")
                checkpoints = self.episodes[low:high].tolist()
                for first, last in pairwise(dict.fromkeys([start, *checkpoints, stop])):
                    part = slice(first - start, last - start)
                    yield played[part], luck[:, part], last, last < stop or stop in checkpoints


def _run_groups(
    study: _Study, groups: list[tuple[int, np.random.SeedSequence]], workers: int, report: Progress
) -> Iterator[list[Any]]:
    def report_within(index: int, share: float) -> None:
        report((index + share) / len(groups))

    if workers == 1 or len(groups) == 1:
        for index, group in enumerate(groups):
            yield study.run(*group, partial(report_within, index))
        return
    from joblib import Parallel, delayed, wrap_non_picklable_objects
    from joblib.parallel import get_active_backend

    # The multiprocessing backend returns all results at once, and its pickle takes no closures.
    one_by_one = get_active_backend()[0].supports_return_generator
    parallel = Parallel(n_jobs=workers, return_as="generator" if one_by_one else "list")
    run = wrap_non_picklable_objects(study.run)
    for index, record in enumerate(parallel(delayed(run)(*group) for group in groups), 1):
        report(index / len(groups))
        yield record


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
