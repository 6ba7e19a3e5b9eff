"""The first tab: what a length limit loses, and what it saves."""

import streamlit as st

from enc2dec.analysis.limits import LimitCost, Tradeoff, limit_cost
from enc2dec.charts.lengths import lengths_figure
from enc2dec.charts.memory import memory_view, moments_view, tradeoff_figure
from enc2dec.charts.padding import batch_view
from enc2dec.pipeline import Pipeline
from enc2dec.text import byte_size, percent
from enc2dec.ui import draw, snippet
from enc2dec.ui.memory.panel import working
from enc2dec.ui.state import visitor

WORTHWHILE = 0.02
"""A limit that saves a smaller share of the memory is neither offered nor drawn."""


def tab(pipe: Pipeline) -> None:
    with working(pipe, "Planning an epoch under each limit"):
        memory, tradeoff, settings = pipe.memory(), pipe.tradeoff(), pipe.config.batching
    losses, worst, full = memory.plan.losses, memory[memory.worst], tradeoff.unlimited
    now = limit_cost(pipe.sequences, settings, memory)
    _story(pipe, tradeoff, now)
    gone = len(losses.dropped) + len(losses.over_budget)
    draw.tiles(
        {
            f"{losses.unit}s cut or left out": f"{len(losses.cut) + gone:,}",
            "tokens lost": f"{losses.src_tokens + losses.trg_tokens:,}",
            "<end>s lost": f"{len(losses.no_end) + gone:,}",
            f"saved ({worst.label})": byte_size(max(0, full.peak_bytes - worst.peak_bytes)),
        }
    )
    draw.view(memory_view({"No limits": full, "Your limits": worst}), "memory_bars")
    _charts(pipe, tradeoff, now)


def below(pipe: Pipeline) -> None:
    losses = pipe.plan().losses
    # Drawn only while it is open: every move of a limit would gather and send a whole batch.
    title = "The worst batch, cell by cell, and where its step peaks"
    if (box := st.expander(title, key="open_worst_batch", on_change="rerun")).open:
        with box:
            _worst_batch(pipe)
    draw.lines_behind("Cut", losses.cut, "cut")
    draw.lines_behind("Without an end marker", losses.no_end, "no_end")
    draw.lines_behind("Dropped", losses.dropped, "dropped")
    draw.lines_behind("Over the budget even alone", losses.over_budget, "over_budget")
    snippet.show_code(
        "memory = pipe.memory()",
        "print(memory.worst, memory[memory.worst])",
        "losses = pipe.plan().losses",
        "gone = len(losses.dropped) + len(losses.over_budget)",
        "print(len(losses.cut) + gone, len(losses.no_end) + gone)",
        "print(losses.src_tokens + losses.trg_tokens)",
    )


def _worst_batch(pipe: Pipeline) -> None:
    memory = pipe.memory()
    draw.say(f"The worst batch is number {memory.worst:,}", "name")
    draw.view(batch_view(pipe, memory.worst), "worst_batch")
    draw.view(moments_view(memory[memory.worst]), "moments")
    draw.say(
        f"These are live tensors, for {pipe.spec.parameter_count:,} parameters. A step usually "
        "peaks at the loss, when all activations are alive, or at the update, when all gradients "
        "are. No limit can shrink the second."
    )


def _story(pipe: Pipeline, tradeoff: Tradeoff, now: LimitCost) -> None:
    def effect(cost: LimitCost) -> str:
        saved = tradeoff.saved(cost)
        change = f"{percent(abs(saved))} {'less' if saved >= 0 else 'more'} memory"
        return f"{change}, with {percent(cost.token_share)} of the tokens lost"

    settings = pipe.config.batching
    story = f"The worst batch needs about {byte_size(now.peak_bytes)}"
    if settings.src_max or settings.trg_max:
        draw.takeaway(f"{story}: {effect(now)}.")
    elif len(pipe.plan().losses.over_budget):
        draw.takeaway(
            f"{story}. The budget drops {percent(now.token_share)} of the tokens: a limit would "
            "cut those rows instead."
        )
    elif (best := tradeoff.best(token_share=0.05)) and tradeoff.saved(best) >= WORTHWHILE:
        limits = {"batching": {"src_max": best.src_max, "trg_max": best.trg_max}}
        story += f". Limits of {best.src_max} would take {effect(best)}."
        draw.offer(story, f"Try limits of {best.src_max}", lambda: visitor().change(**limits))
    else:
        draw.takeaway(f"{story}. Move a limit to see what it saves.")


def _charts(pipe: Pipeline, tradeoff: Tradeoff, now: LimitCost) -> None:
    settings, sequences = pipe.config.batching, pipe.sequences
    left, right = st.columns(2)
    with left:
        figure = lengths_figure(
            sequences.src_cells[~sequences.empty],
            sequences.trg_cells[~sequences.empty],
            unit="cells",
            src_max=settings.src_max,
            trg_max=settings.trg_max,
            max_tokens=settings.max_tokens,
        )
        draw.chart(figure, "cut_lengths", "Lengths, and where the limits cut")
    with right:
        if max(map(tradeoff.saved, tradeoff.sweep)) >= WORTHWHILE:
            draw.chart(tradeoff_figure(tradeoff, now), "tradeoff", "Loss against saving")
            if settings.src_max != settings.trg_max:
                draw.say("The curves are for equal limits on both sides, and yours differ.")
        else:
            why = "the budget refills each batch" if settings.budgeted else "weights dominate"
            if tradeoff.unlimited.peak_moment == "update":
                why = "the optimiser's update sets the peak, and it is the same for any batch"
            little = f"saves even {WORTHWHILE:.0%}"
            draw.notes([f"Here no limit down to the median length {little}: {why}."])
