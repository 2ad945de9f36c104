"""The dashboard in real Chromium. Every test also checks that it asks no other host."""

import os
import re
import socket
import sys
from urllib.parse import unquote, urlsplit

import pytest
from playwright.sync_api import expect

from browser import CHROMIUM, chromium, served, settle

pytestmark = pytest.mark.skipif(
    CHROMIUM is None and not os.environ.get("CI"), reason="no Chromium or Chrome on the PATH"
)
expect.set_options(timeout=20_000)

NASTY = ["<b>x</b>", "=1+1", "$5 % $6", "![i](/x.png)"]
TABLE = "name,![a](/x.png),<i>cost</i>\n" + "".join(
    f"{name},{score},{cost}\n"
    for name, score, cost in zip(NASTY, [9, 5, 2, 1], [2, 1, 7, 3], strict=True)
)


@pytest.fixture(scope="module")
def address():
    with served() as address:
        yield address


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def visit(browser, address):
    """Open a path as a new visitor."""
    requests, errors, contexts = [], [], []

    def visit(path="", root=address):
        contexts.append(browser.new_context(viewport={"width": 1280, "height": 720}))
        page = contexts[-1].new_page()
        page.on("request", lambda request: requests.append(request.url))
        page.on("websocket", lambda websocket: requests.append(websocket.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(path if path.startswith("http") else f"{root}/{path}")
        expect(page.get_by_test_id("stMain").locator(".say").first).to_be_visible()
        settle(page)
        return page

    yield visit
    for context in contexts:
        assert context.pages[0].get_by_test_id("stException").count() == 0
        context.close()
    fetched = [urlsplit(url) for url in requests if not url.startswith(("data:", "blob:"))]
    assert {url.hostname for url in fetched} == {"127.0.0.1"}
    assert not [url for url in fetched if url.path == "/x.png"]
    assert not errors


def headline(page):
    return page.locator(".headline")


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


def downloaded(page, button):
    with page.expect_download() as download:
        button.click()
    return download.value.path().read_bytes()


def test_the_first_page_shows_regret_and_a_weight_changes_the_winner(visit):
    page = visit()
    expect(headline(page)).to_contain_text("Option 9 is best")
    expect(page.locator(".st-key-figure-regret .js-plotly-plot")).to_be_in_viewport()
    expect(page.locator(".st-key-figure-regret")).to_contain_text("Theorem 1: 1.77e14")
    press(page, "Weight of x1", "ArrowLeft", 10)
    expect(headline(page)).to_contain_text("Option 6 is best")
    assert "weights=[0.3,0.7]" in unquote(page.url)


def test_hurried_changes_set_nothing_else(visit):
    page = visit()
    page.get_by_role("slider", name="Weight of x1").focus()
    for pause in (300, 220, 260, 350, 210, 300, 240, 280, 400, 230):
        page.keyboard.press("ArrowLeft")
        page.wait_for_timeout(pause)
    expect(page.locator(".draggable .title")).to_contain_text("Best: 6, ρ⋆ = 0.00559")
    settle(page)
    assert unquote(page.url).endswith("?v=1&preset=paper&weights=[0.3,0.7]")


def test_dragging_points_changes_the_winner_and_the_link_reproduces_it(visit):
    page = visit()
    for option, right, up in [(3, 40, 90), (2, 170, 40)]:
        box = page.locator(f'.draggable .handle[data-option="{option}"]').bounding_box()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(x + right, y - up, steps=4)
        page.mouse.up()
        expect(headline(page)).to_contain_text(f"Option {option + 1} is best")
        settle(page)
    expect(headline(visit(page.url))).to_have_text(headline(page).inner_text())


def test_the_winners_radius_and_its_witness(visit):
    page = visit("?preset=linear")
    press(page, "Winner's radius", "ArrowRight", 25)
    expect(page.locator(".draggable .title")).to_contain_text("ρ⋆ = 0.119")
    press(page, "Winner's radius", "End")
    expect(page.locator(".draggable .title")).to_contain_text("ρ⋆ = 0.188")
    page.get_by_text("Break it").click()
    expect(page.locator(".witness")).to_contain_text("the best would be B")


def test_two_table_edits_in_a_row(visit):
    page = visit("?preset=linear")
    grid = page.locator('[class*="st-key-editor"] canvas').first
    field = page.locator("#portal input")
    expect(page.locator(".st-key-figure-inside .legend")).to_be_attached()  # the last to load
    for row, across, value, best in [(2, 0.55, "0.95", "B"), (3, 0.9, "1", "C")]:
        place = {"x": across * grid.bounding_box()["width"], "y": 35 * (row + 0.5)}
        # The grid is a canvas that takes the focus a frame late. One click selects, another edits.
        for _ in range(10):
            grid.click(position=place, force=True)
            page.wait_for_timeout(600)
            if field.is_visible():
                break
        field.fill(value)
        page.wait_for_timeout(200)
        field.press("Enter")
        expect(headline(page)).to_contain_text(f"{best} is best")
        settle(page)
    assert "means=[[0.7,0.7],[0.95,0.76],[0.78,1.0]]" in unquote(page.url)


def test_settings_survive_a_page_switch(visit):
    page = visit("?v=1&preset=paper&weights=[0.1,0.9]")
    page.get_by_role("link", name="Bound calculator").click()
    expect(page.get_by_test_id("stMain")).to_contain_text("Only option 8 is")
    page.get_by_role("link", name="Explore").click()
    expect(headline(page)).to_contain_text("Option 8 is best")
    assert "weights" in page.url


def test_playing_moves_through_the_episodes(visit):
    page = visit("?preset=linear&horizon=200&moment=0.85")
    page.get_by_role("button", name="Play", exact=True).click()
    expect(page.locator(".st-key-canvas-estimates .title")).to_contain_text("Episode 200:")
    expect(page.get_by_role("button", name="Play", exact=True)).to_be_visible()
    settle(page)
    press(page, "Episode", "Home")
    page.get_by_text("Share, save or open").click()
    assert b'"moment":0.0,' in downloaded(
        page, page.get_by_role("button", name="Save the scenario")
    )


def test_figures_and_tables_download(visit):
    page = visit()
    for ending, start in [("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF")]:
        button = page.locator(f".st-key-download-regret-{ending} button")
        assert downloaded(page, button).startswith(start)
    assert b"option,value,gap,radius" in downloaded(
        page, page.locator(".st-key-download-radii-csv button")
    )


def test_five_expert_rounds(visit):
    page = visit("expert?preset=linear")
    for played in range(5):
        expect(headline(page)).to_contain_text(f"Round {played + 1} of")
        settle(page)
        if played % 2:
            page.locator(".st-key-pick-0 button").click()
        else:
            page.locator('.handle[data-option="1"]').click(force=True)
    expect(headline(page)).to_contain_text("Round 6 of")
    page.get_by_role("button", name="Finish").click()
    expect(page.get_by_test_id("stMain")).to_contain_text(re.compile("agree with .*5 picks"))
    assert "picks=[1,0,1,0,1]" in unquote(page.url)


def test_an_upload_stays_text_and_stays_private(visit):
    page = visit("data")
    file = {"name": "mine.csv", "mimeType": "text/csv", "buffer": TABLE.encode()}
    page.locator(".st-key-upload input[type=file]").set_input_files(file)
    expect(headline(page)).to_contain_text("Say which columns count")
    choose(page, "More is better", "![a](/x.png)")
    choose(page, "Less is better", "<i>cost</i>")
    expect(headline(page)).to_have_text("Best: <b>x</b>.")
    expect(page.locator(".st-key-figure-tolerances-figure")).to_contain_text("<b>x</b>")
    expect(page.locator(".st-key-figure-tolerances-figure")).to_contain_text("$5 % $6")
    assert b"&lt;b&gt;x&lt;/b&gt;" in downloaded(page, page.get_by_role("button", name="Report"))

    page.get_by_role("button", name="Explore these options").click()
    expect(headline(page)).to_contain_text("<b>x</b> is best")
    expect(page.get_by_test_id("stSidebar")).to_contain_text("Weight of ![a](/x.png)")
    settle(page)
    assert not re.search("cost|png|means", unquote(page.url))
    expect(headline(visit(page.url))).to_contain_text("Option 9 is best")
    expect(headline(visit("data"))).to_contain_text("zlib")
    page.get_by_role("link", name="Be the expert").click()
    expect(page.locator(".st-key-pick-3")).to_contain_text("![i](/x.png)")


def test_a_table_given_to_the_command_opens_and_survives_a_reload(visit, tmp_path):
    (tmp_path / "cars.csv").write_text("car,range,price\nAlto,500,60\nBrio,400,30\nCity,300,40\n")
    with served(str(tmp_path / "cars.csv"), "--max", "range", "--min", "price") as root:
        page = visit(root=root)
        expect(headline(page)).to_contain_text("Brio is best")
        expect(page.locator(".st-key-figure-regret")).to_contain_text("mvn-ts")
        page.reload()
        expect(headline(page)).to_contain_text("Brio is best")
        page.get_by_role("link", name="Your data").click()
        expect(headline(page)).to_have_text("Best: Brio.")


@pytest.mark.skipif(sys.platform != "linux", reason="needs a second loopback address")
def test_it_listens_on_one_loopback_address_only(address):
    """Were it listening on every address, this one would be taken."""
    with socket.create_server(("127.0.0.2", urlsplit(address).port)) as beside:
        assert beside.getsockname()[1] == urlsplit(address).port
