"""The three ready shapes of the balls: by ranges, by percent, and by standard errors."""

import numpy as np

from radius.checks import Array, InputError, Mask
from radius.decision.measurements import Measurements
from radius.decision.scale import Scale
from radius.output.text import subject
from radius.remedies import Remedy


def ball_widths(shape: str, measured: Measurements, scale: Scale, exact: Mask) -> Array:
    """Return the widths on the scale: d or K × d of them, and 0 for the exact columns."""
    if shape == "ranges":
        return np.where(exact, 0.0, scale.spans / np.abs(scale.step))
    own_units = np.abs(measured.means) if shape == "percent" else _standard_errors(measured, scale)
    return np.where(exact, 0.0, own_units / np.abs(scale.step))


def _standard_errors(measured: Measurements, scale: Scale) -> Array:
    errors, setting = measured.errors, Remedy("widths", "errors")
    if errors is None:
        needs = Remedy("runs", True), ", or ", Remedy("sd"), " and ", Remedy("count")
        raise InputError(setting, " needs ", *needs)
    if (unknown := np.isnan(errors.spreads)).any():
        option, objective = np.argwhere(unknown)[0]
        raise InputError(
            setting,
            f" needs every standard error, but {subject(measured.options[option])} shows no spread "
            f"in {scale.objectives[objective]}. If that column has no error, declare it with ",
            Remedy("exact"),
        )
    return errors.spreads / np.sqrt(errors.counts)[:, None]
