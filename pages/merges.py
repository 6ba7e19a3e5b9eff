"""BPE training, replayed: which merges are made, and how a real trainer finds them."""

import streamlit as st

from enc2dec.analysis.lazy_run import record_run
from enc2dec.charts.merges import merges_view
from enc2dec.charts.trainer import trainer_view
from enc2dec.text import counted
from enc2dec.ui import controls, draw, snippet, state
from enc2dec.ui.tokenizing import replays

MAX_WORDS_TEXT, MAX_TRAINING_TEXT = 300, 600
OPENING_TEXT = "she sells sea shells by the sea shore, and the shells she sells are sea shells"
TINY_TEXT = "low low low lower lowest new new newer newest wider widest"

you = state.visitor()


def text_box(label: str, key: str, limit: int, value: str = "", placeholder: str = "") -> str:
    return st.text_input(
        label, value, limit, key, placeholder=placeholder, live=True, persist_state="session"
    )


def merges_tab() -> None:
    sources = ["Corpus", "Textbook", "Your text"]
    with st.container(horizontal=True):
        source = st.segmented_control(
            "Train on",
            sources,
            default="Corpus",
            required=True,
            key="merges_source",
            persist_state="session",
        )
        name, example = "src", ""
        if source == "Corpus":
            with st.container(width=160):
                name = controls.side_picker()
            pipe = you.pipe if replays.has_merges(you.pipe.side(name).tok) else you.sample_pipe
            replay = replays.of_corpus(pipe, name)
            example = replays.typical_line(pipe, name)[:MAX_WORDS_TEXT]
        elif source == "Textbook":
            replay = replays.of_text(replays.TEXTBOOK, you.pipe.config.tokenizer)
        else:
            typed = text_box("Text to train on", "merges_training", MAX_TRAINING_TEXT, OPENING_TEXT)
            replay = replays.of_text([typed], you.pipe.config.tokenizer)
        hint = example or "The words that were trained on"
        text = text_box("Your words", "merges_text", MAX_WORDS_TEXT, placeholder=hint)

    def ask(step: int) -> None:
        st.session_state.merges_tie = (replay.history.data["run"], step)

    run, step = st.session_state.get("merges_tie", (None, None))
    ties = replay.ties(step if run == replay.history.data["run"] else None)
    words = replay.words(text if text.strip() else example)
    stand_in = source == "Corpus" and pipe is not you.pipe
    why = "Your tokenizer has no list of merges, so this is the built-in sample's run. "
    draw.takeaway(why * stand_in + replay.takeaway)
    start = st.session_state.get("merges_start", 0)
    player = merges_view(replay.history, words, name, ties, replay.byte_level, start)
    draw.view(player, "merges", on_pick=ask)
    if source != "Corpus":
        snippet.show_script(*replay.code)
    elif stand_in:
        snippet.show_script(*snippet.pipeline_code(pipe.config), *replay.code)
    else:
        draw.notes(replay.tok.notes)
        snippet.show_code(*replay.code)


def trainer_tab() -> None:
    text = text_box("A tiny text to train on", "trainer_text", MAX_WORDS_TEXT, TINY_TEXT)
    run = record_run(text)
    end = run.frames[-1]
    draw.takeaway(
        f"To make {counted(len(run.merges), 'merge')}, this trainer reads "
        f"{counted(end.visits, 'place')} in the words. A naive one, which recounts after every "
        f"merge, reads {end.naive_visits:,}."
    )
    draw.view(trainer_view(run), "trainer")
    snippet.show_script(
        "from enc2dec import record_run",
        "",
        f"run = record_run({text!r})",
        "print(len(run.merges), run.frames[-1].visits, run.frames[-1].naive_visits)",
    )


draw.heading(
    "Merges",
    "Byte-pair encoding (BPE) starts from characters, and keeps joining the most frequent pair.",
)
tabs = {"Step by step": merges_tab, "Inside the trainer": trainer_tab}
boxes = st.tabs(list(tabs), key="merges_tab", on_change="rerun")
for box, fill in zip(boxes, tabs.values(), strict=True):
    if box.open:
        with box:
            fill()
