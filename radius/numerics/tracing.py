"""Turning a NumPy function into a program, by calling it once on symbols in place of numbers."""

import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from radius.numerics.programs import UNARY, Constant, Operand, Program, Recorder


def traced(function: Callable[[Any], Any], shape: tuple[int, ...]) -> Program | None:
    """Return the program of a function of one point, which it takes in an array of this shape.

    A function that branches on its argument, or needs real floats, has none.

    >>> traced(lambda x: (2 * x).sum(), (3,)).coefficients()
    array([2., 2., 2.])
    """
    objectives = int(np.prod(shape))
    recorder, symbols = Recorder(objectives), np.empty(objectives, dtype=object)
    for objective in range(objectives):
        symbols[objective] = _Symbol(recorder, objective)
    try:
        with warnings.catch_warnings(action="ignore"):
            result = np.asarray(function(symbols.reshape(shape).view(_Symbols)), object).item()
    except Exception:  # whatever a user's function raises when it gets no numbers
        return None
    if isinstance(result, _Symbol) and isinstance(result.operand, int):
        return recorder.program(result.operand)
    return None


def _elementwise(
    _: Any, ufunc: np.ufunc, method: str, *inputs: Any, out: Any = None, **options: Any
) -> Any:
    """Apply a NumPy function to symbols, one by one. This is NumPy's `__array_ufunc__`."""
    if ufunc is not np.matmul:  # which multiplies and adds objects by itself
        ufunc = np.frompyfunc(partial(_recorded, ufunc.__name__), ufunc.nin, 1, identity=None)
    kept = {name: value for name, value in options.items() if name not in {"casting", "subok"}}
    result = getattr(ufunc, method)(*(np.asarray(each, object) for each in inputs), **kept)
    if out and isinstance(out[0], np.ndarray):
        out[0][...] = result
        return out[0]
    return result.view(_Symbols) if isinstance(result, np.ndarray) else result


def _unless_about_nan(self: Any, func: Any, types: Any, args: Any, kwargs: Any) -> Any:
    """Refuse np.nan_to_num and its like, which leave symbols as they are without a word."""
    if "nan" in func.__name__:
        raise TypeError("a program cannot replace an undefined value")
    return np.empty(0).__array_function__(func, (np.ndarray,), args, kwargs)


def _recorded(operation: str, *given: Any) -> Any:
    recorders = [each.recorder for each in given if isinstance(each, _Symbol)]
    if not recorders:
        return getattr(np, operation)(*given)
    operands = (x.operand if isinstance(x, _Symbol) else Constant(float(x)) for x in given)
    return _Symbol(recorders[0], recorders[0].record(operation, *operands))


class _Symbol(NDArrayOperatorsMixin):
    """One number that is not known yet."""

    __array_ufunc__ = _elementwise
    __array_function__ = _unless_about_nan

    def __init__(self, recorder: Recorder, operand: Operand) -> None:
        self.recorder, self.operand = recorder, operand

    def __bool__(self) -> bool:
        raise TypeError("a program has no branches")

    def __getattr__(self, name: str) -> Callable[[], Any]:
        """On a plain array of objects, np.sqrt calls each one's `sqrt`, and so on."""
        if name in UNARY | {"conjugate"}:
            return partial(_recorded, name, self)
        raise AttributeError(name)


class _Symbols(np.ndarray[Any, Any]):
    """An array of symbols. A plain one would take minima by comparing them."""

    __array_ufunc__ = _elementwise  # type: ignore[assignment]
    __array_function__ = _unless_about_nan
    __array_priority__ = 1.0
