"""The controls beside every picture of memory: the limits and the batch size."""

from contextlib import AbstractContextManager, nullcontext
from typing import get_args

import streamlit as st

from enc2dec.config import Overflow
from enc2dec.pipeline import Pipeline
from enc2dec.ui import controls
from enc2dec.ui.memory.machine import USUAL_CAPACITY
from enc2dec.ui.state import visitor

DOCUMENT_TOKENS = 512
SLOW_PAIRS = 50_000
ABOUT_OVERFLOW = (
    "cut: slice the row, end marker and all. cut-keep-end: slice it, but keep the end marker. "
    "drop: leave the pair out."
)


def working(pipe: Pipeline, task: str) -> AbstractContextManager[object]:
    """A sign of life for work on lengths, which takes seconds only on a large corpus."""
    return st.spinner(f"{task}…") if len(pipe.corpus) > SLOW_PAIRS else nullcontext()


def with_capacity(pipe: Pipeline) -> Pipeline:
    """A picture needs some device, even before the visitor has named one."""
    return (
        pipe if pipe.config.memory.capacity else pipe.replace(memory={"capacity": USUAL_CAPACITY})
    )


def tensor_budget(pipe: Pipeline) -> int:
    return pipe.cost.tensor_budget(pipe.config.memory.capacity or USUAL_CAPACITY)


def limits(pipe: Pipeline) -> None:
    you, sequences = visitor(), pipe.sequences
    for name, cells in {"src_max": sequences.src_cells, "trg_max": sequences.trg_cells}.items():
        about = "The widest the tensor may be. For the target, that counts its marker."
        controls.optional_slider(name, "batching", name, controls.stops_to(int(cells.max())), about)
    overflow_picker()
    controls.show(
        st.toggle,
        "Join into documents",
        help=f"Neighbouring pairs become documents of up to {DOCUMENT_TOKENS} tokens.",
        **controls.bound(
            "documents",
            bool(you.config.batching.document_tokens),
            lambda on: you.change(batching={"document_tokens": DOCUMENT_TOKENS if on else None}),
        ),
    )
    controls.batch_size()


def overflow_picker() -> None:
    tied = controls.setting("batching", "overflow")
    controls.show(st.selectbox, "Over a limit", get_args(Overflow), help=ABOUT_OVERFLOW, **tied)
