"""The result of a simulation."""

from dataclasses import dataclass

import numpy as np

from radius.checks import Array, Indices, InputError, Mask
from radius.display import Columns, Result, number, text_report
from radius.noise import Noise
from radius.problem import Problem
from radius.radii import Radii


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
        inside = np.abs(self._kept() - self.problem.means) < radii.rho[:, None]
        return np.asarray(inside.all(axis=-1))

    def share_inside(self, radii: Radii) -> Array:
        """Return the share of repetitions whose estimates are all inside, at each checkpoint."""
        return np.asarray(self.inside(radii).all(axis=-1).mean(axis=0))

    def share_right(self) -> Array:
        """Return the share of repetitions whose estimates pick a winner, at each checkpoint."""
        scores, optimal = self.problem.preference(self._kept()), self.problem.optimal
        rivals = scores[..., ~optimal].max(axis=-1, initial=-np.inf)
        return np.asarray((scores[..., optimal].max(axis=-1) > rivals).mean(axis=0))

    def _kept(self) -> Array:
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

    def __repr__(self) -> str:
        return text_report(self.summary(), self.play_columns())

    def play_columns(self) -> Columns:
        """Return each option's gap and mean number of plays."""
        problem = self.problem
        return {"option": problem.options, "gap": problem.gaps, "plays": self.plays.mean(axis=0)}
