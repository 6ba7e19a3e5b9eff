"""The question that a file raised, with a preview of what each answer would give."""

from collections.abc import Callable, Sequence
from itertools import zip_longest

import streamlit as st

from enc2dec.charts.tables import table_view
from enc2dec.corpus.question import Answer, Unclear
from enc2dec.ui import draw

LISTED = 50
_EXCERPT = 70
_NOUNS = {"columns": "Column", "member": "File", "sheet": "Sheet", "file_format": "Format"}


def picker(
    question: Unclear,
    on_answer: Callable[[dict[str, str]], None],
    on_cancel: Callable[[], None] | None = None,
) -> None:
    """`on_answer` gets the settings to change, by name."""
    noun = _NOUNS.get(question.option, "Encoding")
    draw.takeaway(f"{question.path}: {question.cause}.")
    left, right, buttons = st.columns([1, 1, 1.1], vertical_alignment="bottom")
    answers = question.answers
    with left:
        if question.option == "columns":
            first, second = _wordiest(answers)
            chosen = {"Source": _choose("Source", question, first)}
        else:
            chosen = {noun: _choose(noun, question, 0)}
    with right:
        if question.option == "columns":
            chosen["Target"] = _choose("Target", question, second)
        elif question.option == "member":
            chosen["Target"] = _choose("Target file, if there are two", question, None)
    picked = {title: answer for title, answer in chosen.items() if answer}
    values = [answer.value for answer in picked.values()]
    changes = {question.option: ",".join(values)}
    if question.option == "columns":
        changes = dict(zip(("src", "trg"), values, strict=True))
    with buttons, st.container(horizontal=True):
        same = len(set(values)) < len(values)
        st.button("Read", on_click=on_answer, args=(changes,), type="primary", disabled=same)
        if on_cancel:
            st.button("Cancel", on_click=on_cancel)

    previews = [[_short(text) for text in answer.preview] for answer in picked.values()]
    header = list(picked) if question.option == "columns" else [a.label for a in picked.values()]
    draw.view(table_view(header, zip_longest(*previews, fillvalue="")), "picker_preview")
    draw.say("What there is to choose from", "name")
    rows = [(a.label, *map(_short, (*a.preview, "", "")[:2])) for a in answers[:LISTED]]
    draw.view(table_view([noun, "Begins with", "Then"], rows), "picker_answers")
    if len(answers) > LISTED:
        draw.say(f"These are the first {LISTED} of {len(answers):,}.")


def _choose(label: str, question: Unclear, start: int | None) -> Answer | None:
    labels = [answer.label for answer in question.answers]
    # No key: the options are part of the widget's identity, so each question starts afresh.
    found = st.selectbox(label, labels, start, placeholder="none")
    return None if found is None else question.answers[labels.index(found)]


def _wordiest(answers: Sequence[Answer]) -> tuple[int, int]:
    """Only a starting point: the two columns that look most like sentences, in any script."""

    def words(index: int) -> int:
        return sum(c == " " or not c.isascii() for text in answers[index].preview for c in text)

    best = sorted(range(len(answers)), key=words, reverse=True)[:2]
    return min(best), max(best)


def _short(text: str) -> str:
    return text[:_EXCERPT] + "…" * (len(text) > _EXCERPT)
