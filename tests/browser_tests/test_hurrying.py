"""People in a hurry: they type and click, double click, paste, and press Back."""

import re

import pytest
from playwright.sync_api import expect

from browser import settle

from .hands import (
    QUICK,
    centre,
    choose,
    dot,
    downloaded,
    drag,
    figure_button,
    headline,
    in_both,
    link,
    main_part,
    press,
    type_into,
)
from .network import StallingLine


def cell(page, row, column):
    return page.locator(f'.editor [data-focus="{row} {column}"]')


def paste(box, text):
    """Send a paste event. A single value is left to the box, so it is then put in as typed."""
    box.click()
    box.select_text()
    script = """(box, text) => {
        const event = new Event("paste", {cancelable: true});
        event.clipboardData = {getData: () => text};
        return box.dispatchEvent(event);
    }"""
    if box.evaluate(script, text):
        box.page.keyboard.insert_text(text)


@in_both
@pytest.mark.parametrize("hold", [0, 400], ids=["quick click", "slow click"])
def test_a_download_has_what_was_typed_without_enter(visit, hold):
    page = visit("bounds")
    box = page.get_by_label("In place of C(d)")
    type_into(page, box, "1")
    totals = downloaded(page, page.locator(".st-key-downloads-bounds button"), hold).decode()
    assert "Theorem 1,72845.5" in totals
    expect(page.locator(".rows").first).to_contain_text("72,846")
    type_into(page, box, "e^14")
    latex = downloaded(page, page.get_by_role("button", name="LaTeX"), hold).decode()
    assert "ln C(d) = 14." in latex


def test_a_report_and_a_hand_over_have_the_limit_that_was_typed(visit):
    page = visit("data")
    page.get_by_text("Weights and thresholds").click()
    limits = page.get_by_label("Thresholds, one to a line")
    type_into(page, limits, "ratio >= 6.2")
    report = downloaded(page, page.get_by_role("button", name="Report")).decode()
    expect(headline(page)).not_to_contain_text("zlib")
    assert f"<p>{headline(page).inner_text().strip()}</p>" in report
    type_into(page, limits, "compress_ms <= 20")
    page.get_by_role("button", name="Explore these options").click()
    expect(headline(page)).to_contain_text("zlib 3 is best")


def test_a_figure_has_the_cell_that_was_typed(visit):
    page = visit(f"?preset=linear&{QUICK}")
    type_into(page, cell(page, 1, 0), "0.99")
    assert b"Best: B" in downloaded(page, figure_button(page, "balls", "SVG"))


@in_both
def test_fast_typing_and_pasting_in_the_table(visit):
    page = visit(f"?preset=linear&{QUICK}")
    type_into(page, cell(page, 1, -1), "Fast")
    for text in ("0.91", "0,8", "Next"):
        page.keyboard.press("Tab")
        page.keyboard.type(text)
    paste(cell(page, 0, 0), "0,6")
    paste(cell(page, 2, 0), "0,1\t0,2\r\n0,3\t0,4\r\n")
    expect(cell(page, 3, 1)).to_have_value("0.4")
    expect(headline(page)).to_contain_text("Fast is best")
    assert (
        'options=["A","Fast","Next","B"]&means=[[0.6,0.7],[0.91,0.8],[0.1,0.2],[0.3,0.4]]'
        in link(page)
    )


def test_a_refused_cell_stays_as_typed_and_its_row_survives_a_drag(visit):
    page = visit(f"?preset=linear&{QUICK}")
    cell(page, 1, 0).fill("")
    type_into(page, cell(page, 2, -1), "A")
    page.keyboard.press("Enter")
    expect(page.locator(".refused")).to_contain_text("cannot both be named 'A'")
    settle(page)
    drag(page, dot(page, 0), 20, 20)
    expect(page).to_have_url(re.compile("means="))
    assert "[0.14,0.76],[0.78,0.22]]" in link(page)
    expect(cell(page, 1, 0)).to_have_value("")
    expect(page.locator(".refused")).to_contain_text("Until that is mended, 0.14 counts")


def test_objectives_are_added_renamed_and_removed(visit):
    page = visit(f"?preset=linear&{QUICK}")
    page.get_by_role("button", name="Add an objective").dblclick()
    type_into(page, cell(page, -1, 2), "price")
    page.get_by_role("button", name="Remove column 1").dblclick()
    expect(page.get_by_role("slider", name="Weight of x2")).to_be_visible()
    expect(cell(page, -1, 1)).to_have_value("price")
    expect(page).to_have_url(re.compile("objectives=%5B%22x2%22%2C%22price%22%5D"))


def test_hurried_changes_set_nothing_else(visit):
    page = visit()
    page.get_by_role("slider", name="Weight of x1").focus()
    for pause in (300, 220, 260, 350, 210, 300, 240, 280, 400, 230):
        page.keyboard.press("ArrowLeft")
        page.wait_for_timeout(pause)
    expect(page.locator(".draggable .title")).to_contain_text("Best: 6, ρ⋆ = 0.00559")
    settle(page)
    assert link(page).endswith("?v=1&preset=paper&weights=[0.3,0.7]")


