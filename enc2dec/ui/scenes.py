"""Reading a scene off the visitor's session, and putting the session into one."""

import streamlit as st

from enc2dec.classroom.controls import CONTROLS
from enc2dec.classroom.scene import Scene, portable
from enc2dec.ui import benches
from enc2dec.ui.state import visitor


def capture() -> Scene:
    you, state = visitor(), st.session_state
    held = {name: state.get(name) for name in CONTROLS if name not in benches.NAMES}
    held |= benches.read()
    return Scene(
        page=state.get("page") or "home",
        settings=portable(you.config),
        pair=you.pair,
        line=you.line,
        controls={k: v for k, v in held.items() if v not in (None, CONTROLS[k].default)},
        lesson=state.get("lesson"),
        presenter=bool(state.get("presenter")),
    )


def enter(scene: Scene) -> None:
    """Call it from a widget's callback, since a widget that is drawn can no longer be set."""
    you, state = visitor(), st.session_state
    you.change(**{name: section for name, section in scene.config if name != "corpus"})
    state.update(lesson=scene.lesson, presenter=scene.presenter, go_to=scene.page, arriving=scene)
    for name, control in CONTROLS.items():
        value = scene.controls.get(name, control.default)
        if value is not None and name not in benches.NAMES:
            state[name] = value


def arrive() -> None:
    """The rest of `enter`, which has to wait until the scene's corpus is open."""
    you = visitor()
    if you.wish or (scene := st.session_state.pop("arriving", None)) is None:
        return
    if scene.pair:
        you.pair, you.line = scene.pair, None
    if scene.line:
        you.open_line(scene.line)
    benches.write(scene.controls)
