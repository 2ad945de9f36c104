"""Cells, sentences and tables as HTML, in which users' names stay text."""

import re
from collections.abc import Collection, Iterable
from html import escape

from radius.output.cells import PRINTED_ROWS, Columns, cell, printable

# A number with an exponent as `number` writes it, and not a part of a longer word.
_EXPONENT = re.compile(r"(?<![\w.])(\d(?:\.\d+)?)e(-?[1-9]\d*)(?!\w|\.\d)", re.ASCII)
# A table holds a number as text if it is too large for a float, such as 3.16e1000.
_HUGE_NUMBER = re.compile(r"\d(\.\d+)?e([3-9]\d\d|\d{4,})", re.ASCII)

# No text colour and no background, so that the notebook's own theme decides them.
_NOTEBOOK_STYLE = """<style>
div.radius-result { overflow-x: auto }
div.radius-result p { margin: .2em 0; overflow-wrap: anywhere }
div.radius-result section + section { margin-top: 1.2em }
div.radius-result h4 { margin: 0 0 .3em }
div.radius-result table { margin: .6em 0; border-collapse: collapse; table-layout: auto;
                          font-variant-numeric: tabular-nums }
div.radius-result caption { caption-side: top; color: inherit; font-weight: 600;
                            text-align: left; white-space: nowrap }
div.radius-result :is(th, td) { padding: .25em .7em; text-align: right;
                                border-bottom: 1px solid #8885 }
div.radius-result .text { text-align: left }
div.radius-result .caution { border-left: 4px solid #d9930d; padding-left: .8em }
</style>"""


def html_text(text: str) -> str:
    """Escape text, so that neither a browser nor a notebook's MathJax acts on it.

    MathJax looks for its delimiters within one element, so each $ and backslash gets its own.
    JupyterLab has not always obeyed the classes that tell MathJax to skip an element.

    >>> html_text("<b> $5")
    '&lt;b&gt; <span>$</span>5'
    """
    return re.sub(r"[$\\]", r"<span>\g<0></span>", escape(printable(text)))


def typeset(text: str, names: Collection[str] = ()) -> str:
    """Escape text and raise its exponents, except those that occur in one of the names.

    >>> typeset("lr 1e-3 costs 1.77e14", names=["lr 1e-3"])
    'lr 1e-3 costs 1.77×10<sup>14</sup>'
    """

    def raised(found: re.Match[str]) -> str:
        written, mantissa, exponent = found.group(0, 1, 2)
        if any(written in name for name in names):
            return written
        return f"{mantissa}×10<sup>{exponent.replace('-', '−')}</sup>"

    return _EXPONENT.sub(raised, html_text(text))


def paragraphs(lines: Iterable[str]) -> str:
    """Return each line as a paragraph, exactly as it is written."""
    return "".join(f"<p>{html_text(line)}</p>" for line in lines)


def typeset_paragraphs(lines: Iterable[str], names: Collection[str]) -> str:
    """Return each line as a paragraph, with raised exponents outside the users' `names`."""
    return "".join(f"<p>{typeset(line, names)}</p>" for line in lines)


def html_table(columns: Columns, caption: str = "", most: int = PRINTED_ROWS) -> str:
    """Lay out the first rows of a table, with no style of its own.

    Args:
        columns: The table. Its first column heads the rows.
        caption: A title for the table, if any.
        most: How many rows to show.

    Returns:
        A `<table>` in which columns of text have the class "text", then a paragraph that counts
        any rows left out. A table with no rows gives an empty string.
    """
    rows = len(next(iter(columns.values())))
    if rows == 0:
        return ""
    headings, cells_by_column = [], []
    for place, (heading, column) in enumerate(columns.items()):
        names_rows = place == 0
        is_text = isinstance(column[0], str) and (names_rows or not _is_huge(column[0]))
        kind = ' class="text"' if is_text else ""
        opening, closing = ('th scope="row"', "th") if names_rows else ("td", "td")
        contents = [_content(value, is_text) for value in column[:most]]
        headings.append(f'<th scope="col"{kind}>{html_text(heading)}</th>')
        cells_by_column.append([f"<{opening}{kind}>{each}</{closing}>" for each in contents])

    title = f"<caption>{html_text(caption)}</caption>" if caption else ""
    head = f"<thead><tr>{''.join(headings)}</tr></thead>"
    body = "".join(f"<tr>{''.join(row)}</tr>" for row in zip(*cells_by_column, strict=True))
    table = f"<table>{title}{head}<tbody>{body}</tbody></table>"
    if rows <= most:
        return table
    noun = "row" if rows - most == 1 else "rows"
    return table + paragraphs([f"… and {rows - most:,} more {noun}"])


def _is_huge(text: str) -> bool:
    return _HUGE_NUMBER.fullmatch(text) is not None


def _content(value: object, in_text_column: bool) -> str:
    """Return a cell's HTML: a name as it is written, and a number with a raised exponent."""
    if in_text_column and isinstance(value, str):
        return html_text(value)
    return typeset(cell(value))


def html_section(title: str, content: str, *, level: int, caution: bool = False) -> str:
    """Put HTML under a heading of some level. A caution gets the class "caution"."""
    opening = '<section class="caution">' if caution else "<section>"
    return f"{opening}<h{level}>{html_text(title)}</h{level}>{content}</section>"


def notebook_output(*parts: str) -> str:
    """Join pieces of HTML into the output of a notebook's cell."""
    return f'<div class="radius-result">{_NOTEBOOK_STYLE}{"".join(parts)}</div>'
