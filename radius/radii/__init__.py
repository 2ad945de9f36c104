"""Preference radii: how far every estimate may be off before the best option changes.

The ball B(c, r) is the open cube |x_i − c_i| < r. Radii (ρ_a) are *valid* if an optimal option
wins, and no other, whenever each estimate θ_a lies in B(μ_a, ρ_a) (Durand and Gagné, Definition 1).

The winner's radius ρ⋆ fixes the *level*: the lowest score in its ball. Each rival's ball may then
grow until it touches that level. So the largest radii form a trade-off curve ρ_a(ρ⋆), which ends at
*max ρ⋆* and passes through the *uniform radius*, the largest that is valid for all at once.

*Widths* stretch the cubes into boxes, for errors that differ by objective or by option (`balls`).
"""

from radius.radii.curves import Tradeoff, tradeoff
from radius.radii.front import FrontRadius, front_radius
from radius.radii.limits import Limit
from radius.radii.methods import METHODS
from radius.radii.valid_radii import Radii, preference_radii
from radius.radii.witness import Witness

__all__ = [
    "METHODS",
    "FrontRadius",
    "Limit",
    "Radii",
    "Tradeoff",
    "Witness",
    "front_radius",
    "preference_radii",
    "tradeoff",
]
