"""Reading a scene off the visitor's session, and putting the session into one."""

from functools import partial

import streamlit as st

from enc2dec.classroom.controls import CONTROLS
from enc2dec.classroom.link import repaired
from enc2dec.classroom.scene import Lack, Scene, Side, portable
from enc2dec.config import Config, CorpusSettings
from enc2dec.corpus import Corpus
from enc2dec.corpus.opening import open_corpus
from enc2dec.ui import benches, opening
from enc2dec.ui.state import is_local, visitor
from enc2dec.ui.wishes import Reader, Wish

SIDES: tuple[Side, ...] = ("src", "trg")
DIGEST_LENGTH = 12


def capture() -> Scene:
    you, state = visitor(), st.session_state
    held = {name: state.get(name) for name in CONTROLS if name not in benches.NAMES}
    held |= benches.read()
    by_line = you.line is not None and you.origin != "own"
    start = opening.start()
    files = {side: _file(you.pipe.config, side) or you.chosen.get(side) for side in SIDES}
    offered = {side: _file(start.pipe.config, side) or _name(side) for side in SIDES}
    saved = [side for side in SIDES if files[side] and files[side] == offered[side]]
    teachers = you.teachers if you.origin == "teacher" else None
    fields = {
        "page": state.get("page") or "home",
        "corpus": you.origin,
        "digest": teachers.digest[:DIGEST_LENGTH] if teachers else "",
        "settings": portable(you.pipe.config, with_dataset=you.origin == "dataset"),
        "saved_tokenizers": tuple(saved),
        "pair": None if by_line else you.pair,
        "line": you.line if by_line else None,
        "controls": {k: v for k, v in held.items() if v not in (None, CONTROLS[k].default)},
        "lesson": state.get("lesson"),
        "presenter": bool(state.get("presenter")),
    }
    scene, too_large = repaired(fields, {})  # a page takes longer texts than a scene does
    own: dict[Lack, bool] = {
        "tokenizer": any(files[s] for s in SIDES if s not in saved),
        "upload": benches.has_upload(),
        "text": bool(too_large),
    }
    lacks = tuple(what for what, found in own.items() if found)
    return scene.replace(left_behind=lacks) if lacks else scene


def enter(scene: Scene) -> list[str]:
    """Call it before any widget is drawn, as from a callback. Returns what could not be had."""
    you, state, start = visitor(), st.session_state, opening.start().pipe.config
    described, corpus, remark = _corpus(scene)
    sides = [side for side in scene.saved_tokenizers if _file(start, side) or _name(side)]
    files = {f"{side}_file": _file(start, side) for side in sides} | {"shared": False}
    config = scene.config.replace(corpus=described, tokenizer=files if sides else {})
    chosen: dict[str, str] = {
        side: name for side in sides if (name := _name(side)) and name in you.brought
    }
    you.wish, you.error = Wish(config, corpus, chosen), None

    if remark:  # the same number would be another pair
        scene = scene.replace(line=None)
    state.update(lesson=scene.lesson, presenter=scene.presenter, go_to=scene.page, arriving=scene)
    for name, control in CONTROLS.items():
        value = scene.controls.get(name, control.default)
        if value is not None and name not in benches.NAMES:
            state[name] = value
    lacking = len(sides) < len(scene.saved_tokenizers)
    return [*filter(None, [remark]), *[_NO_TOKENIZER] * lacking]


def arrive() -> None:
    """The rest of `enter`, which has to wait until the scene's corpus is open."""
    you = visitor()
    if you.wish or (scene := st.session_state.pop("arriving", None)) is None:
        return
    refusal, tokenizer = you.error, dict(scene.settings.get("tokenizer", {}))
    # How small a vocabulary may be depends on the corpus, so it could not be checked before.
    if refusal and "vocab_size" in refusal.remedy and tokenizer.pop("vocab_size", None):
        enter(scene.replace(settings={**scene.settings, "tokenizer": tokenizer}))
        notice = f"The usual vocab_size is used, since {refusal.cause}."
        st.session_state.notices = [*st.session_state.get("notices", ()), notice]
        st.rerun()
    if scene.pair:
        you.pair, you.line = scene.pair, None
    if scene.line:
        you.open_line(scene.line)
    you.error = refusal or you.error
    you.settle()  # which refuses a guest's pair if it is too long
    benches.write(scene.controls)


_NO_TOKENIZER = "This server was not started with the link's tokenizer, so one is trained instead."


def _corpus(scene: Scene) -> tuple[CorpusSettings, Corpus | Reader, str]:
    """The scene's corpus, or else the sample and the reason why."""
    you, reason = visitor(), ""
    match scene.corpus:
        case "current":
            return you.pipe.config.corpus, you.pipe.corpus, ""
        case "teacher" if you.teachers and you.teachers.digest.startswith(scene.digest):
            return you.opening_config.corpus, you.teachers, ""
        case "teacher":
            reason = "This server was not started on the corpus that the link was made with"
        case "dataset" if is_local():
            return scene.config.corpus, partial(open_corpus, scene.config.corpus), ""
        case "dataset":
            reason = f"This shared server does not download {scene.config.corpus.dataset}"
        case "own":
            reason = "The link was made with its sender's own corpus, which cannot travel in it"
    return CorpusSettings(), opening.SAMPLE, reason and f"{reason}. You see the built-in sample."


def _file(config: Config, side: str) -> str | None:
    return config.tokenizer.src_file if side == "src" else config.tokenizer.trg_file


def _name(side: str) -> str | None:
    """Guests know the teacher's tokenizer by a name, not by its path."""
    offered = opening.start().tokenizers
    return offered[side][0] if side in offered else None
