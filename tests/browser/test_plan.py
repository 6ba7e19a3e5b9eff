"""The Plan tab, in a browser."""

import zipfile

from playwright.sync_api import expect

from enc2dec import Config, Pipeline
from tests.browser.actions import idle, takeaway


def test_the_picked_plan_is_the_one_downloaded(visit, url, tmp_path):
    page = visit(f"{url}/memory")
    idle(page)
    page.get_by_role("tab", name="Plan").click()
    expect(page.locator(".st-key-plan_curve .js-plotly-plot")).to_be_in_viewport(ratio=1)
    idle(page)
    card = page.locator('button[data-by="memory"]')
    card.click()
    expect(takeaway(page)).to_contain_text("of tensors")
    idle(page)

    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    zipfile.ZipFile(download.value.path()).extractall(tmp_path)
    pipe = Pipeline(Config.load(tmp_path / "enc2dec.toml"))
    assert pipe.config.batching.max_memory
    expect(card.locator(".figures b").nth(2)).to_have_text(str(len(pipe.plan())))
    page.get_by_text("In fairseq, JoeyNMT and eole").click()
    expect(page.get_by_text("--max-source-positions")).to_be_visible()
