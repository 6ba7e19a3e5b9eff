"""The controls for where the work is done."""

from functools import partial

import streamlit as st

from enc2dec.devices import find_device
from enc2dec.errors import Enc2DecError
from enc2dec.ui import draw
from enc2dec.ui.controls import SIDES, bound, show
from enc2dec.ui.state import is_local, visitor

# All are offered, since asking which are on this machine would load torch.
CHOICES = ("cpu", "cuda", "mps", "auto")
CONTROLS = {
    "tokenizer": (
        "Count, train and encode on",
        "The tokens are the same on each. cuda is an NVIDIA GPU, and mps an Apple one. "
        "auto is the CPU, since no GPU has been measured to be faster at this.",
    ),
    "batching": (
        "The loader gathers on",
        "The batches are the same on each. "
        "auto is the GPU if there is one, since a model there needs its batches there.",
    ),
}


def device_controls() -> None:
    if is_local():
        _choices()
    pipe = visitor().pipe
    draw.notes(dict.fromkeys(note for side in SIDES for note in pipe.side(side).run.notes))


def _choices() -> None:
    you = visitor()
    for column, (section, (title, about)) in zip(st.columns(2), CONTROLS.items(), strict=True):
        name = getattr(you.config, section).device
        show(
            column.segmented_control,
            title,
            list(dict.fromkeys([*CHOICES, name])),
            required=True,
            help=about,
            **bound(f"{section}.device", name, partial(choose_device, section)),
        )


def choose_device(section: str, name: str) -> None:
    try:
        if name not in ("cpu", "auto") and is_local():  # a guest is refused without loading torch
            find_device(name)
    except Enc2DecError as error:
        visitor().error = error
    else:
        visitor().change(**{section: {"device": name}})
