"""Which lessons a visitor has, and moving about in them. The moves are widgets' callbacks."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from enc2dec.classroom.lessons.records import Lesson
from enc2dec.classroom.lessons.shelf import offered
from enc2dec.classroom.scene import LessonPlace, Scene
from enc2dec.ui import scenes

UPLOADED = "upload:"
"""An uploaded lesson's name starts so, or a link to it might open a namesake for somebody else."""


def lessons() -> dict[str, Lesson]:
    own = st.session_state.get("own_lesson")
    return {**offered().lessons, **({own.name: own} if own else {})}


def go(place: LessonPlace) -> None:
    _enter(lessons()[place.name].steps[place.step].scene, place.replace(revealed=False))
    st.session_state.pop("lesson_answer", None)


def reveal(place: LessonPlace, shown: Mapping[str, Any], choice_key: str) -> None:
    st.session_state.lesson_answer = choice_key, st.session_state.get(choice_key)
    _enter(Scene(corpus="current", **shown), place.replace(revealed=True))


def close() -> None:
    st.session_state.lesson = None


def _enter(scene: Scene, place: LessonPlace) -> None:
    state = st.session_state
    state.update(lesson_move=state.get("lesson_move", 0) + 1, lesson_played=False)
    scenes.enter(scene.replace(lesson=place, presenter=bool(state.get("presenter"))))
