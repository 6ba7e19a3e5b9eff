"""The pages without a browser: what they compute, and what they do with bad input."""

import html
import json
import re

import pytest
import streamlit as st

from benchmarks.session import PAGE_NAMES, finish_work, go_to, start
from enc2dec import Config, Corpus
from enc2dec.charts.vocabulary import counts_figure
from enc2dec.config import CorpusSettings
from enc2dec.pipeline import Pipeline
from enc2dec.ui.wishes import Wish

NUMBER = r"\d+(?:\.\d+)?%?"


@pytest.fixture
def app():
    return start()


def text_of(app):
    assert not app.exception
    bodies = (element.proto.body for element in app.main.get("html"))
    return html.unescape(re.sub("<[^>]*>", " ", " ".join(b for b in bodies if "<style" not in b)))


def views_of(app):
    """Each view's data, with a space after every comma, so that [1,234] is not one number."""
    sent = (element.proto.bytes for element in app.get("bidi_component"))
    return [json.dumps(json.loads(data), ensure_ascii=False) for data in sent if data]


def button(app, label):
    return next(button for button in app.button if button.label == label)


SETTINGS = {
    "opening": {},
    "word-drop": {
        "tokenizer": {"kind": "word", "lowercase": True, "shared": True, "min_count": 2},
        "batching": {"src_max": 12, "overflow": "drop", "order": "bucket"},
    },
    "char-documents": {
        "tokenizer": {"kind": "char", "vocab_size": 30},
        "batching": {"document_tokens": 512, "trg_max": 200, "batch_size": None, "max_tokens": 400},
    },
}


@pytest.mark.parametrize("settings", SETTINGS)
@pytest.mark.parametrize("page", PAGE_NAMES)
def test_show_the_code_runs_and_gives_the_numbers_shown(app, page, settings, capsys):
    app.session_state.visitor.change(**SETTINGS[settings])
    finish_work(go_to(app, page))
    app.session_state.code = app.session_state.open_worst_batch = True
    assert "Error" not in text_of(app.run())
    exec(app.code[0].value, {})

    drawn = text_of(app).replace(",", "") + re.sub(
        r"(?<=\d),(?=\d{3})", "", " ".join(views_of(app))
    )
    shown, printed = set(re.findall(NUMBER, drawn)), re.findall(NUMBER, capsys.readouterr().out)
    assert printed
    for number in printed:
        if number.endswith("%"):  # pages round a share to whole or tenths of percents
            shares = [float(other[:-1]) for other in shown if other.endswith("%")]
            assert min(abs(share - float(number[:-1])) for share in shares) <= 0.5
        else:
            assert number in shown


@pytest.mark.parametrize("kind", ["bpe", "word", "char"])
@pytest.mark.parametrize(
    "pairs", [[("a", "b")], [("", "x"), ("ab" * 4000, "שלום 🦉")] + [("a a", "b")] * 12]
)
def test_every_page_copes_with_an_odd_corpus(app, pairs, kind):
    config = Config(corpus={"paths": ["odd.tsv"]}, tokenizer={"kind": kind})
    app.session_state.visitor.wish = Wish(config, Corpus.from_pairs(pairs))
    for page in PAGE_NAMES:
        assert "Error" not in text_of(go_to(app, page))
        assert views_of(app) or app.get("plotly_chart")


MEMORY_TABS = ("Every batch", "Both limits", "By length", "Ledger")


def memory_tab(app, tab, **state):
    for key, value in {"memory_tab": tab, **state}.items():
        app.session_state[key] = value
    return app.run()


@pytest.mark.parametrize("tab", MEMORY_TABS)
def test_each_memory_tab_marks_cuda_as_unverified_and_its_code_runs(app, tab, capsys):
    visitor = go_to(app, "memory").session_state.visitor
    visitor.change(memory={"device": "cuda"}, model={"attention": "plain"})
    text = text_of(memory_tab(app, tab, code=True))
    assert "unverified" in text
    exec(app.code[0].value, {})
    first = re.search(NUMBER, capsys.readouterr().out)[0]
    assert first in re.findall(NUMBER, text.replace(",", "") + " ".join(views_of(app)))

    visitor.wish = Wish(Config(corpus={"paths": "a"}), Corpus.from_pairs([("a", "b")]))
    assert "Error" not in text_of(memory_tab(app, tab))


