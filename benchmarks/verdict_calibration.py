"""How well the verdict works: python benchmarks/verdict_calibration.py [errors] [power] [plans]

`errors` counts wrong winners that were called settled, `power` the runs that a choice takes, and
`plans` how often one plan settles it. All ask at 95%, through `rd.decide`.
"""

import sys
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from scipy import stats

import radius as rd
from radius.output.text import text_table

TRIALS = 1_000
HAIR = 1e-6  # by which the first option is the true best


class Study(NamedTuple):
    """Each option's runs × objectives, and the settings. The first option is truly best."""

    runs: list[np.ndarray]
    settings: dict


def decide(study: Study) -> rd.Decision:
    table = {f"x{at + 1}": column for at, column in enumerate(np.vstack(study.runs).T)}
    table["name"] = [f"option {at}" for at, own in enumerate(study.runs) for _ in own]
    table["fold"] = np.concatenate([np.arange(len(own)) for own in study.runs])
    return rd.decide(table, runs=True, **{"maximize": "x1"} | study.settings)


def settled_on(study: Study) -> int | None:
    decision = decide(study)
    is_settled = decision.best and decision.is_good_enough(decision.best[0])
    return decision.champion if is_settled else None


def fixed_scale(objectives: int, **settings) -> dict:
    names = [f"x{at + 1}" for at in range(objectives)]
    return {"maximize": names, "ranges": dict.fromkeys(names, (0, 20)), **settings}


def near_ties(rng, most: int, step: float = 0.0) -> np.ndarray:
    """Return how far 2 or more options lie below the best: by a hair, or by up to a step."""
    count = rng.choice([2, 2, 3, 5, most])
    return np.append(0, HAIR + step * rng.random(count - 1) * rng.integers(2))


def normal(rng, **settings) -> Study:
    gaps = near_ties(rng, 50, 0.2)
    counts = rng.choice([2, 3, 5, 20], len(gaps) if rng.random() < 0.5 else 1) + 0 * gaps.astype(
        int
    )
    spreads = 10 ** rng.uniform(-1, 1, len(gaps))
    runs = [rng.normal(-g, s, (n, 1)) for g, s, n in zip(gaps, spreads, counts, strict=True)]
    return Study(runs, settings)


def zero_or_one(rng) -> Study:
    rate, count = rng.choice([0.05, 0.5, 0.9]), rng.choice([5, 20, 100])
    runs = [1.0 * (rng.random((count, 1)) < rate - gap) for gap in near_ties(rng, 20, 0.02)]
    return Study(runs, {"ranges": {"x1": (0, 1)}, "pair": rng.choice([None, "fold"]), "folds": 0})


def ratings(rng) -> Study:
    """All have the mean 4.2: from mostly fours, or from fives and a few ones."""
    laws = [[0, 0, 0.1, 0.6, 0.3], [0.1, 0.05, 0.05, 0.15, 0.65], [0, 0.05, 0.15, 0.35, 0.45]]
    count = rng.choice([3, 5, 10, 30])
    draws = [rng.choice(5, (count, 1), p=laws[rng.integers(3)]) for _ in near_ties(rng, 20)]
    return Study([1.0 + each for each in draws], {})


def past_a_threshold(rng) -> Study:
    """Every rival just misses the threshold. They score as the best does, or in steps above it."""
    options, count, step = rng.choice([2, 5, 50]), rng.choice([3, 10]), rng.choice([0, 0.3, 3])
    means = np.column_stack([step * np.arange(options), np.append(3, np.full(options - 1, -HAIR))])
    return Study(list(rng.normal(means[:, None], 1, (options, count, 2))), {"require": "x2 >= 0"})


def noise_column(rng) -> Study:
    """The second column is the same for all but for noise, and its range comes from the data."""
    gaps, count = near_ties(rng, 10, 0.5), rng.choice([3, 5, 20])
    means = np.column_stack([10 - gaps, np.full(len(gaps), 10)])
    runs = rng.normal(means[:, None], rng.choice([0.01, 1], 2), (len(gaps), count, 2))
    return Study(list(runs), {"maximize": ["x1", "x2"], "weights": [1, rng.choice([1, 3])]})


def pieces(rng, family: str) -> Study:
    """The hardest case: one side has all its objectives at the tie, and the other only one."""
    options, count = rng.choice([2, 2, 3, 10]), rng.choice([3, 10, 30])
    means = np.full((options, 3), 10.0)
    if family == "ideal-point":
        means[1:, 1:] = 18
    else:
        means[0, 1:] = 2
    means[0] += HAIR
    runs = rng.normal(means[:, None], 1, (options, count, 3))
    return Study(list(runs), fixed_scale(3, preference=family))


