"""The ledger of what is lost, down to the lines."""

from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from enc2dec.charts.limits import LISTED, entry_csv, entry_view, ledger_view
from enc2dec.pipeline import Pipeline
from enc2dec.planning.summary import name_limits
from enc2dec.text import counted
from enc2dec.ui import draw, snippet
from enc2dec.ui.memory.panel import working


def tab(pipe: Pipeline) -> None:
    def choose(entry: Any) -> None:
        st.session_state.ledger_entry = entry

    shown, unit = _with_losses(pipe), pipe.sequences.unit
    with working(pipe, "Counting what each mode loses"):
        ledger, settings = shown.ledger(), shown.config.batching
    if not ledger.entries:
        draw.takeaway("Nothing is lost under any mode. Tighten a limit to see what would be.")
        return
    lead = ""
    if shown is not pipe:
        lead = f"You have no limits, so suppose {name_limits(settings)}. "
    draw.takeaway(
        f"{lead}Cutting loses {counted(ledger.tokens_lost('cut'), 'token')} of "
        f"{ledger.total_tokens:,}, and dropping loses {ledger.tokens_lost('drop'):,}."
    )
    wanted = st.session_state.get("ledger_entry")
    opened = max(
        ledger.entries,
        key=lambda e: ([e.mode, e.cause] == wanted, e.mode == settings.overflow, len(e.lines)),
    )
    draw.view(ledger_view(ledger, opened, unit), "ledger", choose)
    with st.container(horizontal=True, vertical_alignment="center"):
        most = f", of which {LISTED} lose the most" * (len(opened.lines) > LISTED)
        title = f"{opened.mode}, over {opened.cause}: {counted(len(opened.lines), unit)}{most}"
        draw.say(title, "name")
        csv = partial(entry_csv, opened)  # made only when it is asked for
        st.download_button("All as CSV", csv, "lost.csv", on_click="ignore", type="tertiary")
    draw.view(entry_view(opened, shown), "ledger_lines")


def below(pipe: Pipeline) -> None:
    snippet.show_code(
        "ledger = pipe.ledger()",
        "print(ledger.total_tokens, ledger.tokens_lost('cut'), ledger.tokens_lost('drop'))",
        "for e in ledger.entries:",
        "    print(e.mode, e.cause, len(e.lines), e.src_tokens.sum(), e.trg_tokens.sum(), e.ends)",
        config=_with_losses(pipe).config,
    )


def _with_losses(pipe: Pipeline) -> Pipeline:
    """With no limits there is nothing to list, so the 95th percentiles stand in for them."""
    settings, sequences = pipe.config.batching, pipe.sequences
    if settings.src_max or settings.trg_max or len(pipe.plan().losses.over_budget):
        return pipe
    sides = {"src_max": sequences.src_cells, "trg_max": sequences.trg_cells}
    usable = ~sequences.empty
    return pipe.replace(
        batching={k: max(2, int(np.percentile(v[usable], 95))) for k, v in sides.items()}
    )
