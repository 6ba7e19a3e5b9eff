"""What a person does in the app."""

from playwright.sync_api import expect

from benchmarks.sweep import settle


def idle(page):
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    expect(page.locator("[data-stale=true]")).to_have_count(0)


def go_to(page, title):
    page.get_by_test_id("stSidebarNav").get_by_role("link", name=title).click()
    expect(page.locator("h1")).to_have_text("What the model is fed" if title == "Home" else title)
    idle(page)


def enter(page, label, text):
    box = page.locator(f'input[aria-label^="{label}"]')
    box.fill(str(text))
    box.press("Enter")


def point_at(target):
    """Once the page is still, since a control that loads late moves what is under the pointer."""
    settle(target.page)
    target.hover()


def open_lesson(page, number):
    """Returns the line of its card that says where one is."""
    page.get_by_role("button", name="Lessons").click()
    page.get_by_role("button", name=f"Lesson {number}").click()
    place = page.locator(".e2d-place")
    expect(place).to_contain_text("step 1 of")
    return place


def choose_file(box, file):
    with box.page.expect_response(lambda response: "upload_file" in response.url):
        box.set_input_files(file)
    idle(box.page)


def upload(page, *files):
    """The source and the target. None leaves a box empty."""
    page.get_by_test_id("stMain").get_by_text("Upload", exact=True).first.click()
    boxes = page.get_by_test_id("stMain").locator("input[type=file]")
    expect(boxes).to_have_count(2)
    idle(page)
    for number, file in enumerate(files):
        if file:
            choose_file(boxes.nth(number), file)
    page.get_by_role("button", name="Load", exact=True).click()


def takeaway(page):
    """Waits until there is just one. The old one can stay on the page until a run ends."""
    every = "//p[@class='e2d-takeaway']"
    return page.locator(f"xpath={every}[count({every}) = 1]")


def tensor(page, title):
    """The ids drawn in a tensor, row by row, without padding."""
    rows = page.locator(f'[data-tensor="{title}"] .row')
    return rows.evaluate_all(
        "rows => rows.map(row => [...row.querySelectorAll('.cell:not(.pad, .cut)')]"
        ".map(cell => Number(cell.textContent)))"
    )
