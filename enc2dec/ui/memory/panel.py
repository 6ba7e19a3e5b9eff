"""The controls beside every picture of memory: limits, batch size, model and device."""

from typing import get_args

import streamlit as st

from enc2dec.config import MemorySettings, ModelSettings, Overflow
from enc2dec.memory import PRESETS
from enc2dec.pipeline import Pipeline
from enc2dec.ui import controls, draw
from enc2dec.ui.state import visitor

DOCUMENT_TOKENS = 512
GIB = 2**30
USUAL_CAPACITY = 8 * GIB
ABOUT_OVERFLOW = (
    "cut: slice the row, end marker and all. cut-keep-end: slice it, but keep the end marker. "
    "drop: leave the pair out."
)
SIZES = ("d_model", "heads", "d_ff", "encoder_layers", "decoder_layers")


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
    overflow = controls.setting("batching", "overflow")
    controls.show(st.selectbox, "Over a limit", get_args(Overflow), help=ABOUT_OVERFLOW, **overflow)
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


def machine() -> None:
    """One button that opens the settings of the model and the device."""
    model, memory = visitor().config.model, visitor().config.memory
    capacity = (memory.capacity or USUAL_CAPACITY) / GIB
    # Its label must not change, or it would close at every choice.
    box = st.popover("Model and device", width="stretch", key="machine", on_change="rerun")
    draw.say(f"{_preset(model) or 'custom'}, {model.precision}, {memory.device} {capacity:.3g} GiB")
    if box.open:
        with box, st.container(key="side_panel"):
            _model(model)
            _device(capacity)


def _preset(model: ModelSettings) -> str | None:
    sizes = {"arch", *SIZES}
    alike = (
        n for n, p in PRESETS.items() if all(getattr(p, k) == getattr(model, k) for k in sizes)
    )
    return next(alike, None)


def _model(model: ModelSettings) -> None:
    def choose(name: str) -> None:
        visitor().change(model=PRESETS[name].model_dump(include={"arch", *SIZES}))

    first, *rest = st.columns(4)
    preset = controls.bound("model", _preset(model), choose)
    controls.show(first.selectbox, "Model", list(PRESETS), placeholder="custom", **preset)
    for column, name in zip(rest, ("precision", "optimiser", "attention"), strict=True):
        field = ModelSettings.model_fields[name]
        tied = controls.setting("model", name)
        controls.show(
            column.selectbox,
            name.capitalize(),
            get_args(field.annotation),
            help=field.description,
            **tied,
        )
    cells = [*st.columns(3), *st.columns(3)]
    for column, name in zip(cells, SIZES, strict=False):
        controls.show(
            column.number_input,
            name.replace("_layers", " layers"),
            1,
            **controls.setting("model", name),
        )
    controls.show(
        cells[-1].number_input,
        "dropout",
        0.0,
        0.99,
        step=0.1,
        **controls.setting("model", "dropout"),
    )
    controls.show(
        st.toggle,
        "Tie the output layer to the embedding",
        **controls.setting("model", "tied_embeddings"),
    )


def _device(capacity: float) -> None:
    def resize(gib: float) -> None:
        visitor().change(memory={"capacity": round(gib * GIB)})

    left, right = st.columns(2)
    kinds = get_args(MemorySettings.model_fields["device"].annotation)
    about = "The device need not be on this machine."
    controls.show(
        left.selectbox, "Predict for", kinds, help=about, **controls.setting("memory", "device")
    )
    tied = controls.bound("capacity", capacity, resize)
    controls.show(right.number_input, "Its memory, in GiB", min(0.1, capacity), step=1.0, **tied)
