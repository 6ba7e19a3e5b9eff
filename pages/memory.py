"""What a length limit loses, and what it saves."""

from typing import get_args

import streamlit as st

from enc2dec.analysis.limits import LimitCost, limit_cost
from enc2dec.charts.lengths import lengths_figure
from enc2dec.charts.memory import memory_view, moments_view, tradeoff_figure
from enc2dec.charts.padding import batch_view
from enc2dec.config import Overflow
from enc2dec.memory import PRESETS
from enc2dec.text import byte_size, percent
from enc2dec.ui import controls, draw, snippet, state

DOCUMENT_TOKENS = 512
ABOUT_OVERFLOW = (
    "cut: slice the row, end marker and all. cut-keep-end: slice it, but keep the end marker. "
    "drop: leave the pair out."
)

you = state.visitor()
pipe = you.pipe
settings, sequences = pipe.config.batching, pipe.sequences
draw.heading(
    "Truncation and memory",
    "The one worst batch decides how much memory a run needs. A length limit trades data for room.",
)
picture, panel = st.columns([3.6, 1], gap="medium")

with panel:
    for name, lengths in {"src_max": sequences.src.lengths, "trg_max": sequences.trg_cells}.items():
        about = "The widest the tensor may be. For the target, that counts its marker."
        controls.optional_slider(
            name, "batching", name, controls.stops_to(int(lengths.max())), about
        )
    overflow = controls.setting("batching", "overflow")
    st.selectbox("Over a limit", get_args(Overflow), help=ABOUT_OVERFLOW, **overflow)
    st.toggle(
        "Join into documents",
        help=f"Neighbouring pairs become documents of up to {DOCUMENT_TOKENS} tokens.",
        **controls.bound(
            "documents",
            bool(you.config.batching.document_tokens),
            lambda on: you.change(batching={"document_tokens": DOCUMENT_TOKENS if on else None}),
        ),
    )
    controls.batch_size()
    preset = next((name for name, model in PRESETS.items() if model == you.config.model), None)
    model = controls.bound("model", preset, lambda name: you.change(model=PRESETS[name]))
    st.selectbox("Transformer", list(PRESETS), placeholder="from your settings", **model)
    suggestion = st.empty()

memory, tradeoff = pipe.memory(), pipe.tradeoff()
losses, worst = memory.plan.losses, memory[memory.worst]
now = limit_cost(sequences, settings, memory)
full = tradeoff.unlimited


def effect(cost: LimitCost) -> str:
    saved = tradeoff.saved(cost)
    change = f"{percent(abs(saved))} {'less' if saved >= 0 else 'more'} memory"
    return f"{change}, for {percent(cost.token_share)} of the tokens"


with picture:
    story = f"The worst batch needs about {byte_size(worst.peak_bytes)}"
    if settings.src_max or settings.trg_max:
        story += f": {effect(now)}."
    elif len(losses.over_budget):
        story += (
            f". The token budget sets that, and drops {percent(now.token_share)} of the tokens:"
            f" a limit of {settings.max_tokens} or less would cut those rows instead."
        )
    elif best := tradeoff.best(token_share=0.05):
        story += f". Limits of {best.src_max} would take {effect(best)}."
        limits = {"batching": {"src_max": best.src_max, "trg_max": best.trg_max}}
        suggestion.button(
            f"Try limits of {best.src_max}",
            on_click=you.change,
            kwargs=limits,
            type="primary",
            width="stretch",
        )
    else:
        story += ". Move a limit to see what it saves."
    draw.takeaway(story)

    gone = len(losses.dropped) + len(losses.over_budget)
    unit = "documents" if settings.document_tokens else "pairs"
    draw.tiles(
        {
            f"{unit} cut or left out": f"{len(losses.cut) + gone:,}",
            "tokens lost": f"{losses.src_tokens + losses.trg_tokens:,}",
            "<end>s lost": f"{len(losses.no_end) + gone:,}",
            "saved (estimate)": byte_size(max(0, full.peak_bytes - worst.peak_bytes)),
        }
    )
    draw.view(memory_view({"No limits": full, "Your limits": worst}), "memory_bars")
    left, right = st.columns(2)
    with left:
        figure = lengths_figure(
            sequences.src.lengths[~sequences.empty],
            sequences.trg_cells[~sequences.empty],
            unit="cells",
            src_max=settings.src_max,
            trg_max=settings.trg_max,
            max_tokens=settings.max_tokens,
            height=300,
        )
        draw.chart(figure, "cut_lengths", "Lengths, and where the limits cut")
    with right:
        if max(map(tradeoff.saved, tradeoff.sweep)) >= 0.02:
            draw.chart(tradeoff_figure(tradeoff, now), "tradeoff", "Loss against saving")
        else:
            why = (
                "the token budget refills each batch" if settings.max_tokens else "weights dominate"
            )
            draw.notes([f"Here no limit down to the median length saves even 2%: {why}."])

draw.say(f"The worst batch is number {memory.worst:,}", "name")
draw.view(batch_view(pipe, memory.worst), "worst_batch")
draw.view(moments_view(worst), "moments")
draw.say(
    f"These estimates count live tensors on a CPU, for {pipe.spec.parameter_count:,} parameters in "
    "fp32 with Adam. A step peaks either at the loss, when all activations are alive, or at the "
    "update, when all gradients are. No limit can shrink the second."
)
draw.lines_behind("Cut", losses.cut, "cut")
draw.lines_behind("Without an end marker", losses.no_end, "no_end")
draw.lines_behind("Dropped", losses.dropped, "dropped")
draw.lines_behind("Wider than the token budget", losses.over_budget, "over_budget")
snippet.show_code(
    "memory = pipe.memory()",
    "print(memory.worst, memory[memory.worst])",
    "losses = pipe.plan().losses",
    "gone = len(losses.dropped) + len(losses.over_budget)",
    "print(len(losses.cut) + gone, len(losses.no_end) + gone)",
    "print(losses.src_tokens + losses.trg_tokens)",
)
