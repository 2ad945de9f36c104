"""A preference that is written as a formula."""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from typing import Self

import numpy as np

from radius.checks import Array, InputError, assign
from radius.numerics.enclosure import enclose
from radius.numerics.programs import Program
from radius.preferences.base import Preference
from radius.preferences.formula_text import (
    LONGEST_FORMULA,
    names_in,
    parsed,
    substituted,
    written_name,
)
from radius.preferences.gates import Gates
from radius.preferences.lines import Lines

_ROUNDING_PER_TIE = 1e12  # from a rounding error to the magnitude whose ties cover it
_MOST_CANCELLATION = 100


@dataclass(frozen=True, eq=False, repr=False, init=False)
class Formula(Preference):
    """A formula of the objectives, by their names. Its radii are proved valid.

    A point at which it is undefined never wins. A linear one has closed forms.

    Args:
        text: Up to 2,000 characters of numbers, names, + - * / ^, brackets, min, max, abs, sqrt,
            log and exp. A name with spaces or signs goes in `backticks`.

    >>> float(Formula("2*x1*x2/(x1 + x2)")([1.0, 0.25]))
    0.4
    """

    family = "formula"
    probed = False
    text: str
    coefficients: Array | None
    """Each objective's, if the formula is linear. Set by `bind`."""
    _as_given: str
    _program: Program
    _signs: Array | None

    def __init__(self, text: str) -> None:
        if not isinstance(text, str):
            raise InputError(
                f"a formula is text, not {type(text).__name__}: for a function use Custom"
            )
        if len(text) > LONGEST_FORMULA:
            raise InputError(
                f"a formula has at most {LONGEST_FORMULA:,} characters, not {len(text):,}"
            )
        assign(self, text=text, _as_given=" ".join(text.split()))
        self._compile(self.names)

    @property
    def names(self) -> tuple[str, ...]:
        """The names in the formula, in the order in which they first appear."""
        return tuple(names_in(self.text))

    def bind(self, objectives: tuple[str, ...]) -> Self:
        return super().bind(objectives)._compile(objectives)

    def renamed(self, names: Mapping[str, str]) -> Self:
        """Return the formula with other names in the place of some."""
        return self._with({old: written_name(new) for old, new in names.items()})

    def on_scale(self, objectives: Sequence[str], origins: Array, steps: Array) -> Self:
        """Return the same score as a formula of x, where each value is origin + step·x."""
        scale = zip(objectives, origins.tolist(), steps.tolist(), strict=True)
        return self._with({
            name: f"({origin!r} {'-' if step < 0 else '+'} {abs(step)!r}*{written_name(name)})"
            for name, origin, step in scale
        })  # fmt: skip

    def _with(self, replacements: Mapping[str, str]) -> Self:
        changed = assign(copy(self), text=substituted(self.text, replacements), objectives=())
        return changed._compile(changed.names)

    def _compile(self, objectives: tuple[str, ...]) -> Self:
        program = parsed(self.text, objectives)
        coefficients = program.coefficients()
        signs = _proved_signs(program) if coefficients is None else np.sign(coefficients)
        return assign(self, _program=program, coefficients=coefficients, _signs=signs)

    @property
    def signs(self) -> Array | None:
        return self._signs

    @property
    def monotone(self) -> bool:
        return self._signs is not None and bool((self._signs >= 0).all())

    def program(self) -> Program:
        return self._program

    def score(self, columns: Array) -> Array:
        return np.fmax(self._program.run(columns), -np.inf)

    def lines(self, points: Array, widths: Array) -> Lines | None:
        if self.coefficients is None:
            return None
        return Lines([self(points)], [widths @ np.abs(self.coefficients)])

    def above(self, levels: Array) -> Gates | None:
        if self.coefficients is None or not self.monotone or not self.coefficients.any():
            return None
        length, at_origin = np.linalg.norm(self.coefficients), self(0 * self.coefficients)
        return Gates(self.coefficients[None] / length, (levels[:, None] - at_origin) / length)

    def magnitude(self, point: Array) -> float:
        low, high = enclose(self._program, point[None], point[None], slopes=False).values[:, 0]
        rounding = high - low if np.isfinite([low, high]).all() else 0.0
        # Beside a root of 0, an enclosure is far wider than any true rounding.
        size = super().magnitude(point)
        most = _MOST_CANCELLATION * max(size, float(np.abs(point).max()))
        return size + min(_ROUNDING_PER_TIE * float(rounding), most)

    def describe(self) -> str:
        return f"the formula {self._as_given}"


def _proved_signs(program: Program) -> Array | None:
    """Return the sign of each objective's slope, if each has one sign in the whole space."""
    everywhere = np.full((1, program.objectives), np.inf)
    enclosure = enclose(program, -everywhere, everywhere)
    least, most = enclosure.slopes[:, 0]
    if not enclosure.is_regular[0] or ((least < 0) & (most > 0)).any():
        return None
    return np.sign(least + most)
