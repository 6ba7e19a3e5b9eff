"""Presenter mode, worked from the keyboard."""

from playwright.sync_api import expect

from benchmarks.sweep import places, settle
from tests.browser.actions import open_lesson, takeaway

PICTURES = ":is(.view, .js-plotly-plot):visible"
CONTROLS = ":is(.stTextInput, .stSelectbox, .stSlider, .stButtonGroup, .stExpander):visible"


def present(page):
    page.get_by_role("button", name="Present").click()
    expect(page.get_by_role("group", name="Presenter mode")).to_be_in_viewport(ratio=1)
    settle(page)


def press(page, key):
    page.keyboard.press(key)
    settle(page)


def test_each_page_is_its_title_takeaway_and_picture_enlarged(new_tab, url):
    page = new_tab()
    for name in places(page, url, tabs=False):
        if name == "home":
            present(page)
        expect(page.get_by_test_id("stSidebar")).to_be_hidden()
        expect(page.locator(CONTROLS)).to_have_count(0)
        expect(page.locator(PICTURES).first, name).to_be_visible()
        for part in (page.locator("h1"), takeaway(page), *page.locator(PICTURES).all()):
            expect(part, name).to_be_in_viewport(ratio=0.99)
        zooms = page.locator(PICTURES).evaluate_all(
            "all => all.map(box => box.getBoundingClientRect().width / box.offsetWidth)"
        )
        assert min(zooms) > 1.1, name


def test_keys_step_the_player_then_the_tabs_and_pages_but_never_while_typing(visit, url):
    page = visit(f"{url}/shifting")
    present(page)
    story, tab = page.locator(".story b"), page.locator(".stMain [role=tab][aria-selected=true]")
    for key, step in [("ArrowRight", 2), (" ", 3), ("PageDown", 4), ("PageUp", 3)]:
        page.keyboard.press(key)
        expect(story).to_contain_text(f"Step {step} of")

    page.keyboard.press("c")
    target = page.get_by_label("Target", exact=True)
    target.click()
    for key in ("End", " ", "c", "ArrowLeft", "PageDown", "Escape"):
        page.keyboard.press(key)
    settle(page)
    expect(target).to_have_value("Je suis etudiant c")
    expect(story).to_contain_text("Step 3 of")
    page.get_by_role("button", name="Controls").click()
    expect(target).to_be_hidden()

    for key in ("ArrowLeft", "ArrowLeft", "ArrowLeft"):
        press(page, key)
    expect(page.locator("h1")).to_have_text("Merges")
    press(page, "ArrowDown")
    expect(tab).to_have_text("Inside the trainer")
    press(page, "ArrowDown")
    expect(page.locator("h1")).to_have_text("Shifting")

    press(page, "Escape")
    expect(page.get_by_test_id("stSidebar")).to_be_visible()
    expect(target).to_have_value("Je suis etudiant c")
    before = story.inner_text()
    press(page, "PageDown")
    expect(story).to_have_text(before)


def test_keys_step_a_lesson_and_reveal_its_question_before_leaving_it(visit, url):
    page = visit(url)
    place = open_lesson(page, 1)
    reveal = page.get_by_role("button", name="Reveal")
    present(page)
    step = 1
    while not reveal.is_visible():
        press(page, "PageDown")
        expect(place).to_contain_text(f"step {(step := step + 1)} of")
    press(page, "PageDown")
    expect(page.locator(".e2d-right")).to_be_in_viewport()
    expect(place).to_contain_text(f"step {step} of")
    press(page, "PageUp")
    expect(place).to_contain_text(f"step {step - 1} of")
    expect(page.get_by_test_id("stSidebar")).to_be_hidden()


def test_s_shares_the_step_and_a_reload_on_another_page_keeps_it(visit, url):
    page = visit(url)
    place = open_lesson(page, 1)
    present(page)
    press(page, "PageDown")
    expect(place).to_contain_text("step 2 of")
    link = page.locator(".st-key-toolbar_panel_share code")
    for way_back in ("s", "PageDown"):
        press(page, "s")
        expect(link).to_contain_text("/tokens?s=1.")
        press(page, way_back)
        expect(link).to_be_hidden()
        expect(page.get_by_test_id("stSidebar")).to_be_hidden()
    page.reload()
    expect(place).to_contain_text("step 2 of")
    expect(page.get_by_role("group", name="Presenter mode")).to_be_visible()
