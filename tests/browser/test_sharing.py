"""A link is copied from one server, and opened on another that has just started."""

from urllib.parse import urlsplit

from playwright.sync_api import expect

from benchmarks.harness import ENC2DEC_APP, server
from tests.browser.actions import enter, go_to, idle, takeaway

TEXT = "$3 or $4 *x* <s> 100% & é 🦉"


def test_a_link_restores_the_page_on_a_cold_server(visit, url):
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

    with server(ENC2DEC_APP) as cold:
        other = visit(f"{cold}{link.path}?{link.query}")
        expect(takeaway(other)).to_have_text(expected)
        expect(other.locator('input[aria-label="Text"]')).to_have_value(TEXT)
        expect(other.get_by_text("Target tokenizer: bpe")).to_be_visible()
        go_to(other, "Padding")
        expect(other.locator('input[aria-label="Seed"]')).to_have_value("41")

        cut = visit(f"{cold}{link.path}?{link.query[:-20]}")
        expect(cut.get_by_role("alert")).to_contain_text("this link is damaged")
        cut.get_by_role("button", name="Dismiss").click()
        expect(cut.get_by_role("alert")).to_have_count(0)
