"""A hand that does not wait for the page: clicks on the way out, double clicks and Back."""

from playwright.sync_api import expect

from tests.browser.actions import go_to, idle, open_lesson, upload


def test_a_setting_that_is_typed_on_the_way_out_is_kept(visit, url):
    page = visit(f"{url}/padding")
    seed = page.locator('input[aria-label^="Seed"]')
    for value in ("3", "4", "5"):
        seed.fill(value)
        page.get_by_test_id("stSidebarNav").get_by_role("link", name="Home").click(delay=90)
        expect(page.locator("h1")).to_have_text("What the model is fed")
        idle(page)
        go_to(page, "Padding")
        expect(seed).to_have_value(value)


def test_a_target_without_its_source_is_not_loaded(visit, url):
    page = visit(f"{url}/corpus")
    upload(page, None, {"name": "a.es", "mimeType": "text/plain", "buffer": b"sol"})
    expect(page.locator(".e2d-error")).to_contain_text("the source file first, of up to 200 MB")


def test_the_browsers_back_goes_back_in_a_lesson(visit, url):
    page = visit(url)
    place = open_lesson(page, 4)
    idle(page)
    for _ in range(2):
        first = page.url
        page.get_by_role("button", name="Next", exact=True).click()
        expect(place).to_contain_text("step 2 of")
        expect(page).not_to_have_url(first)
        idle(page)
        page.go_back()
        expect(place).to_contain_text("step 1 of")
        idle(page)


def test_a_double_click_drops_an_uploaded_text_once(visit, url):
    page = visit(f"{url}/shifting")
    page.get_by_role("tab", name="Blocks").click()
    page.get_by_text("Cut a text file of yours").click()
    idle(page)
    text = {"name": "a.txt", "mimeType": "text/plain", "buffer": b"the sun and the sea\n" * 400}
    page.locator(".st-key-blocks_file input").set_input_files(text)
    back = page.get_by_role("button", name="Use the corpus")
    expect(back).to_be_visible()
    idle(page)
    back.dblclick(delay=30)
    expect(back).to_be_hidden()
    idle(page)
    expect(page.get_by_test_id("stException")).to_have_count(0)
