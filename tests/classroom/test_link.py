import base64
import json
import random
import zlib
from pathlib import Path
from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st

from enc2dec import Config, Enc2DecError
from enc2dec.classroom.controls import CONTROLS
from enc2dec.classroom.link import MAX_LENGTH, read_link, shortened, write_link
from enc2dec.classroom.scene import BASE, OF_ONE_MACHINE, LessonPlace, Page, Scene, portable
from enc2dec.config.base import PathText

FIXTURE = Path(__file__).parent.parent / "fixtures" / "link-v1.json"
SETTINGS = [(name, key) for name, section in BASE for key in type(section).model_fields]
ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=4), inner, max_size=2)
    ),
    max_leaves=4,
)


def link_of(values):
    text = values if isinstance(values, bytes) else json.dumps(values).encode()
    return "1." + base64.urlsafe_b64encode(zlib.compress(text)).decode().rstrip("=")


@given(st.sampled_from(get_args(Page)), st.text(), st.text(), st.integers(0, 2**53 - 1))
def test_a_link_gives_back_its_scene(page, src, typed, seed):
    scene = Scene(
        page=page,
        pair=(src, "$3 <s> &amp; 100%"),
        settings={"batching": {"seed": seed, "batch_size": None}},
        controls={"tokens_text": typed, "lab_settings": {"keep": 0.25, "pad_to": None}},
        lesson=LessonPlace(name=typed[:9], step=3, seed=seed, revealed=True),
    )
    assert read_link(write_link(scene)) == (scene, [])


def test_a_stored_link_still_opens():
    stored = json.loads(FIXTURE.read_text(encoding="utf-8"))
    scene, repairs = read_link(stored["link"])
    assert not repairs
    assert scene.model_dump(mode="json", exclude_defaults=True) == stored["scene"]
    assert scene.config == Config(**stored["config"])


def test_every_cut_and_every_changed_letter_is_noticed():
    scene = Scene(page="padding", pair=("a b", "c"), settings={"batching": {"seed": 12345}})
    link = write_link(scene)
    for at in range(len(link) - 1):  # the last letter may hold spare bits
        for damaged in (link[:at], link[:at] + "AB"[link[at] == "A"] + link[at + 1 :]):
            try:
                assert read_link(damaged) == (scene, [])
            except Enc2DecError as error:
                assert "damaged" in str(error)  # noqa: PT017 - either outcome is right
    assert read_link(f"{link}).") == (scene, [])


@pytest.mark.parametrize(
    ("link", "words"),
    [
        ("2.abc", "format version 2"),
        (link_of(b" " * 2**21 + b"{}"), "damaged"),
        (link_of(b"[" * 10**5), "damaged"),
        (link_of(b'{"pair": ["\\ud800", ""]}'), "damaged"),
        (link_of([]), "damaged"),
    ],
)
def test_what_is_no_link_is_refused(link, words):
    with pytest.raises(Enc2DecError, match=words):
        read_link(link)


def test_a_wrong_value_gives_way_and_the_rest_stays():
    values = {
        "page": "padding",
        "line": -1,
        "settings": {"batching": {"seed": 7, "src_max": 0}, "model": {"d_ff": 9000}, "self": {}},
        "controls": {"side": "left", "tokens_text": "kept"},
    }
    scene, repairs = read_link(link_of(values), {("model", "d_ff"): 8000})
    kept = {"settings": {"batching": {"seed": 7}, "model": {}}, "controls": {"tokens_text": "kept"}}
    assert scene == Scene(page="padding", **kept)
    for name in ("line", "src_max", "d_ff", "self", "side"):
        assert sum(name in repair for repair in repairs) == 1


def test_no_path_or_code_travels():
    paths = [
        (name, key)
        for name, key in SETTINGS
        if PathText in get_args(type(getattr(BASE, name)).model_fields[key].annotation)
    ]
    assert len(paths) >= 6
    for name, key in [*paths, ("blocks", "text_source"), ("corpus", "member")]:
        assert key in OF_ONE_MACHINE[name]
        scene, repairs = read_link(link_of({"settings": {name: {key: "os:system"}}}))
        assert (scene.config, len(repairs)) == (BASE, 1)
    mine = BASE.replace(corpus={"paths": ["/srv/a.tsv"]}, tokenizer={"src_file": "/srv/t.json"})
    assert portable(mine) == {}


def test_a_long_text_stays_behind():
    noise = random.Random(0).randbytes(9000).hex()
    scene = shortened(Scene(pair=("a", "b"), controls={"check_text": noise, "query": "sun"}))
    assert len(write_link(scene)) <= MAX_LENGTH
    assert scene == Scene(pair=("a", "b"), controls={"query": "sun"}, left_behind=["text"])


@given(
    st.dictionaries(st.sampled_from([*Scene.model_fields, "self", "a.b"]), ANYTHING, max_size=2),
    st.dictionaries(st.sampled_from(SETTINGS), ANYTHING, max_size=2),
    st.dictionaries(st.sampled_from([*CONTROLS, ""]), ANYTHING, max_size=2),
)
def test_any_values_give_a_scene_or_a_plain_error(fields, settings, controls):
    sections = {name: {key: value} for (name, key), value in settings.items()}
    try:
        scene, _ = read_link(link_of({"settings": sections, "controls": controls} | fields))
    except Enc2DecError:
        return
    assert read_link(write_link(scene)) == (scene, [])
