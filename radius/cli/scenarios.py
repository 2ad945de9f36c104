"""The command for a simulation that is too large for the dashboard to run."""

import shlex

import numpy as np

from radius.dashboard.scenario import Scenario
from radius.dashboard.snippets import options_table
from radius.paper import MEANS


def simulate_command(scenario: Scenario) -> str | None:
    """Return the command that runs the scenario's simulation, given options.csv, if one does."""
    if scenario.family in {"formula", "target"} or scenario.noise == "estimated":
        return None
    words = ["radius", "simulate", *_table(scenario), *_preference(scenario)]
    if scenario.noise == "gaussian":
        words += ["--sigma", repr(scenario.sigma), "--correlation", repr(scenario.correlation)]
    elif scenario.noise == "bernoulli":
        words += ["--noise", "bernoulli"]
    for policy in scenario.policies:
        words += ["--policy", policy]
    size = {"horizon": scenario.horizon, "repetitions": scenario.repetitions, "seed": scenario.seed}
    return shlex.join(words + [f"--{flag}={value}" for flag, value in size.items()])


def _table(scenario: Scenario) -> list[str]:
    words = ["options.csv", "--name", next(iter(options_table(scenario)))]
    if scenario.means == MEANS and scenario.objectives == ("x1", "x2"):
        words = ["paper"]
    if scenario.floor is not None or not 0 <= np.min(scenario.means) <= np.max(scenario.means) <= 1:
        for name in scenario.objectives:
            words += [f"--max={name}", f"--range={name}=0:1"]
    return words


def _preference(scenario: Scenario) -> list[str]:
    names, weights = scenario.objectives, scenario.weights
    words = ["--preference", scenario.family]
    if scenario.family == "epsilon-constraint":
        words, weights = [], tuple(float(at == scenario.target) for at in range(len(names)))
    elif scenario.family == "lp":
        words += ["--p", f"{scenario.p:g}"]
    words += ["--weights", ",".join(f"{weight:.12g}" for weight in weights)]
    for sign, limits in ((">=", scenario.thresholds), ("<=", scenario.ceilings)):
        words += [f"--require={names[at]} {sign} {limit!r}" for at, limit in limits.items()]
    return words
