"""The Blocks tab without a browser."""

import html
import json
import re
from unittest.mock import patch

import pytest

from benchmarks.session import go_to, start
from enc2dec import Config, Corpus, Pipeline
from enc2dec.corpus.upload import Upload
from enc2dec.ui.blocks.work import train
from enc2dec.ui.wishes import Wish
from tests.app.test_pages import views_of

USUAL_STEPS = "enc2dec.lab.language_model.USUAL_STEPS"


def tab(app, **state):
    for key, value in {"shifting_tab": "Blocks", **state}.items():
        app.session_state[key] = value
    assert not app.run().exception
    bodies = (element.proto.body for element in app.main.get("html"))
    return html.unescape(re.sub("<[^>]*>", " ", " ".join(b for b in bodies if "<style" not in b)))


def finished_tab(app, **state):
    text = tab(app, **state)
    while job := app.session_state.background.job:
        job.finished.wait()
        text = tab(app)
    return text


def view(app, number=0):
    return json.loads(views_of(app)[number])


def press(app, label):
    next(button for button in app.button if button.label == label).click()
    return tab(app)


def printed(app, capsys):
    tab(app, code=True)
    exec(app.code[0].value, {})
    return capsys.readouterr().out


@pytest.fixture
def app():
    return go_to(start(), "shifting")


def test_it_draws_the_loaders_windows_and_its_code_gives_its_numbers(app, capsys):
    text = tab(app, blocks_window=37, blocks_epoch=2)
    drawn, loader = view(app), Pipeline(app.session_state.visitor.config).block_loader()
    loader.set_epoch(2)
    x, _ = list(loader)[2]
    assert drawn["x"]["ids"] == x.tolist()
    (lit,) = (part["tokens"] for part in drawn["stretches"] if part["window"] == 37)
    assert lit == drawn["tokens"][:-1]
    assert [token["label"] for token in lit] == [
        drawn["x"]["labels"][str(i)] for i in x[5].tolist()
    ]

    sizes, shares, *_ = printed(app, capsys).splitlines()
    assert set(sizes.split()) <= set(re.findall(r"\d+", text.replace(",", "")))
    padding, crossing = map(int, re.findall(r"(\d+)%", text)[:2])
    assert [float(s[:-1]) for s in shares.split()] == pytest.approx([crossing, padding], abs=0.55)


def train_briefly(blocks, progress):
    with patch(USUAL_STEPS, 30):
        return train(blocks, progress)


def test_training_can_be_stopped_and_its_code_writes_the_same_text(
    app, capsys, monkeypatch, jobs_held
):
    monkeypatch.setattr("enc2dec.ui.blocks.work.train", train_briefly)  # in the job
    monkeypatch.setattr(USUAL_STEPS, 30)  # and in the code
    app.session_state.visitor.change(
        blocks={"block_size": 16, "batch_size": 8}, sampling={"method": "probability"}
    )
    tab(app)
    with jobs_held():
        press(app, "Train a tiny model")
        stopped = app.session_state.background.job
        assert "Stopped" in press(app, "Stop")
        assert stopped.finished.wait(60)
        press(app, "Resume")
    app.session_state.background.job.finished.wait()
    assert "on held-out text" in tab(app, blocks_prompt="Il 'a")
    drawn = view(app, 1)["text"]
    assert drawn.startswith("Il 'a")
    assert drawn in printed(app, capsys)
    app.session_state.visitor.change(sampling={"method": "argmax"})
    tab(app)
    assert view(app, 1)["text"] != drawn


def test_another_vocabulary_size_trains_nothing_and_gives_the_librarys_windows(app, monkeypatch):
    tab(app)
    before = view(app)["x"]["ids"]
    monkeypatch.setattr("enc2dec.ui.blocks.text.learn_text", lambda *_: pytest.fail("trained"))
    app.session_state.visitor.change(tokenizer={"vocab_size": 411})
    tab(app)
    x, _ = next(iter(Pipeline(app.session_state.visitor.config).block_loader()))
    assert view(app)["x"]["ids"] == x.tolist() != before


def test_it_opens_no_file_that_settings_name(app, tmp_path):
    (tmp_path / "private.txt").write_text("secret " * 500)
    named = {"text_file": tmp_path / "private.txt", "replay_file": tmp_path / "missing"}
    app.session_state.visitor.change(blocks=named)
    assert "leaves text_file and replay_file alone" in tab(app)
    assert "secret" not in json.dumps(view(app))


def test_a_long_upload_is_capped_and_a_bad_one_is_named(app, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    data = "<b>sun</b> and sea\r\n".encode("utf-16-le") * 6000
    (tmp_path / "it's.txt").write_bytes(data)
    app.session_state.visitor.change(tokenizer={"kind": "char"})
    text = finished_tab(app, blocks_upload=Upload("it's.txt", data))
    assert "first 100,000 characters" in text
    assert f"{int(printed(app, capsys).split()[0]):,} tokens of it's.txt" in text
    assert "a.pdf: this is a PDF" in finished_tab(app, blocks_upload=Upload("a.pdf", b"%PDF-1.4"))
    assert "Error" not in press(app, "Use the corpus")


def test_too_little_text_leaves_the_controls_that_help(app):
    corpus = Corpus.from_pairs([("a", "one two three")])
    app.session_state.visitor.wish = Wish(Config(corpus={"paths": "a"}), corpus)
    assert "lower block_size" in finished_tab(app)
    app.select_slider(key="blocks.block_size").set_value(4)
    assert "no window spans a line end" in tab(app)
