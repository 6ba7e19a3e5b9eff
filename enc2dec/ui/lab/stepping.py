"""Type a text, and step through each twin's answer.

This runs in the visitor's own thread: a few dozen tiny forward passes, with no lock and no queue.
"""

from collections.abc import Mapping
from functools import partial

import streamlit as st

from enc2dec.charts.lab import SAMPLES, decoder_view
from enc2dec.errors import Enc2DecError
from enc2dec.lab.decoding import decode
from enc2dec.lab.records import Run
from enc2dec.lab.settings import FaultName
from enc2dec.lab.tasks import MAX_CHARACTERS, Task
from enc2dec.ui import controls, draw
from enc2dec.ui.lab.bench import choices
from enc2dec.ui.state import visitor
from enc2dec.ui.work import background

TEMPERATURES = (0.1, 0.25, 0.5, 0.75, 1.0, 1.5, 2.0, 3.0, 5.0, 10.0)


def stepper(task: Task, runs: Mapping[FaultName, Run]) -> str | None:
    """Returns the text, if it was decoded."""
    draw.say("Step through decoding", "name")
    if not runs:
        draw.say("Once a model has trained, type a text here and watch it choose each token.")
        return None
    text, sampling = _controls(task), visitor().config.sampling
    try:
        decodings = {
            fault: background.remember(
                ("decoding", task.key, run.settings, len(run.losses), text, sampling),
                partial(decode, task, run, text, sampling),
            )
            for fault, run in runs.items()
        }
    except Enc2DecError as error:
        draw.say(f"Error: {error}", "error")
        return None
    draw.view(decoder_view(task, decodings), "decoder")
    return text


def _controls(task: Task) -> str:
    typed, sampling = choices().typed, visitor().config.sampling
    shown = [src for src, _ in task.held_out[:SAMPLES]]
    text, idle = typed.get(task.key, max(shown, key=len)), sampling.method == "argmax"
    source, method, temperature, seed = st.columns([5, 2.6, 2.4, 2])
    tied = controls.bound("lab_text", text, partial(typed.__setitem__, task.key))
    controls.show(source.text_input, "Source", live=True, max_chars=MAX_CHARACTERS, **tied)
    controls.show(
        method.segmented_control,
        "Choose by",
        ["argmax", "probability"],
        required=True,
        **controls.setting("sampling", "method"),
    )
    controls.show(
        temperature.select_slider,
        "Temperature",
        sorted({*TEMPERATURES, sampling.temperature}),
        disabled=idle,
        **controls.setting("sampling", "temperature"),
    )
    tied = controls.setting("sampling", "seed")
    controls.show(seed.number_input, "Seed of the draws", min_value=0, disabled=idle, **tied)
    return text
