"""Scenarios as links and as files, in format version 1.

A file is JSON with `version` and every field. A link has `v`, `preset`, and as JSON each field that
differs from that preset; `partial` marks one that leaves the options out. A later version must read
both, so fields are added, never redefined.
"""

import json
from collections.abc import Mapping
from dataclasses import replace
from typing import Any
from urllib.parse import urlencode

import msgspec

from radius import InputError
from radius.bandits import POLICIES
from radius.preferences import FAMILIES

from .presets import PRESETS
from .scenario import OTHER_FAMILIES, Scenario

VERSION = 1
LONGEST_LINK = 7_500  # many servers refuse a longer address
LARGEST_FILE = 20 * 2**20

_FROM_THE_OPTIONS = {
    "options",
    "objectives",
    "means",
    "weights",
    "private",
    "origin",
    "is_outdated",
    "target",
    "thresholds",
    "ceilings",
    "formula",
    "goal",
    "widths",
    "floor",
    "rho_star",
    "noise",
    "covariances",
    "pair",
    "worked",
    "picks",
    "finished",
    "game",
}


def to_link(scenario: Scenario) -> tuple[dict[str, str], str]:
    """Return a link's parameters, and a sentence on what they leave out, if anything."""
    base = vars(PRESETS[scenario.preset].scenario)
    changed = {key: value for key, value in vars(scenario).items() if value != base[key]}
    omitted, remark = set(), ""
    if scenario.example is None:
        omitted |= {"request", "unconfirmed"}
    if scenario.private:
        omitted |= _FROM_THE_OPTIONS
    if scenario.game and scenario.game.private:
        omitted |= {"game", "picks", "finished"}
    if omitted:
        remark = "This page's address leaves out your data and its settings."
    link = _parameters(scenario, changed, omitted)
    if len(urlencode(link)) > LONGEST_LINK:
        link = _parameters(scenario, changed, omitted | _FROM_THE_OPTIONS)
        remark = (
            "These options are too many for a link, so this page's address leaves them out. "
            "Save the scenario as a file to keep them."
        )
    return link, remark


def _parameters(
    scenario: Scenario, changed: Mapping[str, Any], omitted: set[str]
) -> dict[str, str]:
    if "formula" in omitted and scenario.family == "formula":
        omitted = omitted | {"family"}
    fields = {
        key: msgspec.json.encode(value).decode()
        for key, value in changed.items()
        if key not in omitted
    }
    partial = {"partial": "1"} if "means" in omitted else {}
    return {"v": str(VERSION), "preset": scenario.preset, **partial, **fields}


def from_link(parameters: Mapping[str, str], base: Scenario | None = None) -> Scenario:
    """Read a link, whose settings go on top of `base`, or else of its preset.

    Parameters that are no field, as mail programs add, are ignored.
    """
    _check_version(parameters.get("v", VERSION))
    fields = {"preset": parameters.get("preset", "paper")}
    for key in parameters.keys() & Scenario.__dataclass_fields__.keys() - {"preset"}:
        try:
            fields[key] = msgspec.json.decode(parameters[key])
        except msgspec.DecodeError, ValueError, RecursionError:
            raise InputError(f"the value of {key} is not valid JSON") from None
    return _checked(fields, base)


def to_file(scenario: Scenario) -> bytes:
    """Return a scenario as JSON. It holds the options, but not an uploaded table of runs."""
    return msgspec.json.encode({"version": VERSION, **vars(scenario)})


def from_file(content: bytes) -> Scenario:
    """Read a scenario file."""
    try:
        fields = json.loads(content) if len(content) <= LARGEST_FILE else None
    except ValueError, RecursionError:
        fields = None
    if not isinstance(fields, dict) or "version" not in fields:
        raise InputError(f"this is not a scenario file, or it is over {LARGEST_FILE >> 20} MB")
    _check_version(fields.pop("version"))
    return _checked(fields)


def _check_version(version: object) -> None:
    if str(version) != str(VERSION):
        raise InputError(
            f"its format is version {str(version)[:20]}, and this release reads version {VERSION}"
        )


def _checked(fields: dict[str, Any], base: Scenario | None = None) -> Scenario:
    preset = str(fields.get("preset"))
    if preset not in PRESETS:
        raise InputError(f"there is no preset {preset[:40]!r}")
    try:
        whole = msgspec.to_builtins(base or PRESETS[preset].scenario, str_keys=True) | fields
        scenario = msgspec.convert(whole, Scenario, str_keys=True)
    except msgspec.ValidationError as error:
        raise InputError(str(error)) from None
    _check_sizes(scenario)
    _check_names(scenario)
    if scenario.game:
        _check_sizes(replace(scenario.for_game(), target=0, pair=None, game=None))
    return scenario


def _check_sizes(scenario: Scenario) -> None:
    options, objectives = scenario.shape
    lengths = set(
        map(len, [scenario.weights, scenario.goal_point, *scenario.means, *scenario.widths])
    )
    places = [scenario.target, *scenario.limits, *(scenario.pair or ())]
    if lengths != {objectives} or max(places) >= objectives:
        raise InputError(
            f"its means, weights and thresholds do not fit its {objectives} objectives"
        )
    picked = () if scenario.game else scenario.picks
    rows_fit = len(scenario.means) == options and len(scenario.widths) in {0, 1, options}
    if not rows_fit or max(picked, default=0) >= options:
        raise InputError(f"its means, widths and picks do not fit its {options} options")
    if len(set(scenario.objectives)) < objectives or len(set(scenario.pair or (0, 1))) < 2:
        raise InputError("an objective occurs twice")
    if scenario.noise == "estimated" and not scenario.covariances:
        raise InputError("its noise is estimated, but it holds no covariances")


def _check_names(scenario: Scenario) -> None:
    if scenario.family not in {*FAMILIES, *OTHER_FAMILIES}:
        raise InputError(f"there is no preference {scenario.family[:40]!r}")
    if scenario.expert_family not in {*FAMILIES, None}:
        raise InputError("its expert has a preference that does not exist")
    if not set(scenario.policies) <= POLICIES.keys():
        raise InputError("one of its policies does not exist")
    if not isinstance(scenario.request.weights, dict):
        raise InputError("the weights of its table must be given by name")
