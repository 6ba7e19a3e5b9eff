"""The Padding page's finer controls: how a batch is laid out, and where it is gathered."""

import streamlit as st

from enc2dec.batching.collate import Arrays
from enc2dec.devices import find_device
from enc2dec.errors import Enc2DecError
from enc2dec.pipeline import Pipeline
from enc2dec.text import percent
from enc2dec.ui import controls, draw
from enc2dec.ui.state import visitor

DEVICES = ("cpu", "cuda", "mps", "auto")
LEFT = {"none": "neither", "src": "source", "trg": "target", "both": "both"}


def menu() -> None:
    you = visitor()
    batching = you.config.batching

    def round_to(multiple: int) -> None:
        you.change(batching={"pad_to_multiple_of": multiple if multiple > 1 else None})

    def gather_on(device: str) -> None:
        try:
            if device != "cpu":
                find_device(device)
            you.change(batching={"device": device})
        except Enc2DecError as error:
            you.error = error

    multiple = batching.pad_to_multiple_of or 1
    with st.popover("Layout and device", width="stretch", key="layout"):
        st.segmented_control(
            "Round widths up to a multiple of",
            sorted({1, 4, 8, 16, 64, multiple}),
            required=True,
            help="GPUs multiply aligned matrices faster. A length limit is never passed.",
            **controls.bound("batching.pad_to_multiple_of", multiple, round_to),
        )
        st.segmented_control(
            "Pad on the left",
            list(LEFT),
            format_func=LEFT.__getitem__,
            required=True,
            help="fairseq pads its sources on the left, so that they all end at the last step.",
            **controls.setting("batching", "left_pad"),
        )
        st.toggle("Close each source with `<end>`", **controls.setting("batching", "src_end"))
        st.toggle("Time-major: width × rows", **controls.setting("batching", "time_major"))
        st.segmented_control(
            "Gather batches on",
            list(dict.fromkeys([*DEVICES, batching.device])),
            required=True,
            help="The ids are the same on any device. auto is the GPU, if there is one.",
            **controls.bound("batching.device", batching.device, gather_on),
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
    if not (multiple := pipe.config.batching.pad_to_multiple_of):
        return ""
    exact = pipe.replace(batching={"pad_to_multiple_of": None}).plan().padding_share
    return f" Without rounding to {multiple}, the epoch would be {percent(exact)} padding."
