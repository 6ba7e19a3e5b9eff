"""The Vocabulary page's two sweeps: every size, and one vocabulary against two."""

import streamlit as st

from enc2dec.analysis.sizes import Point, Sweep
from enc2dec.charts.sizes import points_view, sharing_figure, sweep_figure
from enc2dec.pipeline import Pipeline
from enc2dec.ui import draw
from enc2dec.ui.tokenizing import sweeps


def size_tab(pipe: Pipeline) -> None:
    shared = pipe.config.tokenizer.shared
    with st.container():
        sweep = sweeps.fetch(pipe, shared).get(shared)
    if sweep is None:
        draw.say("Yours is not a BPE trained here, so the default BPE is trained for this sweep.")
        return
    asked, best = sweeps.asked_size(pipe), sweep.suggestion
    yours, suggested = sweep.at(max(asked, int(sweep.sizes[0]))), sweep.at(best.size)
    draw.takeaway(_size_story(asked, yours, suggested))

    picture, panel = st.columns([2, 1], gap="medium")
    with picture:
        about = "Length, rare tokens and parameters against vocabulary size"
        draw.chart(sweep_figure(sweep, asked), "sweep", about)
    with panel:
        sweeps.caveats(pipe, sweep)
        first = "Your size" if asked == yours.size else "Smallest"
        others = {} if yours == suggested else {first: yours}
        draw.view(points_view(others | {"Suggested": suggested}), "size_points")
        what = "" if sweeps.trained_here(pipe) else "a BPE of "
        sweeps.apply_button(pipe, f"Use {what}{best.size:,} tokens", best.size, shared)
        draw.say(best.reason)
    sweeps.small_print(pipe, sweep)
    loop = f"for point in sweep.at({yours.size}), sweep.at(sweep.suggestion.size):"
    sweeps.show_code(pipe, ["sweep = sweep_sizes(pipe.corpus, config)", loop])


def _size_story(asked: int, yours: Point, suggested: Point) -> str:
    if asked < yours.size:
        return (
            f"{asked:,} tokens cannot hold every character: that takes {yours.size:,}. "
            f"At the suggested {suggested.size:,}, a pair is {suggested.pair_length:.1f} tokens."
        )
    if asked == suggested.size:
        return f"{asked:,} is the suggested size. The mean pair is {yours.pair_length:.1f} tokens."
    length = sweeps.changed(yours.pair_length, suggested.pair_length, "shorter", "longer")
    cost = sweeps.changed(yours.parameters, suggested.parameters, "smaller", "larger")
    return (
        f"Going from {asked:,} to the suggested {suggested.size:,} makes sentences {length} "
        f"and the embeddings {cost}."
    )


def sharing_tab(pipe: Pipeline) -> None:
    with st.container():
        ready = sweeps.fetch(pipe, False, True)
        if not ready:
            return
        size = max(sweeps.asked_size(pipe), *(int(sweep.sizes[0]) for sweep in ready.values()))
        if len(ready) == 2:
            draw.takeaway(_sharing_story(ready[False], ready[True], size))

    # Rare must mean the same in both columns, though each sweep would choose its own bar.
    own = ready.get(pipe.config.tokenizer.shared) or next(iter(ready.values()))
    bar = own.suggestion.bar
    points = {sweep: sweep.at(size, bar) for sweep in ready.values()}
    picture, panel = st.columns([2, 1], gap="medium")
    with picture:
        draw.chart(sharing_figure(points), "sharing", "Length against embedding parameters")
    with panel:
        sweeps.caveats(pipe, *ready.values())
        named = {"Shared" if sweep.shared else "Separate": at for sweep, at in points.items()}
        draw.view(points_view(named), "sharing_points")
        shared = pipe.config.tokenizer.shared
        label = "Use a BPE for each side" if shared else "Use one BPE for both sides"
        sweeps.apply_button(pipe, label, size, not shared)
        if size > sweeps.asked_size(pipe):
            draw.say(f"{size:,} is the smallest size at which both hold every character.")
        draw.say(
            "Sharing lets both sides use one embedding table, and spells a name alike on both. "
            "It costs most when the two languages have few pieces in common."
        )
    sweeps.small_print(pipe, own)
    loop = [
        "for shared in False, True:",
        "    sweep = sweep_sizes(pipe.corpus, config.replace(tokenizer={'shared': shared}))",
        f"    point = sweep.at({size}, bar={bar})",
    ]
    sweeps.show_code(pipe, loop)


def _sharing_story(separate: Sweep, shared: Sweep, size: int) -> str:
    two, one = separate.at(size), shared.at(size)
    length = sweeps.changed(two.pair_length, one.pair_length, "shorter", "longer")
    cost = sweeps.changed(two.parameters, one.parameters, "smaller", "larger")
    story = f"At {size:,}, sharing makes sentences {length} and the embeddings {cost}."
    if equal := shared.size_for(two.parameters):
        length = sweeps.changed(two.pair_length, shared.at(equal).pair_length, "shorter", "longer")
        story += f" For equal parameters, one vocabulary of {equal:,} makes them {length}."
    return story
