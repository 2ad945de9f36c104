"""One homework sheet as a page to print, which needs nothing else and runs nothing."""

from radius.output.html import html_section, html_table, html_text, typeset_paragraphs
from radius.teaching.homework_exercises import Exercise, Sheet

_HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
@page { margin: 16mm }
body { font: 10.5pt/1.4 system-ui, sans-serif; color: black; background: white;
       max-width: 46rem; margin: 2rem auto; padding: 0 1rem }
h1 { font-size: 16pt; margin: 0 }
h2 { font-size: 12pt; margin: 1rem 0 .3rem; border-bottom: 1px solid #999 }
p, li { margin: .3rem 0 }
ul { margin: 0; padding-left: 1.2rem }
sup { line-height: 0 }
section { break-inside: avoid }
.task { display: flex; flex-wrap: wrap; gap: 0 1.2rem; align-items: start }
.questions { flex: 1 1 20rem }
table { border-collapse: collapse; margin-top: .7rem }
th, td { padding: .05rem .5rem; border: 1px solid #999; text-align: left }
.field { display: flex; gap: .5rem; align-items: end; margin-top: .7rem }
.field::after { content: ""; flex: 0 0 6rem; margin-left: auto; border-bottom: 1px solid }
.name::after { flex: 0 1 20rem; margin-left: 0 }
footer { margin-top: 1.5rem; font-size: 9pt }
@media print { body { max-width: none; margin: 0; padding: 0 } }
</style>"""

_TERMS = """<ul>
<li>Each option has true <b>means</b> in two objectives, x₁ and x₂, which the tables give. Its
<b>score</b> is f at its means. The <b>best</b> option has the highest score, and the others are its
<b>rivals</b>. An option's <b>gap</b> Δ is the best score minus its own.
<li>An option's <b>ball</b> of <b>radius</b> ρ holds every estimate that is off by less than ρ in
each objective. It is a square without its edges, centred on the means, and it may reach outside
[0, 1]. The best option's radius is written <b>ρ⋆</b>.
<li>Radii are <b>valid</b> if, wherever each estimate lies in its ball, the best option's estimate
scores higher than every rival's. “How large can a radius be?” asks for the largest valid one. The
<b>uniform radius</b> is the largest that is valid for all options at once.
</ul>
<p>Hint: compare the lower left corner of the best option's ball with the upper right corner of a
rival's. Only the last exercise needs a calculator. Show your working on separate paper.</p>"""

_SOURCE = """<footer>After Durand and Gagné, <i>Estimating Quality in Multi-Objective Bandits
Optimization</i> (arXiv 1701.01095): Examples 1 to 3, and Theorem 1.</footer>"""


def sheet_page(sheet: Sheet) -> str:
    """Return a sheet as HTML, with a blank for each answer."""
    title = f"Preference radii: sheet {sheet.number}"
    parts = [
        _HEAD,
        f"<title>{title}</title>",
        f"<h1>{title}</h1>",
        '<p class="field name">Name</p>',
        html_section("Terms", _TERMS, level=2),
        *(_exercise(place, exercise) for place, exercise in enumerate(sheet.exercises, 1)),
        _SOURCE,
    ]
    return "\n".join(parts) + "\n"


def _exercise(place: int, exercise: Exercise) -> str:
    setting = typeset_paragraphs(exercise.setting, names=())
    means = html_table(exercise.means())
    questions = "".join(
        f'<p class="field">({letter}) {html_text(question.text)}</p>'
        for letter, question in exercise.parts().items()
    )
    task = f'<div class="task">{means}<div class="questions">{questions}</div></div>'
    return html_section(f"Exercise {place}. {exercise.title}", setting + task, level=2)
