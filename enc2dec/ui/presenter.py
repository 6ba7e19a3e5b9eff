"""Presenter mode: the picture alone, in large type, stepped from the keyboard."""

import streamlit as st


def button() -> None:
    st.button("Present", key="present", on_click=_set, args=(True,), type="tertiary")


def apply() -> None:
    if st.session_state.get("presenter"):
        st.button("Leave", key="presenter_leave", on_click=_set, args=(False,))


def _set(on: bool) -> None:
    st.session_state["presenter"] = on
