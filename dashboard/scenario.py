"""A scenario: everything that a visitor has set, and the library calls that it stands for.

Its fields, their defaults and the presets are part of the stored format (see `storage`).
"""

from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Literal

import numpy as np
from msgspec import Meta

import radius as rd
from radius.decision import Analysis, Request
from radius.preferences import Weighted, named_preference

MOST_OPTIONS = 20_000
MOST_OBJECTIVES = 12
MOST_ROUNDS = 100
LARGEST_MEAN = 1e6

Number = Annotated[float, Meta(ge=-LARGEST_MEAN, le=LARGEST_MEAN)]
Share = Annotated[float, Meta(ge=0, le=1)]
Count = Annotated[int, Meta(ge=0, le=2**31)]
Name = Annotated[str, Meta(max_length=500)]


@dataclass(frozen=True)
class Scenario:
    preset: str
    options: Annotated[tuple[Name, ...], Meta(min_length=1, max_length=MOST_OPTIONS)]
    objectives: Annotated[tuple[Name, ...], Meta(min_length=1, max_length=MOST_OBJECTIVES)]
    means: tuple[tuple[Number, ...], ...]
    weights: tuple[Share, ...]
    private: bool = False
    """Whether the options came from a user's file, and so must stay out of links."""

    family: str = "linear"
    p: Annotated[float, Meta(ge=1, le=1e6)] = 2.0
    target: Count = 0
    thresholds: dict[Count, Number] = field(default_factory=dict)
    floor: Number | None = None
    rho_star: Annotated[float, Meta(ge=0)] | None = None

    noise: Literal["gaussian", "bernoulli", "estimated"] = "gaussian"
    sigma: Annotated[float, Meta(ge=0, le=2)] = 0.1
    correlation: Share = 0.0
    covariances: tuple[tuple[tuple[float, ...], ...], ...] = ()
    policies: Annotated[tuple[str, ...], Meta(max_length=20)] = ("mvn-ts",)
    horizon: Annotated[int, Meta(ge=1, le=10**10)] = 10_000
    repetitions: Annotated[int, Meta(ge=1, le=10**6)] = 100
    seed: Count = 0

    witness: bool = False
    zoom: bool = False
    pair: tuple[Count, Count] | None = None
    moment: Share = 0.6
    """How far through the checkpoints the replay is."""
    repetition: Count = 0

    typed: bool = False
    gaps: Annotated[str, Meta(max_length=2_000)] = "0.1, 0.2"
    typed_objectives: Annotated[int, Meta(ge=1, le=1_000)] = 2
    typed_sigma: Annotated[float, Meta(ge=0, le=100)] = 0.3
    typed_rho_star: Annotated[float, Meta(ge=0)] | None = None
    bound_horizon: Annotated[float, Meta(ge=1, le=1e300)] = 10_000.0
    which: Literal["proposition_1", "theorem_1"] = "proposition_1"
    worked: Count | None = None
    """The option whose numbers go into the formula, by default the closest rival."""
    r_share: Annotated[float, Meta(gt=0, lt=1)] = 1 / 3
    constant: Annotated[float, Meta(ge=1, le=1e300)] | None = None

    picks: Annotated[tuple[Count, ...], Meta(max_length=MOST_ROUNDS)] = ()
    finished: bool = False

    example: Literal["compressors", "paper"] | None = "compressors"
    """The table on the own-data page, or None for an uploaded one."""
    request: Request = field(default_factory=lambda: Request().for_table("compressors"))

    def preference(self) -> rd.Preference:
        """Return the preference."""
        if self.family == "epsilon-constraint":
            return rd.EpsilonConstraint(self.target, self.thresholds, self.floor)
        p = self.p if self.family == "lp" else None
        return named_preference(
            self.family, self.weights, p=p, thresholds=self.thresholds, floor=self.floor
        )

    def problem(self) -> rd.Problem:
        """Return the options under the preference."""
        return rd.Problem(
            self.means, self.preference(), options=self.options, objectives=self.objectives
        )

    def noise_model(self) -> rd.Noise:
        """Return the noise."""
        if self.noise == "gaussian":
            return rd.Gaussian.correlated(self.sigma, self.correlation, len(self.objectives))
        return rd.Bernoulli() if self.noise == "bernoulli" else rd.Gaussian(self.covariances)

    def instance(self) -> tuple[object, ...]:
        """Return all that the problem depends on."""
        preference = self.family, self.weights, self.p, self.target, sorted(self.thresholds.items())
        return self.options, self.objectives, self.means, *preference, self.floor

    def changed(self, **changes: Any) -> "Scenario":
        """Return the scenario with these changes, less the settings that they outdate."""
        new = replace(self, **changes)
        outdated: dict[str, Any] = {}
        if new.instance() != self.instance():
            outdated["rho_star"] = None
        if (new.means, new.seed, new.noise, new.sigma, new.correlation) != (
            self.means,
            self.seed,
            self.noise,
            self.sigma,
            self.correlation,
        ):
            outdated |= {"picks": (), "finished": False}
        if len(new.means) != len(self.means) and new.noise == "estimated":
            outdated |= {"noise": "gaussian", "covariances": ()}
        if new.gaps != self.gaps:
            outdated["typed_rho_star"] = None
        if (
            new.family == "epsilon-constraint" != self.family
            and not new.thresholds
            and len(new.objectives) > 1
        ):
            outdated |= {"target": 1, "thresholds": {0: 0.5}}
        elif self.family == "epsilon-constraint" != new.family and new.thresholds == {0: 0.5}:
            outdated["thresholds"] = {}  # it came with the family
        return replace(new, **outdated | changes)

    def with_decision(self, decision: Analysis) -> "Scenario":
        """Return the scenario with a table's options, on their scale, in place of its own."""
        problem = decision.problem
        family = problem.preference.unconstrained
        assert isinstance(family, Weighted)
        if len(problem.means) > MOST_OPTIONS or len(problem.objectives) > MOST_OBJECTIVES:
            raise rd.InputError(
                f"the dashboard explores at most {MOST_OPTIONS:,} options in {MOST_OBJECTIVES} "
                f"objectives; `radius analyze` takes more"
            )
        floor = problem.preference.floor if isinstance(problem.preference, rd.Constrained) else -1.0
        estimated = decision.measured.errors is not None
        fresh = Scenario(
            preset="paper",
            options=problem.options,
            objectives=problem.objectives,
            means=as_tuples(problem.means),
            weights=as_tuples(family.weights),
            private=self.example is None,
            p=getattr(family, "p", 2.0),
            thresholds=getattr(problem.preference, "thresholds", {}),
            floor=floor if decision.scoring.objectives.rescaled else None,
            noise="estimated" if estimated else "gaussian",
            covariances=as_tuples(decision.noise.covariance) if estimated else (),
            example=self.example,
            request=self.request,
        )
        size = problem.means.size
        return fresh.changed(
            family=family.family,
            repetitions=min(100, max(3, 10_000 // size)),
            horizon=min(10_000, max(100, 30_000_000 // size)),
        )


def as_tuples(array: Any) -> Any:
    """Return an array as nested tuples of plain numbers."""
    return (
        tuple(map(as_tuples, array))
        if np.ndim(array) > 1
        else tuple(np.asarray(array, float).tolist())
    )
