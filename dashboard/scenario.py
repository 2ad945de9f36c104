"""A scenario: everything that a visitor has set, and the library calls that it stands for.

Its fields, their defaults and the presets are part of the stored format (see `storage`).
"""

from dataclasses import dataclass, field, fields, replace
from typing import Annotated, Any, Literal

import numpy as np
from msgspec import Meta

import radius as rd
from radius.checks import Array
from radius.decision import Analysis, Request
from radius.preferences import FAMILIES, Weighted, named_preference
from radius.preferences.constrained import Thresholds
from radius.preferences.formula_text import LONGEST_FORMULA, written_name

MOST_OPTIONS = 20_000
MOST_OBJECTIVES = 12
MOST_ROUNDS = 100
OTHER_FAMILIES = ("epsilon-constraint", "target", "formula")
"""Those that weights alone do not make."""
LONGEST_NAME = 500
LARGEST_MEAN = 1e6

Number = Annotated[float, Meta(ge=-LARGEST_MEAN, le=LARGEST_MEAN)]
Share = Annotated[float, Meta(ge=0, le=1)]
Count = Annotated[int, Meta(ge=0, le=2**31)]
Name = Annotated[str, Meta(max_length=LONGEST_NAME)]
NoiseName = Literal["gaussian", "bernoulli", "estimated"]
Sigma = Annotated[float, Meta(ge=0, le=2)]
Covariances = tuple[tuple[tuple[float, ...], ...], ...]

_OF_THE_REGRET = (
    "family p target formula goal thresholds ceilings floor noise sigma correlation covariances "
    "horizon repetitions seed"
)
_OF_OTHER_PAGES = (
    "typed gaps typed_objectives typed_sigma typed_rho_star bound_horizon which r_share constant "
    "minimised picks finished game expert_family example request unconfirmed"
)


