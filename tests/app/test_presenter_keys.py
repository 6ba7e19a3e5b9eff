"""Presenter mode knows each picture by its key, so a key that is renamed must not go unseen."""

from benchmarks.harness import ROOT
from benchmarks.session import PAGE_NAMES
from enc2dec.ui.presenter import SHOWN


def test_every_page_has_a_picture_and_every_key_is_in_use():
    paths = [*(ROOT / "pages").glob("*.py"), *(ROOT / "enc2dec" / "ui").rglob("*.py")]
    code = "".join(path.read_text("utf-8") for path in paths if path.name != "presenter.py")
    assert set(PAGE_NAMES) <= set(SHOWN)
    assert [key for keys in SHOWN.values() for key in keys if f'"{key}"' not in code] == []
