"""Set the numerical bound against simulated regret: python benchmarks/bound_tightness.py [count]

It exits with 1 if the bound is ever below the simulated mean less three standard errors, for the
regret or for an option's plays, or above the trivial bound.
"""

import sys
from typing import NamedTuple

import numpy as np
from joblib import Parallel, delayed

import radius as rd
from radius.output.text import text_table
from random_instances import FAMILIES, Trial, random_trial


class Outcome(NamedTuple):
    family: str
    sound: bool
    ratio: float
    bent: bool
    """The second half of the run added under half as much regret as the first."""


def compare(trial: Trial, repetitions: int = 100) -> Outcome:
    family, problem, noise, horizon = trial
    bounds = rd.regret_bounds(problem, noise, horizon)
    run = rd.simulate(problem, noise, "mvn-ts", horizon, repetitions, workers=1, progress=False)
    fewest_plays = run.plays.mean(axis=0) - 3 * run.plays.std(axis=0, ddof=1) / repetitions**0.5
    sound = run.mean_regret - 3 * run.stderr <= bounds.numerical.value <= bounds.trivial.value
    halfway = np.interp(horizon / 2, run.episodes, run.regret.mean(axis=0))
    return Outcome(
        family,
        bool(sound and (fewest_plays <= bounds.numerical.plays).all()),
        bounds.numerical.value / run.mean_regret if run.mean_regret else np.nan,
        bool(run.mean_regret < 1.5 * halfway),
    )


def paper_ratios() -> dict[str, list[object]]:
    table: dict[str, list[object]] = {"setting": [], "bound": [], "simulated": [], "ratio": []}
    for preference in (rd.paper.LINEAR, rd.paper.EPSILON_CONSTRAINT):
        for noise in (rd.paper.NOISE, rd.Bernoulli()):
            problem = rd.paper.problem(preference)
            bound = rd.regret_bounds(problem, noise).numerical.value
            regret = rd.simulate(problem, noise, repetitions=2_000, progress=False).mean_regret
            row = f"{preference.family}, {type(noise).__name__}", bound, regret, bound / regret
            for column, value in zip(table.values(), row, strict=True):
                column.append(value)
    return table


def main(count: int) -> int:
    print(text_table(paper_ratios()), end="\n\n")
    outcomes = Parallel(-1)(delayed(compare)(random_trial(seed)) for seed in range(count))
    groups = {
        name: [o for o in outcomes if name in (o.family, "all")] for name in (*FAMILIES, "all")
    }
    ratios = [[o.ratio for o in group if o.bent] for group in groups.values()]
    table = {
        "family": list(groups),
        "instances": [len(group) for group in groups.values()],
        "unsound": [sum(not o.sound for o in group) for group in groups.values()],
        "bent": [len(bent) for bent in ratios],
        "least ratio": [min(bent) for bent in ratios],
        "median": [np.median(bent) for bent in ratios],
        "greatest": [max(bent) for bent in ratios],
    }
    print(text_table(table))
    return int(not all(outcome.sound for outcome in outcomes))


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if len(sys.argv) > 1 else 280))
