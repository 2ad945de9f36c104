"""Bounds on a program's values and slopes over boxes.

Each step is enclosed by interval arithmetic. The slopes then follow by the chain rule, from the
result back to the objectives. At a kink, as of `abs`, a slope's interval holds those of both sides.
"""

from typing import NamedTuple

import numpy as np

from radius.checks import Array, Mask
from radius.numerics import intervals
from radius.numerics.intervals import add, divide, multiply, outward, point, power
from radius.numerics.programs import Constant, Operand, Program

_ONE, _MINUS_ONE = point(1.0), point(-1.0)


class Enclosure(NamedTuple):
    values: Array
    """2 × n. A point at which the function is undefined counts as −∞."""
    is_regular: Mask
    """Where the function is defined and continuous in the whole box."""
    slopes: Array
    """2 × n × d, which hold only for the regular boxes."""


def enclose(program: Program, low: Array, high: Array, *, slopes: bool = True) -> Enclosure:
    """Enclose a program on n boxes, given their n × d corners. Slopes not asked for are left 0."""
    values: dict[Operand, Array] = dict(enumerate(np.stack([low.T, high.T], axis=1)))
    is_regular, is_outside = np.ones(len(low), dtype=bool), np.zeros(len(low), dtype=bool)
    with np.errstate(all="ignore"):
        for place, (operation, operands) in program.steps.items():
            values |= {each: point(each.value) for each in operands if isinstance(each, Constant)}
            given = [values[each] for each in operands]
            values[place] = _value(operation, *given)
            if domain := _domain(operation, *given):
                is_regular &= domain.holds_all
                is_outside |= domain.holds_none
        found = _slopes(program, values) if slopes else {}
    gradient = np.zeros((2, *low.shape))
    for objective in found.keys() & range(program.objectives):
        gradient[:, :, objective] = found[objective]
    ends = np.where([~is_regular, is_outside], -np.inf, values[program.result])
    return Enclosure(ends, is_regular, gradient)


def _value(operation: str, a: Array, b: Array = _ONE) -> Array:
    match operation:
        case "add" | "subtract" | "multiply" | "divide":
            return getattr(intervals, operation)(a, b)
        case "negative" | "absolute":
            return getattr(intervals, operation)(a)
        case "minimum" | "maximum":
            return getattr(np, operation)(a, b)
        case "power":
            return power(a, b.item(0))
        case "sqrt" | "log":
            return outward(getattr(np, operation)(intervals.non_negative(a)))
        case "sin":
            return intervals.wave(np.sin, np.pi / 2, a)
        case "cos":
            return intervals.wave(np.cos, 0, a)
    return outward(getattr(np, operation)(a))  # the others rise


class _Domain(NamedTuple):
    """How an operation's domain, less its poles, lies to its operands' intervals."""

    holds_all: Mask
    holds_none: Mask | bool = False


def _domain(operation: str, a: Array, b: Array = _ONE) -> _Domain | None:
    """Return None for an operation that is defined everywhere."""
    is_root = operation == "sqrt" or (operation == "power" and b.item(0) % 1 != 0)
    has_pole = operation == "log" or (operation == "power" and b.item(0) < 0)
    if is_root or operation == "log":
        return _Domain(a[0] > 0 if has_pole else a[0] >= 0, a[1] < 0)
    if has_pole or operation == "divide":
        return _Domain(~intervals.holds_zero(a if has_pole else b))
    return None


def _slopes(program: Program, values: dict[Operand, Array]) -> dict[int, Array]:
    """Return the result's slope in the value at each place."""
    slopes = {program.result: _ONE}
    for place, (operation, operands) in reversed(program.steps.items()):
        given = [values[each] for each in operands]
        for side, operand in enumerate(operands):
            if isinstance(operand, int):
                own = _slope(operation, side, values[place], *given)
                share = slopes[place] if own is _ONE else multiply(slopes[place], own)
                slopes[operand] = add(slopes[operand], share) if operand in slopes else share
    return slopes


def _slope(operation: str, side: int, result: Array, a: Array, b: Array = _ONE) -> Array:
    """Return one step's slope in its first operand (side 0) or its second."""
    own, other = (b, a) if side else (a, b)
    match operation, side:
        case ("add", _) | ("subtract", 0):
            return _ONE
        case "subtract" | "negative", _:
            return _MINUS_ONE
        case "multiply", _:
            return other
        case "divide", 0:
            return divide(_ONE, b)
        case "divide", _:
            return intervals.negative(divide(result, b))
        case "maximum", _:
            return np.array([own[0] > other[1], own[1] >= other[0]], dtype=np.float64)
        case "minimum", _:
            return np.array([own[1] < other[0], own[0] <= other[1]], dtype=np.float64)
        case "absolute", _:
            return np.where([a[0] > 0, a[1] >= 0], 1.0, -1.0)
        case "power", _:
            return multiply(b, power(a, b.item(0) - 1))
        case "sqrt", _:
            return power(a, -0.5) / 2
        case "exp", _:
            return result
        case "log", _:
            return divide(_ONE, a)
        case "tanh", _:
            return intervals.non_negative(intervals.subtract(_ONE, power(result, 2)))
        case "arctan", _:
            return divide(_ONE, add(_ONE, power(a, 2)))
        case "sin", _:
            return _value("cos", a)
    return intervals.negative(_value("sin", a))
