"""The instance of Durand and Gagné's experiments (arXiv 1701.01095, Section 6 and Table 1)."""

from radius.noise import Gaussian
from radius.preferences import EpsilonConstraint, Linear, Preference
from radius.problem import Problem

# From the authors' released data, to four decimals.
MEANS = (
    (0.5611, 0.4590),
    (0.7504, 0.2640),
    (0.3377, 0.7874),
    (0.6673, 0.4961),
    (0.7050, 0.4220),
    (0.5432, 0.7153),
    (0.4889, 0.6178),
    (0.1274, 0.8420),
    (0.7765, 0.5953),
    (0.6271, 0.4371),
)
WEIGHTS = (0.4, 0.6)
LINEAR = Linear(WEIGHTS)
EPSILON_CONSTRAINT = EpsilonConstraint(target=1, thresholds={0: 0.5})
NOISE = Gaussian([[0.10, 0.05], [0.05, 0.10]])


def problem(preference: Preference = LINEAR) -> Problem:
    """Return the paper's ten options under a preference, by default its linear one.

    Args:
        preference: A preference on two objectives.

    Returns:
        A problem with 10 × 2 means.

    >>> problem().best, problem(EPSILON_CONSTRAINT).best
    (('9',), ('6',))
    """
    return Problem(MEANS, preference)
