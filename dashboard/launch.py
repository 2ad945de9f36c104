"""`radius dashboard`: start Streamlit with settings that keep the data on this machine."""

import ipaddress
import os
import socket
import sys
import threading
import time
import webbrowser
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

import msgspec
from streamlit import net_util
from streamlit.web import bootstrap

import radius as rd
from radius.checks import whole_number
from radius.decision.wording import preamble
from radius.display import text_sections
from radius.figures.chart import PALETTE
from radius.tables.sources import EXAMPLES, source_bytes

from . import state
from .presets import PRESETS
from .scenario import Request

LARGEST_UPLOAD_MB = 100

_SETTINGS = {
    "browser.gatherUsageStats": False,
    "client.showErrorDetails": "none",
    "client.showErrorLinks": False,
    "client.disableDataExport": True,  # its CSV lets a name run as a formula, and ours does not
    "client.toolbarMode": "viewer",
    "global.developmentMode": False,
    "logger.hideWelcomeMessage": True,
    "logger.level": "warning",
    "runner.magicEnabled": False,
    "runner.postScriptGC": False,  # a full collection after every run would delay the next
    "server.fileWatcherType": "none",
    "server.headless": True,
    "server.maxUploadSize": LARGEST_UPLOAD_MB,
    "theme.light.primaryColor": PALETTE["blue"],
    "theme.dark.primaryColor": PALETTE["blue"],
}


def serve(source: Any, request: dict[str, Any], *, host: str, port: int | None) -> None:
    """Serve until Ctrl-C, starting from this table with these arguments of `decide`."""
    if source != "paper" or request:
        _open_with(source, request)
    _start(host, port)


def _start(host: str, port: int | None) -> None:
    port = _free_port(host, port)
    settings = _SETTINGS | {"server.address": host, "server.port": port}
    if _is_loopback(host):  # so that a web page cannot reach it by pointing its own name here
        settings["server.allowedHosts"] = ["localhost", "127.0.0.1", "::1", host]
    # Streamlit looks both up, over the network, when a request comes from an unknown origin.
    vars(net_util).update(get_external_ip=lambda: None, get_internal_ip=lambda: None)
    shown = (
        socket.gethostname() if host in {"0.0.0.0", "::"} else f"[{host}]" if ":" in host else host
    )
    threading.Thread(
        target=_announce, args=(host, port, f"http://{shown}:{port}"), daemon=True
    ).start()
    bootstrap.load_config_options(settings)
    bootstrap.run(str(Path(__file__).with_name("app.py")), False, [], settings)


def _open_with(source: Any, request: dict[str, Any]) -> None:
    example = source if isinstance(source, str) and source in EXAMPLES else None
    table = None if example else source_bytes(source)
    decision = rd.decide(example or table, **request)
    print(text_sections(preamble(decision)), file=sys.stderr)
    scenario = PRESETS["paper"].scenario.changed(
        example=example, request=_request_behind(decision, example, request)
    )
    opening = scenario.with_decision(decision)
    if example == "paper" and not decision.scoring.objectives.rescaled:
        opening = opening.changed(sigma=scenario.sigma, correlation=scenario.correlation)
    state.OPENING.scenario, state.OPENING.table = opening, table


def _request_behind(decision: rd.Decision, example: str | None, given: dict[str, Any]) -> Request:
    """Return the flags as the own-data page holds them."""
    names, objectives = decision.scale.objectives, decision.scoring.objectives
    usual = EXAMPLES[example] if example and not given.keys() & {"maximize", "minimize"} else {}
    shares = (objectives.weights / objectives.weights.sum()).tolist()
    weights = {name: share for name, share in zip(names, shares, strict=True) if share}
    return msgspec.convert({**usual, **given, "weights": weights}, Request)


def _free_port(host: str, port: int | None) -> int:
    ports = range(8501, 8601) if port is None else [whole_number(port, "the port", most=65_535)]
    for candidate in ports:
        try:
            socket.create_server(
                (host, candidate), family=socket.AF_INET6 if ":" in host else socket.AF_INET
            ).close()
            return candidate
        except (OSError, TypeError) as error:
            cause = getattr(error, "strerror", error)
    raise rd.InputError(f"cannot listen on {host}, port {ports[0]}: {cause}")


def _is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"


def _announce(host: str, port: int, address: str) -> None:
    """Once the server answers, say where, open a browser, and load what the first page needs."""
    local = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    while True:
        with suppress(OSError), socket.create_connection((local, port)):
            break
        time.sleep(0.05)
    with suppress(OSError):
        print(f"The dashboard is at {address} (Ctrl-C stops it)", flush=True)
    has_screen = sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys()
    if sys.stdout and sys.stdout.isatty() and has_screen and _is_loopback(host):
        webbrowser.open(address)
    import_module(".router", __package__)
