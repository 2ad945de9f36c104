"""Text, figures and tables on a page. Users' text stays text, and everything downloads."""

import html
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from radius import InputError, figures
from radius.checks import Array
from radius.figures import Chart, with_plotly
from radius.output.export import csv_file
from radius.output.text import Columns, cell, first_rows, printable
from radius.presentation.sections import Section, Topic

from .labels import as_control

_MOST_ROWS = 2_000
_UNUSUAL_LETTER = re.compile("[^\x00-\u04ff\u2000-\u22ff]")  # not Latin, Greek, Cyrillic or maths


def literal(text: str) -> str:
    """Escape text for a label, which Streamlit reads as Markdown."""
    escaped = re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", printable(text))
    # Emoji codes, links and arrows are found after unescaping, so a word joiner splits them.
    return re.sub(r"(?<=[:@])|(?<=www)|(?<=\\-)(?=\\[->])|(?<=\\[<>])(?=\\[-=])", "\u2060", escaped)


def say(lines: str | Sequence[str], style: str = "plain") -> None:
    """Show sentences, in a style of `style.css`."""
    paragraphs = (
        html.escape(printable(line)) for line in ([lines] if isinstance(lines, str) else lines)
    )
    st.html(f'<div class="say {style}"><p>{"</p><p>".join(paragraphs)}</p></div>')


@contextmanager
def errors_shown() -> Iterator[None]:
    """Turn bad input into a message in place, and let the rest of the page go on."""
    try:
        yield
    except InputError as error:
        say(sentence(error), "problem")


def sentence(error: InputError) -> str:
    """Return an error as a sentence that names the page's controls."""
    message = error.text(as_control)
    message = message[:1].upper() + message[1:]
    return message if message.endswith((".", "?")) else f"{message}."


def figure(chart: Chart, name: str, height: int = 380, width: int = 420) -> None:
    """Show a chart through Plotly, with its downloads."""
    plotly(with_plotly.draw(chart, height, width), name)
    figure_downloads(chart, name)


def plotly(drawn: object, name: str) -> None:
    """Show a Plotly figure. Its own toolbar is left out, as it would cover the title."""
    st.plotly_chart(drawn, key=f"figure-{name}", config={"displayModeBar": False})


def figure_downloads(chart: Chart, name: str) -> None:
    """Offer a chart in each format. It is drawn only on a click."""
    with st.container(
        key=f"downloads-{name}", horizontal=True, horizontal_alignment="right", gap="small"
    ):
        for ending, media_type in figures.FORMATS.items():
            download(
                ending.upper(),
                partial(figures.image, chart, ending),
                f"{name}.{ending}",
                media_type,
            )
    if _UNUSUAL_LETTER.search(chart.text):
        from radius.figures.fonts import fonts_for  # loads matplotlib

        if caution := fonts_for(chart.text).caution():
            say(caution, "aside")


def table(columns: Columns, name: str) -> None:
    """Show a table's first rows, and offer all of them as CSV."""
    shown = {}
    for heading, cells in first_rows(columns, _MOST_ROWS).items():
        array = np.asarray(cells)  # numbers stay numbers, so that a click on a heading sorts them
        shown[heading] = (
            array if array.dtype.kind in "fi" and _moderate(array) else list(map(cell, cells))
        )
    rounded = st.column_config.NumberColumn(format="%.5g")
    formats = {
        heading: rounded for heading, cells in shown.items() if np.asarray(cells).dtype.kind == "f"
    }
    st.dataframe(pd.DataFrame(shown), hide_index=True, column_config=formats, placeholder="–")
    table_download(lambda: columns, name)


def _moderate(numbers: Array) -> bool:
    """Say whether the grid can show these numbers, as it never writes an exponent."""
    sizes = np.abs(numbers[numbers != 0])
    return not ((sizes >= 1e9) | (sizes < 1e-7)).any()


def table_download(columns: Callable[[], Columns], name: str, label: str = "CSV") -> None:
    """Offer a table as CSV. It is made only on a click."""
    with st.container(key=f"downloads-{name}-table", horizontal=True, horizontal_alignment="right"):
        download(label, lambda: csv_file(columns()), f"{name}.csv", "text/csv")


def download(
    label: str,
    content: Callable[[], bytes | str],
    file_name: str,
    media_type: str,
    *,
    quiet: bool = True,
) -> None:
    """Offer a file."""
    st.download_button(
        label,
        content,
        file_name,
        media_type,
        key=f"download-{file_name}",
        on_click="ignore",
        type="tertiary" if quiet else "secondary",
        icon=":material/download:",
    )


def section(part: Section, name: str) -> None:
    """Show a section's sentences and tables."""
    say(part.lines, "problem" if part.topic is Topic.CAUTION else "plain")
    for index, (caption, columns) in enumerate(part.tables.items(), 1):
        if caption:
            say(caption, "caption")
        table(columns, name if index == 1 else f"{name}-{index}")


def python(code: str) -> None:
    """Show the code that reproduces the page."""
    with st.expander("The Python for this page"):
        st.code(code, "python")
