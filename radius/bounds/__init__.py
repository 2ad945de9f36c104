"""Bounds on the regret of Thompson sampling: the paper's, ours, and the limit from below."""

from radius.bounds.bound import Bound, Premise
from radius.bounds.calculator import Sweep, best_choice, bounds_from_gaps, sweep
from radius.bounds.formulas import log_constant
from radius.bounds.regret import RegretBounds, regret_bounds
from radius.bounds.worked import Worked, worked_out

__all__ = [
    "Bound",
    "Premise",
    "RegretBounds",
    "Sweep",
    "Worked",
    "best_choice",
    "bounds_from_gaps",
    "log_constant",
    "regret_bounds",
    "sweep",
    "worked_out",
]
