"""The Blocks tab, in a browser."""

from playwright.sync_api import expect

from tests.browser.actions import idle


def test_a_clicked_row_is_followed_in_an_uploaded_text(visit, url):
    page = visit(f"{url}/shifting")
    idle(page)
    page.get_by_role("tab", name="Blocks").click()
    expect(page.locator(".versus")).to_be_in_viewport(ratio=1)
    idle(page)
    page.get_by_text("Cut a text file of yours").click()
    file = {"name": "a.txt", "mimeType": "text/plain", "buffer": b"<img src=x> and so on\n" * 300}
    page.get_by_test_id("stMain").locator("input[type=file]").set_input_files(file)
    expect(page.locator(".stream")).to_contain_text("<img␣src=x>")
    idle(page)

    page.locator('[data-tensor="x"] .row').nth(3).click()
    expect(page.get_by_text("row 3 of batch 0 starts")).to_be_visible()
    x, y = (page.locator(f'[data-row="{name}"] .chip').all_text_contents() for name in "xy")
    assert len(x) == 32
    assert x[1:] == y[:-1]
    assert page.locator(".window.chosen .word").all_text_contents() == x
