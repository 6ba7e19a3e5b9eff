import re

from benchmarks.harness import ROOT
from benchmarks.screenshots import PICTURES


def test_the_script_retakes_every_picture_that_the_docs_show():
    pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
    shown = {
        page.parent / target
        for page in pages
        for target in re.findall(r"!\[[^\]]+\]\(([^)]+)\)", page.read_text("utf-8"))
    }
    assert shown == {ROOT / "docs" / name for name in PICTURES}
    assert shown == set((ROOT / "docs").glob("*.png"))
