"""Seeded formulas that are hard to certify, each with a NumPy twin that shares no code with it."""

from collections.abc import Callable
from itertools import product
from typing import NamedTuple

import numpy as np

import radius as rd

NOTCH_WIDTH = 1e-4


class Case(NamedTuple):
    kind: str
    problem: rd.Problem
    widths: np.ndarray
    twin: Callable[[np.ndarray], np.ndarray]
    danger: np.ndarray
    """A point near which the formula does something sudden."""


def _sum(terms) -> str:
    return "(" + " + ".join(terms) + ")"


def ratio(x, a, t):
    text = f"{_sum(f'{k}*{v}' for k, v in zip(a, x, strict=True))} / ({x[-1]} + {x[0]}^2)"
    return text, lambda p: p @ a / (p[..., -1] + p[..., 0] ** 2)


def harmonic(x, a, t):
    return f"{len(x)}*{'*'.join(x)} / {_sum(x)}", lambda p: len(x) * p.prod(-1) / p.sum(-1)


def products(x, a, t):
    text = "*".join(f"({v} - {k}/3)" for k, v in zip(t, x, strict=True))
    return text, lambda p: (p - t / 3).prod(-1)


def target(x, a, t):
    text = "-sqrt" + _sum(f"{k}*({v} - {c})^2" for k, c, v in zip(a, t, x, strict=True))
    return text, lambda p: -np.sqrt((p - t) ** 2 @ a)


def kinked_target(x, a, t):
    terms = [f"{k}*abs({v} - {c})" for k, c, v in zip(a, t, x, strict=True)]
    text = f"{_sum(x)}/10 - max(0, {', '.join(terms)})"
    return text, lambda p: p.sum(-1) / 10 - (a * np.abs(p - t)).max(-1)


def saddle(x, a, t):
    signs = (-1) ** np.arange(len(x))
    squares = _sum(f"{k}*({v} - {c})^2" for k, c, v in zip(a * signs, t, x, strict=True))
    return (
        f"{squares} - 0.7*{x[0]}*{x[-1]}",
        lambda p: (p - t) ** 2 @ (a * signs) - 0.7 * p[..., 0] * p[..., -1],
    )


def notch(x, a, t):
    """A trench or a wall across the first two objectives, which a search will not find."""
    height, count = (-2 if a[0] < 0.6 else 2), min(len(x), 2)
    across = _sum(f"(({v} - {c})/{NOTCH_WIDTH / 2})^2" for c, v in zip(t[:count], x, strict=False))
    text = f"{_sum(f'{k}*{v}' for k, v in zip(a, x, strict=True))} + {height}*exp(-{across})"

    def twin(p):
        apart = (p - t)[..., :count] / (NOTCH_WIDTH / 2)
        return p @ a + height * np.exp(-(apart**2).sum(-1))

    return text, twin


def logarithms(x, a, t):
    text = f"{_sum(f'{k}*log({v})' for k, v in zip(a, x, strict=True))} - exp({x[0]}*{x[-1]})"
    return text, lambda p: np.log(p) @ a - np.exp(p[..., 0] * p[..., -1])


KINDS = [ratio, harmonic, products, target, kinked_target, saddle, notch, logarithms]


def random_case(seed: int) -> Case:
    """Every kind meets every d from 1 to 6. Some cases have widths, a band, or both."""
    rng = np.random.default_rng(seed)
    kind, objectives = KINDS[seed % len(KINDS)], 1 + seed // len(KINDS) % 6
    means = rng.uniform(0.05, 1, (rng.integers(2, 11), objectives))
    weights, centre = rng.uniform(0.2, 1, (2, objectives)).round(2)
    if kind is notch:  # put it where it matters: beside the winner, or beside the runner-up
        beside = np.argsort(-means @ weights)[int(weights[0] >= 0.6)]
        centre = (means[beside] + rng.uniform(-0.02, 0.02, objectives)).round(5)
    text, twin = kind([f"x{at + 1}" for at in range(objectives)], weights, centre)
    if kind is harmonic and objectives == 1:
        text, twin = "x1*x1/(x1 + 0.1)", lambda p: p[..., 0] ** 2 / (p[..., 0] + 0.1)
    preference = rd.Formula(text)
    if rng.random() < 0.2:
        preference = rd.Constrained(preference, {0: (means[0, 0] - 0.3, means[0, 0] + 0.2)})
    widths = np.ones(means.shape)
    if rng.random() < 0.3:
        widths = 10 ** rng.uniform(-1, 1, means.shape) * (rng.random(means.shape) > 0.15)
    return Case(kind.__name__, rd.Problem(means, preference), widths, twin, centre)


def is_broken(case: Case, rho: np.ndarray, samples: int = 2_000) -> bool:
    """Look for errors inside the balls that change the winner, by sampling and climbing."""
    problem, rng = case.problem, np.random.default_rng(0)
    means, reach = problem.means, np.minimum(rho, 1e6)[:, None] * case.widths * (1 - 1e-12)
    signs = np.where(problem.optimal, -1, 1)

    def harm(points):
        with np.errstate(all="ignore"):
            scores = np.fmax(case.twin(points), -np.inf)
        floors = np.where(problem.optimal, -np.inf, problem.preference.floor)
        return signs * np.where(problem.preference.feasible(points), scores, floors)

    corners = np.array(list(product([-1, 0, 1], repeat=means.shape[1])))[:, None] * reach + means
    to_danger = np.where(np.arange(means.shape[1]) < 2, case.danger, corners)
    spread = means + rng.normal(0, 1, (samples, *means.shape)) * reach
    points = np.clip(np.vstack([corners, to_danger, spread]), means - reach, means + reach)
    for step in 0.5 ** np.arange(25):
        worst = points[harm(points).argmax(axis=0), np.arange(len(means))]
        nudges = rng.normal(0, step, (samples // 10, *means.shape)) * reach
        points = np.clip(np.vstack([worst[None], worst + nudges]), means - reach, means + reach)
    most = harm(points).max(axis=0)
    return most[~problem.optimal].max() >= -most[problem.optimal].min()
