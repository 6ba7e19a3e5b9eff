"""Getting a visitor's sweeps, and what both tabs that draw them have in common."""

from collections.abc import Iterable
from functools import partial

import streamlit as st

from enc2dec.analysis.curve import APPROXIMATE
from enc2dec.analysis.sizes import Sweep, read_sweep, sweep_sizes, swept_settings
from enc2dec.config import Config
from enc2dec.config.tokenizer import DEFAULT_BPE_SIZE
from enc2dec.errors import Enc2DecError
from enc2dec.pipeline import Pipeline
from enc2dec.text import percent
from enc2dec.tokenization.sides import Runs
from enc2dec.ui import draw, snippet, state
from enc2dec.ui.work import background

TASK_NAMES = {False: "A vocabulary for each side", True: "One vocabulary for both sides"}


def fetch(pipe: Pipeline, *arrangements: bool) -> dict[bool, Sweep]:
    """The sweeps that are ready, by whether they are shared. The visitor's own run is only read."""
    settings, model = swept_settings(pipe.config.tokenizer), pipe.config.model
    sweeps, tasks = {}, {}
    own = pipe.side("src").run, pipe.side("trg").run
    for shared in arrangements:
        config = Config(tokenizer=settings.replace(shared=shared), model=model)
        key = ("sweep", pipe.corpus.digest, config)
        if shared == settings.shared and all(run.reaches(settings) for run in own):
            runs = Runs(*own)
            read = partial(read_sweep, runs, settings, model.d_model)
            sweeps[shared] = background.remember(key, read)
        else:
            train = partial(sweep_sizes, pipe.corpus, config)
            tasks[TASK_NAMES[shared]] = background.Task(key, train)
    for result in background.gather(tasks, pipe.corpus).values():
        if isinstance(result, Enc2DecError):
            raise result
        sweeps[result.shared] = result
    return dict(sorted(sweeps.items()))


def trained_here(pipe: Pipeline) -> bool:
    return all(pipe.side(name).trace is not None for name in ("src", "trg"))


def asked_size(pipe: Pipeline) -> int:
    return pipe.config.tokenizer.size_limit or DEFAULT_BPE_SIZE


def changed(before: float, after: float, less: str, more: str) -> str:
    """
    >>> changed(20, 15, "shorter", "longer"), changed(3, 3, "shorter", "longer")
    ('25% shorter', 'no longer')
    """
    if after == before:
        return f"no {more}"
    return f"{percent(abs(after / before - 1))} {less if after < before else more}"


def apply_button(pipe: Pipeline, label: str, size: int, shared: bool) -> None:
    settings = swept_settings(pipe.config.tokenizer).replace(vocab_size=size, shared=shared)

    def apply() -> None:
        state.visitor().choose(None, "src", "trg")
        state.visitor().change(tokenizer=settings)

    in_use = trained_here(pipe) and settings == pipe.config.tokenizer
    st.button(label, on_click=apply, disabled=in_use, type="primary", width="stretch")


def caveats(pipe: Pipeline, *drawn: Sweep) -> None:
    if not all(sweep.exact for sweep in drawn):
        draw.say(APPROXIMATE, "note")
    if not trained_here(pipe):
        draw.say("Yours is not a BPE trained here, so this is the default BPE.", "note")


def small_print(pipe: Pipeline, sweep: Sweep) -> None:
    draw.say(
        f"Rare is the share of the learnt tokens in use that occur under {sweep.suggestion.bar} "
        f"times. Parameters are the embeddings alone, at d_model {pipe.config.model.d_model:,}; "
        "an output layer that is not tied to them adds a table of the target's size. "
        "A curve starts at the smallest size that holds every character."
    )


def show_code(pipe: Pipeline, loop: Iterable[str]) -> None:
    """`loop` must end inside a block that has set `point`."""
    own = trained_here(pipe)
    snippet.show_code(
        "from enc2dec import sweep_sizes",
        "",
        *loop,
        "    print(point.size, f'{point.src_length:.1f} {point.trg_length:.1f}', point.parameters)",
        "    print(f'{point.src_rare:.2%} {point.trg_rare:.2%}')",
        config=None
        if own
        else pipe.config.replace(tokenizer=swept_settings(pipe.config.tokenizer)),
    )
