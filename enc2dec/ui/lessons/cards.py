"""The card above the page: where one is in a lesson, and what to do there."""

import json

import streamlit as st

from enc2dec.classroom.lessons.figures import Screen, fill, named_in
from enc2dec.classroom.lessons.records import Lesson, Step
from enc2dec.classroom.scene import LessonPlace
from enc2dec.text import counted, quoted
from enc2dec.ui import benches, scenes
from enc2dec.ui.browser import source
from enc2dec.ui.lessons import markup, moving
from enc2dec.ui.lessons.asking import draw_question
from enc2dec.ui.state import visitor


def draw_card(place: LessonPlace) -> None:
    lessons, you = moving.lessons(), visitor()
    _repair(place, lessons.get(place.name))
    lesson = lessons[place.name]
    step = lesson.steps[place.step]
    screen = _screen(step)
    done = bool(screen and step.done and step.done.met(step.scene, screen))

    markup.style()
    here = screen and screen.scene.page == step.scene.page and not screen.played
    _script(step.done.played if step.done and here else 0)
    with st.container(key="lesson_bar", horizontal=True, vertical_alignment="center", gap="xsmall"):
        where = f"{lesson.title}, step {place.step + 1} of {len(lesson.steps)}"
        where += f", seed {place.seed}" * bool(step.question)
        st.html(markup.paragraph(f"{where}. Corpus: {you.pipe.corpus.name}", "place", step.title))
        urge = place.revealed if step.question else done or not step.done
        _buttons(place, lesson, list(lessons), urge)
    if step.question:
        draw_question(step.question, place, fill(step.text, screen))
    else:
        st.html(markup.paragraph(fill(step.text, screen), "say") + _task(step, screen, done))


def _screen(step: Step) -> Screen | None:
    you = visitor()
    # While a wish is waiting, the page still shows the step before, and no figure would be true.
    if you.wish or not (step.task or named_in(step.text)):
        return None
    trained = bool(step.done and step.done.trained and benches.lab_is_trained())
    return Screen(you.pipe, scenes.capture(), st.session_state.get("lesson_played", False), trained)


def _script(awaited: int) -> None:
    state = st.session_state
    mount = st.components.v2.component("enc2dec_card", js=source("elements.js", "card.js"))
    mount(
        key="lesson_script",
        data=json.dumps({"move": state.get("lesson_move", 0), "awaited": awaited}).encode(),
        on_played_change=lambda: state.update(lesson_played=True),
    )


def _task(step: Step, screen: Screen | None, done: bool) -> str:
    if done:
        return markup.paragraph(fill(step.then, screen), "done", "✓ Done.")
    if screen and screen.scene.page != step.scene.page:
        return markup.paragraph("This step is on another page. Reset goes back to it.", "task")
    # A player and Train stay on the projector. Any other control has to be brought back first.
    in_sight = step.done and (step.done.played or step.done.trained)
    kind = "task" if in_sight else "task e2d-at-controls"
    return markup.paragraph(fill(step.task, screen), kind, "Try it:")


def _buttons(place: LessonPlace, lesson: Lesson, names: list[str], urge: bool) -> None:
    st.button("Close", "lesson_close", on_click=moving.close, type="tertiary")
    st.button("Reset", "lesson_reset", on_click=moving.go, args=(place,), type="tertiary")
    back = place.replace(step=max(0, place.step - 1))
    st.button("Back", "lesson_back", on_click=moving.go, args=(back,), disabled=not place.step)

    if place.step + 1 < len(lesson.steps):
        label, onward = "Next", place.replace(step=place.step + 1)
    elif later := names[names.index(place.name) + 1 :]:
        label, onward = "Next lesson", LessonPlace(name=later[0])
    else:
        label, onward = "Finish", None
    st.button(
        label,
        "lesson_next",
        on_click=lambda: moving.go(onward) if onward else moving.close(),
        type="primary" if urge else "secondary",
    )


def _repair(place: LessonPlace, lesson: Lesson | None) -> None:
    """A link can name any lesson and any step. If there is none such, say so and start over."""
    if lesson is None:
        name = quoted(place.name.removeprefix(moving.UPLOADED))
        notice = f"The link's lesson, {name}, is not on this server. Choose one under Lessons."
        if place.name.startswith(moving.UPLOADED):
            notice = f"The link's lesson, {name}, was uploaded, so it could not travel with it."
        st.session_state.lesson = None
    elif place.step >= len(lesson.steps):
        notice = (
            f"The link names step {place.step + 1:,} of a lesson with "
            f"{counted(len(lesson.steps), 'step')}, so this is its first. Reset sets it up."
        )
        st.session_state.lesson = place.replace(step=0, revealed=False)
    else:
        return
    st.session_state.notices = [*st.session_state.get("notices", ()), notice]
    st.rerun()
