"""Fonts for names in scripts that matplotlib's own font lacks, such as Chinese and Japanese."""

import unicodedata
from contextlib import suppress
from functools import cache, lru_cache
from typing import NamedTuple

from matplotlib import font_manager, rcParams

from radius.output.text import listing


class Fonts(NamedTuple):
    families: list[str]
    """The usual font, then installed ones for the letters that it lacks."""
    lacking: str
    """The letters that no installed font has."""

    def caution(self) -> str:
        """Say what will be wrong in a PNG or PDF, if anything."""
        if not self.lacking:
            return ""
        return (
            f"No installed font has {listing(list(self.lacking))}, so a PNG or PDF shows boxes "
            f"there. Install a font that does, such as Noto Sans CJK, or save as SVG."
        )


def fonts_for(text: str) -> Fonts:
    """Return the fonts that show as much of this text as can be shown."""
    families, needed = list(rcParams["font.family"]), set(text)
    needed = {letter for letter in needed if unicodedata.category(letter)[0] not in "CZ"}
    for family in families:
        needed -= _letters(font_manager.findfont(font_manager.FontProperties(family=[family])))
    for family, path in _installed() if needed else []:
        if found := needed & _letters(path):
            families.append(family)
            needed -= found
        if not needed:
            break
    return Fonts(families, "".join(sorted(needed)))


@cache
def _installed() -> list[tuple[str, str]]:
    """Return a regular face of each family, those without serifs first."""
    known = {font.fname for font in font_manager.fontManager.ttflist}
    for path in set(font_manager.findSystemFonts()) - known:  # newer than matplotlib's cache
        with suppress(OSError, RuntimeError, NotImplementedError):  # such as a font of bitmaps
            font_manager.fontManager.addfont(path)
    faces = {
        font.name: font.fname
        for font in font_manager.fontManager.ttflist
        # Last Resort has a box for every letter.
        if font.style == "normal" and font.weight == 400 and "Last Resort" not in font.name
    }
    return sorted(faces.items(), key=lambda face: ("Sans" not in face[0], face[0]))


@lru_cache(maxsize=16)
def _letters(path: str) -> frozenset[str]:
    try:
        return frozenset(map(chr, font_manager.get_font(path).get_charmap()))
    except OSError:  # removed since matplotlib listed it
        return frozenset()
