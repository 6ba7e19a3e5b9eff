"""Lessons in the app. The shell calls these two on every page, so they import only when needed."""

import streamlit as st


def menu() -> None:
    """The inside of the Lessons popover."""
    from enc2dec.ui.lessons.choosing import draw_menu

    draw_menu()


def card() -> None:
    # Always one element, empty or not, so that the page below keeps its place and its state.
    with st.container(key="lesson_card", gap="xxsmall"):
        if place := st.session_state.get("lesson"):
            from enc2dec.ui.lessons.cards import draw_card

            draw_card(place)
