"""Training a tiny model on the tab's windows, as a job, and letting it write."""

from functools import partial
from statistics import fmean
from typing import get_args

import streamlit as st

from enc2dec.charts.blocks import losses_figure, sample_view
from enc2dec.config.sampling import Method
from enc2dec.errors import Enc2DecError
from enc2dec.lab.writing import LanguageModel
from enc2dec.text import counted
from enc2dec.ui import controls, draw, state
from enc2dec.ui.blocks import work
from enc2dec.ui.blocks.text import Subject
from enc2dec.ui.work import background

LENGTH, LONGEST_PROMPT, LAST_STEPS = 80, 500, 10
TEMPERATURES = (0.2, 0.5, 0.7, 1.0, 1.5, 2.0)


def section(subject: Subject) -> list[str]:
    """Returns the code for what it showed."""
    key = ("language model", subject.key)
    asked = st.session_state.get("blocks_trained") == key
    if not asked and background.find(key) is None:
        background.stop()
        draw.offer(
            "A language model learns only to predict y from x. Is that enough to write with?",
            "Train a tiny model",
            lambda: st.session_state.update(blocks_trained=key),
        )
        return []
    name = "A tiny decoder"
    task = background.Task(key, partial(work.train, subject.blocks), torch=True)
    model = background.gather({name: task}, None, not asked).get(name)
    st.session_state.blocks_trained = key
    if isinstance(model, Enc2DecError):
        draw.say(f"Error: {model}", "error")
        st.button("Try again", on_click=st.session_state.pop, args=("blocks_trained", None))
    elif model is not None:
        return _write(model, key)
    return []


def _write(model: LanguageModel, key: object) -> list[str]:
    sampling = state.pipeline().config.sampling
    tested = f", and {model.test_losses[-1][1]:.2f} on held-out text" if model.test_losses else ""
    draw.takeaway(
        f"In {counted(len(model.losses), 'step')}, the loss went from {model.losses[0]:.2f} to "
        f"{fmean(model.losses[-LAST_STEPS:]):.2f}{tested}. Now it writes, one token at a time."
    )
    written, curve, panel = st.columns([2.2, 1.2, 1], gap="medium")
    with panel:
        prompt = _controls()[:LONGEST_PROMPT]  # only the browser holds to max_chars
    write = partial(model.generate, prompt, LENGTH, sampling)
    sample = background.remember((key, prompt, sampling), write)
    with written:
        draw.view(sample_view(sample, model.tok), "blocks_sample")
        if sample.skipped:
            skipped = counted(sample.skipped, "token")
            draw.say(f"The model skipped {skipped} of your prompt, which the text never uses.")
    with curve:
        draw.chart(losses_figure(model), "blocks_losses", "Train and test loss by step")
    return [
        "",
        "from enc2dec.lab import train_language_model",
        "",
        "model = train_language_model(blocks)",
        "print(len(model.losses), f'{model.losses[0]:.2f}')",
        f"print(model.generate({prompt!r}, {LENGTH}, config.sampling).text)",
    ]


def _controls() -> str:
    """Returns the prompt."""
    sampling = state.visitor().config.sampling
    prompt: str = st.session_state.get("blocks_prompt", "")
    tied = controls.bound(
        "blocks.prompt", prompt, lambda t: st.session_state.update(blocks_prompt=t)
    )
    controls.show(st.text_input, "Start it off", max_chars=LONGEST_PROMPT, **tied)
    controls.show(
        st.segmented_control,
        "Choose each token by",
        get_args(Method),
        required=True,
        width="stretch",
        help="argmax takes the likeliest token, and soon repeats itself. probability draws one.",
        **controls.setting("sampling", "method"),
    )
    if sampling.method == "probability":
        stops = sorted({*TEMPERATURES, sampling.temperature})
        tied = controls.setting("sampling", "temperature")
        controls.show(st.select_slider, "Temperature", stops, **tied)
        tied = controls.setting("sampling", "seed")
        controls.show(st.number_input, "Seed of the draws", min_value=0, **tied)
    return prompt
