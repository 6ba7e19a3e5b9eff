"""The sidebar's tokenizers, trained and brought, on every page."""

import shutil

import pytest
import streamlit as st

from benchmarks.session import PAGE_NAMES, finish_work, go_to, start
from tests.tokenization.imported.models import BERT, GPT2, T5, model

CODES = ("my codes", b"#version: 0.2\nt h\nth e</w>\n", "text/plain")


@pytest.fixture
def app():
    return start()


def opened(app, popover):
    app.session_state[popover] = True
    return app.run()


def upload(app, *files, use="Both"):
    opened(app, "bring").file_uploader[0].set_value(list(files))
    app.segmented_control(key="sidebar_use").set_value(use)
    return finish_work(app.button(key="sidebar_open").click().run()).session_state.visitor


@pytest.mark.parametrize("name", [T5, GPT2, BERT, "spm_bpe.model"])
def test_every_page_and_its_code_work_with_a_brought_tokenizer(
    app, name, data, tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    if name.endswith(".model"):
        shutil.copy(data / "tokenizers/sentencepiece" / name, name)
        you = upload(app, (name, (tmp_path / name).read_bytes(), "application/octet-stream"))
    else:
        model(name)  # skips if it cannot be downloaded
        opened(app, "bring").text_input(key="sidebar_name").set_value(name)
        you = finish_work(app.button(key="sidebar_fetch").click().run()).session_state.visitor
    assert (you.error, you.chosen) == (None, {"src": name, "trg": name})
    assert you.pipe.trg_tok.vocab == you.brought[name].vocab

    for page in PAGE_NAMES:
        go_to(app, page)
        assert not app.exception
        assert not [html for html in app.main.get("html") if 'role="alert"' in html.proto.body]
    opened(go_to(app, "shifting"), "code")
    exec(app.code[0].value, {})
    journey = you.pipe.follow(*you.pair)
    assert str(you.pipe.trg_tok.ids_to_tokens(journey.batch.trg_in[0])) in capsys.readouterr().out


def test_one_side_is_brought_and_a_bad_file_changes_nothing(app):
    you = upload(app, CODES, ("dict", b"the 2\nt@@ 1\n", "text/plain"), use="Target")
    assert (you.pipe.src_tok.kind, you.pipe.trg_tok.encode("the")) == ("bpe", [4])
    assert any("tokens are &lt;unk&gt;" in html.proto.body for html in app.sidebar.get("html"))

    before = you.pipe
    upload(app, ("os:getcwd", b"#version: 0.2\nt\n", "text/plain"))
    assert (you.error.path, you.error.line, you.pipe) == ("os:getcwd", 2, before)

    opened(app, "bring").selectbox(key="sidebar_trg").set_value("").run()
    assert (you.pipe.trg_tok.kind, list(you.brought)) == ("bpe", ["my codes + dict"])
    assert not start().session_state.visitor.brought


def test_two_files_of_one_name_are_both_kept(app):
    upload(app, CODES, use="Only compare")
    you = upload(app, ("my codes", b"#version: 0.2\na b\n", "text/plain"), use="Only compare")
    assert (list(you.brought), you.chosen) == (["my codes", "my codes (2)"], {})


@pytest.mark.parametrize(("host", "offered"), [("127.0.0.1", True), ("0.0.0.0", False)])
def test_a_name_is_fetched_only_on_this_machine(host, offered):
    st.config.set_option("server.address", host)
    assert ("sidebar_fetch" in [b.key for b in opened(start(), "bring").button]) == offered


def test_another_kind_clears_the_options_that_it_refuses(app):
    you = app.session_state.visitor
    app.selectbox(key="tokenizer.style").set_value("gpt2").run()
    assert opened(app, "more").selectbox(key="tokenizer.alphabet").value == "bytes"
    app.selectbox(key="tokenizer.tie").set_value("shortest").run()
    assert (you.pipe.src_tok.rules.splitting, you.pipe.src_tok.rules.tie) == ("gpt2", "shortest")

    for kind, own in {
        "sentencepiece": {"model_type": "bpe", "max_token_length": 5},
        "word": {"lowercase": True, "order": "first-seen", "min_count": 2, "vocab_size": 50},
        "bpe": {},
    }.items():
        app.segmented_control(key="tokenizer.kind").set_value(kind).run()
        assert (you.error, you.pipe.src_tok.kind) == (None, kind)
        you.change(tokenizer=own)
        assert not app.run().exception
        assert you.error is None
