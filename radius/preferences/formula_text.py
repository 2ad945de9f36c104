"""Reading the text of a formula into a program. The text is never run as code."""

import difflib
import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial, reduce
from typing import NamedTuple, NoReturn

from radius.checks import InputError
from radius.numerics.programs import Constant, Operand, Program, Recorder
from radius.output.cells import printable
from radius.output.text import listing

LONGEST_FORMULA = 2_000
"""In characters."""
DEEPEST_NESTING = 50

_OF_ONE = {"abs": "absolute", "sqrt": "sqrt", "log": "log", "exp": "exp"}
_OF_SEVERAL = {"min": "minimum", "max": "maximum"}
_OPERATIONS = {"+": "add", "-": "subtract", "*": "multiply", "/": "divide"}
_SPELLINGS = {"**": "^", "−": "-", "–": "-", "×": "*", "·": "*", "÷": "/"}
_BARE_NAME = r"[^\W\d]\w*(?:\.\w+)*"
_TOKEN = re.compile(
    r"(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
    rf"|(?P<function>{_BARE_NAME})(?=\s*\()"
    rf"|(?P<name>{_BARE_NAME}|`(?:[^`]|``)+`)"
    r"|(?P<sign>\*\*|\S)"
)
_CONTEXT = 24  # characters that an error quotes on either side of the mistake


class _Token(NamedTuple):
    kind: str
    text: str
    start: int


def names_in(text: str) -> list[str]:
    """Return the names that a formula uses, in the order in which they first appear.

    >>> names_in("min(a, `top 1`) / a")
    ['a', 'top 1']
    """
    return list(dict.fromkeys(token.text for token in _tokens(text) if token.kind == "name"))


def written_name(name: str) -> str:
    """Return a name as a formula must write it.

    >>> written_name("cost"), written_name("time (ms)")
    ('cost', '`time (ms)`')
    """
    return name if re.fullmatch(_BARE_NAME, name) else f"`{name.replace('`', '``')}`"


def linear_text(names: Sequence[str], coefficients: Iterable[float], digits: int) -> str:
    """Write a weighted sum, in the unit of its first positive term.

    >>> linear_text(["ms", "acc", "size"], [-0.1, 2, 0], digits=3)
    'acc - 0.05*ms'
    """
    terms = [(name, factor) for name, factor in zip(names, coefficients, strict=True) if factor]
    terms.sort(key=lambda term: term[1] < 0)
    text = ""
    for name, factor in terms:
        size = f"{abs(factor / terms[0][1]):.{digits}g}"
        term = written_name(name) if size == "1" else f"{size}*{written_name(name)}"
        text += f" - {term}" if factor < 0 else f" + {term}"
    return text[3:] if terms[0][1] > 0 else f"-{text[3:]}"


def substituted(text: str, replacements: Mapping[str, str]) -> str:
    """Return a formula with other text in the place of some names."""

    def replaced(found: re.Match[str]) -> str:
        return replacements.get(_unquoted(found[0]), found[0]) if found["name"] else found[0]

    return _TOKEN.sub(replaced, text)


def parsed(text: str, objectives: Sequence[str]) -> Program:
    """Return the program of a formula over these objectives."""
    return _Parser(text, objectives).program()


def _tokens(text: str) -> list[_Token]:
    tokens = []
    for found in _TOKEN.finditer(text):
        meaning = _unquoted(found[0]) if found["name"] else _SPELLINGS.get(found[0], found[0])
        tokens.append(_Token(str(found.lastgroup), meaning, found.start()))
    return [*tokens, _Token("end", "", len(text))]


def _unquoted(name: str) -> str:
    return name[1:-1].replace("``", "`") if name.startswith("`") else name


