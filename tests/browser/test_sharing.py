"""A link is copied from one server, and opened on another that has just started."""

from urllib.parse import urlsplit

from playwright.sync_api import expect

from benchmarks.harness import ROOT, server, streamlit_run
from enc2dec.classroom.link import write_link
from enc2dec.classroom.scene import Scene
from tests.browser.actions import enter, go_to, idle, takeaway

TEXT = "$3 or $4 *x* <s> 100% & é 🦉"


def test_a_link_restores_the_page_on_a_cold_server_that_streamlit_started(visit, url):
    page = visit(f"{url}/padding")
    enter(page, "Seed", 41)
    idle(page)
    go_to(page, "Tokens")
    enter(page, "Text", TEXT)
    page.get_by_test_id("stMain").get_by_text("Target", exact=True).click()
    expect(page.get_by_text("Target tokenizer: bpe")).to_be_visible()
    expect(takeaway(page)).to_contain_text(f"{len(TEXT)} characters")
    expected = takeaway(page).inner_text()
    page.get_by_role("button", name="Share").click()
    link = urlsplit(page.locator(".st-key-toolbar_panel_share code").inner_text())
    assert f"{link.scheme}://{link.netloc}{link.path}" == f"{url}/tokens"

    with server(streamlit_run(ROOT / "app.py")) as cold:
        other = visit(f"{cold}{link.path}?{link.query}")
        expect(other.locator("h1")).to_have_text("Tokens")
        expect(other.get_by_test_id("stSidebarNav")).to_contain_text("Truncation and memory")
        expect(takeaway(other)).to_have_text(expected)
        expect(other.locator('input[aria-label="Text"]')).to_have_value(TEXT)
        expect(other.get_by_text("Target tokenizer: bpe")).to_be_visible()
        go_to(other, "Padding")
        expect(other.locator('input[aria-label="Seed"]')).to_have_value("41")
        go_to(other, "Corpus")
        expect(other.get_by_text("Path", exact=True)).to_be_visible()  # so it is bound to loopback

        cut = visit(f"{cold}{link.path}?{link.query[:-20]}")
        expect(cut.get_by_role("alert")).to_contain_text("this link is damaged")
        cut.get_by_role("button", name="Dismiss").click()
        expect(cut.get_by_role("alert")).to_have_count(0)


def test_the_link_is_copied_where_there_is_no_clipboard_as_over_plain_http(visit, url):
    page = visit(f"{url}/tokens")
    page.add_init_script("delete Navigator.prototype.clipboard")
    page.reload()
    expect(takeaway(page)).to_be_visible()
    page.get_by_role("button", name="Share").click()
    panel = page.locator(".st-key-toolbar_panel_share")
    link = panel.locator("code").inner_text()
    panel.get_by_role("button", name="Copy to clipboard").click()
    page.keyboard.press("Escape")
    box = page.locator('input[aria-label="Text"]')
    box.select_text()
    box.press("ControlOrMeta+v")
    expect(box).to_have_value(link)


def test_a_phone_opens_a_presenters_link_with_its_controls(new_tab, url):
    link = write_link(Scene(page="tokens", controls={"tokens_text": TEXT}, presenter=True))
    page = new_tab("phone")
    page.goto(f"{url}/tokens?s={link}")
    expect(page.locator(".st-key-tokens .view")).to_be_visible()
    idle(page)
    expect(page.locator('input[aria-label="Text"]')).to_be_visible()
    expect(page.get_by_role("group", name="Presenter mode")).to_have_count(0)
