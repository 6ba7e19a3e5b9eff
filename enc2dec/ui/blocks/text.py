"""Which text the tab cuts: the corpus's target side, or a file that the visitor uploads.

Settings can come from an upload too, so no path or Python that they name is ever opened here.
"""

import hashlib
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

import numpy as np
import streamlit as st

from enc2dec.batching.blocks import Blocks
from enc2dec.batching.blocks.make import cut_blocks
from enc2dec.batching.blocks.stream import learn_text
from enc2dec.batching.blocks.text import Text, read_text
from enc2dec.config import BlockSettings
from enc2dec.config.blocks import PATHS
from enc2dec.corpus import Corpus
from enc2dec.corpus.upload import Upload
from enc2dec.errors import Enc2DecError, Note
from enc2dec.pipeline import Pipeline
from enc2dec.progress import Progress
from enc2dec.tokenization.training import slow_settings
from enc2dec.ui import controls, state
from enc2dec.ui.blocks import work
from enc2dec.ui.serving.hosting import upload_megabytes
from enc2dec.ui.wishes import INLINE_CHARACTERS
from enc2dec.ui.work import background

T = TypeVar("T")

MAX_UPLOAD_MB = 20
UNOPENED = dict.fromkeys((*PATHS, "text_source"))


@dataclass(frozen=True)
class Subject:
    blocks: Blocks
    key: Hashable
    """Equal only for equal windows."""
    code: tuple[str, ...]
    """The lines that make `blocks` from `pipe`."""


class Unfinished(Exception):
    """A step is still running, or was stopped. Its progress has been drawn."""


def subject(pipe: Pipeline) -> Subject:
    settings = pipe.config.blocks.replace(**UNOPENED)
    upload: Upload | None = st.session_state.get("blocks_upload")
    text, code = _uploaded(upload, settings) if upload else _target_side(pipe.corpus)
    side, corpus = pipe.side("trg"), None if upload else pipe.corpus
    tok, wanted, share = side.tok, pipe.config.tokenizer, settings.test_share
    if not side.brought:  # one run serves every vocabulary size
        slow = slow_settings(wanted)
        learn = partial(learn_text, text.content[: text.test_start(share)], slow)
        run = _step("The tokenizer", ("blocks run", text, slow, share), learn, corpus)
        tok = background.remember((run, wanted), partial(run.tokenizer, wanted))
    key = ("blocks", text, tok.fingerprint, share)
    blocks = _step("The windows", key, partial(cut_blocks, text, tok, settings), corpus)
    return Subject(replace(blocks, settings=settings), (key, settings), code)


def _step(name: str, key: Hashable, run: Callable[[Progress], T], corpus: Corpus | None) -> T:
    """A finished step is kept here, since asking for it again would stop a later one's job."""
    kept: dict[str, tuple[Hashable, T]] = background.steps()
    if name not in kept or kept[name][0] != key:
        done = background.gather({name: background.Task(key, run)}, corpus).get(name)
        if done is None:
            raise Unfinished
        if isinstance(done, Enc2DecError):
            raise done.with_traceback(None)
        kept[name] = key, done
    return kept[name][1]


def upload_panel() -> None:
    def receive() -> None:
        file = st.session_state.blocks_file
        st.session_state.blocks_upload = file and Upload(file.name, file.getvalue())

    with st.expander("Cut a text file of yours", icon=":material/upload:", key="blocks_box"):
        left, right = st.columns([3, 1])
        most = upload_megabytes(MAX_UPLOAD_MB)
        left.file_uploader("Plain text", key="blocks_file", on_change=receive, max_upload_size=most)
        you = state.visitor()
        tied = controls.bound(
            "blocks.encoding",
            you.config.blocks.encoding or "",
            lambda name: you.change(blocks={"encoding": name.strip() or None}),
        )
        controls.show(right.text_input, "Encoding", placeholder="detected", **tied)
        if st.session_state.get("blocks_upload"):
            right.button(
                "Use the corpus", on_click=st.session_state.pop, args=("blocks_upload", None)
            )


def _target_side(corpus: Corpus) -> tuple[Text, tuple[str, ...]]:
    return background.remember(("target side", corpus.digest), partial(_join, corpus.trg))


def _join(lines: Sequence[str]) -> tuple[Text, tuple[str, ...]]:
    ends = np.cumsum([len(line) + 1 for line in lines[:INLINE_CHARACTERS]])
    count = int(np.searchsorted(ends, INLINE_CHARACTERS)) + 1
    whole = read_text(lines[:count], name="the corpus's target side")
    if count >= len(lines) and len(whole.content) <= INLINE_CHARACTERS:
        return whole, ("blocks = pipe.blocks(pipe.corpus.trg)",)
    code = f"text = ''.join(line + '\\n' for line in pipe.corpus.trg[:{count}])"
    return _start_of(whole, code)


def _uploaded(upload: Upload, settings: BlockSettings) -> tuple[Text, tuple[str, ...]]:
    read = partial(work.read_start, upload, settings.encoding, INLINE_CHARACTERS + 1)
    key = ("text", upload.name, hashlib.sha256(upload.data).digest(), settings.encoding)
    text = _step("Your text", key, read, None)
    if len(text.content) <= INLINE_CHARACTERS:
        return text, (f"blocks = pipe.blocks({upload.name!r})",)
    return _start_of(text, f"text = pipe.blocks({upload.name!r}).text.content")


def _start_of(whole: Text, code: str) -> tuple[Text, tuple[str, ...]]:
    note = Note(f"This tab cuts the first {INLINE_CHARACTERS:,} characters of the text.", "capped")
    text = Text(whole.name, whole.content[:INLINE_CHARACTERS], (*whole.notes, note))
    return text, (code, f"blocks = pipe.blocks(lambda: text[:{INLINE_CHARACTERS}])")
