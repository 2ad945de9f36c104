"""A function as a list of arithmetic steps, which can be run on numbers or enclosed on boxes."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from radius.checks import Array

BINARY = {"add", "subtract", "multiply", "divide", "minimum", "maximum", "power"}
UNARY = {"negative", "absolute", "sqrt", "exp", "log", "tanh", "arctan", "sin", "cos"}
MOST_STEPS = 5_000


class Constant(NamedTuple):
    value: float


Operand = int | Constant
"""A constant, or the place of a value: the d objectives come first, and then the steps."""


class Step(NamedTuple):
    operation: str
    """The name of a NumPy function. The exponent of a power is always a constant."""
    operands: tuple[Operand, ...]


@dataclass(frozen=True)
class Program:
    objectives: int
    steps: dict[int, Step]
    """By their places, in the order in which they run."""
    result: int

    @property
    def used(self) -> list[int]:
        """The objectives that the result is computed from."""
        read = {self.result, *(each for step in self.steps.values() for each in step.operands)}
        return [objective for objective in range(self.objectives) if objective in read]

    def run(self, columns: Array) -> Array:
        """Return the result for points whose first axis runs over the objectives."""
        values = dict(enumerate(columns))
        with np.errstate(all="ignore"):
            for place, (operation, operands) in self.steps.items():
                given = (x.value if isinstance(x, Constant) else values[x] for x in operands)
                values[place] = getattr(np, operation)(*given)
        return values[self.result]

    @np.errstate(all="ignore")
    def coefficients(self) -> Array | None:
        """Return each objective's coefficient if the program is linear, and otherwise None."""
        slopes: dict[Operand, Array] = dict(enumerate(np.eye(self.objectives)))
        for place, step in self.steps.items():
            given = [slopes.get(operand, np.zeros(self.objectives)) for operand in step.operands]
            match step:
                case "add" | "subtract" | "negative", _:
                    slopes[place] = getattr(np, step.operation)(*given)
                case "multiply", (Constant(factor), int(other)) | (int(other), Constant(factor)):
                    slopes[place] = slopes[other] * factor
                case "divide", (int(other), Constant(divisor)) if divisor:
                    slopes[place] = slopes[other] / divisor
                case _:
                    return None
        return slopes[self.result] if np.isfinite(slopes[self.result]).all() else None


class Recorder:
    """Builds a program step by step. A step that is asked for twice is recorded once."""

    def __init__(self, objectives: int) -> None:
        self._objectives = objectives
        self._places: dict[Step, int] = {}

    def record(self, operation: str, *operands: Operand) -> Operand:
        """Return the result of an operation. Raise TypeError if a program cannot hold it."""
        constants = [each.value for each in operands if isinstance(each, Constant)]
        if len(constants) == len(operands):
            with np.errstate(all="ignore"):
                return Constant(float(getattr(np, operation)(*constants)))
        if (simpler := self._rewritten(Step(operation, operands))) is not None:
            return simpler
        is_too_long = len(self._places) >= MOST_STEPS
        if operation not in BINARY | UNARY or is_too_long or any(map(math.isnan, constants)):
            raise TypeError(f"a program cannot hold this {operation}")
        next_place = self._objectives + len(self._places)
        return self._places.setdefault(Step(operation, operands), next_place)

    def program(self, result: int) -> Program:
        """Return the steps that a result needs."""
        needed: set[Operand] = {result}
        for step, place in reversed(self._places.items()):
            if place in needed:
                needed.update(step.operands)
        steps = {place: step for step, place in self._places.items() if place in needed}
        return Program(self._objectives, steps, result)

    def _rewritten(self, step: Step) -> Operand | None:
        """Express a step by others, or return None if it is to be recorded as it stands."""
        record, one, two = self.record, Constant(1.0), Constant(2.0)
        match step:
            case ("positive" | "conjugate", (x,)) | ("power", (x, Constant(1))):
                return x
            case "power", (_, Constant(0)):
                return one
            case "power", (Constant(base), int(x)) if base > 0:
                return record("exp", record("multiply", x, Constant(math.log(base))))
            case "power", (_, int()):
                raise TypeError("the exponent of a power must be a constant")
            case "multiply", (x, y) if x == y:  # an enclosure must know that it is not negative
                return record("power", x, two)
            case "square", (x,):
                return record("power", x, two)
            case "fabs", (x,):
                return record("absolute", x)
            case "reciprocal", (x,):
                return record("divide", one, x)
            case "hypot", (x, y):
                return record("sqrt", record("add", record("square", x), record("square", y)))
            case "clip", (x, low, high):
                return record("minimum", record("maximum", x, low), high)
            case "log1p", (x,):
                return record("log", record("add", x, one))
            case "log2" | "log10", (x,):
                base = float(step.operation.removeprefix("log"))
                return record("divide", record("log", x), Constant(math.log(base)))
        return None
