"""Every batch of the epoch against a device's line, and a real step to check the prediction."""

from functools import partial

import numpy as np
import streamlit as st

from enc2dec.analysis.overflow import Overflow
from enc2dec.charts.epoch import batches_to_a_bar, epoch_figure
from enc2dec.charts.limits import LISTED, culprits_view
from enc2dec.errors import Enc2DecError
from enc2dec.pipeline import Pipeline
from enc2dec.text import byte_size, counted, percent
from enc2dec.ui import draw, snippet
from enc2dec.ui.memory.panel import tensor_budget, with_capacity
from enc2dec.ui.memory.step import run_step
from enc2dec.ui.serving import caps
from enc2dec.ui.state import is_local, visitor
from enc2dec.ui.work import background


def tab(pipe: Pipeline) -> None:
    pipe = with_capacity(pipe)
    memory, overflow, budget = pipe.memory(), pipe.overflow(), tensor_budget(pipe)
    if overflow is None:
        _all_fit(pipe)
    else:
        to_plan = partial(st.session_state.update, memory_tab="Plan")
        draw.offer(_blame(pipe, overflow), "Find batches that fit", to_plan)
    draw.chart(epoch_figure(memory, budget), "epoch_memory", "The memory of every batch")
    capacity, step = pipe.config.memory.capacity or 0, batches_to_a_bar(memory)
    host = "CUDA context" if pipe.cost.device == "cuda" else "process"
    draw.say(
        f"Of the device's {byte_size(capacity)}, {byte_size(capacity - budget)} is set aside as "
        f"headroom for the allocator and the {host}."
        + f" Each bar is the dearest of {step:,} batches."
        * (step > 1)
    )
    _measure(pipe, overflow.batch if overflow else memory.worst)


def below(pipe: Pipeline) -> None:
    pipe = with_capacity(pipe)
    if (overflow := pipe.overflow()) and len(overflow.culprits):
        draw.say(f"What makes batch {overflow.batch:,} so large", "name")
        draw.view(culprits_view(overflow.culprits, pipe), "culprits")
        if len(overflow.culprits) > LISTED:
            draw.say(f"These are the {LISTED} dearest.")
    snippet.show_code(
        "memory, overflow = pipe.memory(), pipe.overflow()",
        "print(memory.worst, memory[memory.worst])",
        "if overflow:",
        "    print(overflow.batch, overflow.count, memory[overflow.batch])",
        "    print(pipe.sequences.lines[overflow.culprits])",
        config=pipe.config,
    )


def _all_fit(pipe: Pipeline) -> None:
    memory = pipe.memory()
    peaks = memory.peak_bytes
    story = (
        f"Every batch fits. The worst of the {len(peaks):,}, batch {memory.worst:,}, needs "
        f"{byte_size(peaks.max())}, or {percent(peaks.max() / tensor_budget(pipe))} of the room."
    )
    typical = memory[int(np.argsort(peaks)[(len(peaks) - 1) * 5 // 6])]
    if typical.peak_bytes == peaks.max():
        draw.takeaway(story)
    else:
        smaller = {"capacity": typical.peak_bytes + typical.headroom_bytes + 1024}
        draw.offer(story, "Try a smaller device", lambda: visitor().change(memory=smaller))


def _blame(pipe: Pipeline, overflow: Overflow) -> str:
    memory, lines = pipe.memory(), pipe.sequences.lines[overflow.culprits]
    if pipe.cost.peak(1, 1, 1) > tensor_budget(pipe):
        least = byte_size(int(pipe.cost.peak(1, 1, 1)))
        return f"No batch fits: this model needs {least} before it has read a word."
    story = (
        f"Batch {overflow.batch:,} is the first to overflow ({overflow.count:,} of "
        f"{len(memory.plan):,} do): it needs {byte_size(memory.peak_bytes[overflow.batch])}. "
    )
    rows = memory.plan.rows[overflow.batch]
    if not len(lines):
        return (
            story
            + f"No one sentence is to blame: {overflow.rows_that_fit:,} of its {rows:,} rows fit."
        )
    others = f" and {counted(len(lines) - 1, 'other')}" * (len(lines) > 1)
    return story + f"Its {rows:,} rows are padded to the length of line {lines[0]:,}{others}."


def _measure(pipe: Pipeline, suggested: int) -> None:
    """Run one batch for real, once asked. Any change of model or shape withdraws the request."""
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        asked = st.button("Measure it", icon=":material/speed:")
        chosen = st.number_input(
            "The batch to measure",
            *(0, len(pipe.plan()) - 1, None),
            placeholder=f"batch {suggested}",
            label_visibility="collapsed",
            key="measured_batch",
            width=160,
        )
        batch = suggested if chosen is None else chosen
        rows, src, trg = pipe.plan().shape(batch)
        draw.say(f"Runs a real training step on {counted(rows, 'row')}, {src} + {trg} wide.")
    step = (pipe.spec, rows, src, trg, pipe.cost.device)
    if asked:
        st.session_state.measuring = step
    if st.session_state.get("measuring") != step:
        background.stop()
        return
    predicted = pipe.memory()[batch].peak_bytes
    if predicted > caps.CAPS.measured_bytes and not is_local():
        draw.say(
            f"Not measured: this step needs {byte_size(predicted)}, and this shared server allows "
            f"{byte_size(caps.CAPS.measured_bytes)}. Choose a smaller model, or {caps.AT_HOME}.",
            "error",
        )
        return
    task = background.Task(("step", *step), partial(run_step, *step), torch=True)
    measured = background.gather({"Measuring": task}, None, retry=asked).get("Measuring")
    if isinstance(measured, Enc2DecError):
        draw.say(f"Not measured: {measured}", "error")
    elif measured:
        draw.say(
            f"Measured {measured.peak_bytes:,} bytes. The prediction was {predicted:,}, "
            f"a difference of {abs(predicted / measured.peak_bytes - 1):.2%}.",
            "note",
        )
