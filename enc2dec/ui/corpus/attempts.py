"""An attempt to load a corpus, and the questions that its file may raise on the way."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import streamlit as st

from enc2dec.config import CorpusSettings
from enc2dec.corpus import Corpus, Unclear
from enc2dec.progress import Progress
from enc2dec.ui.corpus.picker import picker
from enc2dec.ui.state import visitor
from enc2dec.ui.wishes import Reader

if TYPE_CHECKING:
    from enc2dec.ui.large.samples import Opened

Read = Callable[[CorpusSettings, Progress], "Corpus | Opened"]


@dataclass(frozen=True)
class Loading:
    """The last attempt, kept until it is settled, so that an answer can repeat it."""

    read: Read
    settings: CorpusSettings


def attempt(read: Read, settings: CorpusSettings) -> None:
    st.session_state.loading, st.session_state.question = Loading(read, settings), None
    visitor().load(settings, partial(read, settings))


def ask_about_the_file() -> bool:
    """Draw the picker, if the last file raised a question. Returns whether it did."""
    state, you = st.session_state, visitor()
    loading: Loading | None = state.get("loading")
    # The Audit page reads files too, and its questions are not ours.
    ours = (*loading.settings.paths, "pasted ") if loading else ()
    if isinstance(you.error, Unclear) and str(you.error.path).startswith(ours):
        state.question, you.error = you.error, None
        st.rerun()  # it is a question, so take it off the banner for errors
    if not (loading and state.question):
        if not you.wish:
            _forget()
        return False
    picker(state.question, partial(_answer, loading, state.question), _forget)
    return True


def _answer(loading: Loading, question: Unclear, changes: dict[str, str]) -> None:
    """The answer is about this file, so it stays out of the controls, which the next would use."""
    settings = loading.settings
    if question.option == "encoding" and len(settings.paths) == 2:  # each file has its own
        known = [*(settings.encoding or "").split(","), ""][:2]
        known[question.path != settings.paths[0]] = changes["encoding"]
        changes = {"encoding": ",".join(known)}
    attempt(loading.read, settings.replace(**changes))


def _forget() -> None:
    st.session_state.loading = st.session_state.question = None


def switch(settings: CorpusSettings, read: Corpus | Reader | None) -> None:
    _forget()
    visitor().load(settings, read)
