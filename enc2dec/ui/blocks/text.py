"""Which text the tab cuts: the corpus's target side, or a file that the visitor uploads.

Settings can come from an upload too, so no path or Python that they name is ever opened here.
"""

from collections.abc import Hashable
from dataclasses import dataclass, replace

import numpy as np
import streamlit as st

from enc2dec.batching.blocks import Blocks
from enc2dec.batching.blocks.make import cut_blocks
from enc2dec.batching.blocks.text import Text, read_text
from enc2dec.config import BlockSettings
from enc2dec.config.blocks import PATHS
from enc2dec.corpus.upload import Upload
from enc2dec.errors import Note
from enc2dec.pipeline import Pipeline
from enc2dec.ui import background, controls, state
from enc2dec.ui.visitor import INLINE_CHARACTERS

MAX_UPLOAD_MB = 20
UNOPENED = dict.fromkeys((*PATHS, "text_source"))


@dataclass(frozen=True)
class Subject:
    blocks: Blocks
    key: Hashable
    """Equal only for equal windows."""
    code: tuple[str, ...]
    """The lines that make `blocks` from `pipe`."""


def subject(pipe: Pipeline) -> Subject:
    settings = pipe.config.blocks.replace(**UNOPENED)
    upload: Upload | None = st.session_state.get("blocks_upload")
    text, code = _uploaded(upload, settings) if upload else _target_side(pipe)
    side = pipe.side("trg")
    tok = side.tok if side.brought else pipe.config.tokenizer
    key = ("blocks", text, side.tok._fingerprint if side.brought else tok, settings.test_share)
    blocks = background.remember(key, lambda: cut_blocks(text, tok, settings))
    return Subject(replace(blocks, settings=settings), (key, settings), code)


def upload_panel() -> None:
    def receive() -> None:
        file = st.session_state.blocks_file
        st.session_state.blocks_upload = file and Upload(file.name, file.getvalue())

    with st.expander("Cut a text file of yours", icon=":material/upload:"):
        left, right = st.columns([3, 1])
        left.file_uploader(
            "Plain text", key="blocks_file", on_change=receive, max_upload_size=MAX_UPLOAD_MB
        )
        you = state.visitor()
        tied = controls.bound(
            "blocks.encoding",
            you.config.blocks.encoding or "",
            lambda name: you.change(blocks={"encoding": name.strip() or None}),
        )
        controls.show(right.text_input, "Encoding", placeholder="detected", **tied)
        if st.session_state.get("blocks_upload"):
            right.button("Use the corpus", on_click=lambda: st.session_state.pop("blocks_upload"))


def _target_side(pipe: Pipeline) -> tuple[Text, tuple[str, ...]]:
    lines = pipe.corpus.trg
    ends = np.cumsum([len(line) + 1 for line in lines[:INLINE_CHARACTERS]])
    count = int(np.searchsorted(ends, INLINE_CHARACTERS)) + 1
    whole = read_text(lines[:count], name="the corpus's target side")
    if count >= len(lines) and len(whole.content) <= INLINE_CHARACTERS:
        return whole, ("blocks = pipe.blocks(pipe.corpus.trg)",)
    code = f"text = ''.join(line + '\\n' for line in pipe.corpus.trg[:{count}])"
    return _start_of(whole, code)


def _uploaded(upload: Upload, settings: BlockSettings) -> tuple[Text, tuple[str, ...]]:
    def read() -> tuple[Text, tuple[str, ...]]:
        whole = read_text(upload, settings.encoding)
        if len(whole.content) <= INLINE_CHARACTERS:
            return whole, (f"blocks = pipe.blocks({upload.name!r})",)
        return _start_of(whole, f"text = pipe.blocks({upload.name!r}).text.content")

    return background.remember(("text", upload, settings.encoding), read)


def _start_of(whole: Text, code: str) -> tuple[Text, tuple[str, ...]]:
    note = Note(f"This tab cuts the first {INLINE_CHARACTERS:,} characters of the text.", "capped")
    text = Text(whole.name, whole.content[:INLINE_CHARACTERS], (*whole.notes, note))
    return text, (code, f"blocks = pipe.blocks(lambda: text[:{INLINE_CHARACTERS}])")
