"""The slow results, cached by what they depend on, and what is too large to compute in a page.

A cache entry is found only by the very same options, so none passes from one visitor to another.
"""

import hashlib
from collections.abc import Callable
from typing import Any, TypeVar

import msgspec
import numpy as np
import streamlit as st

import radius as rd
from radius.bounds.numerical import NumericalBound, trivial_fallback
from radius.bounds.numerical.regret_sum import LONGEST_HORIZON
from radius.findings.bounds import TrivialBeyondLimits

from .scenario import Scenario

MOST_SECONDS = 8
MOST_BOUND_MEANS = 200
_MOST_WATCHED = 20_000  # repetitions × means whose estimates are kept for the replay
_CHECKPOINTS = 120

_Result = TypeVar("_Result")


@st.cache_resource(max_entries=48, ttl=1800, show_spinner=False)
def _stored(digest: str, _compute: Callable[[], Any]) -> Any:
    return _compute()


def remembered(key: object, compute: Callable[[], _Result]) -> _Result:
    """Return what `compute` gave for this key before, or compute it now."""
    return _stored(hashlib.sha256(msgspec.json.encode(key)).hexdigest(), compute)


def radii(scenario: Scenario) -> rd.Radii:
    """Return the radii, with a ρ⋆ from a link held to its maximum."""
    usual = remembered(
        ("radii", scenario.instance()), lambda: rd.preference_radii(scenario.problem())
    )
    if scenario.rho_star is None or not np.isfinite(usual.max_rho_star):
        return usual
    return rd.preference_radii(usual.problem, min(scenario.rho_star, usual.max_rho_star))


def curves(scenario: Scenario, problem: rd.Problem) -> tuple[rd.Tradeoff, rd.Tradeoff | None]:
    """Return the trade-off curves and, where there is a closed form, bisection's check of them."""

    def compute() -> tuple[rd.Tradeoff, rd.Tradeoff | None]:
        main = rd.tradeoff(problem, points=21)
        checked = main.method == "closed-form"
        return main, rd.tradeoff(problem, points=6, method="bisection") if checked else None

    return remembered(("curves", scenario.instance()), compute)


def seconds(horizon: int, samples: int) -> float:
    """Estimate roughly how long a simulation with this many samples in each episode takes."""
    return horizon * (1e-5 + 1e-8 * samples)


def too_large(scenario: Scenario) -> bool:
    """Say whether the scenario's simulations would keep a visitor waiting, or fill the memory."""
    samples = scenario.repetitions * len(scenario.means) * len(scenario.objectives)
    slow = seconds(scenario.horizon, samples) * max(len(scenario.policies), 1) > MOST_SECONDS
    return slow or samples > 1e6 or scenario.repetitions > 5_000


def give_way(_: float) -> bool:
    """Touch the session, which is when Streamlit stops a run that a newer change has outdated."""
    return "scenario" in st.session_state


def simulation(scenario: Scenario, problem: rd.Problem, policy: str) -> rd.Simulation:
    """Return a policy's run, with its estimates if they fit."""

    def compute() -> rd.Simulation:
        return rd.simulate(
            problem,
            scenario.noise_model(),
            policy,
            *size,
            checkpoints=_CHECKPOINTS,
            estimates=scenario.repetitions * problem.means.size <= _MOST_WATCHED,
            workers=1,
            progress=give_way,
        )

    size = scenario.horizon, scenario.repetitions, scenario.seed
    return remembered(("run", instance_key(scenario), policy, size), compute)


def with_numerical(bounds: rd.RegretBounds, key: object) -> rd.RegretBounds:
    """Return the bounds with their numerical one cached, since ρ⋆, r_a and C(d) do not move it."""

    def compute() -> NumericalBound:
        if bounds.problem.means.size <= MOST_BOUND_MEANS:
            return bounds.numerical
        cause = TrivialBeyondLimits(MOST_BOUND_MEANS, LONGEST_HORIZON)
        return trivial_fallback(bounds.problem, bounds.horizon, cause)

    return bounds.given_numerical(remembered(("numerical", key, bounds.horizon.tolist()), compute))


def instance_key(scenario: Scenario) -> object:
    """Return all that the regret of the scenario's instance depends on."""
    noise = scenario.noise, scenario.sigma, scenario.correlation, scenario.covariances
    return scenario.instance(), noise
