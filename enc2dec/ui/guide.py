"""The foot of every page: the way on to the next one, and what the page's terms mean."""

from collections.abc import Iterable
from functools import cache
from html import escape

import streamlit as st
from streamlit.navigation.page import StreamlitPage

# Each page leaves a question open, and the next one answers it.
NEXT = {
    "home": ("tokens", "How does a text become ids?"),
    "tokens": ("vocabulary", "Why not give every word an id?"),
    "vocabulary": ("merges", "How does BPE choose its pieces?"),
    "merges": ("shifting", "What does the model do with the tokens?"),
    "shifting": ("padding", "How much of a batch is padding?"),
    "padding": ("memory", "What do the longest rows cost?"),
    "memory": ("lab", "What does a faulty batch do to a model?"),
    "lab": ("check", "Can you find such a fault before training?"),
    "check": ("corpus", "What happens to a corpus of your own?"),
    "corpus": ("audit", "Is anything wrong with it?"),
    "audit": ("memory", "Which batches fit your device?"),
}

MEANINGS = {
    "source, target": "A sentence and its translation. Together they are a pair.",
    "corpus": "All the pairs that a model is trained on, one to a line.",
    "token": "A piece of text that has an id: a word, a part of one, or a character.",
    "␣": "A space. It belongs to the token that follows it.",
    "encoder, decoder": "One reads the source. The other writes the target, a token at a time.",
    "tensor": "A rectangle of numbers. Here each row is a sentence, and each cell an id.",
    "batch": "The pairs that one training step sees together.",
    "epoch": "One pass through the whole corpus, batch by batch.",
    "seed": "The number that fixes every random choice, so that a run can be repeated.",
    "vocabulary": "Every token that has an id.",
    "BPE": "Byte-pair encoding. It spells a rare word with frequent pieces.",
    "byte token": "One byte, in hex, of a character that has no token of its own.",
    "<unk>": "The one id for whatever the vocabulary cannot spell. The text behind it is lost.",
    "<start>, <end>": "The decoder reads the first to begin, and predicts the second to stop.",
    "<pad>": "Fills a short row out to the width of its batch, and means nothing.",
    "lossy": "Decoding the ids does not give the same text back.",
    "held out": "Set aside and never trained on, to stand for new text.",
    "embeddings": "The model's table of one vector for each id. It grows with the vocabulary.",
    "symbol": "A piece of a word during training. At first, each is a single character.",
    "merge": "A rule that joins two neighbouring symbols. Each adds one token to the vocabulary.",
    "starting vocabulary": "The markers, the characters seen, and in some styles every byte.",
    "tie": "Several pairs are the most frequent. Tools differ in which they merge first.",
    "teacher forcing": "In training, the decoder reads the true tokens, never its own guesses.",
    "mask": "A table of yes and no that says which cells may be read, or are scored.",
    "loss": "How badly the model predicted the target. Training makes it smaller.",
    "window": "A fixed number of tokens in a row, cut from one long text. Also called a block.",
    "bucketing": "Batching pairs of similar length together, and then shuffling the batches.",
    "time-major": "A tensor with a column for each sentence, in place of a row.",
    "truncation": "Cutting a row at a limit: src_max for the source, trg_max for the target.",
    "weights, gradients": "The model's numbers, and how the loss changes with each.",
    "optimiser": "What the update rule remembers about each weight between steps.",
    "activations": "What each layer computed for each cell, kept to work out the gradients.",
    "attention": "A score for every two positions, so it grows with the square of the length.",
    "logits": "A score for every token of the vocabulary, at every target position.",
    "exact match": "The share of held-out sources whose answer is right in every token.",
    "probe": "A test that this one fault should fail, and a healthy model pass.",
    "argmax": "Always taking the likeliest token. The other way is to draw one by chance.",
    "trg_in, trg_out": "What the decoder reads, and what it must predict: the same, one step on.",
    "ignore_index": "The id in the target that the loss skips.",
    "convention": "A toolkit's names for its tensors, its markers' ids and its kind of mask.",
}

TERMS = {
    "home": (
        *("source, target", "corpus", "token", "␣", "encoder, decoder", "<start>, <end>"),
        *("batch", "tensor", "<pad>", "<unk>"),
    ),
    "tokens": ("token", "vocabulary", "BPE", "byte token", "<unk>", "lossy"),
    "vocabulary": ("vocabulary", "<unk>", "BPE", "held out", "embeddings"),
    "merges": ("symbol", "merge", "starting vocabulary", "tie", "␣"),
    "shifting": ("encoder, decoder", "teacher forcing", "<start>, <end>", "mask", "loss", "window"),
    "padding": ("batch", "epoch", "<pad>", "bucketing", "seed", "time-major"),
    "memory": (
        *("truncation", "weights, gradients", "optimiser"),
        *("activations", "attention", "logits"),
    ),
    "lab": ("loss", "held out", "exact match", "probe", "seed", "argmax"),
    "check": ("trg_in, trg_out", "mask", "ignore_index", "convention"),
}


def footer(page: StreamlitPage, pages: Iterable[StreamlitPage]) -> None:
    name = page.url_path or "home"
    if not st.session_state.get("lesson"):  # which has a next step of its own
        following, question = NEXT[name]
        target = next(each for each in pages if each.url_path == following)
        label = f"**Next: {target.title}.** {question}"
        st.page_link(target, label=label, icon=":material/arrow_forward:")
    if name in TERMS:
        st.html(_glossary(name))


@cache
def _glossary(name: str) -> str:
    entries = (
        f"<div><dt>{escape(term)}</dt> <dd>{escape(MEANINGS[term])}</dd></div>"
        for term in TERMS[name]
    )
    return f'<dl class="e2d-terms">{"".join(entries)}</dl>'
