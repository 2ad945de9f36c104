"""The groups of flags that several commands share, and what they become."""

import os
import re
from argparse import Action, ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path
from typing import Any

from radius import paper
from radius.checks import InputError
from radius.cli.streams import piped_table
from radius.decision import Decision
from radius.decision.noise import estimated_noise
from radius.decision.request import WeightsInOrder, parse_range
from radius.noise import Bernoulli, Gaussian, Noise
from radius.preferences import FAMILIES
from radius.tables.sources import source_bytes

_DECIDE = (
    "maximize minimize weights preference p require name sheet decimal runs pair count exact "
    "confidence indifference sequential method encoding"
)


class _Objective(Action):
    """Collect a column, and keep the order in which --max and --min named them all."""

    def __call__(self, parser: ArgumentParser, given: Namespace, column: Any, *_: Any) -> None:
        for key in (self.dest, "named"):
            setattr(given, key, [*(getattr(given, key, None) or []), column])


def add_table(parser: ArgumentParser, *, optional: bool = False) -> None:
    """Add SOURCE, and the flags that pick its rows and columns."""
    parser.add_argument(
        "source",
        metavar="SOURCE",
        nargs="?" if optional else None,
        help="a CSV, TSV or xlsx file, - for standard input, or an example: paper, compressors",
    )
    add = parser.add_argument_group("table").add_argument
    add("--max", dest="maximize", action=_Objective, metavar="COL", help="more is better here")
    add("--min", dest="minimize", action=_Objective, metavar="COL", help="less is better here")
    add("--range", type=_range, action="append", metavar="COL=LO:HI", help="fix a column's scale")
    add("--name", action="append", metavar="COL", help="the column that names the options")
    add("--where", type=_filter, action="append", metavar="COL=VALUE", help="keep only such rows")
    add("--runs", action="store_true", help="rows with one name are runs of one option")
    add("--sheet", metavar="NAME", help="the sheet of a workbook")
    add("--decimal", choices=".,", metavar="MARK", help=". or , if the file leaves it open")
    add("--encoding", metavar="NAME", help="such as cp1250 (default: UTF-8, UTF-16 or cp1252)")


def add_preference(parser: ArgumentParser) -> None:
    """Add the flags that say what is best."""
    add = parser.add_argument_group("preference").add_argument
    add("--preference", choices=list(FAMILIES), help="default: linear")
    add("--p", type=float, help="the exponent of lp (default: 2)")
    add("--weights", type=_weights, metavar="W", help="0.4,0.6 or acc=3,cost=1 (default: equal)")
    add("--require", action="append", metavar="TEXT", help='a threshold: "COL <= X" or "COL >= X"')


def add_verdict(parser: ArgumentParser) -> None:
    """Add the flags that say how sure is sure enough."""
    add = parser.add_argument_group("verdict").add_argument
    add("--confidence", type=float, metavar="C", help="default: 0.95")
    add("--pair", metavar="COL", help="the seed or fold that runs of different options share")
    add("--sd", type=_spread, action="append", metavar="COL=SDCOL", help="one run's spread")
    add("--count", metavar="COL", help="how many runs each row's means are of")
    add("--exact", action="append", metavar="COL", help="a column without error, such as a price")
    add("--indifference", type=float, metavar="X", help="a lead in score too small to matter")
    add("--sequential", action="store_true", help="keep the confidence however often you ask")


def add_noise(parser: ArgumentParser) -> None:
    """Add the flags for the noise and the horizon."""
    add = parser.add_argument_group("noise").add_argument
    add("--noise", choices=["gaussian", "bernoulli"], default="gaussian", help="default: gaussian")
    add("--sigma", type=float, metavar="S", help="on the scale (default: from --runs, or 0.1)")
    add("--correlation", type=float, metavar="C", help="between objectives, with --sigma")
    parser.add_argument(
        "--horizon", type=count, default=10_000, metavar="T", help="default: 10,000"
    )


