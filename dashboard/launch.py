"""`radius dashboard`: start Streamlit with settings that keep the data on this machine."""

import ipaddress
import os
import socket
import sys
import threading
import time
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from streamlit import net_util
from streamlit.web import bootstrap

import radius as rd
from radius.checks import whole_number
from radius.decision import Analysis, Request
from radius.figures.chart import PALETTE
from radius.tables.sources import EXAMPLES, source_bytes

from . import state
from .presets import PRESETS
from .scenario import Scenario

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


def serve(host: str, port: int | None, command_for: Callable[[Scenario], str]) -> None:
    """Serve until Ctrl-C. `command_for` words a simulation that is too large as a command."""
    state.OPENING.command_for = command_for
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


def open_with(source: str | bytes, request: Request) -> Analysis:
    """Make every visitor start from this table. Return its analysis."""
    example = source if isinstance(source, str) and source in EXAMPLES else None
    table = None if example else source_bytes(source)
    decision = Analysis.of(example or table, request)
    scenario = PRESETS["paper"].scenario.changed(example=example, request=_for_sliders(decision))
    opening = scenario.with_decision(decision)
    if example == "paper" and not decision.scoring.objectives.rescaled:
        opening = opening.changed(sigma=scenario.sigma, correlation=scenario.correlation)
    state.OPENING.scenario, state.OPENING.table = opening, table
    return decision


def _for_sliders(decision: Analysis) -> Request:
    """Return the decision's request with its weights as shares, by name."""
    objectives = decision.scoring.objectives
    shares = (objectives.weights / objectives.weights.sum()).tolist()
    weights = {name: share for name, share in zip(objectives.names, shares, strict=True) if share}
    return replace(decision.request, weights=weights, named_order=())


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
