"""The sidebar's choice of a device."""

import pytest
import torch

from benchmarks.session import finish_work, start
from enc2dec import Config


@pytest.fixture
def app():
    app = start()
    app.session_state["more"] = True
    return app.run()


def choose(app, key, value):
    app.segmented_control(key=key).set_value(value)
    app.session_state["more"] = True
    return finish_work(app.run()).session_state.visitor


@pytest.mark.parametrize("key", ["tokenizer.device", "batching.device"])
def test_a_missing_device_is_named_and_nothing_is_lost(app, key):
    missing = "mps" if torch.cuda.is_available() else "cuda"
    before = app.session_state.visitor.pipe
    you = choose(app, key, missing)
    assert f"finds no device {missing}" in str(you.error)
    assert you.pipe is before
    assert app.segmented_control(key=key).value == "cpu"


def test_the_device_outlasts_a_change_of_kind(app):
    choose(app, "tokenizer.device", "auto")
    you = choose(app, "tokenizer.kind", "char")
    assert (you.error, you.pipe.src_tok.kind, you.config.tokenizer.device) == (None, "char", "auto")


def test_opened_settings_bring_every_section_but_the_corpus(app):
    config = Config(tokenizer={"kind": "char", "device": "auto"}, memory={"capacity": "2GiB"})
    toml = config.replace(corpus={"paths": ["elsewhere.tsv"]}).to_toml()
    app.file_uploader(key="settings_file").set_value(("a.toml", toml.encode(), "text/plain"))
    app.session_state["more"] = True
    assert finish_work(app.run()).session_state.visitor.config == config
