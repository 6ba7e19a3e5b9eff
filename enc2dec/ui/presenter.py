"""Presenter mode: the picture alone, in large type, stepped from the keyboard.

A page is drawn as ever. The browser hides all but its title, takeaway and picture, and enlarges
those, so every control keeps its state and comes back at once.
"""

from functools import cache

import streamlit as st

from enc2dec.ui.browser import source

# The keys of each page's pictures, and of the few other things that stay on the screen.
SHOWN = {
    "every page": ("banner", "lesson_card"),
    "home": ("journey",),
    "tokens": ("tokens", "rivals", "scores"),
    "vocabulary": ("coverage", "counts", "sweep", "sharing"),
    "merges": ("merges", "trainer"),
    "shifting": ("shift", "blocks_view"),
    "padding": ("orders", "batch_grid"),
    "memory": (
        *("memory_bars", "cut_lengths", "tradeoff", "epoch_memory", "limit_map"),
        *("growth", "total", "ledger", "plan_cards", "plan_curve"),
    ),
    "lab": ("lab_train", "lab_stop", "twins", "feed", "decoder"),
    "corpus": ("lengths", "percentiles"),
    "audit": ("audit_findings", "audit_scores", "audit_slips", "audit_cleaning"),
    "check": ("check",),
}


def button() -> None:
    icon = ":material/slideshow:"
    st.button("Present", "present", on_click=_switch, args=(True,), type="tertiary", icon=icon)


def apply() -> None:
    # Always one element, so that the page below keeps its place and its state.
    with st.container(key="presenter_bar"):
        if st.session_state.get("presenter"):
            script = source("elements.js", "stepping.js", "fitting.js", "presenter.js")
            mount = st.components.v2.component(
                "enc2dec_presenter", js=script, css=_stylesheet(), isolate_styles=False
            )
            mount(key="presenter_script", on_left_change=lambda: _switch(False))


def _switch(on: bool) -> None:
    st.session_state["presenter"] = on


@cache
def _stylesheet() -> str:
    keys = ", ".join(f".st-key-{key}" for keys in SHOWN.values() for key in keys)
    return source("presenter.css").replace(".SHOWN", keys)
