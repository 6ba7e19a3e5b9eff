"""BPE training, replayed."""

import streamlit as st

from enc2dec.charts.merges import MAX_WORDS, merges_view
from enc2dec.text import counted
from enc2dec.tokenization.bpe.tokenizer import BpeTokenizer
from enc2dec.ui import controls, draw, snippet, state

MAX_CHARACTERS = 300

you = state.visitor()
draw.heading(
    "Merges",
    "Byte-pair encoding (BPE) starts from characters, and keeps joining the most frequent pair.",
)
words, picker = st.columns([4, 1.2])
with picker:
    name = controls.side_picker()

pipe = you.pipe
if pipe.side(name).trace is None:
    pipe = you.sample_pipe
    draw.notes(["Your tokenizer is not a BPE trained here, so this is the built-in sample's run."])
side = pipe.side(name)
tok, trace = side.tok, side.trace
assert isinstance(tok, BpeTokenizer)
assert trace is not None

lines = (text for text in getattr(pipe.corpus, name)[:200] if 60 < len(text) < 100)
example = next(lines, getattr(pipe.corpus, name)[0][:MAX_CHARACTERS])
text = words.text_input(
    "Your words",
    max_chars=MAX_CHARACTERS,
    placeholder=example,
    key="merges_text",
    live=True,
    persist_state="session",
    help=f"The first {MAX_WORDS} are drawn.",
)

steps = len(tok.merges)
player = merges_view(trace, side.run.table, steps, text or example, name, base=len(tok) - steps)

before, after = player.data["lengths"][0], int(side.run.table.counts @ side.word_ids.lengths)
draw.takeaway(
    f"With {counted(steps, 'merge')}, {before:,} characters become {after:,} tokens: "
    f"{before / after:.1f} characters a token."
)
draw.view(player, "merges")
draw.notes(tok.notes)
texts = (
    "pipe.corpus.src + pipe.corpus.trg" if pipe.config.tokenizer.shared else f"pipe.corpus.{name}"
)
snippet.show_code(
    f"tok, texts = pipe.{name}_tok, {texts}",
    "print(len(tok.merges), tok.merges[:3])",
    "print(sum(map(len, texts)), len(tok.encode_all(texts).ids))",
    config=pipe.config,
)
