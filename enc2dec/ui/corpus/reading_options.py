"""The controls that overrule what reading would guess."""

from typing import Any, get_args

import streamlit as st

from enc2dec.config.corpus import FileFormat

KEPT: dict[str, Any] = {"persist_state": "session"}
_TYPED = {
    "src": ("Source column", "name or number"),
    "trg": ("Target column", "name or number"),
    "encoding": ("Encoding", "guess"),
    "separator": ("Separator", "guess"),
    "sheet": ("Sheet", "name or number"),
    "member": ("File in archive", "one, or two: a,b"),
}
_CHOSEN: dict[str, tuple[str, dict[str, Any]]] = {
    "header": ("Header row", {"guess": None, "yes": True, "no": False}),
    "file_format": ("Format", {"guess": None} | {name: name for name in get_args(FileFormat)}),
    "quoting": ("Quoting", {"guess": None, "remove": True, "keep": False}),
    "inline_codes": ("Inline codes", {"keep": None, "leave out": False}),
}


def reading_controls() -> None:
    with st.expander("Columns, encoding and format"):
        columns = st.columns(2)
        for index, (name, (label, hint)) in enumerate(_TYPED.items()):
            columns[index % 2].text_input(label, key=f"read_{name}", placeholder=hint, **KEPT)
        for index, (name, (label, choices)) in enumerate(_CHOSEN.items()):
            columns[index % 2].selectbox(label, list(choices), key=f"read_{name}", **KEPT)
        st.number_input(
            "Rows to skip", 0, value=None, key="read_skip_rows", placeholder="guess", **KEPT
        )


def reading_options() -> dict[str, Any]:
    """What the controls say, as `CorpusSettings` takes it."""
    state = st.session_state
    typed = {name: state[f"read_{name}"].strip() or None for name in _TYPED}
    chosen = {name: choices[state[f"read_{name}"]] for name, (_, choices) in _CHOSEN.items()}
    return {**typed, **chosen, "skip_rows": state.read_skip_rows}
