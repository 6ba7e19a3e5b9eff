"""The corpus in use and the tokenizer's settings, which every page depends on."""

from collections.abc import Callable
from functools import partial

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from enc2dec.config import Config, CorpusSettings
from enc2dec.config.document import MAX_BYTES
from enc2dec.errors import Enc2DecError
from enc2dec.files import decode_document
from enc2dec.text import counted
from enc2dec.ui import draw
from enc2dec.ui.controls import SIDES
from enc2dec.ui.devices import device_controls
from enc2dec.ui.state import visitor
from enc2dec.ui.tokenizing import bringing, training


def sidebar(corpus_page: StreamlitPage) -> None:
    you = visitor()
    corpus = you.pipe.corpus
    draw.say(corpus.name, "name")
    if sample := you.sample:
        draw.say(f"A sample: {sample.label}.", "note")
    else:
        draw.say(f"{counted(len(corpus), 'pair')}. {corpus.credit}")
    if you.pipe.config.corpus == CorpusSettings():
        st.page_link(corpus_page, label="Open a real corpus", icon=":material/folder_open:")

    if len(bringing.in_use()) < len(SIDES):
        training.main_controls()
    bringing.summary()
    _panel("More settings", "tune", "more", _more_settings)
    _panel("Bring a tokenizer", "upload", "bring", partial(bringing.bring_panel, "sidebar", "Both"))


def _panel(title: str, icon: str, key: str, fill: Callable[[], None]) -> None:
    box = st.popover(title, icon=f":material/{icon}:", type="tertiary", key=key, on_change=_resend)
    # A closed popover's widgets would never receive their values, so they exist only while open.
    if box.open:
        with box, st.container(key=f"sidebar_panel_{key}"):
            fill()


def _resend() -> None:
    """A quick click can come before the other widgets have loaded, so tell them again."""
    st.session_state.pop("drawn_page", None)


def _more_settings() -> None:
    if len(bringing.in_use()) < len(SIDES):
        training.further_controls()
    device_controls()
    _downloads()
    _settings_file()


def _downloads() -> None:
    pipe = visitor().pipe
    with st.container(horizontal=True):
        for side, title in SIDES.items():
            st.download_button(
                f"{title} tokenizer",
                pipe.side(side).tok.to_json,  # called only on a click: it can be megabytes
                f"{side}-tokenizer.json",
                mime="application/json",
                icon=":material/download:",
            )


def _settings_file() -> None:
    toml = visitor().pipe.config.to_toml()
    st.download_button("Save all settings", toml, "enc2dec.toml", icon=":material/download:")
    st.file_uploader(
        "Open settings",
        key="settings_file",
        on_change=_open_settings,
        max_upload_size=MAX_BYTES // 2**20,
        help="An enc2dec.toml. Your corpus stays: paths in an uploaded file are never opened.",
    )


def _open_settings() -> None:
    you, upload = visitor(), st.session_state.settings_file
    if upload is None:
        return
    try:
        config = Config.from_toml(decode_document(upload.getvalue(), upload.name), upload.name)
    except Enc2DecError as error:
        you.error = error
        return
    if config.tokenizer.src_file or config.tokenizer.trg_file:
        cause = "these settings name a tokenizer file, and an upload may not open files"
        remedy = "Start the app on them instead: enc2dec app --config enc2dec.toml."
        you.error = Enc2DecError(cause, remedy, upload.name)
    else:
        you.change(**{name: section for name, section in config if name != "corpus"})
