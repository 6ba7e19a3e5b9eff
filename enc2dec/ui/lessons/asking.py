"""A question on the card: predict, then reveal."""

from functools import partial

import streamlit as st

from enc2dec.classroom.questions import KINDS, ask
from enc2dec.classroom.questions.records import Question
from enc2dec.classroom.scene import LessonPlace
from enc2dec.errors import Enc2DecError
from enc2dec.ui.lessons import markup, moving
from enc2dec.ui.state import visitor
from enc2dec.ui.work import cache

SEEDS = 1_000_000
UNRELATED = "Until the reveal, the page below shows another example."


def draw_question(kind: str, place: LessonPlace, text: str) -> None:
    try:
        question = _question(kind, place.seed)
    except Enc2DecError as error:
        st.html(markup.paragraph(f"Error: {error}", "error"))
        return
    if question is None:
        waiting = "The question comes when its tokenizer is ready."
        changed = "This question needs the step's own tokenizer. Reset brings it back."
        st.html(markup.paragraph(waiting if visitor().wish else changed, "task"))
        return

    # The verdict needs the room that the step's own text took.
    prompt = question.prompt if place.revealed else f"{text} {question.prompt}".strip()
    unrelated = not (place.revealed or KINDS[kind].needs_page)
    aside = markup.paragraph(UNRELATED, "aside") * unrelated
    st.html(markup.paragraph(prompt, "say") + markup.givens(question.given) + aside)
    key = f"lesson_choice_{kind}_{place.seed}"
    with st.container(key="lesson_answers", horizontal=True, vertical_alignment="center"):
        if place.revealed:
            answered, chosen = st.session_state.get("lesson_answer", ("", None))
            st.html(_verdict(question, chosen if answered == key else None))
            another = place.replace(seed=(place.seed + 1) % SEEDS)
            st.button("Another question", "lesson_another", on_click=moving.go, args=(another,))
            return
        st.radio(
            "Your prediction",
            range(len(question.choices)),
            None,
            lambda at: markup.as_code(question.choices[at].text),
            key,
            horizontal=True,
            label_visibility="collapsed",
            width="stretch",
        )
        reveal = partial(moving.reveal, place, question.shown, key)
        st.button("Reveal", "lesson_reveal", on_click=reveal, type="primary")


def _question(kind: str, seed: int) -> Question | None:
    """None if it would mean training a tokenizer, which is work for a job and not for a card."""
    you = visitor()
    key = (kind, seed, you.pipe.corpus.digest)
    if cache.questions.find(key) is None:
        wanted = KINDS[kind].waiting.config.tokenizer
        if you.wish or you.chosen or you.pipe.config.tokenizer != wanted:
            return None
    return cache.questions.get(key, partial(ask, kind, seed, you.pipe))


def _verdict(question: Question, chosen: int | None) -> str:
    choice = None if chosen is None else question.choices[chosen]
    lead = "✓ Right:" if choice == question.answer else "The answer:"
    answer = markup.paragraph(question.explanation, "right", lead, question.answer.text)
    if choice is None or choice == question.answer:
        return answer
    return markup.paragraph(choice.misconception, "wrong", "✗ Not", choice.text) + answer
