"""The player that steps through a BPE training run."""

import numpy as np

from enc2dec.charts.cells import label
from enc2dec.charts.view import Data, View
from enc2dec.ragged import Ragged
from enc2dec.tokenization.bpe.encoder import apply_merges
from enc2dec.tokenization.bpe.splitting import split_words
from enc2dec.tokenization.bpe.trace import Trace
from enc2dec.tokenization.table import WordTable

MAX_STEPS = 8000
MAX_WORDS = 24
MAX_LETTERS = 40


def merges_view(
    trace: Trace, table: WordTable, steps: int, text: str, side: str, base: int
) -> View:
    """The first `steps` merges, with the words of `text`. `base` is the vocabulary before any."""
    shown = min(steps, MAX_STEPS)
    ranks = {pair: step for step, pair in enumerate(trace.merges[:shown])}
    words = [word[:MAX_LETTERS] for word in split_words(text) if word.strip()][:MAX_WORDS]
    symbols = trace.symbols[: len(trace.alphabet) + shown]
    characters = int((table.counts * trace.spelling.lengths).sum())
    return View(
        "merges",
        {
            "side": side,
            "base": base,
            "hidden": steps - shown,
            "symbols": [label(symbol) for symbol in symbols],
            "pairs": trace.pairs[:shown].ravel().tolist(),
            "counts": trace.counts[:shown].tolist(),
            "rivals": trace.rivals[:shown].ravel().tolist(),
            "lengths": (characters - np.cumsum([0, *trace.replacements[:shown]])).tolist(),
            "words": [_word(word, apply_merges(word, ranks)[1]) for word in words],
            **_examples(trace, table, shown),
        },
    )


def _word(word: str, swallowed_at: dict[int, int]) -> Data:
    steps = [swallowed_at.get(at, -1) for at in range(len(word))]
    return {"letters": [label(letter) for letter in word], "swallowed_at": steps}


def _examples(trace: Trace, table: WordTable, steps: int) -> Data:
    """For each merge, the most frequent word that it changes. Each such word is sent once."""
    spelling = trace.spelling
    positions = np.flatnonzero(trace.swallowed_at < steps)
    words = np.searchsorted(spelling.offsets, positions, side="right") - 1
    best = np.zeros(steps, np.int64)  # count and word in one number, so that one maximum finds both
    np.maximum.at(best, trace.swallowed_at[positions], table.counts[words] * len(spelling) + words)
    distinct, example_of = np.unique(best % len(spelling), return_inverse=True)

    letters = spelling.take(distinct)
    swallowed = Ragged(trace.swallowed_at, spelling.offsets).take(distinct).ids
    return {
        "example_of": example_of.tolist(),
        "example_offsets": letters.offsets.tolist(),
        "example_symbols": letters.ids.tolist(),
        "example_swallowed_at": np.where(swallowed < steps, swallowed, -1).tolist(),
    }
