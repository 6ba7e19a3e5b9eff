"""A file that raises a question is answered with a picker, in a real browser."""

from playwright.sync_api import expect

from tests.browser.actions import idle, takeaway, upload


def test_columns_are_picked_from_a_preview(visit, url):
    rows = [
        "a.org/x\t*Good* morning to you\tBuenos días a todos\tBonjour",
        "b.org/y\tSee you <s> soon\tHasta muy pronto\tÀ+",
    ]
    page = visit(f"{url}/corpus")
    upload(page, {"name": "a.tsv", "mimeType": "text/plain", "buffer": "\n".join(rows).encode()})
    expect(takeaway(page)).to_contain_text("which two of the 4 columns")
    preview = page.locator(".st-key-picker_preview td")
    expect(preview).to_have_text([cell for row in rows for cell in row.split("\t")[1:3]])
    expect(page.locator(".e2d-error")).to_have_count(0)

    idle(page)
    page.get_by_role("combobox", name="Target").click()
    page.get_by_role("option", name="column 4").click()
    expect(preview.last).to_have_text("À+")
    page.get_by_role("button", name="Read", exact=True).click()
    expect(takeaway(page)).to_contain_text("2 pairs")
    expect(page.locator(".st-key-pairs td").last).to_have_text("À+")
