"""From measurements to a decision: which option, how precisely, how sure, and how many more runs.

None of this is in the paper. Each objective is put on a fixed scale, on which a preference radius
becomes a tolerance in the objective's own unit.
"""

from radius.decision.analysis import Analysis
from radius.decision.request import Request
from radius.decision.verdict import Verdict

__all__ = ["Analysis", "Request", "Verdict"]
