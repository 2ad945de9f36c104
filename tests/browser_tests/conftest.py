"""A served dashboard and real browsers. Every visit also checks that no other host is asked."""

import os
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from browser import CHROMIUM, FIREFOX, launch, served, settle

expect.set_options(timeout=30_000)


@pytest.fixture(scope="package")
def address():
    with served() as address:
        yield address


@pytest.fixture(scope="package")
def browsers():
    launched = {}

    def browser(name):
        if not ({"chromium": CHROMIUM, "firefox": FIREFOX}[name] or os.getenv("CI")):
            pytest.skip(f"no {name} on the PATH")
        if name not in launched:
            launched[name] = launch(playwright, name)
        return launched[name]

    with sync_playwright() as playwright:
        yield browser


@pytest.fixture
def engine():
    """The browser's name. A test that is marked `in_both` gets each in turn."""
    return "chromium"


@pytest.fixture
def visit(browsers, engine, address):
    """Open a path as a new visitor."""
    browser, requests, errors, contexts = browsers(engine), [], [], []

    def visit(path="", root=address, size=(1280, 720), ready=".say", **options):
        viewport = dict(zip(["width", "height"], size, strict=True))
        contexts.append(browser.new_context(viewport=viewport, **options))
        page = contexts[-1].new_page()
        page.on("request", lambda request: requests.append(request.url))
        page.on("websocket", lambda websocket: requests.append(websocket.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(path if "://" in path else f"{root}/{path}")
        expect(page.locator(ready).first).to_be_attached()
        if not path.startswith("file:"):
            settle(page)
        return page

    yield visit
    for context in contexts:
        assert context.pages[0].get_by_test_id("stException").count() == 0
        context.close()
    fetched = [urlsplit(url) for url in requests if not url.startswith(("data:", "blob:", "file:"))]
    assert {url.hostname for url in fetched} <= {"127.0.0.1"}
    assert not [url for url in fetched if url.path == "/x.png"]
    assert not errors
