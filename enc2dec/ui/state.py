"""Finding the visitor that the running script belongs to."""

import os
from functools import cache
from ipaddress import ip_address

import streamlit as st

from enc2dec.analysis.journey import Journey
from enc2dec.config import Config
from enc2dec.corpus import Corpus
from enc2dec.pipeline import Pipeline, open_corpus
from enc2dec.ui.visitor import Visitor, Wish


def visitor() -> Visitor:
    if "visitor" not in st.session_state:
        start = os.environ.get("ENC2DEC_START")  # `enc2dec app` passes its arguments this way
        st.session_state.visitor = Visitor(wish=Wish(*_start(start)) if start else None)
    found: Visitor = st.session_state.visitor
    return found


def pipeline() -> Pipeline:
    return visitor().pipe


def journey() -> Journey:
    """The pair that this visitor is following."""
    you = visitor()
    return you.pipe.follow_line(you.line) if you.line else you.pipe.follow(*you.pair)


def is_local() -> bool:
    """Whether only this machine can reach the app. If not, its disk and network are off limits."""
    address = st.get_option("server.address") or ""
    try:
        return address == "localhost" or ip_address(address).is_loopback
    except ValueError:
        return False


@cache
def _start(toml: str) -> tuple[Config, Corpus]:
    config = Config.from_toml(toml)
    return config, open_corpus(config.corpus)
