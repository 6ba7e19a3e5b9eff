"""The Padding page's finer controls: how a batch is laid out, and where it is gathered."""

from functools import partial

import streamlit as st

from enc2dec.batching.collate import Arrays
from enc2dec.devices import find_device
from enc2dec.errors import Enc2DecError
from enc2dec.pipeline import Pipeline
from enc2dec.text import percent
from enc2dec.ui import controls, draw
from enc2dec.ui.devices import CHOICES, choose_device
from enc2dec.ui.state import is_local, visitor

LEFT = {"none": "neither side", "src": "source", "trg": "target", "both": "both sides"}


def layout_controls() -> None:
    batching = visitor().config.batching

    def round_to(multiple: int) -> None:
        visitor().change(batching={"pad_to_multiple_of": multiple if multiple > 1 else None})

    multiple = batching.pad_to_multiple_of or 1
    controls.show(
        st.select_slider,
        "Round widths up to",
        sorted({1, 4, 8, 16, 32, 64, multiple}),
        help="A multiple of this. GPUs multiply aligned matrices faster. No limit is ever passed.",
        **controls.bound("batching.pad_to_multiple_of", multiple, round_to),
    )
    controls.show(
        st.selectbox,
        "Pad on the left",
        list(LEFT),
        format_func=LEFT.__getitem__,
        help="fairseq pads its sources on the left, so that they all end at the last step.",
        **controls.setting("batching", "left_pad"),
    )
    controls.show(st.toggle, "`<end>` on the source", **controls.setting("batching", "src_end"))
    controls.show(st.toggle, "Time-major", **controls.setting("batching", "time_major"))
    if not is_local():  # it would load torch into the server, and use the host's GPU
        return
    controls.show(
        st.selectbox,
        "Gather on",
        list(dict.fromkeys([*CHOICES, batching.device])),
        help="The ids are the same on any device. auto is the GPU, if there is one.",
        **controls.bound("gather_on", batching.device, partial(choose_device, "batching")),
    )


def gathered(pipe: Pipeline, number: int) -> Arrays:
    """A batch, from the loader's device. The CPU stands in, and says so, if that is missing."""
    if (name := pipe.config.batching.device) != "cpu":
        from enc2dec.batching.resident import collate_on

        try:
            return collate_on(find_device(name), pipe.sequences, pipe.plan(), number)
        except Enc2DecError as error:
            draw.say(f"{error} This batch was gathered on the CPU.", "error")
    return pipe.batch(number)


def cost_of_rounding(pipe: Pipeline) -> str:
    """A sentence to append, or nothing."""
    if not pipe.config.batching.pad_to_multiple_of:
        return ""
    exact = pipe.replace(batching={"pad_to_multiple_of": None}).plan().padding_share
    return f" Unrounded, the epoch is {percent(exact)} padding."
