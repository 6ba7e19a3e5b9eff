"""The Share panel, and opening a link that it gave."""

from functools import lru_cache
from urllib.parse import urlsplit

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from enc2dec.classroom.link import PARAMETER, read_link, shortened, write_link
from enc2dec.classroom.scene import Scene
from enc2dec.errors import Enc2DecError
from enc2dec.ui import draw, scenes
from enc2dec.ui.serving import hosting
from enc2dec.ui.serving.addresses import is_loopback
from enc2dec.ui.serving.caps import CAPS
from enc2dec.ui.state import visitor

LEFT_BEHIND = {
    "tokenizer": "A tokenizer that was brought cannot travel in a link, so one is trained instead.",
    "upload": "The file that was uploaded to this page cannot travel in a link.",
    "text": "A text or a number was too long for a link, and is left out.",
}
OWN_CORPUS = (
    "Your own corpus cannot travel in a link: whoever opens it sees your settings, and the pair "
    "that you follow, on the built-in sample. To offer it to all, start the app on it."
)
LOCAL_LEEWAY = 16
"""On one's own machine, a link may ask for this many times what a guest may."""
MAX_SCANNED = 600
"""A longer link makes a QR code too fine to scan from across a room."""


def panel() -> None:
    scene = shortened(scenes.capture())
    address = urlsplit(st.context.url or "")._replace(query=f"{PARAMETER}={write_link(scene)}")
    only_here = is_loopback(address.hostname or "")
    if only_here and (public := hosting.student_url()):
        address, only_here = address._replace(netloc=urlsplit(public).netloc), False
    draw.notes([*[OWN_CORPUS] * (scene.corpus == "own"), *_left_behind(scene)])
    if not only_here and len(address.geturl()) <= MAX_SCANNED:
        st.html(_qr_code(address.geturl()))
    st.code(address.geturl(), language=None, wrap_lines=True)
    draw.say("It opens this page with your settings, seeds, lesson step and all that you typed.")
    if only_here:
        draw.say("Others can open it if they run enc2dec too, or if you use --host 0.0.0.0.")


def follow_link() -> None:
    """Once for each link. It stays in the address bar, so that a reload finds it again."""
    parameter, state = st.query_params.get(PARAMETER), st.session_state
    # After a quick click, the browser may still be sending the bookmark before last.
    seen = parameter == state.get("followed") or "bookmarked" in state
    went_back = getattr(get_script_run_ctx(), "is_history_navigation", False)
    if parameter is None or (seen and not went_back):
        return
    state.followed = parameter
    try:
        scene, repairs = read_link(parameter, _ceilings())
    except Enc2DecError as error:
        state.notices = [f"Error: {error} The page opens as usual."]
    else:
        state.notices = [*repairs, *scenes.enter(scene), *_left_behind(scene)]
        state.linked = scene.controls
        # Or the tab would take the sender's sizes for untouched ones, and open on its own.
        state.blocks_opened = scene.controls.get("shifting_tab") == "Blocks"


def bookmark() -> None:
    """Keep a lesson's step in the address bar, for a reload or a phone that has been asleep."""
    state = st.session_state
    now = (place := state.get("lesson")) and (place, state.page, state.get("presenter"))
    if now == state.get("bookmarked") or visitor().wish:
        return
    state.bookmarked = now
    if place:
        st.query_params[PARAMETER] = write_link(shortened(scenes.capture()))
    else:
        st.query_params.pop(PARAMETER, None)


def notices() -> None:
    """What a link could not restore, until it is dismissed."""
    if sentences := st.session_state.get("notices"):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.button("Dismiss", "dismiss_notices", on_click=sentences.clear)
            draw.say("\n".join(sentences), "error")


@lru_cache(maxsize=32)
def _qr_code(link: str) -> str:
    import segno

    # A link is compressed, so it looks random under any mask. Trying all eight is most of the work.
    image = segno.make_qr(link, error="L", mask=0).png_data_uri()
    style = "display: block; width: min(100%, 46vh); margin: auto; image-rendering: pixelated"
    return f'<img src="{image}" alt="This link as a QR code" style="{style}">'


def _left_behind(scene: Scene) -> list[str]:
    return [LEFT_BEHIND[what] for what in scene.left_behind]


def _ceilings() -> dict[tuple[str, str], int]:
    leeway, granted = LOCAL_LEEWAY if hosting.is_local() else 1, visitor().opening_config
    return {
        (section, key): max(cap * leeway, getattr(getattr(granted, section), key) or 0)
        for section, key, cap in CAPS.settings
    }
