"""Bounds on the regret of Thompson sampling: the paper's, ours, and the limit from below."""

from radius.bounds.bound import Bound
from radius.bounds.formulas import log_constant
from radius.bounds.from_gaps import bounds_from_gaps
from radius.bounds.regret import RegretBounds, regret_bounds
from radius.bounds.sweeps import Sweep, sweep
from radius.bounds.tuning import best_choice

__all__ = [
    "Bound",
    "RegretBounds",
    "Sweep",
    "best_choice",
    "bounds_from_gaps",
    "log_constant",
    "regret_bounds",
    "sweep",
]
