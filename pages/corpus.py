"""Load a corpus, look through it, and see how long its lines are."""

import numpy as np
import streamlit as st

from enc2dec.analysis.lengths import PERCENTILES
from enc2dec.charts.tables import pairs_view, table_view
from enc2dec.text import counted
from enc2dec.ui import controls, draw, snippet, state
from enc2dec.ui.corpus.attempts import ask_about_the_file
from enc2dec.ui.corpus.loading import load_panel
from enc2dec.ui.corpus.overview import Overview

PAGE_SIZE = 20

pipe = state.pipeline()
corpus, large = pipe.corpus, state.visitor().large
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
    whole, epoch, sample = None, None, state.visitor().sample
    if large:
        from enc2dec.ui.large import panels

        whole, epoch = panels.figures(large)
    sides = [pipe.side(name).ids.lengths for name in controls.SIDES]
    overview = whole or Overview.of(sides[0], sides[1], corpus.lines, corpus.notes)
    src = overview.sides["src"]
    size = counted(overview.pairs, "line" if corpus.monolingual else "pair")
    if sample:
        size = f"The whole corpus: {size}" if whole else f"A sample: {sample.label}"
    draw.takeaway(
        f"{size}{', with no translation' * corpus.monolingual}. Half of the sources fit in "
        f"{counted(src.percentiles[50], 'token')}, and the longest takes {src.longest:,}."
    )
    if large:
        panels.status(large, whole, epoch)
    if overview.notes:
        title = f"How {'the sample' if sample and not whole else 'it'} was read"
        with st.expander(f"{title}: {counted(len(overview.notes), 'note')}", expanded=True):
            draw.notes(overview.notes)
    draw.chart(overview.histogram, "lengths", "Lengths in tokens")
    header = ["", "Tokens", *(f"{rank}% fit in" for rank in PERCENTILES), "Longest", "Line"]
    figures = [
        [
            controls.SIDES[name],
            s.total,
            *s.percentiles.values(),
            s.longest,
            {"line": s.longest_line},
        ]
        for name, s in overview.sides.items()
    ]
    draw.view(table_view(header, figures), "percentiles")
    if whole:
        panels.epoch_figures(epoch)

    search, pager = st.columns([3, 1])
    query = search.text_input(
        "Search both sides of the sample" if large else "Search both sides",
        max_chars=200,
        key="query",
        live=True,
        persist_state="session",
        on_change=lambda: st.session_state.update(corpus_page=1),
    )
    rows = corpus.search(query) if query else np.arange(len(corpus))
    index = large.index if large and not query else None
    pages = max(1, -(-len(index or rows) // PAGE_SIZE))
    page = controls.position("corpus_page", "page", 1, pages)
    turn = controls.bound("pager", page, lambda n: st.session_state.update(corpus_page=n))
    controls.show(pager.number_input, f"Page, of {pages:,}", min_value=1, max_value=pages, **turn)
    shown = slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE)
    if query:
        draw.say(f"Found in {counted(len(rows), 'pair')}{' of the sample' * bool(large)}.")
    elif large and not index:
        draw.say("These are the sample's pages. The file has no index yet to reach the others.")
    if large and index:
        found = large.take(index, range(len(index))[shown])
        draw.view(pairs_view(found, range(len(found))), "pairs")
    else:
        draw.view(pairs_view(corpus, rows[shown], query), "pairs")

empty = f"Pairs{' of the sample' * bool(large)} with an empty side"
draw.lines_behind(empty, corpus.lines[corpus.blank], "empty")
if large and whole:
    panels.show_code(large, list(PERCENTILES), with_epoch=bool(epoch))
else:
    snippet.show_code(
        "import numpy as np",
        "",
        "print(len(pipe.corpus))",
        "for side in ['src', 'trg']:",
        "    lengths = pipe.side(side).ids.lengths",
        f"    print(np.percentile(lengths, {list(PERCENTILES)}, method='inverted_cdf'), "
        "lengths.max())",
    )
