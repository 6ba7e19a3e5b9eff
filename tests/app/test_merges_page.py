"""The Merges page without a browser: its sources, its code and its bad input."""

import base64
import html
import json
import re
from itertools import cycle

import numpy as np
import pytest
from tokenizers import ByteLevelBPETokenizer

from benchmarks.session import finish_work, go_to, start
from enc2dec import sample_corpus, train_tokenizer
from enc2dec.config.styles import STYLES
from enc2dec.ui.tokenizing.replays import TEXTBOOK


@pytest.fixture
def app():
    return go_to(start(), "merges")


def text_of(app):
    assert not app.exception
    bodies = (element.proto.body for element in app.main.get("html"))
    return html.unescape(re.sub("<[^>]*>", " ", " ".join(b for b in bodies if "<style" not in b)))


def view_of(app):
    (view,) = (each for each in app.get("bidi_component") if each.proto.bytes)
    return json.loads(view.proto.bytes)


def merges_sent(view):
    pairs = np.frombuffer(base64.b64decode(view["pairs"]["base64"]), "<" + view["pairs"]["type"])
    halves = [view["symbols"][symbol].replace("␣", " ") for symbol in pairs]
    return list(zip(halves[::2], halves[1::2], strict=True))


def numbers_printed(app, capsys, **state):
    for key, value in {"code": True, **state}.items():
        app.session_state[key] = value
    exec(app.run().code[0].value, {})
    return re.findall(r"\d+", capsys.readouterr().out)


def numbers_shown(app):
    (takeaway,) = (
        e.proto.body for e in app.main.get("html") if 'class="e2d-takeaway' in e.proto.body
    )
    return re.findall(r"\b\d+\b", takeaway.replace(",", ""))


@pytest.mark.parametrize(("style", "source"), [*zip(STYLES, cycle(["Textbook", "Your text"]))])
def test_small_texts_follow_the_style_and_the_code_gives_the_takeaway(app, style, source, capsys):
    app.session_state.visitor.change(tokenizer={"style": style})
    finish_work(app.run()).segmented_control(key="merges_source").set_value(source).run()
    lines = TEXTBOOK if source == "Textbook" else [app.text_input(key="merges_training").value]
    assert merges_sent(view_of(app)) == train_tokenizer(lines, style=style).merges
    assert numbers_printed(app, capsys) == numbers_shown(app)


def test_the_trainers_code_gives_its_takeaway_and_only_the_open_tab_is_drawn(app, capsys):
    assert "pairs" in view_of(app)
    assert numbers_printed(app, capsys, merges_tab="Inside the trainer") == numbers_shown(app)
    assert "frames" in view_of(app)


def test_an_imported_tokenizers_trees_end_in_the_librarys_tokens(app, tmp_path):
    theirs, text = ByteLevelBPETokenizer(), "Le café préféré des étudiants"
    theirs.train_from_iterator(sample_corpus().trg, vocab_size=700, special_tokens=["<s>", "</s>"])
    theirs.save(str(tmp_path / "tokenizer.json"))
    app.session_state.visitor.change(tokenizer={"src_file": str(tmp_path / "tokenizer.json")})
    view = view_of(finish_work(app.run()).text_input(key="merges_text").set_value(text).run())

    tokens = []
    for word in view["words"]:
        joined = dict(word["joins"])
        for at, letter in enumerate(word["letters"]):
            tokens.append(tokens.pop() + letter if at in joined else letter)
    assert tokens == theirs.encode(text).tokens
    assert len(merges_sent(view)) == 700 - 256 - 2
    assert "counts" not in view


def test_odd_typed_text_gets_a_message_or_a_capped_picture(app):
    app.segmented_control(key="merges_source").set_value("Your text").run()

    def train_on(text):
        return app.text_input(key="merges_training").set_value(text).run()

    assert "no text to train on" in text_of(train_on("  "))
    assert "With 0 merges" in text_of(train_on("a"))
    assert view_of(train_on("ab" * 300))["hidden"] == 1
    (word,) = view_of(train_on("".join(map(chr, range(0x4E00, 0x4F00)))))["words"]
    assert word["cut"]
    assert len(word["letters"]) < 256
