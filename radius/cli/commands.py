"""What each command does. The docstrings are their help.

Whatever draws or serves is imported when needed, since it takes up to a second to load.
"""

import signal
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import radius as rd
from radius.checks import InputError, whole_number
from radius.cli.flags import as_flag, request_of
from radius.cli.inputs import noise_of, source_of
from radius.cli.streams import answer, say
from radius.decision import Analysis
from radius.findings.verdict import NoErrorsGiven
from radius.noise import Noise
from radius.output.cells import printable
from radius.output.export import csv_file, csv_text, json_text
from radius.output.files import check_writable, write_whole
from radius.presentation import bounds as handout
from radius.presentation.answer import short_text
from radius.presentation.decision_data import document, full_table
from radius.presentation.decision_sections import preamble, sections
from radius.presentation.sections import Section, Topic, text_sections

_PRINTED_OPTIONS = 20
_EXPECTATIONS = {
    True: (0, "is as expected: best, or within the margin"),
    False: (1, "is surely not best, nor within the margin"),
    None: (3, "may or may not be best, or within the margin: that is still open"),
}


def analyze(arguments: Namespace) -> int:
    """Find the best option, its tolerances, and whether the runs settle it."""
    most = None if arguments.top is None else whole_number(arguments.top, "--top")
    source = source_of(arguments)
    _check_outputs(source, [arguments.report, arguments.csv])
    decision = Analysis.of(source, request_of(arguments))
    is_good = True if arguments.expect is None else decision.is_good_enough(arguments.expect)
    if arguments.report:
        from radius.report import html_report

        name = "" if arguments.source == "-" else Path(arguments.source).name
        write_whole(arguments.report, html_report(decision, name, as_flag).encode())
    if arguments.csv:
        write_whole(arguments.csv, csv_file(full_table(decision)))
    if arguments.json:
        _print_notes(preamble(decision, as_flag))
        answer(json_text(document(decision, as_flag)))
    elif arguments.full:
        answer(text_sections(sections(decision, as_flag, most or _PRINTED_OPTIONS)))
    else:
        answer(short_text(decision, as_flag, most))
    status, outcome = _EXPECTATIONS[is_good]
    if arguments.expect is not None:
        why = "" if decision.verdict else f" {NoErrorsGiven().text(as_flag)}"
        say(f"{printable(arguments.expect)} {outcome}.{why}")
    return status


def simulate(arguments: Namespace) -> None:
    """Run Thompson sampling many times, and report its regret."""
    decision, noise, setting = _noisy_decision(arguments)
    problem = decision.problem
    settings = arguments.horizon, arguments.repetitions, arguments.seed
    with _interruptible():
        runs = {
            policy: rd.simulate(problem, noise, policy, *settings, workers=arguments.workers)
            for policy in dict.fromkeys(arguments.policy or ["mvn-ts"])
        }
    plays = {policy: run.plays.mean(axis=0) for policy, run in runs.items()}
    if arguments.json:
        _print_notes(setting)
        policies = {
            policy: {"regret": run.mean_regret, "stderr": run.stderr, "plays": plays[policy]}
            for policy, run in runs.items()
        }
        answer(json_text({"options": problem.options, "best": problem.best, "policies": policies}))
        return
    shown = decision.ranking[:_PRINTED_OPTIONS]
    table: dict[str, Any] = {
        "option": [problem.options[at] for at in shown],
        "gap": problem.gaps[shown],
    }
    lines = [problem.headline(), *(line for run in runs.values() for line in run.summary())]
    caption = f"Mean plays of the best {len(shown)} options"
    tables = {caption: table | {policy: counts[shown] for policy, counts in plays.items()}}
    answer(text_sections([*setting, Section(Topic.REGRET, lines, tables)]))


def bound(arguments: Namespace) -> None:
    """Work out the regret bounds term by term, and check their premises."""
    bounds, setting = _bounds(arguments)
    if not (arguments.json or arguments.latex or arguments.csv):
        answer(text_sections([*setting, *handout.sections(bounds)]))
        return
    _print_notes(setting)
    if arguments.json:
        answer(json_text(handout.document(bounds)))
    else:
        answer(
            handout.latex(bounds) if arguments.latex else csv_text(handout.option_table(bounds)),
            end="",
        )


