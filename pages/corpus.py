"""Load a corpus, look through it, and see how long its lines are."""

import numpy as np
import streamlit as st

from enc2dec.analysis.lengths import PERCENTILES, summarise_lengths
from enc2dec.charts.lengths import lengths_figure
from enc2dec.charts.tables import pairs_view, table_view
from enc2dec.text import counted
from enc2dec.ui import controls, draw, snippet, state
from enc2dec.ui.attempts import ask_about_the_file
from enc2dec.ui.loading import load_panel

PAGE_SIZE = 20

pipe = state.pipeline()
corpus = pipe.corpus
draw.heading(
    "Corpus",
    "Most lines are short and a few are very long. That tail is what padding and memory pay for.",
)
picture, panel = st.columns([2.1, 1], gap="medium")
with panel:
    load_panel()

with picture:
    if ask_about_the_file():
        st.stop()
    lengths = {name: pipe.side(name).ids.lengths for name in controls.SIDES}
    summaries = {name: summarise_lengths(lengths[name], corpus.lines) for name in lengths}
    src = summaries["src"]
    size = counted(len(corpus), "line" if corpus.monolingual else "pair")
    draw.takeaway(
        f"{size}{', with no translation' * corpus.monolingual}. Half of the sources fit in "
        f"{counted(src.percentiles[50], 'token')}, and the longest takes {src.longest:,}."
    )
    if corpus.notes:
        with st.expander(f"How it was read: {counted(len(corpus.notes), 'note')}", expanded=True):
            draw.notes(corpus.notes)
    draw.chart(lengths_figure(lengths["src"], lengths["trg"]), "lengths", "Lengths in tokens")
    header = ["", "Tokens", *(f"{rank}% fit in" for rank in PERCENTILES), "Longest", "Line"]
    figures = [
        [
            controls.SIDES[name],
            s.total,
            *s.percentiles.values(),
            s.longest,
            {"line": s.longest_line},
        ]
        for name, s in summaries.items()
    ]
    draw.view(table_view(header, figures), "percentiles")

    search, pager = st.columns([3, 1])
    query = search.text_input(
        "Search both sides",
        max_chars=200,
        key="query",
        live=True,
        persist_state="session",
        on_change=lambda: st.session_state.update(corpus_page=1),
    )
    rows = corpus.search(query) if query else np.arange(len(corpus))
    pages = max(1, -(-len(rows) // PAGE_SIZE))
    page = min(st.session_state.get("corpus_page", 1), pages)
    turn = controls.bound("pager", page, lambda n: st.session_state.update(corpus_page=n))
    controls.show(pager.number_input, f"Page, of {pages:,}", min_value=1, max_value=pages, **turn)
    if query:
        draw.say(f"Found in {counted(len(rows), 'pair')}.")
    draw.view(pairs_view(corpus, rows[(page - 1) * PAGE_SIZE :][:PAGE_SIZE], query), "pairs")

draw.lines_behind("Pairs with an empty side", corpus.lines[corpus.blank], "empty")
snippet.show_code(
    "import numpy as np",
    "",
    "print(len(pipe.corpus))",
    "for side in ['src', 'trg']:",
    "    lengths = pipe.side(side).ids.lengths",
    f"    print(np.percentile(lengths, {list(PERCENTILES)}, method='inverted_cdf'), lengths.max())",
)
