"""Servers that a class can reach, visited through loopback by real browsers."""

import gzip
import shutil
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from benchmarks.harness import ROOT, server
from enc2dec import sample_corpus
from enc2dec.ui.serving.addresses import own_addresses
from enc2dec.ui.serving.caps import CAPS
from tests.browser.actions import idle, takeaway, upload
from tests.waiting import wait_until

WATCHED = [sys.executable, str(Path(__file__).with_name("watched.py"))]


def tsv(content, name="a.tsv"):
    return {"name": name, "mimeType": "text/plain", "buffer": content}


@pytest.fixture(scope="module")
def hosted(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("staff-only")
    rows = [f"{pair.src}\t{pair.trg}\n" for pair in list(sample_corpus())[:40]]
    (folder / "class.tsv").write_text("en\tfr\n" + "".join(rows), "utf-8")
    log, options = folder / "log", ["--host", "0.0.0.0", "--no-browser", "--port"]
    with server([*WATCHED, str(log), "enc2dec", "app", "class.tsv", *options], cwd=folder) as url:
        yield url, log


def test_the_address_is_printed_and_nothing_is_looked_up(hosted):
    url, log = hosted
    stream = url.replace("http", "ws") + "/_stcore/stream"
    with pytest.raises(InvalidStatus):  # for a strange origin, Streamlit would ask who we are
        connect(stream, origin="http://elsewhere.invalid", proxy=None)
    printed, port = log.read_text(), url.rpartition(":")[2]
    assert "REACHED OUT" not in printed
    assert "restart" not in printed
    first = [f"For students: http://{address}:{port}" for address in own_addresses()]
    assert [*first, "on no network"][0] in printed


def test_two_files_of_one_name_stay_apart_and_the_class_corpus_is_a_click_away(visit, hosted):
    ann, bob = visit(f"{hosted[0]}/corpus"), visit(f"{hosted[0]}/corpus")
    expect(takeaway(ann)).to_contain_text("40 pairs")
    ann.get_by_text("Show the code").click()
    expect(ann.get_by_test_id("stCode")).to_contain_text("'class.tsv'")
    assert "staff-only" not in ann.content()

    upload(ann, tsv(b"ann's apple\tpomme\nann's pear\tpoire\n"))
    upload(bob, tsv(b"bob's boat\tbateau\nbob's car\tvoiture\nbob's van\tcamion\n"))
    for page, own, other in (ann, "ann's apple", "bob's"), (bob, "bob's boat", "ann's"):
        expect(page.locator(".st-key-pairs")).to_contain_text(own)
        expect(page.get_by_text(other)).to_have_count(0)

    idle(bob)
    upload(bob, tsv(gzip.compress(b"a\tb\n" * (CAPS.unpacked_bytes // 4 + 1)), "a.tsv.gz"))
    expect(bob.locator(".e2d-error")).to_contain_text("limit of 16 MiB. Use a part of it")
    expect(takeaway(bob)).to_contain_text("3 pairs")
    ann.get_by_role("button", name="Back to the class corpus").click()
    expect(takeaway(ann)).to_contain_text("40 pairs")


def test_another_asgi_server_gets_the_guest_rules_whatever_its_options_say(visit, tmp_path):
    shutil.copy(ROOT / "app.py", tmp_path)
    shutil.copytree(ROOT / "pages", tmp_path / "pages")
    with (tmp_path / "pages/corpus.py").open("a") as page:
        page.write('raise ValueError("the secret is " + str(6 * 7))\n')
    (tmp_path / ".streamlit").mkdir()
    lax = '[server]\naddress = "127.0.0.1"\n[client]\nshowErrorDetails = "full"\n'
    (tmp_path / ".streamlit/config.toml").write_text(lax)
    command = [*WATCHED, str(tmp_path / "log"), "uvicorn", "app:app", "--port"]
    with server(command, cwd=tmp_path) as url:
        page = visit(f"{url}/corpus")
        expect(page.get_by_test_id("stException")).to_be_attached()
        for hidden in "secret is", "ValueError", "corpus.py":
            assert hidden not in page.content()
        expect(page.locator(".st-key-way button")).to_have_text(["Upload", "Paste"])
        expect(page.get_by_text("8MB per file").first).to_be_visible()


@pytest.mark.skipif(sys.platform != "linux", reason="BROWSER and DISPLAY are conventions of Linux")
def test_the_browser_is_opened_on_the_app(tmp_path):
    opened = tmp_path / "opened"
    env = {"BROWSER": f"sh -c 'echo %s > {opened}'", "DISPLAY": ":9"}
    with server([sys.executable, "-m", "enc2dec", "app", "--port"], env=env) as url:
        wait_until(lambda: opened.exists() and opened.read_text())
    assert opened.read_text().strip() == url
