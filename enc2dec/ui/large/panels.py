"""What is drawn of a large corpus: the pass's progress, and its part of the Corpus page."""

from contextlib import suppress

import streamlit as st

from enc2dec.errors import Enc2DecError
from enc2dec.text import byte_size, percent
from enc2dec.ui import draw, snippet
from enc2dec.ui.corpus.overview import Overview
from enc2dec.ui.large.counting import Epoch
from enc2dec.ui.large.source import Large
from enc2dec.ui.state import is_local, visitor

SECONDS_TO_STOP = 10


def progress(large: Large, news: int) -> None:
    """`news` is what the page is drawn from. A pass is long, so a class need not ask often."""
    st.fragment(_progress, run_every=1 if is_local() else 3)(large, news)


def _progress(large: Large, news: int) -> None:
    if (job := large.job) is None or large.news != news:
        st.rerun()
    task, done = job.status
    with st.container(horizontal=True, vertical_alignment="center"):
        if is_local():
            icon = ":material/stop_circle:"
            st.button("Stop", key="stop_pass", on_click=_stop, args=(large,), icon=icon)
        with st.container(gap="xxsmall"):
            draw.say(f"Going through the whole corpus. {task}…", "progress")
            st.progress(min(max(done, 0.0), 1.0))


def _stop(large: Large) -> None:
    large.stop()
    large.idle.wait(SECONDS_TO_STOP)


def figures(large: Large) -> tuple[Overview | None, Epoch | None]:
    """The whole corpus's, as far as they are known for these settings and these files."""
    with suppress(Enc2DecError):  # `status` shows it
        large.check()
    return large.figures(visitor().pipe)


def status(large: Large, overview: Overview | None, epoch: Epoch | None) -> None:
    """What the figures are of, and the way to those that are missing."""
    you = visitor()
    if large.error and large.error is not you.error:
        draw.say(f"Error: {large.error}", "error")
    if large.job or large.changed:
        return
    if not large.can_count(you.pipe):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button("Use the pack's tokenizers", on_click=you.use_packed)
            draw.say("A pack has whole figures for no others.")
    elif not (overview and epoch and large.index):
        lacking = "figures" if not overview else "epoch" if not epoch else "index"
        text = f"The whole corpus has no {lacking} for these settings"
        if not is_local():
            draw.say(f"{text}, and this shared server counts only with those it was started on.")
            return
        with st.container(horizontal=True, vertical_alignment="center"):
            action = "Plan its epoch" if overview and large.index else "Count it all"
            st.button(action, key="start_pass", on_click=lambda: large.start(visitor().pipe))
            draw.say(f"{text}.")


def epoch_figures(epoch: Epoch | None) -> None:
    if epoch:
        draw.tiles(
            {
                "batches in all": f"{epoch.batches:,}",
                "padding": percent(epoch.padding_share),
                "of the tokens lost": percent(epoch.lost_share),
                "peak memory": byte_size(epoch.peak_bytes),
            }
        )
        draw.notes(epoch.notes)
    trained = not all(visitor().pipe.side(side).brought for side in ("src", "trg"))
    draw.say(
        "These are the whole corpus's figures, with tokenizers that learn from all of it. "
        "The other pages show the sample, with tokenizers that learn from the sample."
        if trained
        else "These are the whole corpus's figures. The other pages show the sample."
    )


def show_code(large: Large, percentiles: list[int], with_epoch: bool) -> None:
    chosen = visitor().chosen
    given = ", ".join(
        snippet.load_code(chosen[s]) if s in chosen else "None" for s in ("src", "trg")
    )
    setup = ["from enc2dec import open_pack", "corpus = open_pack(config.corpus.paths[0])"]
    if not large.pack:
        more = f", given=({given})" if chosen else ""
        setup = [
            "from enc2dec.corpus.shards import open_shards",
            "from enc2dec.scale.lengths import measure",
            f"corpus = measure(open_shards(config.corpus), config.tokenizer{more})",
        ]
    epoch = [
        "plan = pipe.plan()",
        "print(len(plan), plan.padding_share, plan.losses.token_share)",
        "print(pipe.memory().peak_bytes.max())",
    ]
    snippet.show_code(
        "import numpy as np",
        "",
        "print(len(corpus.lines))",
        "for lengths in [corpus.src.lengths, corpus.trg.lengths]:",
        f"    print(np.percentile(lengths, {percentiles}, method='inverted_cdf'), lengths.max())",
        *epoch * with_epoch,
        setup=setup,
    )
