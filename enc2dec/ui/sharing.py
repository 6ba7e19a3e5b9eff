"""The Share panel, and opening a link that it gave."""

from urllib.parse import urlsplit

import streamlit as st

from enc2dec.classroom.link import PARAMETER, read_link, shortened, write_link
from enc2dec.errors import Enc2DecError
from enc2dec.ui import draw, scenes


def panel() -> None:
    scene = shortened(scenes.capture())
    address = urlsplit(st.context.url or "")._replace(query=f"{PARAMETER}={write_link(scene)}")
    st.code(address.geturl(), language=None, wrap_lines=True)
    draw.say("It opens this page with your settings, seeds, lesson step and all that you typed.")


def follow_link() -> None:
    """Once for each link. It stays in the address bar, so that a reload finds it again."""
    parameter, state = st.query_params.get(PARAMETER), st.session_state
    if parameter is None or parameter == state.get("followed"):
        return
    state.followed = parameter
    try:
        scene, state.notices = read_link(parameter)
    except Enc2DecError as error:
        state.notices = [str(error)]
    else:
        scenes.enter(scene)
