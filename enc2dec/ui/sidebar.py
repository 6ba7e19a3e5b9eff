"""The corpus in use and the tokenizer's settings, which every page depends on."""

from typing import get_args

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from enc2dec.config import Config, CorpusSettings, Kind
from enc2dec.config.document import MAX_BYTES
from enc2dec.config.sections import DEFAULT_BPE_SIZE
from enc2dec.errors import Enc2DecError
from enc2dec.files import decode_document
from enc2dec.text import counted
from enc2dec.ui import draw
from enc2dec.ui.controls import bound, optional_slider, setting
from enc2dec.ui.state import visitor

SIZES = (300, 400, 500, 600, 800, 1000, 1500, 2000, 3000, 4000, 6000, 8000, 12000, 16000, 32000)
SMALL_SIZES = (20, 50, 100, 200)
ABOUT_SIZE = "The most tokens in each vocabulary, special ones included."


def sidebar(corpus_page: StreamlitPage) -> None:
    you = visitor()
    corpus, settings = you.pipe.corpus, you.config.tokenizer
    draw.say(corpus.name, "name")
    draw.say(f"{counted(len(corpus), 'pair')}. {corpus.credit}")
    if you.pipe.config.corpus == CorpusSettings():
        st.page_link(corpus_page, label="Open a real corpus", icon=":material/folder_open:")

    if settings.src_file or settings.trg_file:
        draw.say("A saved tokenizer is in use.")
        fresh = {"tokenizer": {"src_file": None, "trg_file": None}}
        st.button("Train one instead", on_click=you.change, kwargs=fresh)
    else:
        kind = bound("tokenizer.kind", settings.kind, _change_kind)
        st.segmented_control("Tokenizer", get_args(Kind), required=True, width="stretch", **kind)
        _size_slider()
    # A closed popover's widgets would never receive their values, so they exist only while open.
    more = st.popover(
        "More settings", icon=":material/tune:", width="stretch", key="more", on_change="rerun"
    )
    if more.open:
        with more:
            _tokenizer_options()
            _settings_file()


def _change_kind(kind: Kind) -> None:
    size = visitor().config.tokenizer.vocab_size
    if kind == "bpe" and size and size < SIZES[0]:
        size = None
    defaults = {"lowercase": False, "order": "frequency", "min_count": None}
    visitor().change(tokenizer={"kind": kind, "vocab_size": size, **defaults})


def _size_slider() -> None:
    settings = visitor().config.tokenizer
    if settings.kind != "bpe":
        optional_slider(
            "Vocabulary size", "tokenizer", "vocab_size", SMALL_SIZES + SIZES, ABOUT_SIZE
        )
        return
    st.select_slider(
        "Vocabulary size",
        sorted({*SIZES, settings.size_limit or DEFAULT_BPE_SIZE}),
        format_func="{:,}".format,
        help=ABOUT_SIZE,
        **setting("tokenizer", "vocab_size", DEFAULT_BPE_SIZE),
    )


def _tokenizer_options() -> None:
    you = visitor()
    settings = you.config.tokenizer
    left, right = st.columns(2)
    exact = bound(
        "exact_size", settings.size_limit, lambda n: you.change(tokenizer={"vocab_size": n})
    )
    left.number_input("Exact size", min_value=1, value=None, placeholder="no limit", **exact)
    minimum = setting("tokenizer", "min_count", settings.count_floor)
    right.number_input("Minimum count", min_value=1, **minimum)
    st.toggle("One vocabulary for both sides", **setting("tokenizer", "shared"))
    st.toggle("Add a mask token", **setting("tokenizer", "mask"))
    if settings.kind == "word":
        st.toggle("Lower-case", **setting("tokenizer", "lowercase"))
    if settings.kind != "bpe":
        order = setting("tokenizer", "order")
        st.radio("Number tokens by", ["frequency", "first-seen"], horizontal=True, **order)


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
        you.change(tokenizer=config.tokenizer, batching=config.batching, model=config.model)
