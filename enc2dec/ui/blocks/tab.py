"""The windows over the text, beside padded pairs."""

import streamlit as st

from enc2dec.batching.blocks import Blocks
from enc2dec.charts.blocks import blocks_view
from enc2dec.config import BlockSettings
from enc2dec.errors import Enc2DecError
from enc2dec.text import counted, percent
from enc2dec.ui import controls, draw, snippet, state
from enc2dec.ui.blocks import generation, text
from enc2dec.ui.work import background

OPENING = {"block_size": 32, "batch_size": 16}
"""Several windows of this size fit on a screen."""
SLIDERS = {
    "block_size": ("Tokens in a window", (4, 8, 16, 32, 64, 128, 256)),
    "batch_size": ("Windows in a batch", (1, 2, 4, 8, 16, 32)),
}


def blocks_tab() -> None:
    you = state.visitor()
    if not st.session_state.get("blocks_opened") and you.config.blocks == BlockSettings():
        you.change(blocks=OPENING)
        you.settle()
    st.session_state.blocks_opened = True
    pipe, top = you.pipe, st.container()
    picture, panel = st.columns([3.4, 1], gap="medium")
    with panel:
        epoch = _controls()
    try:
        with picture:
            subject = text.subject(pipe)
        blocks, starts = subject.blocks, subject.blocks.starts("train", epoch)
    except text.Unfinished:
        text.upload_panel()
        return
    except Enc2DecError as error:  # the controls stay, since they are the remedy
        background.stop()
        with picture:
            draw.say(f"Error: {error}", "error")
            text.upload_panel()
        return

    with top:
        _takeaway(blocks, epoch, pipe.plan().padding_share)
    with panel:
        chosen = controls.position("blocks_window", "window", 0, len(starts.ids) - 1)
    with picture:
        draw.view(blocks_view(blocks, epoch, chosen, pipe), "blocks_view", _choose)
    with panel:
        draw.say(
            f"{counted(len(blocks.train), 'token')} of {blocks.text.name} make "
            f"{counted(len(starts), 'batch', 'batches')}. "
            f"The last {len(blocks.test):,} are held out."
        )
    notes = blocks.notes  # now, since it changes `blocks`, which a job's thread may then be reading
    writing = generation.section(subject)
    draw.notes(notes)
    if named := [key for key in text.UNOPENED if getattr(pipe.config.blocks, key)]:
        draw.notes([f"The app leaves {' and '.join(named)} alone. Upload a text below instead."])
    text.upload_panel()
    batch, row = divmod(chosen, blocks.settings.batch_size)
    snippet.show_code(
        *subject.code,
        "loader = blocks.loader()  # a torch DataLoader of the windows drawn here",
        f"loader.set_epoch({epoch})",
        "print(len(blocks.train), len(loader), len(blocks.test))",
        f"print(f'{{blocks.crossing_share({epoch}):.1%}} {{pipe.plan().padding_share:.1%}}')",
        f"x, y = list(loader)[{batch}]",
        f"print(blocks.tok.ids_to_tokens(x[{row}]))",
        f"print(blocks.tok.ids_to_tokens(y[{row}]))",
        *writing,
        config=pipe.config.replace(blocks=blocks.settings),
    )


def _controls() -> int:
    """Returns the epoch."""
    settings = state.visitor().config.blocks
    for name, (label, stops) in SLIDERS.items():
        options = sorted({*stops, getattr(settings, name)})
        controls.show(st.select_slider, label, options, **controls.setting("blocks", name))
    controls.show(
        st.select_slider,
        "Held out for testing",
        sorted({0.0, 0.05, 0.1, 0.2, 0.3, 0.5, settings.test_share}),
        format_func=percent,
        **controls.setting("blocks", "test_share"),
    )
    epoch: int = st.session_state.get("blocks_epoch", 0)
    left, right = st.columns(2)
    tied = controls.bound("blocks.epoch", epoch, lambda n: st.session_state.update(blocks_epoch=n))
    about = "Each epoch moves the borders between windows."
    controls.show(left.number_input, "Epoch", min_value=0, help=about, **tied)
    controls.show(right.number_input, "Seed", min_value=0, **controls.setting("blocks", "seed"))
    return epoch


def _takeaway(blocks: Blocks, epoch: int, padding: float) -> None:
    crossing = blocks.crossing_share(epoch)
    price = (
        f"But context crosses sentences: {percent(crossing)} of windows span a line end."
        if crossing
        else "And here no window spans a line end."
    )
    draw.takeaway(f"Pairs are {percent(padding)} padding, and windows have none. {price}")


def _choose(window: object) -> None:
    if isinstance(window, int) and window >= 0:
        st.session_state.blocks_window = window
