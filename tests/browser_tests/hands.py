"""What a visitor's hands do."""

from urllib.parse import unquote_plus

import pytest

from browser import settle

in_both = pytest.mark.parametrize("engine", ["chromium", "firefox"])
QUICK = "horizon=200&repetitions=10"


def headline(page):
    return page.locator(".headline")


def main_part(page):
    return page.get_by_test_id("stMain")


def link(page):
    return unquote_plus(page.evaluate("location.href"))


def press(page, slider, key, times=1):
    page.get_by_role("slider", name=slider).focus()
    for _ in range(times):
        page.keyboard.press(key)
    page.wait_for_timeout(300)
    settle(page)


def choose(page, label, option):
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option, exact=True).click()
    page.keyboard.press("Escape")
    settle(page)


def type_into(page, box, text):
    """Replace a box's text, and leave it without pressing Enter."""
    box.click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type(text)


def centre(element):
    element.scroll_into_view_if_needed()
    box = element.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(page, element, right, up):
    x, y = centre(element)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + right, y - up, steps=4)
    page.mouse.up()


def dot(page, option):
    return page.locator(f'.draggable .handle[data-option="{option}"]')


def downloaded(page, button, hold=0):
    """Click a button, for `hold` milliseconds, and return the file that comes."""
    with page.expect_download() as download:
        button.click(delay=hold)
    return download.value.path().read_bytes()


def figure_button(page, figure, text):
    return page.locator(f".st-key-figure-{figure}").get_by_role("button", name=text)
