"""How much a number may have lost when it was written with a few decimals."""

import numpy as np

from radius.checks import Array

_MOST_DECIMALS = 15


def rounding_error(values: Array) -> Array:
    """Return half a unit in each value's last decimal, and a little for single precision.

    >>> rounding_error(np.array([3, 0.25, 546.6])).round(4)
    array([0.5   , 0.005 , 0.0501])
    """
    errors = np.zeros(values.shape)
    for decimals in range(_MOST_DECIMALS, -1, -1):
        errors[np.abs(values.round(decimals) - values) <= 1e-15 * np.abs(values)] = (
            0.5 / 10**decimals
        )
    return errors + 2e-7 * np.abs(values)
