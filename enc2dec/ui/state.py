"""Finding the visitor that the running script belongs to."""

import streamlit as st

from enc2dec.analysis.journey import Journey
from enc2dec.pipeline import Pipeline
from enc2dec.ui.serving.hosting import is_local
from enc2dec.ui.visitor import Visitor

__all__ = ["is_local", "journey", "pipeline", "visitor"]


def visitor() -> Visitor:
    if "visitor" not in st.session_state:
        st.session_state.visitor = Visitor()
    found: Visitor = st.session_state.visitor
    return found


def pipeline() -> Pipeline:
    return visitor().pipe


def journey() -> Journey:
    """The pair that this visitor is following."""
    you = visitor()
    return you.pipe.follow_line(line) if (line := you.held_line) else you.pipe.follow(*you.pair)
