"""Every step of every lesson, done through the page's own widgets."""

import base64
import html
import json
import re
import subprocess
import sys

import pytest

from benchmarks.harness import ROOT
from benchmarks.session import finish_work, start
from enc2dec import Config, Corpus, read_corpus
from enc2dec.classroom.lessons.shelf import BUILT_IN, VARIABLE, offered
from enc2dec.classroom.link import PARAMETER, write_link
from enc2dec.classroom.questions import ask
from enc2dec.classroom.questions.records import spelled
from enc2dec.classroom.scene import LessonPlace, Scene
from enc2dec.ui.wishes import Wish

FIXTURE = ROOT / "tests/fixtures/lesson-v1.toml"


def run(app):
    """AppTest forgets a switch of page that the app made itself, which a browser follows."""
    app.switch_page(f"../pages/{app.session_state.page or 'home'}.py")
    finish_work(app.run())
    assert not app.exception
    return app


def click(app, key):
    app.button(key).click()
    return run(app)


def words(elements):
    bodies = (element.proto.body for element in elements if "<style" not in element.proto.body)
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", " ".join(bodies))).split())


def text_of(app):
    return words(app.main.get("html"))


def view_of(app, name):
    (view,) = (v for v in app.get("bidi_component") if v.proto.component_name == f"enc2dec_{name}")
    return json.loads(view.proto.bytes)


def open_menu(app):
    app.session_state.toolbar_lessons = True
    return run(app)


def begin(app, number):
    next(b for b in open_menu(app).button if b.label == f"Lesson {number}").click()
    app.session_state.toolbar_lessons = True
    return run(app)


def follow(scene):
    app = start()
    app.query_params[PARAMETER] = write_link(scene)
    return run(app)


def setting(kind, key, value):
    return lambda app: getattr(app, kind)(key).set_value(value)


def edit(kind, key, old, new):
    return lambda app: (box := getattr(app, kind)(key)).set_value(box.value.replace(old, new))


def press(label):
    return lambda app: next(button for button in app.button if button.label == label).click()


def play(app):
    """Only a browser has a player. This is what its report sets."""
    assert view_of(app, "card")["awaited"]
    app.session_state.lesson_played = True


ACTIONS = {
    ("words", 0): setting("text_input", "src_text", "Hello there"),
    ("words", 1): edit("text_input", "tokens_text", "cat", "Zaphod"),
    ("words", 3): setting("select_slider", "tokenizer.vocab_size", 0),
    ("words", 4): setting("segmented_control", "tokenizer.kind", "char"),
    ("bpe", 0): play,
    ("bpe", 2): edit("text_input", "merges_training", "walks", "walked talked"),
    ("bpe", 3): setting("select_slider", "tokenizer.vocab_size", 2000),
    ("bpe", 4): setting("text_input", "tokens_text", "Good 🦉"),
    ("shifting", 1): setting("text_input", "trg_text", "Bonjour à tous !"),
    ("shifting", 3): play,
    ("padding", 0): setting("number_input", "batch", 1),
    ("padding", 2): setting("select_slider", "batching.batch_size", 1),
    ("padding", 3): setting("selectbox", "batching.order", "bucket"),
    ("padding", 4): setting("segmented_control", "batch_unit", "tokens"),
    ("memory", 0): setting("select_slider", "batching.batch_size", 8),
    ("memory", 2): setting("select_slider", "batching.trg_max", 12),
    ("memory", 3): setting("selectbox", "batching.overflow", "cut-keep-end"),
    ("bugs", 0): press("Repair it for me"),
    ("bugs", 2): edit("text_area", "check_text", "ignore_index=-100", "ignore_index=0"),
}


def page_shows(app, kind, question):
    """Whether the page, below the card, has this question's answer on it."""
    page, answer = app.session_state.page or "home", question.answer.text

    def row(view, tensor):
        grid = view_of(app, view)["tensors"][tensor]
        at = grid["linked"] - grid["first_row"]
        return app.session_state.visitor.pipe.trg_tok.ids_to_tokens(
            grid["ids"][at][: grid["lengths"][at]]
        )

    if page != question.shown["page"]:
        return False
    if kind == "unknown-words":
        groups = view_of(app, "tokens")["passage"]["groups"]
        return " ".join(t["label"] for group in groups for t in group["tokens"]) == answer
    if kind == "next-merge":
        view = view_of(app, "merges")
        if view["start"] == 0:
            return False
        pair = base64.b64decode(view["pairs"]["base64"])[2 * view["start"] :][:2]
        return " + ".join(view["symbols"][half] for half in pair) == answer
    if kind == "decoder-input":
        return spelled(row("shift", "trg_in")) == answer
    if kind == "visible-tokens":
        step = int(re.search(r"\d+", question.prompt)[0])
        seen = sum(view_of(app, "shift")["masks"]["causal"][step - 1])
        return spelled(row("shift", "trg_in")[:seen]) == answer
    if kind == "cut-target":
        return spelled(row("journey", "trg_out")) == answer
    if kind == "pad-cells":
        return f"and {answer} of them are padding" in text_of(app)
    return question.explanation in json.dumps(view_of(app, "check"), ensure_ascii=False)


def answer_wrongly(app, kind):
    question = ask(kind, app.session_state.lesson.seed, app.session_state.visitor.pipe)
    assert question.prompt in text_of(app)
    assert question.explanation not in text_of(app)
    assert not page_shows(app, kind, question)
    wrong = [choice for choice in question.choices if choice.misconception]
    app.main.radio[0].set_value(question.choices.index(wrong[-1]))
    said = text_of(click(app, "lesson_reveal"))
    assert [choice for choice in wrong if choice.misconception in said] == wrong[-1:]
    assert page_shows(app, kind, question)


