"""Preferences: functions f that score a point of the objective space, higher being better.

A family is one class in one file, and its formulas live there. Subclass `Preference` and give it
`score`; give it `lines` as well for radii in closed form.
"""

from radius.extensions import load_modules
from radius.preferences.base import FAMILIES, Preference, Solvable, Weighted
from radius.preferences.chebyshev import Chebyshev
from radius.preferences.constrained import Constrained, EpsilonConstraint
from radius.preferences.custom import Custom
from radius.preferences.formula import Formula
from radius.preferences.ideal_point import IdealPoint
from radius.preferences.linear import Linear
from radius.preferences.lp import Lp
from radius.preferences.named import named_preference
from radius.preferences.target import Target

__all__ = [
    "FAMILIES",
    "Chebyshev",
    "Constrained",
    "Custom",
    "EpsilonConstraint",
    "Formula",
    "IdealPoint",
    "Linear",
    "Lp",
    "Preference",
    "Solvable",
    "Target",
    "Weighted",
    "named_preference",
]

load_modules(__name__)
