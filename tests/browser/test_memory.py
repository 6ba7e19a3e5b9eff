"""The memory page's tabs, clicked through as a visitor would."""

import re

from playwright.sync_api import expect

from tests.browser.actions import idle, takeaway


def test_from_an_overflow_to_limits_that_fit_and_a_real_measurement(visit, url):
    page = visit(f"{url}/memory")

    def tab(name):
        idle(page)
        page.get_by_role("tab", name=name).click()

    story = takeaway(page)
    tab("Every batch")
    expect(story).to_contain_text("is the first to overflow")
    line = re.search(r"line (\d+)", story.inner_text())[1]
    expect(page.get_by_role("button", name=f"Open line {line}", exact=True)).to_be_attached()

    tab("Both limits")
    page.locator("button.square").nth(30).click()  # the tightest of both
    expect(page.locator("button.square").nth(30)).to_have_class(re.compile("now"))
    tab("Ledger")
    page.get_by_role("button", name="drop, over trg_max").click()
    expect(page.get_by_test_id("stMain").locator(".e2d-name")).to_contain_text("drop, over trg_max")

    tab("Every batch")
    expect(story).to_contain_text("Every batch fits")
    page.get_by_role("button", name="Model and device").click()
    page.get_by_role("combobox", name="Model", exact=True).click()
    page.get_by_role("option", name="tiny", exact=True).click()
    expect(page.get_by_text("tiny, fp32, cpu")).to_be_visible()
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Measure it").click()
    result = page.get_by_text("The prediction was")
    expect(result).to_be_visible(timeout=120_000)
    assert abs(float(re.search(r"(\S+)%", result.inner_text())[1])) < 1
