"""The ways to bring a tokenizer into the app."""

from collections.abc import Iterable
from functools import partial

import streamlit as st

from enc2dec.errors import Enc2DecError
from enc2dec.text import percent
from enc2dec.tokenization.imported.document import Document
from enc2dec.tokenization.imported.hub import fetch_tokenizer
from enc2dec.ui import draw
from enc2dec.ui.controls import SIDES, bound, show
from enc2dec.ui.readers import read_uploaded_tokenizer
from enc2dec.ui.serving.hosting import upload_megabytes
from enc2dec.ui.state import is_local, visitor
from enc2dec.ui.wishes import Delivery

MAX_MEGABYTES = 64
MANY_UNKNOWN = 0.05
USES = {"Both": ("src", "trg"), "Source": ("src",), "Target": ("trg",), "Only compare": ()}
ABOUT_FILES = (
    "tokenizer.json, a SentencePiece model, BPE codes, a fairseq or Marian vocabulary, word2id "
    "JSON or a file saved here. Or two files: vocab.json and merges.txt, or codes and a dictionary."
)


def in_use() -> dict[str, str]:
    """The name of each side's tokenizer, for the sides that train none."""
    you = visitor()
    settings = you.pipe.config.tokenizer
    files = {"src": settings.src_file, "trg": settings.trg_file}
    return {side: name for side in SIDES if (name := you.chosen.get(side) or files[side])}


def summary() -> None:
    if not (names := in_use()):
        return
    if names.get("src") == names.get("trg"):
        draw.say(f"Tokenizer: {names['src']}")
        st.button("Train one instead", on_click=visitor().choose, args=(None, *SIDES))
    else:
        draw.say("\n".join(f"{SIDES[side]}: {name}" for side, name in names.items()))
    _warn_of_unknowns(names)


def _warn_of_unknowns(sides: Iterable[str]) -> None:
    """A tokenizer for other languages makes lines short and cheap, and every page look well."""
    found = [visitor().pipe.side(name) for name in sides]
    share = max(len(side.unknown_rows) / max(1, len(side.ids.ids)) for side in found)
    if share >= MANY_UNKNOWN:
        draw.say(f"Up to {percent(share)} of a side's tokens are <unk>. Audit lists them.", "note")


def bring_panel(key: str, use_for: str = "Only compare") -> None:
    """What is brought lands in `visitor().brought`. `key` sets apart two panels on one page."""
    st.segmented_control(
        "Use it for", list(USES), default=use_for, required=True, key=f"{key}_use", width="stretch"
    )
    st.file_uploader(
        "Its file, or its two files",
        accept_multiple_files=True,
        max_upload_size=upload_megabytes(MAX_MEGABYTES),
        help=ABOUT_FILES,
        key=_uploader(key),
    )
    st.button("Open the files", key=f"{key}_open", on_click=_open, args=(key,))
    if is_local():
        with st.container(horizontal=True, vertical_alignment="bottom"):
            st.text_input("Or a Hugging Face model", key=f"{key}_name", placeholder="owner/name")
            st.button("Fetch", key=f"{key}_fetch", on_click=_fetch, args=(key,))
    if visitor().brought or in_use():
        _shelf(key)


def _sides(key: str) -> tuple[str, ...]:
    return USES[st.session_state[f"{key}_use"]]


def _uploader(key: str) -> str:
    """An uploader can be emptied only by giving it another key."""
    return f"{key}_files_{st.session_state.get('opened_files', 0)}"


def _open(key: str) -> None:
    documents = [Document(file.name, file.getvalue()) for file in st.session_state[_uploader(key)]]
    if not documents:
        visitor().error = Enc2DecError("There is nothing to open", "Choose a file first.")
        return
    names = tuple(document.name for document in documents)
    visitor().bring(Delivery(names, partial(read_uploaded_tokenizer, documents), _sides(key)))
    st.session_state.opened_files = st.session_state.get("opened_files", 0) + 1
    st.session_state.bring = False  # or the sidebar's popover would hide the progress


def _fetch(key: str) -> None:
    name = st.session_state[f"{key}_name"].strip()
    visitor().bring(Delivery((name,), partial(fetch_tokenizer, name), _sides(key)))
    st.session_state.bring = False


def _shelf(key: str) -> None:
    """What has been brought, to be used or forgotten."""
    you, names = visitor(), in_use()
    for column, (side, title) in zip(st.columns(2), SIDES.items(), strict=True):
        show(
            column.selectbox,
            f"{title} tokenizer",
            list(dict.fromkeys(["", names.get(side, ""), *you.brought])),
            format_func=lambda name: name or "Trained here",
            **bound(f"{key}_{side}", names.get(side, ""), partial(_choose, side)),
        )
    for number, name in enumerate(you.brought):
        if name not in names.values():
            with st.container(horizontal=True, vertical_alignment="center"):
                st.button("Forget", key=f"{key}_forget_{number}", on_click=you.forget, args=(name,))
                draw.say(name)


def _choose(side: str, name: str) -> None:
    visitor().choose(name or None, side)