class _Parser:
    """Recursive descent, with one method for each level of precedence."""

    def __init__(self, text: str, objectives: Sequence[str]) -> None:
        self._text, self._objectives = text, objectives
        self._tokens, self._at, self._depth = _tokens(text), 0, 0
        self._recorder = Recorder(len(objectives))

    def program(self) -> Program:
        result = self._sum()
        self._expect("")
        if isinstance(result, Constant):
            raise InputError("the formula must depend on an objective")
        return self._recorder.program(result)

    def _sum(self) -> Operand:
        return self._chain("+-", partial(self._chain, "*/", self._signed))

    def _chain(self, signs: str, operand: Callable[[], Operand]) -> Operand:
        result = operand()
        while sign := self._take(signs):
            result = self._apply(sign, _OPERATIONS[sign.text], result, operand())
        return result

    def _signed(self) -> Operand:
        """Read a power with any signs before it, which bind less tightly: −x^2 is −(x^2)."""
        self._depth += 1
        if self._depth > DEEPEST_NESTING:
            self._refuse(f"it nests more than {DEEPEST_NESTING} deep")
        if sign := self._take("+-"):
            result = self._apply(
                sign, "negative" if sign.text == "-" else "positive", self._signed()
            )
        else:
            result = self._atom()
            if sign := self._take("^"):
                result = self._power(sign, result, self._signed())
        self._depth -= 1
        return result

    def _power(self, sign: _Token, base: Operand, exponent: Operand) -> Operand:
        if isinstance(exponent, Constant):
            return self._apply(sign, "power", base, exponent)
        logarithm = self._apply(sign, "multiply", exponent, self._apply(sign, "log", base))
        return self._apply(sign, "exp", logarithm)

    def _atom(self) -> Operand:
        token = self._tokens[self._at]
        if self._take("("):
            inner = self._sum()
            self._expect(")")
            return inner
        if token.kind in {"sign", "end"}:
            self._refuse(_stray(token) or "a number or a name is missing")
        self._at += 1
        if token.kind == "number":
            return self._apply(token, "positive", Constant(float(token.text)))
        return self._call(token) if token.kind == "function" else self._objective(token)

    def _objective(self, name: _Token) -> int:
        if name.text not in self._objectives:
            nearest = difflib.get_close_matches(name.text, self._objectives, n=1, cutoff=0)[0]
            self._refuse(f"there is no {name.text!r}; the nearest is {written_name(nearest)}", name)
        return self._objectives.index(name.text)

    def _call(self, function: _Token) -> Operand:
        name = function.text
        if name not in _OF_ONE | _OF_SEVERAL:
            known = listing([*_OF_SEVERAL, *_OF_ONE], most=6)
            self._refuse(f"the functions are {known}, and other names go in `backticks`", function)
        self._expect("(")
        arguments, decimal_comma = [self._sum()], None
        while comma := self._take(","):
            decimal_comma = comma if self._has_decimal_comma() else decimal_comma
            arguments.append(self._sum())
        if decimal_comma and len(arguments) > 2:  # of two, the comma can only be between them
            self._refuse("write decimals with a point, and a space after a comma", decimal_comma)
        self._expect(")")
        if (name in _OF_ONE) != (len(arguments) == 1):
            self._refuse(
                f"{name} takes {'one value' if name in _OF_ONE else 'two or more'}", function
            )
        if name in _OF_ONE:
            return self._apply(function, _OF_ONE[name], *arguments)
        return reduce(partial(self._apply, function, _OF_SEVERAL[name]), arguments)

    def _has_decimal_comma(self) -> bool:
        """Say whether the comma that was just read could be that of 0,5."""
        before, comma, after = self._tokens[self._at - 2 : self._at + 1]
        is_between_numbers = before.kind == after.kind == "number"
        return (
            is_between_numbers
            and (before.text + after.text).isdigit()
            and (after.start == comma.start + 1)
        )

    def _apply(self, token: _Token, operation: str, *operands: Operand) -> Operand:
        result = self._recorder.record(operation, *operands)
        if isinstance(result, Constant) and not math.isfinite(result.value):
            self._refuse("this gives no finite number", token)
        return result

    def _take(self, signs: str) -> _Token | None:
        token = self._tokens[self._at]
        if token.kind != "sign" or token.text not in signs:
            return None
        self._at += 1
        return token

    def _expect(self, sign: str) -> None:
        """Read this sign, or with "" the end."""
        token = self._tokens[self._at]
        if token.kind not in {"sign", "end"} or (token.text == "(" and sign != "("):
            self._refuse("an operator such as * is missing, or a name with spaces its `backticks`")
        if token.text != sign:
            unpaired = "a bracket is not closed" if sign else "this bracket was not opened"
            self._refuse(_stray(token) or unpaired)
        self._at += 1

    def _refuse(self, why: str, token: _Token | None = None) -> NoReturn:
        start = (token or self._tokens[self._at]).start
        before, after = self._text[:start][-_CONTEXT:], self._text[start:][:_CONTEXT]
        quoted = printable(f"{before}▶{after}")
        raise InputError(f"the formula has a mistake at character {start + 1}, “{quoted}”: {why}")


def _stray(token: _Token) -> str | None:
    """Explain a sign that has no place in any formula."""
    if token.text == ",":
        return "a comma only separates the values of min and max, and decimals take a point"
    if token.text == "`":
        return "this backtick is not closed"
    if token.text not in "+-*/^()":
        return f"{token.text!r} has no meaning here. A name that holds it goes in `backticks`"
    return None
