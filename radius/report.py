"""A decision as one HTML file that needs nothing else, and runs nothing."""

import sys
from base64 import b64encode
from html import escape

from radius.decision import Analysis
from radius.decision.request import SETTINGS
from radius.figures import Chart, image
from radius.figures.choices import decision_charts
from radius.output.export import csv_file
from radius.output.html import html_section, html_table, paragraphs
from radius.presentation.decision_data import full_table
from radius.presentation.decision_sections import sections
from radius.presentation.sections import Section, Topic
from radius.remedies import Remedy, Speller, as_keyword

_OPTIONS_SHOWN = 50
_OPTIONS_EMBEDDED = 20_000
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
tbody th { font-weight: normal }
.text { text-align: left }
img { max-width: 100%; margin-top: 1rem }
.caution { background: #fdf3dc; padding: .1rem 1rem 1rem; border-radius: .5rem }
</style>
<h1>Decision report</h1>"""


def html_report(decision: Analysis, source: str = "", spell: Speller = as_keyword) -> str:
    """Write the whole answer with its figures, and the table of all options as a CSV link.

    Args:
        decision: What `decide` returned.
        source: The table's name, to show at the top.
        spell: How to write the settings that the answer advises.

    Returns:
        The HTML.
    """
    charts = decision_charts(decision)
    parts = [
        _section(each, charts.get(each.topic)) for each in sections(decision, spell, _OPTIONS_SHOWN)
    ]
    parts = [_HEAD, parts[0], _origin(decision, source, spell), *parts[1:]]
    if len(decision.measured.options) <= _OPTIONS_EMBEDDED:
        table = _data("text/csv", csv_file(full_table(decision)))
        data = f'<a download="options.csv" href="{table}">All options as CSV</a>'
    else:
        way = escape(spell(Remedy("all_options")))
        data = f"The options are too many to embed: write them with {way}."
    parts.append(f"<h2>Data</h2><p>{data}")
    parts.append(
        "<p>Preference radii are from Durand and Gagné (arXiv 1701.01095). The scale, the "
        "tolerances and the verdict are not in their paper.</p>"
    )
    return "\n".join(parts)


def _origin(decision: Analysis, source: str, spell: Speller) -> str:
    """Name the table, and every setting that the answer was made with."""
    changes = decision.request.changes()
    settings = [spell(Remedy(name, changes[name])) for name in changes if SETTINGS[name].group]
    lines = [f"Table: {source}"] if source else []
    lines.append(f"Filters and settings: {' '.join(settings) or 'none'}")
    return html_section("Made from", paragraphs(lines), level=2, caution=False)


def _section(section: Section, chart: Chart | None) -> str:
    parts = [paragraphs(section.lines)]
    if chart:
        picture = _data("image/svg+xml", image(chart, "svg"))
        parts.append(f'<img alt="{escape(chart.title)}" src="{picture}">')
    parts += [html_table(table, caption, sys.maxsize) for caption, table in section.tables.items()]
    is_caution = section.topic is Topic.CAUTION
    return html_section(section.topic.value, "".join(parts), level=2, caution=is_caution)


def _data(media_type: str, content: bytes) -> str:
    return f"data:{media_type};base64,{b64encode(content).decode()}"
