"""A long answer as sections, which each front end lays out in its own way."""

import sys
from collections.abc import Mapping, Sequence
from enum import Enum
from typing import NamedTuple

from radius.output.cells import Columns, printable
from radius.output.text import text_table


class Topic(Enum):
    """What a section is about. The value is its title."""

    ANSWER = "Answer"
    CAUTION = "Caution"
    CHOICE = "Options"
    NOTES = "Notes"
    SCALE = "Scale"
    TOLERANCES = "Tolerances"
    VERDICT = "Verdict"
    MARGINS = "Margins of the preference"
    NOISE = "Noise"
    REGRET = "Regret"
    BOUNDS = "Bounds"
    PREMISES = "Premises of the paper's bounds"
    TERMS = "Terms"
    PERSPECTIVE = "In perspective"


class Section(NamedTuple):
    """Sentences, then tables by their captions."""

    topic: Topic
    lines: list[str]
    tables: Mapping[str, Columns] = {}


def text_sections(sections: Sequence[Section]) -> str:
    """Lay out sections for a terminal."""
    blocks = []
    for topic, lines, tables in sections:
        blocks.append("\n".join([topic.value.upper(), *map(printable, lines)]))
        for caption, columns in tables.items():
            table = text_table(columns, most=sys.maxsize)
            blocks.append(f"{caption}:\n{table}" if caption else table)
    return "\n\n".join(blocks)
