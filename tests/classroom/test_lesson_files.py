import re
import tomllib

import pytest
import tomli_w
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.harness import ROOT
from enc2dec import Enc2DecError, Pipeline
from enc2dec.classroom.lessons.figures import FIGURES, Screen, fill
from enc2dec.classroom.lessons.reading import parse_lesson
from enc2dec.classroom.lessons.shelf import BUILT_IN, VARIABLE, offered, read_lessons
from enc2dec.classroom.questions import KINDS

FIXTURE = ROOT / "tests/fixtures/lesson-v1.toml"
TEXT = FIXTURE.read_text("utf-8")


def test_version_1_keeps_its_meaning():
    (lesson,) = read_lessons(FIXTURE)
    setting, control, pair, line, question = lesson.steps
    assert (lesson.name, lesson.title) == ("lesson-v1", "A fixture")
    assert (pair.scene.pair, line.scene.line) == (("sun", "soleil"), 2)
    assert (question.question, question.text) == ("pad-cells", "Think first.")

    pipe = Pipeline(setting.scene.config)
    batch = next(iter(pipe.loader()))
    cells = batch.src.numel() + batch.trg_out.numel()
    pads = int((batch.src == 0).sum() + (batch.trg_out == 0).sum())
    expected = f"Of {cells} cells, {pads} are padding. {{Braces}} stay."
    assert fill(setting.text, Screen(pipe, setting.scene)) == expected

    def met(step, **changes):
        return step.done.met(step.scene, Screen(pipe, step.scene.replace(**changes)))

    orders = ("shuffle", "file", "sorted")
    assert [met(setting, settings={"batching": {"order": o}}) for o in orders] == [0, 0, 1]
    assert [met(control, controls={"tokens_text": "a" * n}) for n in (2, 3, 5, 6)] == [0, 1, 1, 0]
    assert [met(pair), met(pair, pair=("sun", "lune"))] == [False, True]
    by_line = Screen(pipe, pair.scene.replace(pair=None, line=2))
    assert fill("{target_tokens}", by_line) == str(len(pipe.side("trg").ids[1]))


# What to replace in the fixture, with what, and the step, field and remedy to be named.
BREAKS = [
    ("version = 1", "version = 2", 0, "version", "upgrade"),
    ("summary =", "sumary =", 0, "sumary", "Did you mean summary?"),
    ('"A fixture"', "3", 0, "title", "quotes"),
    ('"padding"', '"paddding"', 1, "page", "'padding'"),
    ("batch_size = 8", "batch_size = 0", 1, "settings.batching.batch_size", "equal to 1"),
    ("batch_size = 8", "rows = 8", 1, "settings.batching.rows", "batch_size"),
    ("settings.batching", "settings.batch", 1, "settings.batch", "batching"),
    ("{padding_share}", "{pading_share}", 1, "then", "Did you mean padding_share?"),
    ("{padding_share}", "{text_tokens}", 1, "then", "controls.tokens_text"),
    ("{padding_share}", "{padding-share}", 1, "then", "exactly {padding_share}"),
    ("{padding_share}", "{padding_share:.0%}", 1, "then", "exactly {padding_share}"),
    ("line = 2", "settings.vocab_size = 400", 4, "settings.vocab_size", "settings.tokenizer"),
    ('change = "pair"', 'figure = "lost_share", at_most = 5', 3, "done.at_most", "0.05"),
    ('to = "sorted"', 'to = "sort"', 1, "done.to", "'sorted'"),
    ('to = "sorted"', 'to = "shuffle"', 1, "done.to", "Start the step at another"),
    ('"batching.order"', '"order"', 1, "done.change", "batching.order"),
    ('side = "trg"', 'side = "left"', 2, "controls.side", "'src' or 'trg'"),
    ("at_least = 3", 'at_least = "3%"', 2, "done.at_least", "0.05"),
    ("at_least = 3", "at_least = 6", 2, "done.at_least", "Swap"),
    ('"text_characters"', '"__class__"', 2, "done.figure", "text_tokens"),
    ('["sun", "soleil"]', '"sun"', 3, "pair", "tuple"),
    ('{ change = "pair" }', "{ played = 0 }", 3, "done.played", '"all"'),
    ('{ change = "pair" }', "{ trained = true }", 3, "done.trained", '"lab"'),
    ('change = "batching.order", to = "sorted"', "played = 2", 1, "done.played", "merges"),
    ('"Look."', f'"{"x" * 301}"', 4, "task", "shorten"),
    ('"pad-cells"', '"os.system"', 5, "question", "next-merge"),
    ('text = "Think first."', 'page = "home"', 5, "page", "title, text, question"),
    ("line = 2", 'settings.corpus.paths = ["a.tsv"]', 4, "settings.corpus", "Remove"),
    ("line = 2", 'settings.tokenizer.src_file = "a"', 4, "settings.tokenizer.src_file", "Remove"),
    ("line = 2", 'settings.blocks.text_file = "a"', 4, "settings.blocks.text_file", "Remove"),
    ("line = 2", 'settings.blocks.text_source = "a:b"', 4, "settings.blocks.text_source", "Remove"),
]