def margin(rng) -> Study:
    """Every rival is worse by just more than the margin."""
    options, gap = rng.choice([2, 5, 50]), rng.choice([0.1, 0.5, 1.5])
    means = np.append(0, np.full(options - 1, -gap - HAIR))
    runs = rng.normal(means[:, None, None], 1, (options, 10, 1))
    return Study(list(runs), {"indifference": gap})


def cross_validation(rng) -> Study:
    """Ten repeats of ten folds, for two nearest-mean classifiers on equally good features."""
    labels = rng.integers(2, size=200)
    features = rng.normal(labels[:, None], 1, (200, 2))
    scores = []
    for _ in range(10):
        for test in np.split(rng.permutation(200), 10):
            train = np.setdiff1d(np.arange(200), test)
            centres = [features[train][labels[train] == label].mean(axis=0) for label in (0, 1)]
            guesses = np.abs(features[test] - centres[1]) < np.abs(features[test] - centres[0])
            scores.append((guesses == labels[test, None]).mean(axis=0))
    return Study(list(np.transpose(scores)[..., None]), {"pair": "fold"})


def log_normal(rng, count: int) -> Study:
    """Times with σ = 1, against a steady option that is 2% faster."""
    mean = np.exp(0.5)
    runs = [rng.normal(0.98 * mean, 0.01, (count, 1)), rng.lognormal(0, 1, (count, 1))]
    return Study(runs, {"maximize": None, "minimize": "x1"})


def is_wrong(make: Callable, seed: int) -> bool:
    """At a near-tie, a settled choice of the truly best option is luck, but no error."""
    return settled_on(make(np.random.default_rng(seed))) not in {None, 0}


def is_ever_wrong(seed: int) -> bool:
    """Ask with `sequential` after 2, 3, 4, 6, ... 64 runs of each of a few near-tied options."""
    rng = np.random.default_rng(seed)
    gaps = near_ties(rng, 10)
    runs = rng.normal(
        -gaps[:, None, None], 10 ** rng.uniform(-1, 1, (len(gaps), 1, 1)), (len(gaps), 64, 1)
    )
    looks = (
        Study(list(runs[:, :n]), {"sequential": True}) for n in (2, 3, 4, 6, 9, 14, 24, 40, 64)
    )
    return next((each for each in map(settled_on, looks) if each is not None), 0) != 0


HARD_CASES = {
    "normal, 2 to 50 options, 2 to 20 runs, spreads 100 times apart": partial(is_wrong, normal),
    "0/1 outcomes": partial(is_wrong, zero_or_one),
    "ratings from 1 to 5": partial(is_wrong, ratings),
    "up to 49 options just past a threshold": partial(is_wrong, past_a_threshold),
    "a column of pure noise": partial(is_wrong, noise_column),
    "ideal-point": partial(is_wrong, partial(pieces, family="ideal-point")),
    "Chebyshev": partial(is_wrong, partial(pieces, family="chebyshev")),
    "up to 49 options just past the indifference margin": partial(is_wrong, margin),
    "10 × 10 cross-validation": partial(is_wrong, cross_validation),
    "nine looks with --sequential": is_ever_wrong,
    **{
        f"log-normal, σ = 1, {n} runs": partial(is_wrong, partial(log_normal, count=n))
        for n in (3, 10, 30)
    },
}


def share(happens: Callable[[int], bool], trials: int) -> float:
    return float(np.mean(Parallel(-1)(delayed(happens)(seed) for seed in range(trials))))


def errors() -> list[dict]:
    return [
        {"near-ties": name, "wrong and settled %": round(100 * share(trial, TRIALS), 1)}
        for name, trial in HARD_CASES.items()
    ]


def ladder(seed: int, options: int, count: int, level: float, settings: dict) -> Study:
    """Options 0.5 apart in each of three objectives, whose runs have the standard deviation 1."""
    means = level - 0.5 * np.minimum(np.arange(options), 3)[:, None, None] + np.array([0, 1, 2])
    noise = np.random.default_rng(seed).normal(size=(count, options, 3)).swapaxes(0, 1)
    return Study(list(means + noise), settings)


def by_verdict(study: Study) -> bool:
    return settled_on(study) == 0


def by_welch(study: Study) -> bool:
    scores = np.sum(study.runs, axis=2)
    tests = stats.ttest_ind(scores[:1], scores[1:], axis=1, equal_var=False, alternative="greater")
    return bool((tests.pvalue < 0.025).all())


