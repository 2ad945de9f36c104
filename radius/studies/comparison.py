"""Several policies or settings on the same noise, and their paired differences."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from radius.bandits.choosing import ready_policy
from radius.bandits.environment import Environment
from radius.bandits.policy import name_of
from radius.checks import Array, InputError, position
from radius.noise import Noise, checked_noise
from radius.output.cells import Columns, number
from radius.output.latex import latex_table
from radius.output.text import Result, listing
from radius.problem import Problem
from radius.studies.simulation import Simulation, simulate, standard_errors
from radius.studies.stored import save_runs

_MAY_DIFFER = ("policy", "prior", "noise", "problem")


class Estimate(NamedTuple):
    mean: float
    stderr: float

    @classmethod
    def of(cls, values: Array) -> Estimate:
        """Return the mean of repetitions, with its standard error."""
        return cls(float(values.mean()), float(standard_errors(values)))

    def __str__(self) -> str:
        """Write the error with two digits, and the mean to the same place."""
        if not self.stderr > 1e-12 * abs(self.mean):
            return number(self.mean, 4)
        decimals = 1 - int(np.floor(np.log10(self.stderr)))
        return " ± ".join(f"{round(each, decimals) + 0.0:,.{max(decimals, 0)}f}" for each in self)


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Result, Mapping[str, Simulation]):
    """A mapping from labels to simulations, whose n-th repetitions all met the same luck."""

    runs: dict[str, Simulation]

    def __getitem__(self, label: object) -> Simulation:
        return self.runs[str(label)]

    def __iter__(self) -> Iterator[str]:
        return iter(self.runs)

    def __len__(self) -> int:
        return len(self.runs)

    def difference(self, label: object, other: object) -> Estimate:
        """Return one run's final regret less another's, with the error of the paired difference."""
        labels = list(self)
        one, two = (self[labels[position(str(each), labels, "run")]] for each in (label, other))
        return Estimate.of(one.final_regret - two.final_regret)

    def latex(self) -> str:
        """Return the table as a `tabular` environment, which needs no package."""
        return latex_table(self.table())

    def save(self, path: str | Path) -> None:
        """Write every run, with its seed and settings, for `load`. Call the file NAME.npz."""
        save_runs(path, self.runs, is_comparison=True)

    def summary(self) -> list[str]:
        least, *others = sorted(self, key=lambda label: self[label].mean_regret)
        run = self[least]
        lines = [f"{least} has the least regret: {Estimate.of(run.final_regret)}."]
        gaps = {label: self.difference(label, least) for label in others}
        if close := [label for label, gap in gaps.items() if gap.mean <= 2 * gap.stderr]:
            lines.append(f"Within two standard errors of it: {listing(close)}.")
        return [
            *lines,
            f"These are means and standard errors of {len(run.regret):,} repetitions of "
            f"{run.episodes[-1]:,} episodes. Differences are paired, on the same luck.",
        ]

    def columns(self) -> Columns:
        columns: dict[str, Any] = {"run": list(self)}
        for name, estimates in self._estimates().items():
            columns[name], columns[f"{name} stderr"] = np.transpose(estimates)
        return columns

    def _shown_columns(self) -> Columns:
        return self.table()

    def table(self) -> Columns:
        """Return each mean with its standard error, as text."""
        texts = {name: list(map(str, each)) for name, each in self._estimates().items()}
        first, differences = next(iter(self)), texts.pop("difference")
        paired = {f"less that of {first}": ["–", *differences[1:]]}
        return {"run": list(self), "regret": texts.pop("regret"), **paired, **texts}

    def _estimates(self) -> dict[str, list[Estimate]]:
        first, runs = next(iter(self)), self.values()
        return {
            "regret": [Estimate.of(run.final_regret) for run in runs],
            "difference": [self.difference(label, first) for label in self],
            "Pareto regret": [Estimate.of(run.pareto_regret[:, -1]) for run in runs],
            "unfairness": [Estimate.of(run.unfairness) for run in runs],
        }


def compare(
    problem: Problem,
    noise: Noise,
    runs: Any,
    horizon: int = 10_000,
    repetitions: int = 100,
    seed: int = 0,
    **options: Any,
) -> Comparison:
    """Simulate several policies or settings on the same luck.

    Args:
        problem: The options and the preference.
        noise: How outcomes scatter around the means.
        runs: A mapping from labels to policies, or a list of policies. In the place of a policy
            there may be a dict with any of "policy", "prior", "noise" and "problem".
        horizon: The episodes in each repetition.
        repetitions: How many independent runs to make of each.
        seed: Fixes every random number.
        options: As for `simulate`, such as `checkpoints`, `workers` and `progress`.

    Returns:
        A `Comparison`, with `difference(a, b)`, `latex()` and `save(path)`.
    """
    prior = options.pop("prior", None)
    usual = {"problem": problem, "noise": noise, "policy": "mvn-ts", "prior": prior}
    settings = {label: usual | _changes(each) for label, each in _labelled(runs).items()}
    for own in settings.values():  # so that a mistake in the last does not wait for the first
        if not isinstance(own["problem"], Problem):
            raise InputError("a run's problem must be a Problem")
        Environment(own["problem"], checked_noise(own["noise"], own["problem"]))
        ready_policy(own["policy"], own["problem"], own["noise"], own["prior"])
        if own["problem"].means.shape != problem.means.shape:
            raise InputError(
                "to meet the same luck, all problems need the same numbers of options and "
                "objectives"
            )
    options |= {"horizon": horizon, "repetitions": repetitions, "seed": seed}
    return Comparison({label: simulate(**own, **options) for label, own in settings.items()})


def _labelled(runs: Any) -> dict[str, Any]:
    if isinstance(runs, Mapping):
        pairs = [(str(label), each) for label, each in runs.items()]
    elif isinstance(runs, list | tuple) and not any(isinstance(each, Mapping) for each in runs):
        pairs = [(each if isinstance(each, str) else name_of(each), each) for each in runs]
    else:
        pairs = []
    if not pairs or len(dict(pairs)) < len(pairs):
        raise InputError("give the runs as a dict, with a label of its own for each policy")
    return dict(pairs)


def _changes(run: Any) -> dict[str, Any]:
    if not isinstance(run, Mapping):
        return {"policy": run}
    if unknown := run.keys() - _MAY_DIFFER:
        raise InputError(f"runs may differ in {listing(_MAY_DIFFER)}, and not in {min(unknown)}")
    return dict(run)
