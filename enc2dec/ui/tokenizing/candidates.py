"""The tokenizers that a visitor compares: their own, those they brought, and some trained here."""

from collections.abc import Mapping
from functools import partial

import streamlit as st

from enc2dec.analysis.comparison import Score, score, train_pair
from enc2dec.classroom.controls import CANDIDATES
from enc2dec.config import TokenizerSettings
from enc2dec.errors import Enc2DecError
from enc2dec.pipeline import Pipeline
from enc2dec.tokenization import Tokenizer
from enc2dec.ui import snippet
from enc2dec.ui.state import visitor
from enc2dec.ui.tokenizing.bringing import bring_panel
from enc2dec.ui.tokenizing.sweeps import asked_size
from enc2dec.ui.work import background

Pair = tuple[Tokenizer, Tokenizer]
Chosen = Mapping[str, Pair | TokenizerSettings]

YOURS, BROUGHT = "yours", " (brought)"
OPENING = ("gpt2", "subword-nmt", "sp-unigram", "word", "char")
ABOUT = (
    "Those you add are trained on your corpus, at your size. From default to subword-nmt they are "
    "styles of BPE, and sp is SentencePiece."
)


def choose(pipe: Pipeline) -> Chosen:
    """Draw the picker. Brought tokenizers always take part, so their names are never a label."""
    with st.container(
        horizontal=True, horizontal_alignment="distribute", vertical_alignment="center"
    ):
        picked = st.pills(
            "Compare with",
            list(CANDIDATES),
            selection_mode="multi",
            default=OPENING,
            label_visibility="collapsed",
            key="candidates",
            persist_state="session",
        )
        bring = st.popover("Bring one", icon=":material/add:", key="bring_rival", on_change="rerun")
    if bring.open:
        with bring:
            bring_panel("rival")
    common = TokenizerSettings(vocab_size=asked_size(pipe), shared=pipe.config.tokenizer.shared)
    return {
        YOURS: (pipe.src_tok, pipe.trg_tok),
        **{name + BROUGHT: (tok, tok) for name, tok in visitor().brought.items()},
        **{name: common.replace(**CANDIDATES[name]) for name in CANDIDATES if name in picked},
    }


def tokenizers(pipe: Pipeline, chosen: Chosen) -> dict[str, Pair | Enc2DecError | None]:
    """Each candidate's two tokenizers, why it has none, or None while it is being trained."""
    corpus = pipe.corpus
    known = {name: _known(pipe, candidate) for name, candidate in chosen.items()}
    tasks = {
        name: background.Task(("train", corpus.digest, how), partial(train_pair, corpus, how))
        for name, how in chosen.items()
        if isinstance(how, TokenizerSettings) and known[name] is None
    }
    return known | background.gather(tasks, corpus)


def scores(pipe: Pipeline, chosen: Chosen) -> dict[str, Score | Enc2DecError | None]:
    corpus, tasks = pipe.corpus, {}
    for name, candidate in chosen.items():
        trained = background.find(("train", corpus.digest, candidate))
        run = partial(score, corpus, trained if isinstance(trained, tuple) else candidate)
        tasks[name] = background.Task(("score", corpus.digest, candidate), run)
    done = background.gather(tasks, corpus)
    return {name: done.get(name) for name in chosen}


def _known(pipe: Pipeline, candidate: Pair | TokenizerSettings) -> Pair | None:
    if isinstance(candidate, tuple):
        return candidate
    scored = background.find(("score", pipe.corpus.digest, candidate))
    return (scored.src.tok, scored.trg.tok) if isinstance(scored, Score) else None


def as_code(chosen: Chosen) -> list[str]:
    """The lines of Python that make `found`, the comparison of these candidates."""
    names = "compare_tokenizers" + ", load_tokenizer" * bool(visitor().brought)
    lines = [f"from enc2dec import {names}", "", "candidates = {"]
    for name, candidate in chosen.items():
        if isinstance(candidate, TokenizerSettings):
            lines.append(f"    {name!r}: {candidate.model_dump(exclude_defaults=True)!r},")
        elif name == YOURS:
            lines.append(f"    {name!r}: (pipe.src_tok, pipe.trg_tok),")
        else:
            lines.append(f"    {name!r}: {snippet.load_code(name.removesuffix(BROUGHT))},")
    return [*lines, "}", "found = compare_tokenizers(pipe.corpus, candidates)"]
