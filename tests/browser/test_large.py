"""A large corpus in a real server. The threshold is lowered so that small files are one."""

import psutil
from playwright.sync_api import expect

from benchmarks.harness import ENC2DEC_APP, server_process
from enc2dec.ui.large.samples import LARGE_VARIABLE
from tests.app.test_large import write_pairs
from tests.browser.actions import enter, go_to, idle, takeaway
from tests.waiting import is_alive, wait_until


def test_a_typed_glob_is_counted_meanwhile_and_a_killed_server_leaves_nothing(visit, tmp_path):
    for part in (1, 2):
        lines = write_pairs(tmp_path / f"{part}.tsv.gz")
    (scratch := tmp_path / "scratch").mkdir()
    env = {LARGE_VARIABLE: "1000", "TMPDIR": str(scratch)}
    with server_process([*ENC2DEC_APP[:-1], "--kind", "char", "--port"], env=env) as (url, pid):
        page = visit(f"{url}/corpus")
        page.get_by_text("Path", exact=True).click()
        enter(page, "Path of a file of pairs", tmp_path / "*.gz")
        idle(page)
        page.get_by_role("button", name="Load", exact=True).click()
        sidebar = page.get_by_test_id("stSidebar")
        expect(sidebar).to_contain_text("A sample: ")
        go_to(page, "Home")
        expect(sidebar).to_contain_text("random pairs of 6,000")
        enter(page, "Or corpus line", 2 * len(lines))
        expect(page.locator('input[aria-label="Source"]')).to_have_value(lines[-1][0])
        go_to(page, "Corpus")
        expect(takeaway(page)).to_contain_text("The whole corpus: 6,000 pairs")
        expect(page.get_by_text("batches in all")).to_be_visible()
        assert list(scratch.glob("enc2dec-*/*/*")), "the unpacked copies"
        children = psutil.Process(pid).children(recursive=True)
    wait_until(lambda: not any(map(is_alive, children)))
    wait_until(lambda: not list(scratch.glob("enc2dec-*")))
