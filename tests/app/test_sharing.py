"""A link, made in one session and opened in another."""

import json
from pathlib import Path
from typing import get_args
from urllib.parse import parse_qs, urlsplit

import pytest
from streamlit.testing.v1 import AppTest

from benchmarks import session
from enc2dec import Corpus, train_tokenizer
from enc2dec.classroom.controls import CONTROLS
from enc2dec.classroom.link import read_link, write_link
from enc2dec.classroom.scene import BASE, LessonPlace, Page, Scene
from enc2dec.config import CorpusSettings
from enc2dec.corpus import Upload
from enc2dec.ui import opening, sharing

STORED = json.loads((Path(__file__).parent.parent / "fixtures/link-v1.json").read_bytes())
OWN = [(f"secret {n}", f"geheim {n}") for n in range(30)]


def opened(link):
    app = AppTest.from_file(str(Path(session.__file__).with_name("driver.py")), default_timeout=120)
    app.query_params["s"] = link if isinstance(link, str) else write_link(link)
    session.finish_work(app.run())
    assert not app.exception
    return app


def shared(app):
    app.session_state["toolbar_share"] = True
    url = next(code.value for code in app.run().code if "?s=" in code.value)
    return parse_qs(urlsplit(url).query)["s"][0]


def said(app):
    return " ".join(element.proto.body for element in app.get("html")).replace("&#x27;", "'")


def test_a_scene_can_name_every_page():
    assert list(get_args(Page)) == session.PAGE_NAMES


@pytest.mark.parametrize("name", [name for name in CONTROLS if name.endswith("_tab")])
def test_a_link_opens_a_tab(name):
    labels = get_args(CONTROLS[name].kind())
    app = opened(Scene(page=name.removesuffix("_tab"), controls={name: labels[1]}))
    assert [tab.label for tab in app.tabs][: len(labels)] == list(labels)
    assert app.session_state[name] == labels[1]


@pytest.mark.parametrize(
    ("page", "name"),
    [("padding", "batch_number"), ("corpus", "corpus_page"), ("shifting", "blocks_window")],
)
def test_a_position_past_the_end_gets_a_message(page, name):
    for number in (2, 99_999):
        app = opened(Scene(page=page, controls={name: number, "shifting_tab": "Blocks"}))
        assert ("The link asks for" in said(app)) == (number > 2)


def test_all_that_a_link_holds_comes_back_out_of_the_app():
    app = opened(STORED["link"])
    assert app.text_input(key="tokens_text").value == STORED["scene"]["controls"]["tokens_text"]
    assert read_link(shared(app)) == read_link(STORED["link"])
    assert not app.session_state["notices"]


def test_an_own_corpus_stays_behind_and_both_ends_are_told():
    app = session.start()
    described = CorpusSettings(paths=["/srv/private.tsv"])
    app.session_state["visitor"].load(described, Corpus.from_pairs(OWN))
    app.session_state["visitor"].change(batching={"seed": 9})
    link = shared(session.finish_work(app.run()))
    assert "Your own corpus cannot travel" in said(app)
    assert "private" not in read_link(link)[0].model_dump_json()
    other = opened(link)
    you = other.session_state["visitor"]
    assert (you.origin, you.pipe.config.batching.seed, you.pair) == ("sample", 9, OWN[0])
    assert "sender's own corpus" in said(other)


def test_the_teachers_corpus_and_tokenizer_are_found_again(tmp_path, monkeypatch, sample):
    def serve(name, pairs):
        (path := tmp_path / name).write_text("".join(f"{a}\t{b}\n" for a, b in pairs))
        config = BASE.replace(corpus={"paths": [path]}, tokenizer={"src_file": tmp_path / "t.json"})
        monkeypatch.setenv(opening.START_VARIABLE, config.to_toml())

    train_tokenizer(sample.src, kind="char").save(tmp_path / "t.json")
    serve("class.tsv", OWN)
    app = session.start()
    app.session_state["visitor"].open_line(7)
    link = shared(app)
    assert "class.tsv" not in read_link(link)[0].model_dump_json()
    you = (other := opened(link)).session_state["visitor"]
    assert (you.origin, you.line, you.pipe.src_tok.kind) == ("teacher", 7, "char")
    assert not other.session_state["notices"]

    serve("other.tsv", OWN[1:])
    assert "not started on the corpus" in said(opened(link))


@pytest.mark.parametrize(
    ("link", "words"),
    [
        ("1.eJzz", "this link is damaged"),
        (Scene(settings={"model": {"encoder_layers": 10**9}}), "encoder_layers is 1,000,000,000"),
        (Scene(settings={"tokenizer": {"vocab_size": 3}}, line=2), "3 has no room for"),
        (Scene(line=10**6), "no pair starts on line"),
    ],
)
def test_a_bad_link_gets_a_message_and_safe_values(link, words):
    app = opened(link)
    assert words in said(app)
    assert app.session_state["visitor"].pipe.config == BASE
    assert app.get("bidi_component")


