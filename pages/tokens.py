"""Any text as tokens and ids, and back: under one tokenizer, or several."""

import streamlit as st

from enc2dec.charts.pair import tokens_view
from enc2dec.text import counted
from enc2dec.tokenization.bpe.sizing import BYTES
from enc2dec.ui import controls, draw, snippet, state
from enc2dec.ui.tokenizing import comparison_tabs
from enc2dec.ui.work import background

EXAMPLE = "The students' unhappiness cost $12.50 at the café 🦉"
MAX_CHARACTERS = 2000

pipe = state.pipeline()
draw.heading(
    "Tokens",
    "A model never sees text, only ids. Type anything to see its tokens, and what comes back.",
)


def text_and_side() -> tuple[str, str]:
    you = state.visitor()
    line = you.line if you.origin != "sample" else None  # the example may be in another script
    widths = [3.1, 0.9, 1.2] if line else [4, 1.2]
    left, *middle, right = st.columns(widths, vertical_alignment="bottom")
    text = left.text_input(
        "Text", EXAMPLE, MAX_CHARACTERS, key="tokens_text", live=True, persist_state="session"
    )
    with right:
        side = controls.side_picker()
    if line:
        own = {"tokens_text": you.pair[side == "trg"][:MAX_CHARACTERS]}
        middle[0].button(
            f"Use line {line}", "tokens_line", on_click=st.session_state.update, args=(own,)
        )
    return text, side


def yours_tab(text: str, side: str) -> None:
    background.stop()
    tok = pipe.side(side).tok
    ids = tok.encode(text)
    unknown = sum(index == tok.unk_index for index in ids)
    in_bytes = sum(token in BYTES for token in tok.ids_to_tokens(ids))
    exact = tok.decode(ids) == text

    story = [f"{counted(len(text), 'character')} in, {counted(len(ids), 'token')} out."]
    if unknown:
        story.append(f"<unk> stands for {unknown:,} of them, and no model can tell what that was.")
    if in_bytes:
        story.append(
            f"Characters outside the vocabulary are spelled in {counted(in_bytes, 'byte')}."
        )
    story.append(
        "Decoding gives the text back exactly." if exact else "Decoding does not restore it."
    )
    draw.takeaway(" ".join(story))

    draw.view(tokens_view(text, tok, side), "tokens")
    draw.say(f"{controls.SIDES[side]} tokenizer: {tok.kind}, with {len(tok):,} tokens.")
    snippet.show_code(
        f"tok, text = pipe.{side}_tok, {text!r}",
        "ids = tok.encode(text)",
        "print(len(text), len(ids))",
        "print(ids)",
        "print(tok.decode(ids) == text)",
    )


yours, several, corpus = st.tabs(
    ["Your tokenizer", "Side by side", "On the corpus"], key="tokens_tab", on_change="rerun"
)
if several.open:
    with several:
        comparison_tabs.text_tab(pipe, *text_and_side())
elif corpus.open:
    with corpus:
        comparison_tabs.corpus_tab(pipe)
else:
    with yours:
        yours_tab(*text_and_side())
