"""WCAG AA in both themes, a phone's screen, and hover by keyboard and by tap.

`python -m benchmarks.accessibility` runs the same checks on every tab too.
"""

import numpy as np
import pytest
from playwright.sync_api import expect

from benchmarks.accessibility import axe_faults, spills, unrolled
from benchmarks.contrast import contrast, faint_texts
from benchmarks.sweep import places, settle
from tests.browser.actions import enter, takeaway

PAPER = {"light": "rgb(255, 255, 255)", "dark": "rgb(16, 20, 29)"}


@pytest.fixture
def phone(new_tab):
    return new_tab("phone")


def faint_in(page, theme):
    page.emulate_media(color_scheme=theme)
    expect(page.get_by_test_id("stApp")).to_have_css("background-color", PAPER[theme])
    settle(page)
    texts, faint = faint_texts(page)
    assert texts > 40
    return faint


def test_every_page_opens_on_a_picture_without_scrolling_and_meets_aa_in_both_themes(new_tab, url):
    page, faults, themes = new_tab(), {}, list(PAPER)
    for name in places(page, url, tabs=False):
        expect(takeaway(page), name).to_be_in_viewport(ratio=1)
        expect(page.locator(".view, .js-plotly-plot").first, name).to_be_in_viewport(ratio=1)
        faults[name] = axe_faults(page, contrast=False)
        for theme in themes:
            faults[name] += faint_in(page, theme)
        themes.reverse()  # a change of theme is slow, so the next page begins in this one
    assert faults == {name: [] for name in faults}
    assert len(faults) == 11


def test_every_page_fits_a_phone(phone, url):
    faults = {}
    for name in places(phone, url, tabs=False):
        expect(phone.get_by_test_id("stSidebar")).to_have_attribute("data-collapsed", "true")
        with unrolled(phone):
            faults[name] = spills(phone) + axe_faults(phone, contrast=False)
    assert faults == {name: [] for name in faults}
    assert len(faults) == 11


def test_the_checks_find_faults_that_are_put_into_a_view_and_a_chart(phone, url):
    phone.goto(f"{url}/corpus")
    settle(phone)
    grey = "tick => Object.assign(tick.style, { fill: '#888', fillOpacity: 1 })"
    phone.locator(".xtick text").first.evaluate(grey)
    phone.locator(".st-key-percentiles .view").evaluate(
        """view => view.insertAdjacentHTML("afterbegin", `
          <p style="background: repeating-linear-gradient(45deg, #333 0 3px, #fff 3px 6px)">striped
          <p style="opacity: 0.3; width: 600px">faded</p><button></button>`)"""
    )
    faint = " ".join(faint_texts(phone)[1])
    assert all(found in faint for found in ("striped", "faded", "3.54: 0 in xtick"))
    assert {"button-name", "color-contrast"} <= {fault.split(":")[0] for fault in axe_faults(phone)}
    assert any("Table of Tokens" in spill for spill in spills(phone))


@pytest.mark.parametrize(("grey", "published"), [(0, 21), (0x76, 4.54), (0x77, 4.48), (255, 1)])
def test_contrast_is_wcags(grey, published):
    assert contrast(np.full(3, grey), np.full(3, 255)) == pytest.approx(published, abs=0.005)


def test_a_view_is_one_tab_stop_and_arrow_keys_show_what_hover_does(visit, url):
    page = visit(url)
    settle(page)
    view, tip = page.locator(".view"), page.locator(".tip")
    page.get_by_label("Or corpus line", exact=True).press("Tab")
    expect(view).to_be_focused()
    expect(view).to_have_css("outline-style", "solid")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".span.lit")).to_have_text(" am")
    expect(page.locator(".chip.lit")).to_have_text(["␣am"] * 2)

    page.locator(".cell.lit").evaluate("cell => { cell.tabIndex = -1; cell.focus(); }")
    expect(tip).to_contain_text("row 0, column 1: ␣am")
    page.keyboard.press("ArrowDown")
    expect(tip).to_contain_text("row 1, column 1")
    page.keyboard.press("Tab")
    expect(page.locator(".e2d-download > button")).to_be_focused()
    expect(tip).to_be_hidden()


def test_the_keyboard_picks_a_card_keeps_its_place_opens_a_row_and_reads_a_chart(visit, url):
    page = visit(f"{url}/padding")
    card = page.locator("button.card", has_text="sorted")
    card.press("Enter")
    expect(card).to_have_attribute("aria-pressed", "true")
    settle(page)
    expect(card).to_be_focused()

    page.locator(".st-key-batch_grid .view").press("ArrowDown")
    line = page.locator(".st-key-batch_grid .tip").inner_text().split(",")[0].split()[1]
    page.keyboard.press("Enter")
    expect(page.get_by_label("Or corpus line", exact=True)).to_have_value(line)

    page = visit(f"{url}/vocabulary")
    settle(page)
    chart = page.locator(".st-key-counts .stPlotlyChart")
    chart.press("ArrowRight")
    bars = chart.locator(".js-plotly-plot").evaluate("plot => plot.data[0]")
    expect(chart.locator(".hovertext")).to_have_text(
        f"id {bars['customdata'][1]}: {bars['x'][1]:,} times"
    )


def test_on_a_phone_a_tap_shows_what_hover_does_and_what_is_wide_scrolls_or_fits(phone, url):
    phone.goto(url)
    enter(phone, "Source", "one two three four five six seven eight nine ten eleven twelve")
    expect(phone.locator(".text").first).to_contain_text("twelve")
    rows = phone.locator('[data-tensor="Encoder input"] .rows')
    assert rows.evaluate("box => box.scrollWidth > box.clientWidth")
    assert not spills(phone)
    phone.locator(".chip", has_text="␣suis").first.tap()
    expect(phone.locator(".span.lit")).to_have_text(" suis")

    for title in ("Share", "Lessons"):
        phone.get_by_role("button", name=title).tap()
        expect(phone.locator(f".st-key-toolbar_panel_{title.lower()}")).to_be_visible()
        body = phone.get_by_test_id("stPopoverBody")
        expect(body).to_be_in_viewport(ratio=1)
        assert body.evaluate("box => box.scrollWidth <= box.clientWidth")
        phone.keyboard.press("Escape")
        settle(phone)

    phone.goto(f"{url}/corpus")
    settle(phone)
    bar = phone.locator(".bars .point").nth(3).bounding_box()
    phone.touchscreen.tap(bar["x"] + bar["width"] / 2, bar["y"] + 10)
    expect(phone.locator(".hovertext")).to_contain_text("of length")

    phone.goto(f"{url}/padding")
    settle(phone)
    cell = phone.locator(".row .cell.src").nth(2)
    cell.tap()
    tip = phone.locator(".st-key-batch_grid .tip")
    expect(tip).to_be_in_viewport()
    settle(phone)
    expect(phone.locator("h1")).to_have_text("Padding")
    line = tip.inner_text().split(",")[0].split()[1]
    cell.tap()
    expect(phone.get_by_label("Or corpus line", exact=True)).to_have_value(line)
