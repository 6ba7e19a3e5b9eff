"""What a vocabulary covers, what falls out of it, and what another size would do."""

import numpy as np
import streamlit as st

from enc2dec.analysis.coverage import HOLD_OUT_EVERY
from enc2dec.charts.tables import fallen_view
from enc2dec.charts.vocabulary import counts_figure, coverage_figure
from enc2dec.text import counted, percent
from enc2dec.tokenization.bpe.tokenizer import BpeTokenizer
from enc2dec.tokenization.lookup import LookupTokenizer
from enc2dec.ui import controls, draw, snippet, state
from enc2dec.ui.tokenizing import sweep_tabs
from enc2dec.ui.work import background

pipe = state.pipeline()
draw.heading(
    "Vocabulary",
    "A few words make up most of a text, and the rest never run out. Try another size.",
)


def coverage_tab() -> None:
    background.stop()
    message, picker = st.columns([4, 1.2], vertical_alignment="center")
    with picker:
        name = controls.side_picker()
    side, coverage = pipe.side(name), pipe.coverage(name)
    tok, rate = side.tok, coverage.held_out_unk_rate
    unit = "character" if tok.kind == "char" else "word"

    story = []
    if rate is None:
        story.append(f"With under {HOLD_OUT_EVERY} lines, none can be held out.")
    else:
        story.append(
            f"With {len(tok):,} ids for whole {unit}s, "
            f"{percent(rate)} of the {unit}s in held-out text are <unk>."
        )
    fallen = percent(coverage.fallen_share)
    if isinstance(tok, LookupTokenizer):
        story.append(f"In the corpus itself, <unk> takes {fallen}.")
    elif isinstance(tok, BpeTokenizer) and tok.rules.alphabet != "characters":
        story.append(f"Your BPE has no <unk>: it splits {fallen} of the corpus's words instead.")
    else:
        story.append(f"Under your tokenizer, {fallen} of the corpus's words are split or <unk>.")
    with message:
        draw.takeaway(" ".join(story))

    left, right = st.columns([3, 2], gap="medium")
    with left:
        draw.say("Coverage against size", "name")
        draw.chart(
            coverage_figure(coverage, len(tok), name, unit), "coverage", "Coverage against size"
        )
    with right:
        draw.say("The most frequent tokens", "name")
        draw.chart(counts_figure(coverage, tok, name), "counts", "The most frequent tokens")

    draw.say(
        f"{coverage.fallen_words:,} of {counted(coverage.distinct_words, f'distinct {unit}')} "
        "have no token of their own",
        "name",
    )
    if coverage.fallen:
        draw.view(fallen_view(coverage.fallen, pipe.corpus, tok, name), "fallen")
    if len(coverage.fallen) < coverage.fallen_words:
        draw.say(f"These are the {len(coverage.fallen)} most frequent.")
    draw.say(
        f"For the held-out figures, one line in {HOLD_OUT_EVERY} is set aside "
        f"and a whole-{unit} vocabulary is built from the others."
        + " The vocabulary is shared, so both sides are counted."
        * pipe.config.tokenizer.shared
    )
    draw.notes(tok.notes)
    draw.lines_behind(
        "Pairs with an unknown token", pipe.corpus.lines[np.unique(side.unknown_rows)], "unknown"
    )
    snippet.show_code(
        f"coverage = pipe.coverage({name!r})",
        f"print(len(pipe.{name}_tok), coverage.fallen_words, coverage.distinct_words)",
        "print(f'{coverage.fallen_share:.2%}')",
        *(["print(f'{coverage.held_out_unk_rate:.2%}')"] if rate is not None else []),
    )


covers, sizes, sharing = st.tabs(
    ["Coverage", "Choose a size", "Shared or separate"], key="vocabulary_tab", on_change="rerun"
)
if sizes.open:
    with sizes:
        sweep_tabs.size_tab(pipe)
elif sharing.open:
    with sharing:
        sweep_tabs.sharing_tab(pipe)
else:
    with covers:
        coverage_tab()