def lesson(arguments: Namespace) -> None:
    """Write an interactive lesson as one web page, which needs no server."""
    from radius.teaching.lesson import lesson_page

    if Path(arguments.page).suffix.lower() not in {".html", ".htm"}:
        raise InputError(f"the page comes first and must end in .html, unlike {arguments.page}")
    source = source_of(arguments)
    _check_outputs(source, [arguments.page])
    decision = Analysis.of(source, request_of(arguments))
    with _interruptible():
        page = lesson_page(decision, noise_of(arguments, decision)[0], arguments.horizon, as_flag)
    write_whole(arguments.page, page.encode())
    answer(f"Wrote {printable(arguments.page)}. Open it in a browser, or put it on a course site.")


def homework(arguments: Namespace) -> None:
    """Write a different sheet of exercises for each student, and the key."""
    from radius.teaching.homework import write_homework

    key = write_homework(Path(arguments.folder), arguments.students, arguments.seed)
    where = printable(str(key.parent))
    answer(f"Wrote {arguments.students:,.0f} sheets to {where}. The answers are in {key.name}.")


def gallery(arguments: Namespace) -> None:
    """Draw the paper's figures anew, and ours."""
    from radius.gallery import build_gallery

    answer(f"Wrote {printable(str(build_gallery(Path(arguments.folder), arguments.format)))}")


def dashboard(arguments: Namespace) -> None:
    """Serve the dashboard."""
    from radius.cli.scenarios import simulate_command
    from radius.dashboard import launch

    source = "paper" if arguments.source is None else source_of(arguments)
    if source != "paper" or arguments.settings:
        _print_notes(preamble(launch.open_with(source, request_of(arguments)), as_flag))
    with _interruptible():
        launch.serve(arguments.host, arguments.port, simulate_command)


def _noisy_decision(arguments: Namespace) -> tuple[Analysis, Noise, list[Section]]:
    """Return the table's decision, its noise, and the sections that state both."""
    decision = Analysis.of(source_of(arguments), request_of(arguments))
    noise, stated = noise_of(arguments, decision)
    return decision, noise, [*preamble(decision, as_flag), Section(Topic.NOISE, [stated])]


def _bounds(arguments: Namespace) -> tuple[rd.RegretBounds, list[Section]]:
    if (arguments.source is None) == (arguments.gaps is None):
        raise InputError("give either SOURCE, or --gaps with --objectives and --sigma")
    if arguments.optimize and (arguments.rho_star, arguments.r_share) != (None, None):
        raise InputError("--optimize chooses --rho-star and --r-share itself")
    if arguments.source is None:
        if arguments.objectives is None or arguments.sigma is None:
            raise InputError("--gaps needs --objectives and --sigma")
        if arguments.settings or arguments.noise != "gaussian" or arguments.correlation:
            raise InputError("--gaps takes no table, preference or noise flags but --sigma")
        make = partial(rd.bounds_from_gaps, arguments.gaps, arguments.objectives, arguments.sigma)
        setting: list[Section] = []
    else:
        decision, noise, setting = _noisy_decision(arguments)
        make = partial(rd.regret_bounds, decision.problem, noise)
    make = partial(make, arguments.horizon, constant=arguments.constant)
    rho_star, r_share = arguments.rho_star, arguments.r_share
    if arguments.optimize:
        rho_star, r_share = rd.best_choice(make())
    return make(rho_star) if r_share is None else make(rho_star, r_share=r_share), setting


@contextmanager
def _interruptible() -> Iterator[None]:
    """Let Ctrl-C unwind the stack, so that workers are stopped and the progress bar is cleared."""
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)


def _check_outputs(source: str | bytes, outputs: list[str | None]) -> None:
    paths = [Path(output) for output in outputs if output]
    for path in paths:
        check_writable(path)
        if path.is_file() and _holds(path, source):
            raise InputError(f"writing {path} would overwrite the table itself")
    if len({path.resolve() for path in paths}) < len(paths):
        raise InputError("--report and --csv name the same file")


def _holds(path: Path, source: str | bytes) -> bool:
    """Say whether a file is the source. A pipe does not tell where its bytes came from."""
    if isinstance(source, bytes):
        return path.stat().st_size == len(source) > 0 and path.read_bytes() == source
    return Path(source).exists() and path.samefile(source)


def _print_notes(notes: list[Section]) -> None:
    say(text_sections(notes))