def source_of(arguments: Namespace) -> Any:
    """Return SOURCE as `decide` takes it: a name, or the bytes of a pipe."""
    if arguments.source == "-":
        return piped_table()
    if os.path.exists(arguments.source) and Path(arguments.source).is_fifo():  # noqa: PTH110
        return source_bytes(arguments.source)
    return arguments.source


def request_of(arguments: Namespace) -> dict[str, Any]:
    """Return the flags that were given as arguments of `decide`."""
    given = vars(arguments)
    where: dict[str, list[str]] = {}
    for column, value in given["where"] or []:
        where.setdefault(column, []).append(value)
    request = {key: given.get(key) for key in _DECIDE.split()}
    if isinstance(request["weights"], list):
        request["weights"] = WeightsInOrder(request["weights"], given.get("named", []))
    mappings = {
        "where": where,
        "ranges": dict(given["range"] or []),
        "sd": dict(given.get("sd") or []),
    }
    return {
        key: value
        for key, value in (request | mappings).items()
        if value is not None and value is not False and value != {}
    }


def noise_of(arguments: Namespace, decision: Decision) -> tuple[Noise, str]:
    """Return the noise that the flags ask for, and a sentence that states it."""
    noise: Noise
    if arguments.correlation is not None and arguments.sigma is None:
        raise InputError("--correlation needs --sigma")
    if arguments.noise == "bernoulli":
        if arguments.sigma is not None:
            raise InputError(
                "--sigma is for Gaussian noise: Bernoulli noise follows from the means"
            )
        noise, origin = Bernoulli(), "on the scale"
    elif arguments.sigma is not None:
        objectives = len(decision.problem.objectives)
        noise = Gaussian.correlated(arguments.sigma, arguments.correlation or 0, objectives)
        origin = "on the scale"
    elif arguments.source == "paper" and not decision.scoring.objectives.rescaled:
        noise, origin = paper.NOISE, "the paper's"
    else:
        noise, origin = estimated_noise(decision.measured, decision.scale)
    return noise, f"{noise.describe()}: {origin}."


def count(text: str) -> int | float:
    """Read 10000, 10,000, 10_000 or 1e4. The library checks that it is whole."""
    bare = text.replace(",", "") if re.fullmatch(r"\d{1,3}(,\d{3})+", text) else text
    return int(bare) if bare.isdecimal() else float(bare)


def numbers(text: str) -> list[float]:
    """Read a list such as 0.1,0.2."""
    try:
        return [float(part) for part in text.split(",")]
    except ValueError:
        raise ArgumentTypeError(f"{text!r} is not a list of numbers such as 0.4,0.6") from None


def _weights(text: str) -> list[float] | dict[str, float]:
    if "=" not in text:
        return numbers(text)
    # A name may hold commas, so a pair ends at the first comma after its number.
    pairs = re.findall(r"(.+?)=([^,=]+)(?:,|$)", text)
    weights = {name.strip(): numbers(weight)[0] for name, weight in pairs}
    if ",".join(map("=".join, pairs)) != text or len(weights) < len(pairs):
        raise ArgumentTypeError(f"write {text!r} as COL=WEIGHT,COL=WEIGHT, with each column once")
    return weights


def _split(text: str, form: str, *, last: bool = False) -> tuple[str, str]:
    left, equals, right = text.rpartition("=") if last else text.partition("=")
    if not equals:
        raise ArgumentTypeError(f"write {text!r} as {form}")
    return left, right


def _filter(text: str) -> tuple[str, str]:
    return _split(text, "COL=VALUE")


def _spread(text: str) -> tuple[str, str]:
    return _split(text, "COL=SDCOL")


def _range(text: str) -> tuple[str, tuple[float, float]]:
    column, ends = _split(text, "COL=LO:HI", last=True)
    try:
        return column, parse_range(ends)
    except InputError as error:
        raise ArgumentTypeError(error) from None
