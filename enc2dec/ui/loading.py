"""The ways to bring a corpus into the app."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from enc2dec.config import CorpusSettings
from enc2dec.corpus import DATASETS, Upload
from enc2dec.errors import Enc2DecError
from enc2dec.pipeline import open_corpus
from enc2dec.ui import draw
from enc2dec.ui.readers import read_pasted, read_uploads
from enc2dec.ui.state import is_local, visitor

KEPT: dict[str, Any] = {"persist_state": "session"}
HEADERS = {"guess": None, "yes": True, "no": False}


def load_panel() -> None:
    ways = {"Upload": _upload, "Paste": _paste}
    if is_local():
        ways = {"Public": _public, **ways, "Path": _path}
    way = st.segmented_control(
        "Load a corpus",
        list(ways),
        default=next(iter(ways)),
        required=True,
        key="way",
        width="stretch",
        **KEPT,
    )
    ways[way]()
    if visitor().pipe.config.corpus != CorpusSettings():
        st.button(
            "Back to the built-in sample",
            on_click=visitor().load,
            args=(CorpusSettings(), None),
            type="tertiary",
        )


def _public() -> None:
    for name, dataset in DATASETS.items():
        with st.container(border=True, gap="xsmall"):
            draw.say(dataset.title, "name")
            draw.say(f"{dataset.credit}. Licence: {dataset.licence}.")
            left, middle, right = st.columns(3, gap="xsmall")
            codes = dataset.languages
            src = left.selectbox(
                "From", codes, codes.index(dataset.default_src), key=f"{name}_src", **KEPT
            )
            trg = middle.selectbox(
                "To", codes, codes.index(dataset.default_trg), key=f"{name}_trg", **KEPT
            )
            split = right.selectbox("Part", dataset.splits, key=f"{name}_split", **KEPT)
            settings = CorpusSettings().replace(dataset=name, src=src, trg=trg, split=split)
            st.button(
                f"Fetch {dataset.title}",
                on_click=visitor().load,
                args=(settings, partial(open_corpus, settings)),
                help="Downloads from GitHub the first time, and keeps the files.",
                width="stretch",
            )


def _upload() -> None:
    st.file_uploader("A TSV, or the source file", key="upload_src")
    st.file_uploader("The target file, if there are two", key="upload_trg")

    def load() -> None:
        files = filter(None, [st.session_state.upload_src, st.session_state.upload_trg])
        uploads = [Upload(file.name, file.getvalue()) for file in files]
        if settings := _settings([upload.name for upload in uploads], "Choose a file first."):
            visitor().load(settings, partial(read_uploads, uploads, settings))

    _options_and_button(load)


def _paste() -> None:
    st.text_area("Source lines, or source TAB target", key="paste_src", **KEPT)
    st.text_area("Target lines, if they are apart", key="paste_trg", **KEPT)

    def load() -> None:
        texts = [text for text in (st.session_state.paste_src, st.session_state.paste_trg) if text]
        names = ["pasted.src", "pasted.trg"] if len(texts) == 2 else ["pasted.tsv"] * len(texts)
        if settings := _settings(names, "Paste some lines first."):
            settings = settings.replace(encoding=None)
            visitor().load(settings, partial(read_pasted, texts, settings))

    _options_and_button(load)


def _path() -> None:
    st.text_input("Path of a TSV, or of the source file", key="path_src", **KEPT)
    st.text_input("Path of the target file, if there are two", key="path_trg", **KEPT)

    def load() -> None:
        # Windows puts quotes around a path that is copied.
        paths = [st.session_state[key].strip().strip('"') for key in ("path_src", "path_trg")]
        if settings := _settings(list(filter(None, paths)), "Type a path first."):
            visitor().load(settings, partial(open_corpus, settings))

    _options_and_button(load)


def _options_and_button(load: Callable[[], None]) -> None:
    st.button("Load", on_click=load, type="primary", width="stretch")
    with st.expander("Columns and encoding"):
        left, right = st.columns(2)
        left.text_input("Source column", key="read_src", placeholder="name or number", **KEPT)
        right.text_input("Target column", key="read_trg", placeholder="name or number", **KEPT)
        left.text_input("Encoding", key="read_encoding", placeholder="UTF-8", **KEPT)
        right.selectbox("Header row", list(HEADERS), key="read_header", **KEPT)


def _settings(paths: list[str], remedy: str) -> CorpusSettings | None:
    if not paths:
        visitor().error = Enc2DecError("There is nothing to load", remedy)
        return None
    state = st.session_state
    typed = {name: state[f"read_{name}"].strip() or None for name in ("src", "trg", "encoding")}
    return CorpusSettings(paths=tuple(paths), header=HEADERS[state.read_header], **typed)