def by_corners(study: Study) -> bool:
    """The rule of version 0.1.0: the winner's worst corner beats each rival's best, at δ/(2Kd)."""
    runs = np.array(study.runs)
    options, count, objectives = runs.shape
    if "preference" not in study.settings:  # a linear score had one interval
        runs = runs.sum(axis=2, keepdims=True)
    quantile = stats.t.isf(0.05 / (2 * options * objectives), count - 1)
    means, reach = runs.mean(axis=1), quantile * stats.sem(runs, axis=1)
    return bool((means - reach)[0].min() > (means + reach)[1:].min(axis=1).max())


def runs_needed(settles: Callable[[Study], bool], make: Callable, start: int) -> np.ndarray:
    """Return the runs of each option at which 50% and 80% of trials settle on the best."""
    counts, powers = [start], []
    while not powers or powers[-1] < 0.8:
        powers.append(share(lambda seed: settles(make(seed, count=counts[-1])), 300))
        counts.append(round(counts[-1] * 1.5))
    probits = np.maximum.accumulate(stats.norm.ppf(np.clip(powers, 0.01, 0.99)))
    assert powers[0] < 0.5
    return np.interp(stats.norm.ppf([0.5, 0.8]), probits, np.sqrt(counts[:-1])) ** 2


def power() -> list[dict]:
    rows = []
    for name, options, level, settings, baseline, start in [
        *((f"linear, {k} options", k, 10, {}, by_welch, 8) for k in (2, 10, 50)),
        ("linear, 10 options, spread a quarter of the mean", 10, 4, {}, by_welch, 8),
        ("linear with a threshold, 10 options", 10, 10, {"require": "x2 >= 6"}, by_corners, 8),
        ("ideal-point, 10 options", 10, 10, {"preference": "ideal-point"}, by_corners, 20),
    ]:
        make = partial(ladder, options=options, level=level, settings=fixed_scale(3, **settings))
        ours, theirs = (runs_needed(rule, make, start) for rule in (by_verdict, baseline))
        rows.append({
            "score": name,
            "against": "Welch's test" if baseline is by_welch else "version 0.1.0",
            "runs for 50%": round(ours[0]),
            "ratio at 50%": round(ours[0] / theirs[0], 2),
            "ratio at 80%": round(ours[1] / theirs[1], 2),
        })  # fmt: skip
    return rows


def follow_plan(seed: int, kind: str) -> tuple[bool, bool] | None:
    """Measure, and follow the plan once with the true means as they looked, and as they are.

    Return whether the first settled and whether the second settled wrongly, or None with no plan.
    """
    rng = np.random.default_rng(seed)
    options, count = rng.integers(2, 7), rng.choice([3, 5, 10, 30])
    truth, spreads = np.sort(rng.uniform(0.4, 0.6, options))[::-1], rng.uniform(0.05, 0.2, options)
    shifts = rng.normal(0, 0.2, 10_100) * (kind == "paired")

    def draw(option: int, mean: float, start: int, more: int) -> np.ndarray:
        if kind == "0/1":
            return 1.0 * (rng.random((more, 1)) < mean)
        return rng.normal(mean + shifts[start : start + more], spreads[option])[:, None]

    settings = {"ranges": {"x1": (0, 1)}, "folds": 0, "pair": "fold" if kind == "paired" else None}
    first = [draw(option, mean, 0, count) for option, mean in enumerate(truth)]
    plan = decide(Study(first, settings)).verdict.more_runs
    if plan is None or not plan.any():
        return None

    def after_plan(means: np.ndarray) -> int | None:
        more = [draw(at, mean, count, plan[at]) for at, mean in enumerate(means)]
        return settled_on(Study(list(map(np.vstack, zip(first, more, strict=True))), settings))

    looked = np.mean(first, axis=(1, 2)) - shifts[:count].mean()
    return after_plan(looked) is not None, after_plan(truth) not in {None, 0}


def plans() -> list[dict]:
    rows = []
    for kind in ("normal", "paired", "0/1"):
        trials = Parallel(-1)(delayed(follow_plan)(seed, kind) for seed in range(TRIALS // 2))
        settled, wrong = (100 * np.mean(planned := list(filter(None, trials)), axis=0)).round(1)
        rows.append(
            {
                "runs": kind,
                "plans": len(planned),
                "settled %": settled,
                "wrong and settled %": wrong,
            }
        )
    return rows


if __name__ == "__main__":
    for part in sys.argv[1:] or ["errors", "power", "plans"]:
        rows = {"errors": errors, "power": power, "plans": plans}[part]()
        print(text_table(pd.DataFrame(rows).to_dict("list")), end="\n\n", flush=True)
