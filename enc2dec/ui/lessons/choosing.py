"""The Lessons menu: starting one, or trying a file of one's own."""

from dataclasses import replace

import streamlit as st

from enc2dec.classroom.lessons.reading import MAX_BYTES, parse_lesson
from enc2dec.classroom.lessons.shelf import offered
from enc2dec.classroom.scene import LessonPlace
from enc2dec.errors import Enc2DecError
from enc2dec.files import decode_document
from enc2dec.text import byte_size
from enc2dec.ui import draw
from enc2dec.ui.lessons import markup, moving

POPOVER = "toolbar_lessons"


def draw_menu() -> None:
    markup.style()
    with st.container(key="lesson_menu", gap="xsmall"):
        if refusal := st.session_state.get("lesson_refusal"):
            draw.say(f"Error: {refusal}", "error")
        if error := offered().error:
            draw.say(f"The teacher's lessons could not be read. {error}", "error")
        for number, lesson in enumerate(moving.lessons().values(), start=1):
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                # A button's label is Markdown, so a teacher's title stands beside it.
                st.button(f"Lesson {number}", on_click=_start, args=(lesson.name,))
                title = markup.paragraph(lesson.title, "name")
                st.html(title + markup.paragraph(lesson.summary, "small"))
        draw.say("A lesson keeps your corpus, and changes your settings as it goes.")
        st.file_uploader(
            "Try a lesson file of your own",
            key=_uploader(),
            on_change=_receive,
            max_upload_size=1,  # megabytes, the least that it can be told
        )


def _start(name: str) -> None:
    st.session_state.update({POPOVER: False, "lesson_refusal": None})
    moving.go(LessonPlace(name=name))


def _uploader() -> str:
    return f"lesson_file{st.session_state.get('lesson_uploads', 0)}"


def _receive() -> None:
    state = st.session_state
    if (file := state[_uploader()]) is None:
        return
    state.lesson_uploads = state.get("lesson_uploads", 0) + 1  # a new, empty uploader
    try:
        if file.size > MAX_BYTES:
            cause = f"the file is over the limit of {byte_size(MAX_BYTES)}"
            raise Enc2DecError(cause, "Check that it is a lesson's .toml file.", file.name)
        lesson = parse_lesson(decode_document(file.getvalue(), file.name), file.name)
    except Enc2DecError as error:
        state.lesson_refusal = error
    else:
        state.own_lesson = replace(lesson, name=moving.UPLOADED + lesson.name)
        _start(state.own_lesson.name)
