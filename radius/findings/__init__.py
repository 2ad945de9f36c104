"""Findings: what an answer has to say besides its numbers.

The mathematics makes a finding from figures and names. Its sentence is written here, and its
remedies are spelled by whichever front end shows it.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable

from radius.remedies import Remedy, Speller, as_keyword


class Finding(ABC):
    """Subclasses are frozen dataclasses that hold the facts."""

    @property
    def remedies(self) -> tuple[Remedy, ...]:
        """What the user can set in response."""
        return ()

    @abstractmethod
    def text(self, spell: Speller) -> str:
        """Return the finding in a sentence or two, with each remedy written by `spell`."""


def sentences(findings: Iterable[Finding], spell: Speller = as_keyword) -> list[str]:
    """Return the findings' texts, by default for a user of Python."""
    return [finding.text(spell) for finding in findings]
