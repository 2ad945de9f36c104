"""What a user can do about an error or a finding, in terms that suit no front end in particular.

The library only names the remedy. A front end spells it: as a keyword in Python, as a flag on the
command line, and as a control on a page.
"""

from collections.abc import Callable
from dataclasses import dataclass

_OUTPUTS = {
    "excluded": "Decision.excluded",
    "all_options": "Decision.to_frame()",
    "full": "print(decision)",
}


@dataclass(frozen=True)
class Remedy:
    """A field of `Request`, perhaps with a value for it, or one of the outputs above."""

    name: str
    value: object = None


class Blank(str):
    """A part of a remedy's value that the user has to fill in."""

    __slots__ = ()

    def __repr__(self) -> str:
        return str(self)


Speller = Callable[[Remedy], str]


def as_keyword(remedy: Remedy) -> str:
    """Spell a remedy for a user of Python.

    >>> as_keyword(Remedy("runs", True)), as_keyword(Remedy("exact"))
    ('runs=True', '`exact`')
    """
    if remedy.value is None:
        return f"`{_OUTPUTS.get(remedy.name, remedy.name)}`"
    return f"{remedy.name}={remedy.value!r}"
