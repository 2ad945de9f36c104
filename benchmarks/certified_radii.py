"""Are certified radii ever broken, and how tight are they: python benchmarks/certified_radii.py

A case is *tight* if the bracket of its uniform radius is within 1%, and *all tight* if every
rival's is too. The last column counts the cases in which the search alone is over 1% too large.
"""

import time

import numpy as np
import pandas as pd

import radius as rd
from radius.output.text import text_table
from random_formulas import Case, is_broken, random_case

CASES = 480


def breaks(case: Case, radii: rd.Radii, share: float = 1) -> bool:
    uniform = np.full(len(radii.rho), radii.uniform_radius)
    return is_broken(case, share * radii.rho) or is_broken(case, share * uniform)


def searched(case: Case) -> rd.Radii:
    """Return the radii of the same function, hidden from the proof."""
    problem = case.problem
    hidden = rd.Custom(lambda x: case.twin(np.asarray(x, dtype=float)))
    if isinstance(problem.preference, rd.Constrained):
        band = problem.preference.lower[0], problem.preference.upper[0]
        hidden = rd.Constrained(hidden, {0: band})
    return rd.preference_radii(rd.Problem(problem.means, hidden), widths=case.widths)


def trial(seed: int) -> dict[str, object]:
    case, start = random_case(seed), time.perf_counter()
    radii = rd.preference_radii(case.problem, widths=case.widths)
    seconds = time.perf_counter() - start
    assert radii.certified
    is_tight = radii.uniform_radius >= 0.99 * radii.uniform_radius_at_most
    return {
        "kind": case.kind,
        "d": case.problem.means.shape[1],
        "broken": breaks(case, radii),
        "tight": is_tight,
        "all tight": is_tight and (radii.rho >= 0.99 * radii.rho_at_most).all(),
        "seconds": seconds,
        "search broken": breaks(case, searched(case), share=0.99),
    }


def summary(trials: pd.DataFrame) -> dict[str, object]:
    return {
        "cases": len(trials),
        "broken": int(trials["broken"].sum()),
        "tight %": round(100 * trials["tight"].mean(), 1),
        "all tight %": round(100 * trials["all tight"].mean(), 1),
        "median s": round(trials["seconds"].median(), 3),
        "worst s": round(trials["seconds"].max(), 2),
        "search broken": int(trials["search broken"].sum()),
    }


if __name__ == "__main__":
    trials = pd.DataFrame(map(trial, range(CASES)))
    groups = [*trials.groupby("kind", sort=False), ("d ≤ 4", trials[trials["d"] <= 4])]
    rows = [{"formulas": name, **summary(group)} for name, group in [*groups, ("all", trials)]]
    print(text_table(pd.DataFrame(rows).to_dict("list")))
