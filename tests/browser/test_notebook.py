"""The example notebook runs in a real kernel, and a real browser draws what it gave."""

import re

import nbformat
from nbclient import NotebookClient
from playwright.sync_api import expect

from benchmarks.harness import ROOT
from enc2dec import Corpus

HOSTILE = '</script><img src="x" onerror="throw 1"> $3 or $4 <s>'


def draw(new_tab, pieces):
    page, trouble = new_tab(), []
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("request", lambda request: trouble.append(request.url))
    page.set_content("".join(pieces))
    expect(page.locator(".view")).to_have_count("".join(pieces).count("<div data-enc2dec="))
    assert not trouble
    return page


def test_the_example_goes_from_files_to_a_training_step(new_tab, tmp_path):
    notebook = nbformat.read(ROOT / "examples" / "files_to_training.ipynb", as_version=4)
    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    printed = "".join(output.get("text", "") for output in outputs)
    first, last = re.search(r"from (\d+\.\d+) to (\d+\.\d+)", printed).groups()
    assert float(last) < float(first) - 1

    pictures = [output.data["text/html"] for output in outputs if "data" in output]
    assert len(pictures) == 5
    with draw(new_tab, pictures) as page:
        expect(page.locator("[data-enc2dec=table] tbody tr")).to_have_count(10)
        expect(page.locator("[data-enc2dec=tokens] .decoded")).to_contain_text("<b>unbelievably")
        starts = page.locator('[data-enc2dec=tensors] [data-tensor="Decoder input"] .cell.start')
        expect(starts).to_have_text(["1"] * 8)
        expect(page.locator("[data-enc2dec=audit] .view").last).to_be_visible()
        expect(page.locator("[data-enc2dec=check] .view")).to_contain_text("shift")


def test_text_stays_text_and_one_output_may_be_shown_twice(new_tab):
    html = Corpus.from_pairs([(HOSTILE, "שלום")])._repr_html_()
    with draw(new_tab, [html, html]) as page:
        expect(page.get_by_role("cell", name=HOSTILE, exact=True)).to_have_count(2)
        expect(page.locator("pre").first).to_be_hidden()
