"""Bringing a tokenizer, and taking one away, in a real browser."""

from playwright.sync_api import expect

from enc2dec import load_tokenizer
from tests.browser.actions import idle, tensor
from tests.tokenization.imported.models import BART, model, model_file


def test_the_sidebar_fits_the_screen(visit, url):
    sidebar = visit(url).get_by_test_id("stSidebar")
    expect(sidebar.get_by_text("Bring a tokenizer")).to_be_in_viewport(ratio=1)
    first, last = (sidebar.get_by_text(kind, exact=True).bounding_box() for kind in ("bpe", "spm"))
    assert first["y"] == last["y"]


def test_an_uploaded_pair_is_drawn_with_its_template_and_can_be_downloaded(visit, url, tmp_path):
    page, panel = visit(url), "[data-testid=stPopoverBody]"
    page.get_by_text("Bring a tokenizer").click()
    files = [
        {"name": name, "mimeType": "text/plain", "buffer": model_file(BART, name).read_bytes()}
        for name in ("merges.txt", "vocab.json")
    ]
    with page.expect_response(lambda response: "upload_file" in response.url):
        page.locator(f"{panel} input[type=file]").set_input_files(files)
    page.wait_for_load_state("networkidle")
    expect(page.locator(panel).get_by_role("progressbar")).to_have_count(0)
    idle(page)
    page.get_by_role("button", name="Open the files").click()
    expect(page.get_by_text("Tokenizer: merges.txt + vocab.json")).to_be_visible()

    ids, row = model(BART).encode("Je suis etudiant"), '[data-tensor="Decoder input"] .row >> nth=0'
    expect(page.locator(row).locator(".cell.start")).to_have_text(["2", "0"])
    assert tensor(page, "Decoder input")[0] == [2, 0, *ids]
    expect(page.locator(row).locator('[data-key="trg0"]')).to_have_text(str(ids[0]))

    page.get_by_text("More settings").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Target tokenizer").click()
    download.value.save_as(tmp_path / "trg.json")
    assert load_tokenizer(tmp_path / "trg.json").encode("Je suis etudiant") == ids
