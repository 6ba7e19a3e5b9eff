"""The Lab page, in a browser, with real runs."""

from playwright.sync_api import expect

from tests.browser.actions import enter, idle, point_at, takeaway


def open_lab(visit, url):
    page = visit(f"{url}/lab")
    idle(page)
    page.get_by_role("combobox", name="Steps").click()
    page.get_by_role("option", name="100 steps", exact=True).click()
    expect(page.locator(".along").first).to_contain_text("100")
    idle(page)
    return page


def test_two_visitors_watch_one_run_and_then_step_through_it(visit, url):
    ann, bob = open_lab(visit, url), open_lab(visit, url)
    expect(ann.locator('[data-tensor="Decoder reads"]')).to_be_in_viewport(ratio=1)
    expect(ann.locator(".finding .error").first).to_be_in_viewport()
    expect(ann.locator("path.curve")).to_have_count(0)
    for page in (bob, ann):
        page.locator(".st-key-lab_train button").click()
    ann.get_by_role("button", name="Stop").click()
    expect(ann.locator(".st-key-lab_train button")).to_be_enabled()

    expect(takeaway(bob)).to_contain_text("Harmful: 0% exact", timeout=300_000)  # two real runs
    expect(bob.locator("path.curve")).to_have_count(6)
    expect(bob.locator("th.healthy")).to_have_text("Healthy, step 100")
    point_at(bob.locator(".band").nth(3))
    expect(bob.locator("th.healthy")).to_have_text("Healthy, step 30")

    enter(bob, "Source", "six <b> hundred")
    healthy = bob.locator(".card.healthy")
    expect(healthy.locator(".chip.unk").first).to_be_visible()
    bob.get_by_role("button", name="Step forward").click()
    expect(healthy).to_contain_text("choices for token 2")
    expect(healthy.locator(".chosen .chip")).to_have_text(healthy.locator(".now").inner_text())