@pytest.mark.parametrize(("old", "new", "step", "field", "remedy"), BREAKS)
def test_a_broken_lesson_names_file_line_step_field_and_remedy(old, new, step, field, remedy):
    with pytest.raises(Enc2DecError) as raised:
        parse_lesson(TEXT.replace(old, new, 1), "mine.toml")
    line = TEXT[: TEXT.index(old)].count("\n") + 1
    place = f"mine.toml, line {line}: " + f"step {step}, " * bool(step) + f"field {field}: "
    assert str(raised.value).startswith(place)
    assert remedy in raised.value.remedy


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "field version: it is missing"),
        ('version = 1\ntitle = "T"', "field step: there is no list of steps"),
        ('version = 1\ntitle = "T"\n[step]\npage = "home"', r"line 3: field step.*\[\[step\]\]"),
        ("version = 1\ntitle = “T”", "line 2: this is not valid TOML.*straight quotes"),
        (TEXT.replace('task = "Look."', ""), "line 38: step 4, field task: it is missing"),
        (TEXT + '[[step]]\ntitle = "T"\nquestion = "pad-cells"\n' * 46, "51 steps"),
        ("a = " + "[" * 5000, "not valid TOML"),
        ("a." * 100_000 + "a = 1", "line 1: this line has over 100 dots"),
    ],
    ids=range(8),
)
def test_a_file_that_is_no_lesson(text, message):
    with pytest.raises(Enc2DecError, match=message):
        parse_lesson(text, "mine.toml")


def _places(node):
    for key in list(node) if isinstance(node, dict) else range(len(node)):
        yield node, key
        if isinstance(node[key], dict | list):
            yield from _places(node[key])


WORDS = st.sampled_from(["pair", "no limit", "to", "change", "side", "batching", "{pairs}", ""])
VALUES = st.recursive(
    WORDS | st.integers(-2, 2**62) | st.floats() | st.booleans() | st.dates(),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(WORDS, inner, max_size=2),
    max_leaves=3,
)


@settings(max_examples=120)
@given(st.data(), VALUES)
def test_any_value_in_any_field_is_read_or_refused_by_name(data, value):
    table = tomllib.loads(TEXT)
    places = list(_places(table))
    node, key = places[data.draw(st.integers(0, len(places) - 1))]
    node[key] = value
    try:
        outcome = f"{len(parse_lesson(tomli_w.dumps(table), 'mine.toml').steps)} steps"
    except Enc2DecError as error:
        outcome = error.cause
    assert re.match(r"5 steps$|(step \d, )?field ", outcome)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(tmp_path, encoding):
    path = tmp_path / FIXTURE.name
    path.write_bytes(TEXT.replace("\n", "\r\n").encode(encoding))
    assert read_lessons(path) == read_lessons(FIXTURE)


def test_a_folder_adds_lessons_in_order_and_may_replace_a_built_in_one(tmp_path, monkeypatch):
    for name in ("b.toml", "a.TOML", "padding.toml"):
        (tmp_path / name).write_text(TEXT, "utf-8")
    for name in ("notes.txt", "._b.toml", "enc2dec.toml"):
        (tmp_path / name).write_text("no lesson")
    monkeypatch.setenv(VARIABLE, str(tmp_path))
    assert list(offered().lessons) == [*BUILT_IN, "a", "b"]
    assert offered().lessons["padding"].title == "A fixture"


def test_visitors_are_not_told_the_folder_of_a_lesson_that_broke_later(tmp_path, monkeypatch):
    (tmp_path / "mine.toml").write_text("version = 9")
    monkeypatch.setenv(VARIABLE, str(tmp_path))
    assert str(offered().error).startswith("mine.toml, line 1: field version")
    assert list(offered().lessons) == list(BUILT_IN)


def test_the_command_refuses_a_broken_lesson_before_it_serves(cli, tmp_path):
    status, _, err = cli("app", "--no-browser", "--lessons", tmp_path)
    assert (status, "0 lesson files" in " ".join(err.split())) == (2, True)
    (tmp_path / "mine.toml").write_text(TEXT.replace('"home"', '"hom"'), "utf-8")
    status, _, err = cli("app", "--no-browser", "--lessons", tmp_path)
    assert (status, "step 4, field page" in " ".join(err.split())) == (2, True)


def test_the_manual_lists_every_figure_and_question_and_its_example_opens():
    text = (ROOT / "docs/lessons.md").read_text("utf-8")
    assert [name for name in (*FIGURES, *KINDS) if f"`{name}`" not in text] == []
    assert parse_lesson(re.search(r"```toml\n(.*?)```", text, re.DOTALL)[1], "docs").steps


def test_the_plan_goes_through_every_step_in_order():
    text = (ROOT / "docs/teaching.md").read_text("utf-8").replace("`", "")
    minutes, titles = zip(*re.findall(r"(?m)^\| (\d+) \| ([^|]+) \|", text), strict=True)
    lessons = offered().lessons
    assert list(titles) == [step.title for name in BUILT_IN for step in lessons[name].steps]
    assert list(minutes) == sorted(set(minutes), key=int)
