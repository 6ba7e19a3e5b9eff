"""What stands at the top right of every page: Lessons, Present and Share."""

from collections.abc import Callable

import streamlit as st

from enc2dec.ui import lessons, presenter, sharing


def toolbar() -> None:
    with st.container(key="toolbar", horizontal=True, horizontal_alignment="right", gap="small"):
        _panel("Lessons", "school", "lessons", lessons.menu)
        presenter.button()
        _panel("Share", "link", "share", sharing.panel)


def _panel(title: str, icon: str, key: str, fill: Callable[[], None]) -> None:
    icon, key, body = f":material/{icon}:", f"toolbar_{key}", f"toolbar_panel_{key}"
    box = st.popover(title, icon=icon, type="tertiary", key=key, on_change="rerun")
    if box.open:
        with box, st.container(key=body, width=420):
            fill()
