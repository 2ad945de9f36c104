"""The instances that come with the dashboard, each with its lesson.

A link stores only what differs from its preset, so a released preset's scenario never changes.
"""

import random
from dataclasses import replace
from typing import Any, NamedTuple

from radius import paper
from radius.preferences.base import default_objectives

from .scenario import Scenario


class Preset(NamedTuple):
    title: str
    lesson: str
    scenario: Scenario
    is_about_learning: bool = False

    def teaches(self, scenario: Scenario) -> bool:
        """Say whether the lesson is still true of a scenario that started from this preset."""
        settings = ["pair", "front", "widths_by", "widths"]
        if self.is_about_learning:
            settings += ["noise", "sigma", "correlation", "policies"]
        own = self.scenario
        is_as_set = all(getattr(scenario, name) == getattr(own, name) for name in settings)
        return is_as_set and scenario.instance() == own.instance()


def _scenario(
    key: str,
    means: tuple[tuple[float, ...], ...],
    names: str = "",
    objectives: tuple[str, ...] = (),
    **settings: Any,
) -> Scenario:
    objectives = objectives or default_objectives(len(means[0]))
    options = tuple(names) or tuple(str(at + 1) for at in range(len(means)))
    settings.setdefault(
        "weights", paper.WEIGHTS if len(objectives) == 2 else (0.5,) * len(objectives)
    )
    return Scenario(key, options, objectives, means, **settings)


def _cloud(options: int, objectives: int) -> tuple[tuple[float, ...], ...]:
    """Return seeded options that trade one objective against the others."""
    draw = random.Random(objectives).random  # the one stream that Python promises to keep
    rows = [[0.1 + draw() for _ in range(objectives)] for _ in range(options)]
    factors = [(0.55 + 0.45 * draw()) / sum(x * x for x in row) ** 0.5 for row in rows]
    return tuple(tuple(round(k * x, 3) for x in row) for k, row in zip(factors, rows, strict=True))


_PAPER = _scenario("paper", paper.MEANS, sigma=0.1**0.5, correlation=0.5)
_EXAMPLE_1 = ((0.7, 0.7), (0.14, 0.76), (0.78, 0.22))
_EPSILON: dict[str, Any] = {"family": "epsilon-constraint", "target": 1, "thresholds": {0: 0.5}}

PRESETS = {
    preset.scenario.preset: preset
    for preset in [
        Preset(
            "The paper's ten options",
            "The winner's estimates may be off by ρ⋆: anywhere in the orange square, called its "
            "ball, while its closest rival's stay in the blue one. The frames show both enlarged: "
            "drag dot 9 or move the weight, and watch them follow.",
            _PAPER,
        ),
        Preset(
            "Example 1: linear",
            "Under a linear preference, the winner's radius and a rival's add up to their gap. "
            "Move ρ⋆: whatever one ball gains, the others lose.",
            _scenario("linear", _EXAMPLE_1, "ABC"),
        ),
        Preset(
            "Example 2: Chebyshev",
            "A Chebyshev preference counts only an option's strongest weighted objective. Its "
            "level set has a corner, and each ball stops at the side that it meets first.",
            _scenario(
                "chebyshev", ((0.45, 0.8), (0.25, 0.42), (0.72, 0.2)), "ABC", family="chebyshev"
            ),
        ),
        Preset(
            "Example 3: ε-constraint",
            "Here the highest x2 wins, among the options whose x1 meets a threshold. B has the "
            "best x2 of all, yet its faint ball is larger than C's, since B must first reach the "
            "threshold.",
            _scenario("epsilon", ((0.68, 0.68), (0.22, 0.85), (0.82, 0.3)), "ABC", **_EPSILON),
        ),
        Preset(
            "A Chebyshev kink",
            "As a ball grows, another objective can become its strongest. Move ρ⋆ past 0.25 and "
            "0.4, and the trade-off curve bends at the paper's τ⋆ and τ.",
            _scenario("kink", ((0.7, 0.55), (0.15, 0.05)), "AB", family="chebyshev"),
        ),
        Preset(
            "A winner near its threshold",
            "A leads by 0.4, but an error of 0.02 makes it infeasible. A large gap is no large "
            "radius, which is why Theorem 1's radii Δ/2 fail here.",
            _scenario(
                "threshold", ((0.52, 0.8), (0.8, 0.4), (0.25, 0.6)), "ABC", witness=True, **_EPSILON
            ),
        ),
        Preset(
            "Scalarising first goes wrong",
            "Option 6 is best, but nearly half of its noisy outcomes miss the threshold and score "
            "0. scalar-ts averages those scores, settles on option 9, and never stops losing.",
            replace(_PAPER, preset="scalarising", policies=("mvn-ts", "scalar-ts"), **_EPSILON),
            is_about_learning=True,
        ),
        Preset(
            "Unequal errors",
            "Here x1 is known four times as well as x2, so each ball is four times as tall as it "
            "is wide. Make x1 exact under “Shape of the errors”, and x2 gets all the room.",
            _scenario("unequal", _EXAMPLE_1, "ABC", widths=((0.25, 1.0),)),
        ),
        Preset(
            "A formula: F1",
            "F1 is a formula of precision and recall, and has no closed form for its radii. "
            "Interval arithmetic proves these balls valid, so type any other formula at the left.",
            _scenario(
                "f1",
                ((0.8, 0.75), (0.92, 0.4), (0.42, 0.9)),
                "ABC",
                ("precision", "recall"),
                family="formula",
                formula="2*precision*recall / (precision + recall)",
            ),
        ),
        Preset(
            "A target",
            "Here more is not better: the option nearest to the target wins. The winner's ball "
            "stops where its furthest corner meets the circle, and each rival's where it first "
            "touches it.",
            _scenario(
                "target",
                ((0.56, 0.46), (0.85, 0.72), (0.12, 0.42)),
                "ABC",
                family="target",
                weights=(0.5, 0.5),
            ),
        ),
        Preset(
            "Three objectives",
            "With three objectives the balls are cubes, and nothing else changes. Turn the "
            "picture, or choose a pair of objectives to drag in.",
            _scenario(
                "three",
                ((0.8, 0.7, 0.75), (0.3, 0.85, 0.4), (0.85, 0.25, 0.3), (0.2, 0.3, 0.85)),
                "ABCD",
            ),
        ),
        Preset(
            "Five objectives",
            "Each line is an option, and its band is the error that it may have in every objective "
            "at once. The ideal-point preference (ours) judges an option by its weakest one.",
            _scenario("five", _cloud(12, 5), family="ideal-point", horizon=5_000),
        ),
        Preset(
            "A thousand options",
            "Among many options some rival is always close, so the winner's radius is tiny. Zoom "
            "in to see the few balls that matter.",
            _scenario("thousand", _cloud(1000, 2), horizon=2_000, repetitions=10),
        ),
    ]
}