@dataclass(frozen=True)
class Game:
    """What the rounds of Be the expert depend on, besides the picks. Each is a scenario's field."""

    options: tuple[Name, ...]
    objectives: tuple[Name, ...]
    means: tuple[tuple[Number, ...], ...]
    private: bool
    noise: NoiseName
    sigma: Sigma
    correlation: Share
    covariances: Covariances
    seed: Count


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
    """The objective that the ε-constraint maximises."""
    formula: Annotated[str, Meta(max_length=LONGEST_FORMULA)] = ""
    goal: tuple[Number, ...] = ()
    """The point that the family "target" wants to be close to, by default the middle."""
    thresholds: dict[Count, Number] = field(default_factory=dict)
    ceilings: dict[Count, Number] = field(default_factory=dict)
    """Upper limits, as `thresholds` are lower ones."""
    floor: Number | None = None
    rho_star: Annotated[float, Meta(ge=0)] | None = None
    widths_by: Literal["given", "percent", "errors"] = "given"
    widths: tuple[tuple[Annotated[float, Meta(ge=0)], ...], ...] = ()
    """Those that are given: no rows for cubes, one for all the options, or one for each."""

    noise: NoiseName = "gaussian"
    sigma: Sigma = 0.1
    correlation: Share = 0.0
    covariances: Covariances = ()
    policies: Annotated[tuple[str, ...], Meta(max_length=20)] = ("mvn-ts",)
    horizon: Annotated[int, Meta(ge=1, le=10**10)] = 10_000
    repetitions: Annotated[int, Meta(ge=1, le=10**6)] = 100
    seed: Count = 0

    witness: bool = False
    zoom: bool = False
    front: bool = False
    """Whether the picture is of the front's radius."""
    pair: tuple[Count, Count] | None = None
    turn: Annotated[int, Meta(ge=-180, le=180)] = 30
    tilt: Annotated[int, Meta(ge=0, le=80)] = 20
    watched: Name | None = None
    """The policy of the replay, by default the last one."""
    replay_zoom: bool = False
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
    minimised: bool = False
    """Whether the ρ⋆ and r_a that minimise Proposition 1 stand in for those above."""

    picks: Annotated[tuple[Count, ...], Meta(max_length=MOST_ROUNDS)] = ()
    finished: bool = False
    game: Game | None = None
    """What the picks were made on, once the scenario has moved on from that."""
    expert_family: Name | None = None

    example: Literal["compressors", "paper"] | None = "compressors"
    """The table on the own-data page, or None for an uploaded one."""
    request: Request = field(
        default_factory=lambda: replace(Request().for_table("compressors"), ranges={})
    )

    unconfirmed: bool = False
    """Whether the request holds proposals that the visitor has yet to confirm."""
    origin: Name = ""
    """The table that the options were handed over from."""
    is_outdated: bool = False
    """Whether that table's settings have changed since."""

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of options and of objectives."""
        return len(self.options), len(self.objectives)

    @property
    def limits(self) -> Thresholds:
        """The lower and the upper limits together."""
        bands = {at: (self.thresholds.get(at), limit) for at, limit in self.ceilings.items()}
        return {**self.thresholds, **bands}

    @property
    def goal_point(self) -> tuple[float, ...]:
        """The goal, or its default."""
        return self.goal or tuple(0.5 for _ in self.objectives)

    def preference(self) -> rd.Preference:
        """Return the preference."""
        if self.family == "epsilon-constraint":
            return rd.EpsilonConstraint(self.target, self.limits, self.floor)
        inner: rd.Preference
        if self.family == "formula":
            inner = rd.Formula(self.formula)
        elif self.family == "target":
            inner = rd.Target(self.goal_point, self.weights)
        else:
            inner = named_preference(
                self.family, self.weights, p=self.p if self.family == "lp" else None
            )
        return rd.Constrained(inner, self.limits, self.floor) if self.limits else inner

    def ball_widths(self) -> Array | None:
        """Return the widths of the balls, or None for the paper's cubes."""
        if self.widths_by == "percent":
            return np.abs(self.means)
        if self.widths_by == "errors":
            return np.sqrt(self.noise_model().covariances(self.problem()).diagonal(0, 1, 2))
        if np.all(np.equal(self.widths, 1)):
            return None
        return np.array(self.widths[0] if len(self.widths) == 1 else self.widths)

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
        preference = self.family, self.weights, self.p, self.target, self.formula, self.goal
        return self.options, self.objectives, self.means, *preference, self.limits, self.floor

    def for_regret(self) -> Scenario:
        """Return the scenario without the settings that a simulation does not depend on."""
        kept = {name: getattr(self, name) for name in _OF_THE_REGRET.split()}
        return Scenario("paper", self.options, self.objectives, self.means, self.weights, **kept)

    def for_game(self) -> Scenario:
        """Return the scenario that the expert plays on, in which only weights explain the picks."""
        played = replace(self, **vars(self.game or self.present_game()))
        usual = self.family if self.family in FAMILIES else "linear"
        weights = tuple(1.0 for _ in played.objectives)
        unlimited = replace(played, thresholds={}, ceilings={}, goal=(), widths=())
        return replace(unlimited, family=self.expert_family or usual, weights=weights)

    def present_game(self) -> Game:
        """Return the game that would start now."""
        return Game(**{each.name: getattr(self, each.name) for each in fields(Game)})

    def changed(self, **changes: Any) -> Scenario:
        """Return the scenario with these changes, less the settings that they outdate."""
        new = replace(self, **changes)
        outdated: dict[str, Any] = {}
        if (new.instance(), new.widths_by, new.widths) != (
            self.instance(),
            self.widths_by,
            self.widths,
        ):
            outdated["rho_star"] = None
        if len(new.widths) > 1 and new.shape != self.shape:
            outdated["widths"] = ()
        if new.family == "formula" and not new.formula:
            outdated["formula"] = " * ".join(map(written_name, new.objectives[:2]))
        if new.noise == "estimated" and new.shape != self.shape:
            outdated |= {"noise": "gaussian", "covariances": ()}
        if new.origin and new.request != self.request:
            outdated["is_outdated"] = True
        if new.gaps != self.gaps:
            outdated["typed_rho_star"] = None
        was_epsilon, is_epsilon = (each.family == "epsilon-constraint" for each in (self, new))
        if is_epsilon and not was_epsilon and not new.thresholds and len(new.objectives) > 1:
            outdated |= {"target": 1, "thresholds": {0: 0.5}}
        elif was_epsilon and not is_epsilon and new.thresholds == {0: 0.5}:
            outdated["thresholds"] = {}  # it came with the family
        return self._keeping_game(replace(new, **outdated | changes))

    def with_instance_of(self, other: Scenario) -> Scenario:
        """Return another scenario, such as a preset, with this one's work on the other pages."""
        kept = {name: getattr(self, name) for name in _OF_OTHER_PAGES.split()}
        return self._keeping_game(replace(other, **kept))

    def _keeping_game(self, new: Scenario) -> Scenario:
        """Let picks keep the options and the noise that they were made on."""
        begun = (self.game or self.present_game()) if self.picks and new.picks else None
        return replace(new, game=None if begun == new.present_game() else begun)

    def with_decision(self, decision: Analysis, origin: str) -> Scenario:
        """Return the scenario with a table's options, on their scale, in place of its own."""
        problem = decision.problem
        family = problem.preference.unconstrained
        formula = family.text if isinstance(family, rd.Formula) else ""
        if len(formula) > LONGEST_FORMULA:
            raise rd.InputError("this score is too long to explore once its columns are rescaled")
        if len(problem.means) > MOST_OPTIONS or len(problem.objectives) > MOST_OBJECTIVES:
            raise rd.InputError(
                f"the dashboard explores at most {MOST_OPTIONS:,} options in {MOST_OBJECTIVES} "
                f"objectives; `radius analyze` takes more"
            )
        floor = problem.preference.floor if isinstance(problem.preference, rd.Constrained) else -1.0
        estimated, d = decision.measured.errors is not None, len(problem.objectives)
        limits, radii = getattr(problem.preference, "limits", []), decision.radii
        fresh = Scenario(
            preset="paper",
            options=problem.options,
            objectives=problem.objectives,
            means=as_tuples(problem.means),
            weights=as_tuples(family.weights if isinstance(family, Weighted) else np.full(d, 0.5)),
            private=self.example is None,
            origin=origin[:LONGEST_NAME],
            p=getattr(family, "p", 2.0),
            formula=formula,
            thresholds={at: limit for at, sign, limit in limits if sign > 0},
            ceilings={at: limit for at, sign, limit in limits if sign < 0},
            widths=() if radii.are_cubes else as_tuples(np.atleast_2d(radii.balls.widths)),
            floor=floor if decision.scoring.objectives.rescaled else None,
            noise="estimated" if estimated else "gaussian",
            covariances=as_tuples(decision.noise.covariances(problem)) if estimated else (),
        )
        size = problem.means.size
        sized = replace(
            fresh,
            family=family.family,
            repetitions=min(100, max(3, 10_000 // size)),
            horizon=min(10_000, max(100, 30_000_000 // size)),
        )
        return self.with_instance_of(sized)


def as_tuples(array: Any) -> Any:
    """Return an array as nested tuples of plain numbers."""
    return (
        tuple(map(as_tuples, array))
        if np.ndim(array) > 1
        else tuple(np.asarray(array, float).tolist())
    )
