"""A decision as one HTML file that needs nothing else, and runs nothing."""

from base64 import b64encode
from collections.abc import Iterable
from html import escape

from radius.decision import Decision
from radius.display import Columns, Section, cell, printable
from radius.export import csv_file
from radius.figures import image
from radius.figures.choices import decision_charts

_OPTIONS_SHOWN = 50
_OPTIONS_EMBEDDED = 20_000
FIGURE_OF = {
    "Tolerances": "tolerances",
    "Verdict": "chances",
    "Margins of the preference": "weights",
}
_HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>Decision report</title>
<style>
body { font: 16px/1.5 system-ui, sans-serif; max-width: 56rem; margin: 2rem auto; padding: 0 1rem;
       color: #1f2328; background: white }
h2 { margin: 2rem 0 .5rem; border-bottom: 1px solid #d5d8dd }
p { margin: .3rem 0; overflow-wrap: anywhere }
table { display: block; overflow-x: auto; border-collapse: collapse; margin: 1rem 0;
        font-size: 14px; font-variant-numeric: tabular-nums }
caption { text-align: left; font-weight: 600; white-space: nowrap }
th, td { padding: .2rem .7rem; text-align: right; border-bottom: 1px solid #e8eaed }
:is(th, td):first-child { text-align: left }
img { max-width: 100%; margin-top: 1rem }
.caution { background: #fdf3dc; padding: .1rem 1rem 1rem; border-radius: .5rem }
</style>
<h1>Decision report</h1>"""


def html_report(decision: Decision, source: str = "") -> str:
    """Return the whole answer with its figures, and the table of all options as a CSV link."""
    charts, parts = (
        decision_charts(decision),
        [_HEAD, _tagged("p", [f"Table: {source}"] * bool(source))],
    )
    for section in decision.sections(_OPTIONS_SHOWN):
        chart = charts.get(FIGURE_OF.get(section.title, ""))
        figure = ""
        if chart:
            picture = _data("image/svg+xml", image(chart, "svg"))
            figure = f'<img alt="{escape(chart.title)}" src="{picture}">'
        parts.append(_section(section, figure))
    if len(decision.measured.options) <= _OPTIONS_EMBEDDED:
        table = _data("text/csv", csv_file(decision.columns()))
        parts.append(
            f'<h2>Data</h2><p><a download="options.csv" href="{table}">All options as CSV</a>'
        )
    else:
        parts.append("<h2>Data</h2><p>The options are too many to embed: write them with --csv.")
    parts.append(
        "<p>Preference radii are from Durand and Gagné (arXiv 1701.01095). The scale, the "
        "tolerances and the verdict are not in their paper.</p>"
    )
    return "\n".join(parts)


def _section(section: Section, figure: str) -> str:
    lines = _tagged("p", section.lines)
    tables = "".join(_table(caption, table) for caption, table in section.tables.items())
    style = ' class="caution"' * (section.title == "Caution")
    return f"<section{style}><h2>{escape(section.title)}</h2>{lines}{figure}{tables}</section>"


def _table(caption: str, columns: Columns) -> str:
    rows = "".join(
        f"<tr>{_tagged('td', map(cell, row))}" for row in zip(*columns.values(), strict=True)
    )
    heading = f"{_tagged('caption', filter(None, [caption]))}<tr>{_tagged('th', columns)}"
    return f"<table>{heading}{rows}</table>"


def _tagged(tag: str, texts: Iterable[str]) -> str:
    return "".join(f"<{tag}>{escape(printable(text))}</{tag}>" for text in texts)


def _data(media_type: str, content: bytes) -> str:
    return f"data:{media_type};base64,{b64encode(content).decode()}"
