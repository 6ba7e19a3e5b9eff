"""The Batch check page in a real browser."""

import json

from playwright.sync_api import expect

from tests.browser.actions import go_to, idle, point_at, takeaway

HOSTILE = "<img/src=x>"


def paste(page, text):
    page.locator("textarea").fill(text)
    page.locator("textarea").press("Control+Enter")


def test_a_learner_repairs_an_example_and_then_brings_a_batch(visit, url, tmp_path):
    page = visit(f"{url}/check")
    card = page.locator('[data-code="no-shift"]')
    expect(card).to_be_in_viewport(ratio=1)
    point_at(card)
    expect(page.locator(".cell.lit")).to_have_count(20)

    text = page.locator("textarea").input_value()
    shifted = "trg_in = [[1, 9, 10, 11], [1, 12, 0, 0], [1, 9, 10, 14]]\n"
    paste(page, text[: text.index("trg_in")] + shifted + text[text.index("trg_out") :])
    expect(takeaway(page)).to_contain_text("Repaired")
    expect(page.locator(".cell[data-fault]")).to_have_count(0)
    go_to(page, "Shifting")
    go_to(page, "Batch check")
    assert shifted in page.locator("textarea").input_value()

    paste(page, "tensor([[5, 6, ..., 0]])")
    expect(page.get_by_role("alert")).to_contain_text("set_printoptions")
    idle(page)

    vocab = ["<pad>", "<s>", "</s>", HOSTILE]
    (file := tmp_path / "b.json").write_text(
        json.dumps({"labels": [[3, 2], [3, 0]], "vocab": vocab})
    )
    page.get_by_test_id("stMain").get_by_text("Upload", exact=True).first.click()
    page.get_by_test_id("stPopoverBody").locator("input[type=file]").set_input_files(file)
    expect(page.locator('[data-code="missing-end"]')).to_be_attached()
    expect(page.locator(".cell bdi").first).to_have_text(HOSTILE)
    expect(page.locator(".cell[data-fault]")).to_have_attribute(
        "data-tip", "labels[1, 1] = 0  <pad>"
    )
