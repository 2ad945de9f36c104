"""Playing a simulation's repetitions in groups, on one process or several.

The groups and their random streams depend on the arguments alone, never on the workers.
"""

import math
import signal
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from radius.bandits.engine import Engine
from radius.bandits.environment import Environment
from radius.bandits.policy import Player, Policy
from radius.bandits.posterior import Model, centre_and_root
from radius.bandits.thompson import ThompsonPolicy
from radius.checks import Array, Indices

_GROUP_CELLS = 10_000  # means in a group: enough to hide NumPy's calls, few enough for the cache
_LUCK_AT_ONCE = 2**18
_FIRST_CHUNK, _LONGEST_CHUNK = 256, 4_096  # episodes
_WORTH_WORKERS = 5e8  # samples that take long enough to repay starting processes

Progress = Callable[[float], object]


@dataclass(frozen=True)
class Study:
    """What every group needs. The `watcher` is the model whose estimates are recorded."""

    policy: ThompsonPolicy | Policy
    environment: Environment
    gaps: Array
    pareto_gaps: Array
    episodes: Indices
    watcher: Model | None

    def run(
        self, repetitions: int, seeds: np.random.SeedSequence, report: Progress | None = None
    ) -> list[Any]:
        """Return a group's two regrets and its plays, then any watcher's means and spreads."""
        plays = np.zeros((repetitions, len(self.gaps)), dtype=np.intp)
        first = np.arange(0, plays.size, len(self.gaps))
        watcher = self.watcher
        totals = np.zeros((len(watcher.precision) if watcher else 0, plays.size))
        both_gaps = np.array([self.gaps, self.pareto_gaps])
        regrets, means, spreads = [], [], []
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
            regrets.append(np.einsum("gk,rk->gr", both_gaps, plays.astype(np.float64)))
            if watcher:
                weight = watcher.precision[:, None] + plays
                centre, root = centre_and_root(totals.reshape(weight.shape), weight)
                means.append(watcher.decode(centre))
                spreads.append(watcher.deviations(1 / root))
        kept = [np.transpose(part, (2, 0, 3, 1)) for part in (means, spreads) if part]
        return [*np.transpose(regrets, (1, 2, 0)), plays, *kept]

    def _stretches(
        self, repetitions: int, seeds: np.random.SeedSequence
    ) -> Iterator[tuple[Indices, Array, int, bool]]:
        """Yield the options played, their luck, the episodes done, and if that is a checkpoint.

        Chunks are played first and only then cut at the checkpoints, which so leave no trace.
        """
        luck_rng, sample_rng = (np.random.Generator(np.random.SFC64(s)) for s in seeds.spawn(2))
        sizes = self._chunk_sizes(repetitions)
        with ThreadPoolExecutor(1) as thread:
            draw_luck = partial(self.environment.luck, luck_rng, repetitions=repetitions)
            coming, stop = thread.submit(draw_luck, next(sizes)), 0
            setting = self.environment, repetitions, sample_rng
            policy = self.policy
            engine = (
                Player(policy, *setting)
                if isinstance(policy, Policy)
                else Engine(policy, *setting, thread)
            )
            while stop < self.episodes[-1]:
                luck = coming.result()
                start, stop = stop, stop + luck.shape[1]
                if stop < self.episodes[-1]:
                    coming = thread.submit(draw_luck, next(sizes))
                played = engine.play(luck)
                low, high = np.searchsorted(self.episodes, [start, stop], side="right")
                checkpoints = self.episodes[low:high].tolist()
                for first, last in pairwise(dict.fromkeys([start, *checkpoints, stop])):
                    part = slice(first - start, last - start)
                    yield played[part], luck[:, part], last, last < stop or stop in checkpoints

    def _chunk_sizes(self, repetitions: int) -> Iterator[int]:
        """Start short, since the engine adapts to the plays only between chunks."""
        options, objectives = self.environment.shape
        # With many options, shorter chunks keep the reports of progress coming.
        fitting = _LUCK_AT_ONCE // (repetitions * max(objectives, options // 100))
        longest, horizon, done = min(max(1, fitting), _LONGEST_CHUNK), int(self.episodes[-1]), 0
        while done < horizon:
            size = min(max(done, _FIRST_CHUNK), longest, horizon - done)
            done += size
            yield size


def run_groups(
    study: Study, repetitions: int, means: int, seed: int, workers: int | None, report: Progress
) -> Iterator[list[Any]]:
    """Yield each group's record. `means` is K·d, and `workers` joblib's `n_jobs`."""
    count = min(repetitions, math.ceil(repetitions * means / _GROUP_CELLS))
    sizes = [len(part) for part in np.array_split(np.arange(repetitions), count)]
    groups = list(zip(sizes, np.random.SeedSequence(seed).spawn(count), strict=True))
    if workers is None:
        # A user's policy may not be fit to send to another process.
        is_ours = isinstance(study.policy, ThompsonPolicy) or type(
            study.policy
        ).__module__.startswith("radius.")
        cells = (
            study.policy.model.precision.size if isinstance(study.policy, ThompsonPolicy) else means
        )
        workers = (
            -1 if is_ours and int(study.episodes[-1]) * repetitions * cells > _WORTH_WORKERS else 1
        )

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
    parallel = Parallel(
        n_jobs=workers,
        return_as="generator" if one_by_one else "list",
        initializer=signal.signal,  # so that Ctrl-C ends a worker without a traceback
        initargs=(signal.SIGINT, signal.SIG_DFL),
    )

    def run_apart(repetitions: int, seeds: np.random.SeedSequence) -> list[Any]:
        """Threads would share a policy's state."""
        return replace(study, policy=deepcopy(study.policy)).run(repetitions, seeds)

    run = wrap_non_picklable_objects(run_apart)
    for index, record in enumerate(parallel(delayed(run)(*group) for group in groups), 1):
        report(index / len(groups))
        yield record