@pytest.fixture(params=["sample", "teacher"])
def app(request):
    app = start()
    if request.param == "teacher":  # with settings that would spoil the lessons, were they kept
        folder = request.getfixturevalue("data") / "multi30k"
        whole = read_corpus(folder / "val.de.gz", folder / "val.fr.gz")
        config = Config(
            tokenizer={"kind": "word", "lowercase": True},
            batching={"max_tokens": 300, "trg_max": 15, "overflow": "drop", "left_pad": "both"},
        )
        app.session_state.visitor.wish = Wish(config, Corpus.from_pairs(list(whole)[:100]))
    return run(app)


def test_every_step_of_every_lesson(app):
    corpus, acted = app.session_state.visitor.pipe.corpus, set()
    begin(app, 1)
    for name in BUILT_IN:
        lesson = offered().lessons[name]
        assert any(step.question for step in lesson.steps)
        for number, step in enumerate(lesson.steps):
            assert app.session_state.lesson == LessonPlace(name=name, step=number)
            assert (app.session_state.page or "home") == step.scene.page
            assert app.session_state.visitor.pipe.corpus is corpus
            said = text_of(app)
            assert f"step {number + 1} of {len(lesson.steps)}" in said
            assert f"Corpus: {corpus.name}" in said
            assert not re.search(r"Error|Done\.|no figure|\{\w+\}", said)
            if step.question:
                answer_wrongly(app, step.question)
            elif not step.done.trained:  # the Lab's tests have a finished run to try that on
                ACTIONS[name, number](app)
                said = text_of(run(app))
                assert "✓ Done." in said, (name, number)
                assert not re.search(r"Error|no figure", said)
                acted.add((name, number))
            click(app, "lesson_next")
    assert acted == set(ACTIONS)
    assert app.session_state.lesson is None


def test_a_figure_is_the_pages_own_and_reset_undoes_a_task():
    app = click(follow(Scene(lesson=LessonPlace(name="padding", step=3))), "lesson_reset")
    for order in ("file", "bucket"):
        app.selectbox("batching.order").set_value(order)
        said = text_of(run(app))
        assert re.search(r"Now it is (\S+) of the epoch.*? \1 of this epoch is padding", said)
        assert ("Done." in said) == (order == "bucket")
    assert "Done." not in text_of(click(app, "lesson_reset"))
    assert click(app, "lesson_back").session_state.lesson.step == 2
    assert "Corpus:" not in text_of(click(app, "lesson_close"))


def test_a_right_answer_and_another_question():
    app = follow(Scene(page="tokens", lesson=LessonPlace(name="shifting", seed=7)))
    first, second = (ask("decoder-input", s, app.session_state.visitor.pipe) for s in (7, 8))
    assert spelled(first.given[0].rows[0]) in text_of(app)
    app.main.radio[0].set_value(first.choices.index(first.answer))
    assert "✓ Right" in text_of(click(app, "lesson_reveal"))

    click(app, "lesson_another")
    assert app.session_state.lesson == LessonPlace(name="shifting", seed=8)
    assert spelled(second.given[0].rows[0]) in text_of(app)
    assert app.main.radio[0].value is None
    assert not page_shows(app, "decoder-input", second)
    assert f"The answer: {second.answer.text}" in text_of(click(app, "lesson_reveal"))


def test_a_question_waits_for_its_own_tokenizer():
    place = LessonPlace(name="shifting", seed=4242)
    app = follow(Scene(settings={"tokenizer": {"kind": "char"}}, lesson=place))
    assert "Reset brings it back" in text_of(app)
    assert "what is the decoder's input" in text_of(click(app, "lesson_reset"))


def test_a_link_to_no_lesson_or_no_step_gets_a_message():
    app = follow(Scene(page="padding", lesson=LessonPlace(name="<b>*x*")))
    assert 'lesson, "<b>*x*", is not on this server' in text_of(app)
    assert (app.session_state.lesson, app.session_state.page) == (None, "padding")
    app = follow(Scene(lesson=LessonPlace(name="bpe", step=99, seed=3)))
    assert "step 100 of a lesson with 5 steps" in text_of(app)
    assert app.session_state.lesson == LessonPlace(name="bpe", seed=3)


def upload(app, text):
    open_menu(app).main.file_uploader[0].set_value(("mine.toml", text.encode(), "text/plain"))
    app.session_state.toolbar_lessons = True
    return run(app)


def test_an_upload_is_one_visitors_and_its_text_stays_text():
    text, odd = FIXTURE.read_text("utf-8"), "<img src=x> $3 or $4 *x* ![](x)"
    app = upload(start(), text.replace('"home"', '"hom"'))
    assert "mine.toml, line 40: step 4, field page" in text_of(app)
    assert not app.session_state.get("lesson")

    upload(app, re.sub("A fixture|A setting|Set Order to sorted.", odd, text))
    assert text_of(app).count(odd) == 3
    assert not any("<img" in element.proto.body for element in app.get("html"))
    other = follow(Scene(lesson=app.session_state.lesson))
    assert "was uploaded, so it could not travel" in text_of(other)
    assert odd not in text_of(open_menu(other))


def test_the_teachers_lesson_is_offered_to_all(monkeypatch):
    monkeypatch.setenv(VARIABLE, str(FIXTURE))
    assert "A fixture, step 1 of 5" in text_of(begin(start(), len(BUILT_IN) + 1))


def test_nothing_is_imported_until_a_lesson_is_wanted():
    code = "import sys, enc2dec.ui.shell; print([m for m in sys.modules if 'lessons' in m])"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert done.stdout.strip() == "['enc2dec.ui.lessons']"
