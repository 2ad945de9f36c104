"""Which solver a problem gets, and how far its radii can be trusted."""

from enum import Enum

import numpy as np

from radius.checks import InputError
from radius.problem import Problem
from radius.radii.bisection import Bisection
from radius.radii.certified import Certified
from radius.radii.closed_form import ClosedForm
from radius.radii.search import Search
from radius.radii.solver import Solver

METHODS = ("auto", ClosedForm.method, Bisection.method)


class Precision(Enum):
    """What is known of some radii. The value says it in words."""

    EXACT = "exact"
    CERTIFIED = "certified: proved valid by interval arithmetic"
    ESTIMATED = "not certified: estimates from above, since a search can miss"


def solver_for(problem: Problem, method: str) -> tuple[type[Solver], Precision]:
    """Return the best solver that a method's name allows."""
    if method not in METHODS:
        raise InputError(f"there is no method {method!r}: choose from {', '.join(METHODS)}")
    preference, cube = problem.preference, np.ones(len(problem.objectives))
    if method != Bisection.method and preference.lines(problem.means[:1], cube) is not None:
        return ClosedForm, Precision.EXACT
    if method == ClosedForm.method:
        raise InputError(f"there is no closed form for {preference.describe()}: use bisection")
    if preference.knows_extremes:
        return Bisection, Precision.EXACT
    if Certified.suits(problem):
        return Certified, Precision.CERTIFIED
    return Search, Precision.ESTIMATED
