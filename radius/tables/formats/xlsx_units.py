"""The unit that a workbook's number format shows: percent, a currency, or a word."""

import re

from radius.tables.table import Shown

BUILT_IN_FORMATS = {9: "0%", 10: "0.00%"} | dict.fromkeys([5, 6, 7, 8, 42, 44], '"$"0')
"""The formats with a unit that a workbook may use by their number alone (ECMA-376, 18.8.30)."""

_CURRENCY = "$€£¥₹"
_TOKEN = re.compile(
    r'"(?P<quoted>[^"]*)"'
    r"|\[\$(?P<currency>[^\]-]*)[^\]]*\]"
    r"|\[(?P<bracketed>[^\]]*)\]"  # a colour or a condition
    r"|(?P<padding>[_*].)"
    r"|\\(?P<escaped>.)"
    rf"|(?P<symbol>[{_CURRENCY}])"
    r"|(?P<code>.)"
)
_TEXT_TOKENS = {"quoted", "currency", "escaped", "symbol"}
_MAGNITUDE = re.compile(r"(?i)k|m|mm|mn|mio|mrd|b|bn|t|tsd|thousands?|millions?|billions?")


def shown_by(number_format: str) -> Shown:
    r"""Read the unit in which a format shows positive numbers.

    Each comma after the digits divides by a thousand. Where a word such as K only makes up for
    that, the number is kept as it is stored.

    >>> [shown_by(form).unit for form in ("0.0%", '0 "ms"', r"#,##0\ [$€-407]", "[Red]0.00")]
    ['%', 'ms', '€', '']
    >>> shown_by('"$"#,##0,"K"'), shown_by('0.0,," MB"')
    (Shown(unit='$', factor=1, clash=''), Shown(unit='MB', factor=1e-06, clash=''))
    """
    before, after, code, conditional = _first_section(number_format)
    if not re.search(r"[0#?]|General", code):  # a date, or text
        return Shown()
    if "%" in code:
        return Shown("%", 100)
    if conditional:  # the word changes with the size of the number, and only a currency stays
        return Shown("".join(re.findall(f"[{_CURRENCY}]", before + after)))
    commas = re.search(r"[0#?](,+)(?:\.[0#?]*)?[^0#?]*$", code)
    if not commas:
        return Shown(before + after)
    if not after or _MAGNITUDE.fullmatch(after.strip(f"{_CURRENCY} .")):
        return Shown(before + "".join(re.findall(f"[{_CURRENCY}]", after)))
    return Shown(before + after, 1 / 1000 ** len(commas[1]))


def _first_section(number_format: str) -> tuple[str, str, str, bool]:
    """Return the text before the digits, the text after, the codes, and if there is a condition."""
    before, after, code, conditional = "", "", "", False
    for token in _TOKEN.finditer(number_format):
        if token["code"] == ";":
            break
        if token["code"]:
            code += token["code"]
        elif token["bracketed"]:
            conditional |= token["bracketed"][0] in "<>="
        elif token.lastgroup in _TEXT_TOKENS and code.strip("(+- "):
            after += token[token.lastgroup]
        elif token.lastgroup in _TEXT_TOKENS:
            before += token[token.lastgroup]
    return before.strip("(+-~ \u00a0"), after.strip(")- \u00a0"), code, conditional
