"""The lab's controls."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, get_args

import streamlit as st

from enc2dec.classroom.controls import LAB_STOPS
from enc2dec.lab.faults import FAULTS
from enc2dec.lab.settings import GRADED, LabSettings
from enc2dec.ui import controls
from enc2dec.ui.lab.bench import OWN, choices

TASKS = {"numbers": "Number words", "dates": "Dates", "reversal": "Reversal", OWN: "Your corpus"}
MODELS = {"transformer": "Transformer", "gru": "GRU"}
STEPS = {steps: f"{steps:,} steps" for steps in LAB_STOPS["steps"]}
PADDING = {None: "Pad to longest", 16: "Pad to 16", 32: "Pad to 32"}
KEPT = {share: f"{share:.0%}" for share in LAB_STOPS["keep"]}


def fault_picker() -> None:
    titles = {name: fault.title for name, fault in FAULTS.items()}
    _setting(st.pills, "Fault", "fault", titles, required=True, label_visibility="collapsed")


def run_controls() -> None:
    """One row, in a horizontal container."""
    chosen, bare = choices(), {"label_visibility": "collapsed"}
    _pick(st.selectbox, "Task", TASKS, chosen.task, partial(setattr, chosen, "task"), **bare)
    _setting(st.selectbox, "Model", "arch", MODELS, **bare)
    _setting(st.selectbox, "Steps", "steps", STEPS, **bare)
    _setting(st.selectbox, "Padding", "pad_to", PADDING, **bare)
    if chosen.settings.fault in GRADED:
        kept = {share: f"Keep {text}" for share, text in KEPT.items()}
        _setting(st.selectbox, "Share kept", "keep", kept, width=125, **bare)
    with st.popover("More"):
        for label, name, stops in (
            ("Model width", "d_model", get_args(LabSettings.model_fields["d_model"].annotation)),
            ("Rows in a batch", "batch_size", LAB_STOPS["batch_size"]),
            ("Learning rate", "learning_rate", LAB_STOPS["learning_rate"]),
        ):
            _setting(st.select_slider, label, name, {stop: str(stop) for stop in stops})
        tied = controls.bound("lab_seed", chosen.settings.seed, partial(chosen.change, "seed"))
        controls.show(st.number_input, "Seed of both runs", min_value=0, **tied)


def _setting(
    widget: Callable[..., Any], label: str, name: str, options: Mapping[Any, str], **more: Any
) -> None:
    value = getattr(choices().settings, name)
    _pick(widget, label, options, value, partial(choices().change, name), **more)


def _pick(
    widget: Callable[..., Any],
    label: str,
    options: Mapping[Any, str],
    value: Any,
    report: Callable[[Any], None],
    **more: Any,
) -> None:
    """The widget holds labels, since None as an option would mean that nothing is picked."""
    values = {text: option for option, text in options.items()}
    key = f"lab_{label.lower().replace(' ', '_')}"
    tied = controls.bound(key, options[value], lambda text: report(values[text]))
    controls.show(widget, label, list(values), **tied, **more)
