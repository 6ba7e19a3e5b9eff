"""The controls for the tokenizer that is trained here."""

from typing import Any, get_args

import streamlit as st

from enc2dec.config import Kind, TokenizerSettings
from enc2dec.config.styles import Alphabet, Marker, Normalise, Splitting, Style, Tie
from enc2dec.config.tokenizer import DEFAULT_BPE_SIZE, SUBWORD_KINDS
from enc2dec.ui.controls import bound, optional_slider, setting, show
from enc2dec.ui.state import visitor
from enc2dec.ui.tokenizing import bringing

SIZES = (300, 400, 500, 600, 800, 1000, 1500, 2000, 3000, 4000, 6000, 8000, 12000, 16000, 32000)
SMALL_SIZES = (20, 50, 100, 200)
ABOUT_SIZE = "The most tokens in each vocabulary, special ones included."
RULES: dict[str, tuple[str, Any]] = {
    "normalise": ("Normalisation", Normalise),
    "splitting": ("Splitting", Splitting),
    "marker": ("Word marker", Marker),
    "alphabet": ("Alphabet", Alphabet),
    "tie": ("A tie goes to", Tie),
}
_FOR_ANY_KIND = {"vocab_size", "mask", "shared", "src_file", "trg_file", "device"}


def main_controls() -> None:
    settings = visitor().config.tokenizer
    show(
        st.segmented_control,
        "Tokenizer",
        get_args(Kind),
        format_func=lambda kind: "spm" if kind == "sentencepiece" else kind,
        required=True,
        width="stretch",
        help="spm is SentencePiece, trained by the real library.",
        **bound("tokenizer.kind", settings.kind, _change_kind),
    )
    if settings.kind == "bpe":
        show(
            st.selectbox,
            "Style",
            get_args(Style),
            format_func="Style: {}".format,
            label_visibility="collapsed",
            **bound("tokenizer.style", settings.style, _change_style),
        )
    _size_slider(settings)


def _change_kind(kind: Kind) -> None:
    kept = visitor().config.tokenizer.model_dump(include=_FOR_ANY_KIND)
    if kind in SUBWORD_KINDS and (kept["vocab_size"] or 0) < SIZES[0]:
        kept["vocab_size"] = None
    visitor().change(tokenizer={**dict(TokenizerSettings()), **kept, "kind": kind})


def _change_style(style: Style) -> None:
    """A style is a preset, so it takes back the rules that were set one by one."""
    visitor().change(tokenizer={"style": style, "min_count": None, **dict.fromkeys(RULES)})


def _size_slider(settings: TokenizerSettings) -> None:
    if settings.kind not in SUBWORD_KINDS:
        stops = SMALL_SIZES + SIZES
        optional_slider("Vocabulary size", "tokenizer", "vocab_size", stops, ABOUT_SIZE)
        return
    show(
        st.select_slider,
        "Vocabulary size",
        sorted({*SIZES, settings.size_limit or DEFAULT_BPE_SIZE}),
        format_func="{:,}".format,
        help=ABOUT_SIZE,
        **setting("tokenizer", "vocab_size", DEFAULT_BPE_SIZE),
    )


def further_controls() -> None:
    you = visitor()
    settings = you.config.tokenizer
    left, middle, right = st.columns(3)
    exact = bound(
        "exact_size", settings.size_limit, lambda n: you.change(tokenizer={"vocab_size": n})
    )
    left.number_input("Exact size", min_value=1, value=None, placeholder="no limit", **exact)
    if settings.kind == "sentencepiece":
        algorithm = setting("tokenizer", "model_type", "unigram")
        show(middle.selectbox, "Algorithm", ["unigram", "bpe"], **algorithm)
    else:
        minimum = setting("tokenizer", "min_count", settings.count_floor)
        show(middle.number_input, "Minimum count", min_value=1, **minimum)
    if settings.kind in SUBWORD_KINDS:
        unset = "no limit" if settings.kind == "bpe" else "16"
        longest = setting("tokenizer", "max_token_length")
        right.number_input("Longest token", min_value=1, value=None, placeholder=unset, **longest)
    if settings.kind == "bpe":
        _rules(settings)

    with st.container(horizontal=True):
        shared = setting("tokenizer", "shared")
        show(st.toggle, "One vocabulary for both sides", disabled=bool(bringing.in_use()), **shared)
        show(st.toggle, "Add a mask token", **setting("tokenizer", "mask"))
        if settings.kind == "word":
            show(st.toggle, "Lower-case", **setting("tokenizer", "lowercase"))
    if settings.kind not in SUBWORD_KINDS:
        order = setting("tokenizer", "order")
        show(st.radio, "Number tokens by", ["frequency", "first-seen"], horizontal=True, **order)


def _rules(settings: TokenizerSettings) -> None:
    """Each shows the style's choice until it is set."""
    columns = [*st.columns(3), *st.columns(2)]
    for column, (name, (title, choices)) in zip(columns, RULES.items(), strict=True):
        shown = setting("tokenizer", name, getattr(settings.rules, name))
        show(column.selectbox, title, get_args(choices), **shown)