def test_measure_it_refuses_a_step_that_cannot_fit(app, jobs_held):
    go_to(app, "memory").session_state.visitor.change(model={"d_model": 2**16, "d_ff": 2**18})
    button(memory_tab(app, "Every batch"), "Measure it").click()
    with jobs_held():
        memory_tab(app, "Every batch")
    app.session_state.background.job.finished.wait()
    assert re.search("Not measured.*that is free", text_of(memory_tab(app, "Every batch")), re.S)


def test_a_guest_may_not_measure_a_large_step_or_gather_on_a_device(app):
    assert "gather_on" in [box.key for box in go_to(app, "padding").selectbox]
    st.config.set_option("server.address", "0.0.0.0")  # only the setting: nothing listens here
    assert "gather_on" not in [box.key for box in app.run().selectbox]
    button(memory_tab(go_to(app, "memory"), "Every batch"), "Measure it").click()
    assert "shared server allows 400" in text_of(memory_tab(app, "Every batch"))
    assert app.session_state.background.job is None


def test_the_padding_page_draws_the_loaders_batch(app):
    go_to(app, "padding").selectbox(key="batching.order").set_value("bucket").run()
    app.number_input(key="batch").set_value(5).run()
    batch = list(Pipeline(app.session_state.visitor.pipe.config).loader())[5]
    drawn = json.loads(views_of(app)[1])
    assert drawn["src"]["ids"] == batch.src.tolist()
    assert drawn["trg"]["ids"] == batch.trg_out.tolist()
    assert drawn["lines"] == (batch.indices + 1).tolist()


def test_bad_input_leaves_the_visitor_with_what_they_had(app, tmp_path):
    go_to(app, "corpus").segmented_control(key="way").set_value("Paste").run()
    app.text_area(key="paste_src").set_value("sun\tsol\nsea\tmar").run()
    finish_work(button(app, "Load").click().run())
    had = app.session_state.visitor.pipe
    assert had.corpus.trg == ("sol", "mar")

    app.text_area(key="paste_src").set_value("sun\tsol\nbig\tdog\tperro\nsea\tmar").run()
    assert "pasted text, line 2" in text_of(finish_work(button(app, "Load").click().run()))
    app.segmented_control(key="way").set_value("Path").run()
    app.text_input(key="path_src").set_value(str(tmp_path / "missing")).run()
    assert "no such file" in text_of(finish_work(button(app, "Load").click().run()))
    app.session_state.visitor.change(tokenizer={"vocab_size": 5})
    assert "smallest vocab_size" in text_of(app.run())
    assert app.session_state.visitor.pipe is had
    assert app.select_slider(key="tokenizer.vocab_size").value == 2000


def test_a_public_server_offers_no_paths_and_no_downloads(app):
    st.config.set_option("server.address", "0.0.0.0")  # only the setting: nothing listens here
    assert go_to(app, "corpus").segmented_control(key="way").options == ["Upload", "Paste"]


def test_back_to_the_sample(app):
    visitor = app.session_state.visitor
    opening = visitor.config
    visitor.wish = Wish(
        Config(corpus={"paths": "a"}, batching=opening.batching), Corpus.from_pairs([("a", "b")])
    )
    app.run()
    visitor.load(CorpusSettings(), None)
    assert app.run().session_state.visitor.pipe.config == opening


def test_tokens_that_plotly_would_misread_get_a_bar_each():
    tokens = ["<s>", "<b>", "1", "01", "1e3"]
    pipe = Pipeline(
        Config(tokenizer={"kind": "word"}), corpus=Corpus.from_pairs([("a b c d e", "x")])
    )
    tok = type(pipe.src_tok)(
        pipe.src_tok._vocabulary.from_tokens([*"wxyz", *tokens]), lowercase=False
    )
    figure = counts_figure(pipe.coverage("src"), tok, "src")
    assert figure["data"][0]["y"] == [0, 1, 2, 3, 4]
    assert figure["layout"]["yaxis"]["ticktext"] == ["&lt;s&gt;", "&lt;b&gt;", "1", "01", "1e3"]
