"""The controls for the model and the device, which every tab of the memory page shares."""

from typing import get_args

import streamlit as st

from enc2dec.config import MemorySettings, ModelSettings
from enc2dec.memory.spec import PRESET_SIZES, preset_of
from enc2dec.text import GIB
from enc2dec.ui import controls, draw
from enc2dec.ui.state import visitor

USUAL_CAPACITY = 8 * GIB
SIZES = ("d_model", "heads", "d_ff", "encoder_layers", "decoder_layers")


def machine_button() -> None:
    """One button that opens all of them."""
    model, memory = visitor().config.model, visitor().config.memory
    capacity = (memory.capacity or USUAL_CAPACITY) / GIB
    # Its label must not change, or it would close at every choice.
    box = st.popover("Model and device", width="stretch", key="machine", on_change="rerun")
    name = preset_of(model) or "custom"
    draw.say(f"{name}, {model.precision}, {memory.device} {capacity:.3g} GiB")
    if not box.open:
        return
    with box, st.container(key="side_panel"):
        left, middle, right = st.columns(3)
        with left:
            model_picker()
        with middle:
            device_picker()
        with right:
            _capacity(capacity)
        model_details()


def model_picker() -> None:
    you = visitor()
    preset = preset_of(you.config.model)
    tied = controls.bound("model", preset, lambda name: you.change(model=PRESET_SIZES[name]))
    controls.show(st.selectbox, "Model", list(PRESET_SIZES), placeholder="custom", **tied)


def device_picker() -> None:
    controls.show(
        st.segmented_control,
        "Predict for",
        get_args(MemorySettings.model_fields["device"].annotation),
        required=True,
        width="stretch",
        help="The device need not be on this machine.",
        **controls.setting("memory", "device"),
    )


def model_details() -> None:
    for column, name in zip(st.columns(3), ("precision", "optimiser", "attention"), strict=True):
        field, tied = ModelSettings.model_fields[name], controls.setting("model", name)
        choices = get_args(field.annotation)
        controls.show(column.selectbox, name.capitalize(), choices, help=field.description, **tied)
    *cells, last = *st.columns(3), *st.columns(3)
    for cell, name in zip(cells, SIZES, strict=True):
        title = name.replace("_layers", " layers")
        controls.show(cell.number_input, title, 1, **controls.setting("model", name))
    tied = controls.setting("model", "dropout")
    controls.show(last.number_input, "dropout", 0.0, 0.99, step=0.1, **tied)
    tied = controls.setting("model", "tied_embeddings")
    controls.show(st.toggle, "Tie the output layer to the embedding", **tied)


def _capacity(capacity: float) -> None:
    def resize(gib: float) -> None:
        visitor().change(memory={"capacity": round(gib * GIB)})

    tied = controls.bound("capacity", capacity, resize)
    controls.show(st.number_input, "Its memory, in GiB", min(0.1, capacity), step=1.0, **tied)
