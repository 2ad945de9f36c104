"""How often a wrong winner is called settled: python benchmarks/verdict_calibration.py [trials]

Each trial draws options with a near-tie at the top, measures them 3 to 30 times, asks for a
verdict at 95%, and then follows the plan and asks again, up to five times. It exits with 1 if wrong
verdicts exceed 5% in any group.
"""

import sys
from typing import NamedTuple

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

import radius as rd
from radius.output.text import text_table

PLANS = 5


class Outcome(NamedTuple):
    kind: str
    settled_at: int | None
    """After how many plans it was settled."""
    wrong: bool
    planned: bool


def trial(seed: int) -> Outcome:
    rng = np.random.default_rng([4, seed])
    options, objectives = int(rng.choice([2, 2, 3, 6])), int(rng.integers(1, 4))
    binary, paired, fixed = seed % 3 == 0, seed % 2 == 0, rng.random() < 0.5
    truth = rng.uniform(0.2, 0.6, (options, objectives))
    truth[0] = rng.uniform(0.6, 0.8, objectives)
    truth[1] = truth[0] + rng.choice([1e-4, 0.01, 0.05, 0.15]) * rng.uniform(-1, 0.5, objectives)
    sigma, shared = rng.choice([0.02, 0.1]), rng.normal(0, 1, (60_000, objectives)) * paired
    columns = [f"x{at}" for at in range(objectives)]
    request = {
        "maximize": columns,
        "preference": rng.choice(["linear", "linear", "chebyshev", "ideal-point"]),
        "ranges": dict.fromkeys(columns, (0, 1)) if fixed else {},
        "require": [f"x0 >= {truth[0, 0] + rng.normal(0, 0.03):.6f}"] * (rng.random() < 0.25),
        "runs": True,
        "pair": "fold" if paired else None,
    }

    def measure(option: int, folds: np.ndarray) -> pd.DataFrame:
        if binary:
            values = (rng.random((len(folds), objectives)) < truth[option]) * 1.0
        else:
            values = truth[option] + sigma * (
                shared[folds] + rng.normal(size=(len(folds), objectives))
            )
        return pd.DataFrame(values, columns=columns).assign(name=f"o{option}", fold=folds)

    more, runs, first = np.full(options, rng.integers(3, 31)), [], 0
    kind = "0/1" if binary else "Gaussian, paired" if paired else "Gaussian"
    for plans in range(PLANS + 1):
        runs += [measure(at, first + np.arange(count)) for at, count in enumerate(more) if count]
        first += more.max()
        decision = rd.decide(pd.concat(runs), **request)
        if decision.settled:
            return Outcome(kind, plans, not is_right(decision, truth), plans > 0)
        if (more := decision.verdict.more_runs) is None:
            return Outcome(kind, None, False, plans > 0)
    return Outcome(kind, None, False, True)


def is_right(decision: rd.Decision, truth: np.ndarray) -> bool:
    """Judge the verdict against the true means, on the scale that it stated."""
    points, preference = decision.scale.scaled(truth), decision.problem.preference
    scores = np.where(preference.feasible(points), preference(points), -np.inf)
    if decision.champion is None:
        return bool(np.isneginf(scores).all())
    return bool(scores[decision.champion] == scores.max() > -np.inf)


def main(count: int) -> int:
    outcomes = Parallel(-1)(delayed(trial)(seed) for seed in range(count))
    rows = []
    for kind in [*sorted({outcome.kind for outcome in outcomes}), "all"]:
        group = [o for o in outcomes if kind in (o.kind, "all")]
        planned = [o for o in group if o.planned]
        rows.append({
            "outcomes": kind,
            "trials": len(group),
            "settled at once %": 100 * np.mean([o.settled_at == 0 for o in group]),
            "wrong at once %": 100 * np.mean([o.wrong and o.settled_at == 0 for o in group]),
            "wrong in the end %": 100 * np.mean([o.wrong for o in group]),
            "planned": len(planned),
            "1 plan settles %": 100 * np.mean([o.settled_at == 1 for o in planned]),
            f"{PLANS} plans settle %": 100 * np.mean([o.settled_at is not None for o in planned]),
        })  # fmt: skip
    print(text_table(pd.DataFrame(rows).round(2).to_dict("list")))
    return int(any(row["wrong in the end %"] > 5 for row in rows))


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if len(sys.argv) > 1 else 3000))
