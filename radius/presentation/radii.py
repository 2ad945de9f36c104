"""Radii in plain words, for a reader who has not met them before."""

from radius.output.cells import number
from radius.output.text import listing, rounded_down, subject
from radius.radii import Radii

REGRET_EXPLAINED = (
    "A learner does not know the means, and must try the options. Regret is the score that it "
    "loses by trying worse ones. mvn-ts is the paper's learner: Thompson sampling on each "
    "objective."
)
RHO_STAR_EXPLAINED = (
    "ρ⋆ is how far the winner's own estimates may be off. The more it gets, the less is left for "
    "its rivals."
)


def headline(radii: Radii) -> str:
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
    limit = number(rounded_down(radii.uniform_radius))
    if tied:
        return f"{who}. One of them stays best as long as no estimate is off by {limit} or more."
    return f"{who}, as long as no estimate is off by {limit} or more."


def _no_room(radii: Radii) -> str:
    if radii.max_rho_star == 0 and radii.max_limit.kind == "threshold":
        return f"the best sits exactly on {radii.max_limit}"
    return "the slightest one can change the winner"
