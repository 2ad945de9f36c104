"""Radii in plain words, for a reader who has not met them before."""

import math

from radius.output.cells import number
from radius.output.text import listing, rounded_down, subject
from radius.radii import FrontRadius, Radii

_UNITS = {
    "cubes": "",
    "given": " times its width",
    "ranges": "% of its range",
    "percent": "%",
    "errors": " standard errors",
}
REGRET_EXPLAINED = (
    "A learner does not know the means, and must try the options. Regret is the score that it "
    "loses by trying worse ones. mvn-ts is the paper's learner: Thompson sampling on each "
    "objective."
)
RHO_STAR_EXPLAINED = (
    "ρ⋆ is how far the winner's own estimates may be off. The more it gets, the less is left for "
    "its rivals. The closest rival is the one that is left the least."
)


def error_size(radius: float, widths: str) -> str:
    """Write a radius, rounded down, in the terms of its widths: see `Request.widths`.

    >>> error_size(0.03129, "percent"), error_size(2.5, "errors")
    ('3.129%', '2.5 standard errors')
    """
    size = number(rounded_down(100 * radius if widths in {"percent", "ranges"} else radius))
    return size + _UNITS[widths]


def headline(radii: Radii, widths: str = "cubes") -> str:
    """Say who wins, and how firmly."""
    problem = radii.problem
    if not problem.best:
        return problem.headline()
    names, tied = listing([name[:40] for name in problem.best], most=3), len(problem.best) > 1
    who = f"{names} tie for best" if tied else f"{subject(names, 'Option')} is best"
    if problem.optimal.all():
        return f"{who}, and there is no worse option to mistake for {'them' if tied else 'it'}."
    if radii.uniform_radius == 0:
        return f"{who}, with no room for error: {_no_room(radii)}."
    if radii.uniform_radius == math.inf:
        return f"{who}, by the exact values alone."
    limit = error_size(radii.uniform_radius, widths)
    if tied:
        return f"{who}. One of them stays best as long as no estimate is off by {limit} or more."
    return f"{who}, as long as no estimate is off by {limit} or more."


def front_sentence(front: FrontRadius, widths: str) -> str:
    """Say how firm the Pareto front is, and who enters or leaves it first."""
    if front.option is None:
        return "No error can change the front."
    if front.radius == 0:
        return f"The slightest error can change the front: {front.change()}."
    size = error_size(front.radius, widths)
    return f"The front holds while no value is off by {size}. Beyond that, {front.change()}."


def _no_room(radii: Radii) -> str:
    if radii.max_rho_star == 0 and radii.max_limit.kind == "threshold":
        return f"the best sits exactly on {radii.max_limit}"
    return "the slightest one can change the winner"