@in_both
def test_back_forward_and_undo_bring_back_a_hand_built_instance(visit):
    page = visit(f"?preset=linear&{QUICK}")
    type_into(page, cell(page, 0, -1), "Mine")
    page.keyboard.press("Enter")
    expect(headline(page)).to_contain_text("Mine is best")
    choose(page, "Instance", "A Chebyshev kink")
    for move, text in [
        ("back", "Mine is"),
        ("back", "0.094"),
        ("forward", "Mine is"),
        ("forward", "0.25"),
    ]:
        page.evaluate(f"history.{move}()")
        expect(headline(page)).to_contain_text(text)
        settle(page)
        assert ("Mine" in link(page)) == ("Mine" in headline(page).inner_text())
    page.get_by_role("button", name="Undo").click()
    expect(headline(page)).to_contain_text("Mine is best")
    for preset in ("Three objectives", "Example 2: Chebyshev", "Your own instance"):
        choose(page, "Instance", preset)
    expect(headline(page)).to_contain_text("Mine is best")


def test_the_scenario_follows_to_other_pages_new_tabs_and_back(visit, address):
    page = visit(f"?v=1&preset=paper&weights=[0.1,0.9]&{QUICK}")
    href = page.get_by_role("link", name="Bound calculator").evaluate("link => link.href")
    expect(main_part(visit(href))).to_contain_text("Only option 8 is")
    page.get_by_role("link", name="Bound calculator").click()
    expect(main_part(page)).to_contain_text("Only option 8 is")
    page.get_by_text("Typed gaps").click()
    expect(page).to_have_url(re.compile("/bounds.*typed=true"))
    page.evaluate("history.go(-2)")
    expect(headline(page)).to_contain_text("Option 8 is best")
    settle(page)
    assert re.fullmatch(rf"{address}/\?v=1&preset=paper&weights=\[0.1,0.9\]&{QUICK}", link(page))


@in_both
def test_a_double_click_plays_one_round_and_other_pages_leave_the_game(visit):
    page = visit("expert?preset=linear")
    page.locator(".st-key-once-pick-0 button").dblclick(delay=90)
    expect(headline(page)).to_contain_text("Round 2 of")
    settle(page)
    page.mouse.dblclick(*centre(page.get_by_role("button", name="Pick B")), delay=90)
    expect(headline(page)).to_contain_text("Round 3 of")
    settle(page)
    assert "picks=[0,1]" in link(page)
    tried = page.locator(".witness").inner_text()
    page.get_by_role("link", name="Bound calculator").click()
    expect(main_part(page)).to_contain_text("Bounds on the regret")
    settle(page)
    page.get_by_text("Preference and noise").click()
    page.wait_for_timeout(600)  # while the panel unfolds, a click can land on its title
    page.get_by_text("Bernoulli").click()
    expect(main_part(page)).to_contain_text("The noise is too large")
    page.get_by_role("link", name="Be the expert").click()
    expect(page.locator(".witness")).to_have_text(tried)
    page.get_by_role("button", name="Finish").click()
    expect(main_part(page)).to_contain_text(re.compile("agree with .*2 picks"))


@in_both
def test_pause_holds_while_others_keep_the_server_busy(visit):
    page = visit(f"?preset=linear&moment=0.1&{QUICK}")
    others = [visit(f"?preset=linear&{QUICK}") for _ in range(2)]
    for seed, other in enumerate(others):
        other.goto(
            f"{other.url.split('?')[0]}?moment=0.1&seed={seed}&horizon=20000", wait_until="commit"
        )
    button, episode = page.locator(".replay .play"), page.locator(".replay output")
    page.bring_to_front()
    for _ in range(4):
        before = episode.inner_text()
        button.click()
        expect(episode).not_to_have_text(before)
        page.wait_for_timeout(550)  # or the two clicks would be a double one
        button.click()
        paused = episode.inner_text()
        page.wait_for_timeout(700)
        assert (button.inner_text(), episode.inner_text()) == ("Play", paused)
    settle(page)
    svg = downloaded(page, page.locator(".replay").get_by_role("button", name="SVG").first)
    assert f"{paused}:".encode() in svg


def test_a_page_outlives_answers_that_come_late(visit):
    """The visitor returns to an old picture while the answer to their last change is on its way."""
    page = visit(f"?preset=linear&{QUICK}")
    line = StallingLine(page)
    page.reload()
    first = headline(page).inner_text()
    settle(page)
    press(page, "Weight of x1", "ArrowRight")
    with line.stalled():
        press(page, "Weight of x1", "ArrowRight")
        line.wait_for_runs(1)
        press(page, "Weight of x1", "ArrowLeft", times=2)
        line.wait_for_runs(2)
    expect(headline(page)).to_have_text(first)
    settle(page)
    press(page, "Weight of x1", "End")
    expect(headline(page)).to_contain_text("C is best")
