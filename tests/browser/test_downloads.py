"""Real downloads of the pictures and their data, read back by other programs."""

import csv
import io
import random

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from benchmarks.sweep import places, settle
from enc2dec import Pipeline
from enc2dec.charts.cells import label
from enc2dec.classroom.scene import BASE
from enc2dec.ui.browser import source
from tests.browser.actions import takeaway, upload


def download(page, key, choice):
    """By keyboard alone."""
    box = page.locator(f".st-key-{key}")
    box.get_by_role("button", name="Save picture or data").press("Enter")
    with page.expect_download() as started:
        box.get_by_role("button", name=choice).press("Enter")
    assert started.value.suggested_filename == f"enc2dec-{key}.{choice.lower()}"
    return started.value.path().read_bytes()


def parse(data):
    assert data.startswith(b"\xef\xbb\xbf")
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def table(page, key):
    header, *rows = parse(download(page, key, "CSV"))
    return [dict(zip(header, row, strict=True)) for row in rows]


def text(cell):
    return cell.removeprefix("'")


def test_the_data_are_the_librarys(new_tab, url):
    pipe, page = Pipeline(BASE), new_tab()
    pages = places(page, url, ["vocabulary", "merges", "corpus"], tabs=False)
    tok, ids = pipe.src_tok, pipe.side("src").ids

    next(pages)
    counts = np.bincount(ids.ids)
    top = np.argsort(-counts, kind="stable")[:14].tolist()
    found = [(text(r["token"]), r["id"], r["occurrences"]) for r in table(page, "counts")]
    assert found == [(label(tok.id_to_token(i)), str(i), str(counts[i])) for i in top]

    next(pages)
    merges = [(text(row["left"]), text(row["right"])) for row in table(page, "merges")]
    assert merges == [(label(left), label(right)) for left, right in tok.merges]

    next(pages)
    bars = [row for row in table(page, "lengths") if row["side"] == "source"]
    assert sum(int(bar["lines"]) for bar in bars) == len(pipe.corpus)
    for bar in bars:
        inside = (ids.lengths >= int(bar["shortest"])) & (ids.lengths <= int(bar["longest"]))
        assert inside.sum() == int(bar["lines"])


def test_a_picture_is_what_the_screen_shows_on_the_themes_colour(visit, url):
    page = visit(f"{url}/corpus")
    page.emulate_media(color_scheme="dark")
    page.set_viewport_size({"width": 1280, "height": 1400})
    settle(page)
    for key, selector in (("lengths", ".svg-container"), ("pairs", ".view")):
        shot = Image.open(io.BytesIO(page.locator(f".st-key-{key} {selector}").screenshot()))
        saved = Image.open(io.BytesIO(download(page, key, "PNG"))).convert("RGBA")
        assert saved.getpixel((0, 0)) == (16, 20, 29, 255)
        assert saved.getextrema()[3] == (255, 255)
        inside = saved.crop((24, 24, saved.width - 24, saved.height - 24))
        assert abs(inside.width - 2 * shot.width) <= 3
        small = (shot.width // 8, shot.height // 8)
        both = [np.ravel(image.convert("L").resize(small)) for image in (shot, inside)]
        assert np.corrcoef(both)[0, 1] > 0.95


def test_users_text_stays_text(visit, url):
    pairs = [("=1+1", '"a", b; <s> & é'), ("007", "@x ]]> \x01"), ("'tis", "-2"), ("e", "1e5")]
    data = "".join(f"{src}\t{trg}\n" for src, trg in pairs * 3).encode()
    page = visit(f"{url}/corpus")
    upload(page, {"name": "a.tsv", "mimeType": "text/plain", "buffer": data})
    expect(takeaway(page)).to_contain_text("12 pairs")
    settle(page)
    assert parse(download(page, "pairs", "CSV"))[:5] == [
        ["Line", "Source", "Target"],
        ["1", "'=1+1", '"a", b; <s> & é'],
        ["2", "'007", "'@x ]]> ‹0001›"],
        ["3", "''tis", "'-2"],
        ["4", "e", "'1e5"],
    ]
    assert Image.open(io.BytesIO(download(page, "pairs", "PNG"))).format == "PNG"


def test_any_text_comes_back_from_a_csv_and_none_is_a_formula(new_tab):
    draw = random.Random(0)
    pieces = [*"=+-@'\",;\t\r\n 1.é＝", "🦉", "<br>", "a"]
    rows = [["".join(draw.choices(pieces, k=draw.randrange(5))) for _ in "abc"] for _ in range(500)]
    page = new_tab()
    code = f"async rows => {{ {source('csv.js')}; return [...await csvFile(rows).bytes()]; }}"
    found = parse(bytes(page.evaluate(code, rows)))
    assert [[text(cell) for cell in row] for row in found] == rows
    assert not any(cell.lstrip().startswith(tuple("=+-@")) for row in found for cell in row)