@pytest.mark.parametrize(
    ("page", "controls"),
    [
        ("padding", {"batch_number": 2**31 - 1}),
        ("corpus", {"corpus_page": 2**31 - 1}),
        ("shifting", {"shifting_tab": "Blocks", "blocks_window": 10**9, "blocks_epoch": 10**9}),
        ("merges", {"merges_start": 10**9, "merges_source": "Your text", "merges_training": "ab"}),
    ],
)
def test_a_number_past_the_end_still_draws_the_page(page, controls):
    assert "Error" not in said(opened(Scene(page=page, controls=controls)))


@pytest.mark.parametrize("lesson", [None, LessonPlace(name="bugs", step=2)])
def test_a_paste_that_no_scene_can_hold_is_left_out_and_breaks_nothing(lesson):
    app = opened(Scene(page="check", lesson=lesson, settings={"batching": {"seed": 9}}))
    app.switch_page("../pages/check.py").run()
    app.text_area("check_text").set_value("x" * 100_001).run()
    scene = read_link(shared(app))[0]
    assert not app.exception
    assert (scene.left_behind, scene.lesson, scene.config.batching.seed) == (("text",), lesson, 9)
    assert "too long for a link" in said(app)


def test_an_upload_is_missed_only_on_its_own_page():
    app = opened(Scene(controls={"shifting_tab": "Blocks"}))
    app.session_state["blocks_upload"] = Upload("mine.txt", b"a b c " * 200)
    assert read_link(shared(app))[0].left_behind == ()
    session.go_to(app, "shifting")
    assert read_link(shared(app))[0].left_behind == ("upload",)


def test_the_address_bar_keeps_the_lessons_step_until_it_is_closed():
    app = opened(Scene(page="padding", lesson=LessonPlace(name="padding", step=2)))
    app.switch_page("../pages/padding.py").run()
    stale = app.query_params["s"]
    session.finish_work(app.button("lesson_next").click().run())
    reloaded = opened("".join(app.query_params["s"])).session_state
    assert reloaded["lesson"] == LessonPlace(name="padding", step=3)
    assert reloaded["visitor"].pipe.config == app.session_state["visitor"].pipe.config

    app.query_params["s"] = stale
    assert app.run().session_state["lesson"].step == 3
    assert "s" not in app.button("lesson_close").click().run().query_params


def test_the_blocks_tab_keeps_a_links_sizes_even_if_they_are_the_librarys_own():
    app = opened(Scene(page="shifting", controls={"shifting_tab": "Blocks"}))
    assert app.session_state["visitor"].pipe.config.blocks == BASE.blocks


def test_a_link_says_whether_the_plan_keeps_the_limits():
    controls = {"memory_tab": "Plan", "plan_keep": False}
    app = opened(Scene(page="memory", settings={"batching": {"src_max": 9}}, controls=controls))
    assert app.toggle("plan_keep").value is False
    assert read_link(shared(app))[0].controls == controls


def test_a_link_knows_the_limits_that_a_plan_set_from_the_visitors_own():
    settings = {"batching": {"document_tokens": 1024}, "memory": {"capacity": 2**31}}
    app = opened(Scene(page="memory", settings=settings, controls={"memory_tab": "Plan"}))
    session.go_to(app, "memory")
    next(button for button in app.button if button.label == "Use this plan").click().run()
    other = opened(shared(session.finish_work(app)))
    assert other.session_state["visitor"].pipe.config.batching.trg_max
    assert "This plan is in use" in [button.label for button in other.button]
    assert "Keep my limits" not in [toggle.label for toggle in other.toggle]


@pytest.mark.parametrize("address", [None, "http://192.0.2.7:8501"])
def test_a_link_is_a_qr_code_only_if_others_can_reach_it(address, monkeypatch):
    monkeypatch.setattr(sharing.hosting, "student_url", lambda: address)
    monkeypatch.setattr(sharing, "is_loopback", lambda host: True)
    shared(app := session.start())
    assert ("as a QR code" in said(app)) == bool(address)


def test_a_vocabulary_too_small_for_the_corpus_costs_no_other_setting():
    settings = {"tokenizer": {"vocab_size": 5, "mask": True}, "batching": {"seed": 7}}
    app = opened(Scene(page="padding", settings=settings))
    you = app.session_state.visitor
    assert you.pipe.config == BASE.replace(tokenizer={"mask": True}, batching={"seed": 7})
    assert you.error is None
    assert "The usual vocab_size is used, since a vocabulary of 5" in said(app)
