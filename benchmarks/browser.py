"""A served dashboard and browsers to drive it, for the browser tests and the benchmarks."""

import re
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

CHROMIUM = next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
FIREFOX = shutil.which("firefox-esr")
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def served(*arguments, **options):
    """Run `radius dashboard`, and yield its address once it answers. `options` are Popen's."""
    command = [sys.executable, "-m", "radius", "dashboard", *arguments, "--port", str(free_port())]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options) as server:
        try:
            yield re.search(r"http://\S+", server.stdout.readline()).group()
        finally:
            server.send_signal(signal.SIGINT)
            print(server.communicate(timeout=20)[0], end="", file=sys.stderr)


def launch(playwright, name):
    if name == "firefox":
        # The list of downloads would take the focus from the page, and no click could return it.
        settings = {"browser.download.alwaysOpenPanel": False}
        return playwright.firefox.launch(
            channel="moz-firefox", executable_path=FIREFOX, firefox_user_prefs=settings
        )
    return playwright.chromium.launch(executable_path=CHROMIUM, args=_QUIET)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield launch(playwright, "chromium")


def settle(page):
    """Wait until the page has finished running."""
    page.wait_for_timeout(250)
    page.wait_for_selector('[data-testid="stApp"][data-test-script-state="notRunning"]')
