"""How much text a vocabulary covers, and which words fall out of it.

A vocabulary always looks good on the text that it was built from. So every tenth line is held out,
a whole-word vocabulary is built from the rest, and the held-out lines show what new text will meet.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from enc2dec.config import TokenizerSettings
from enc2dec.ragged import Ints
from enc2dec.tokenization.lookup import LookupTokenizer
from enc2dec.tokenization.sides import Side
from enc2dec.vocab import choose, special_tokens

HOLD_OUT_EVERY = 10
LISTED = 200


@dataclass(frozen=True)
class FallenWord:
    """A word that has no token of its own: it is split, or it is <unk>."""

    word: str
    ids: list[int]
    count: int
    row: int
    """The row of the corpus where it first appears."""


@dataclass(frozen=True, eq=False)
class Coverage:
    """A "word" is whatever the tokenizer splits text into first: for kind char, a character.

    For a tokenizer that takes whole lines, it is what stands between spaces.
    """

    sizes: Ints
    """Sizes of a whole-word vocabulary, special tokens included."""
    seen: NDArray[np.float64]
    """For each size, the share of the words it was built from that have an id."""
    held_out: NDArray[np.float64] | None
    """The same for the held-out lines, or None if the corpus is too short to spare any."""
    held_out_unk_rate: float | None
    """The share of held-out words that are <unk> at this tokenizer's size and minimum count."""
    token_counts: Ints
    """How often each of the tokenizer's ids occurs."""
    distinct_words: int
    fallen_words: int
    fallen_share: float
    """The share of running words that this tokenizer splits or turns into <unk>."""
    fallen: list[FallenWord]
    """The most frequent of them."""


def measure_coverage(side: Side, settings: TokenizerSettings) -> Coverage:
    table, pieces = side.run.table, side.word_ids
    rows = np.arange(len(table.lines)) % len(side.ids)  # a shared table lists every row twice
    held = np.repeat(rows % HOLD_OUT_EVERY == HOLD_OUT_EVERY - 1, table.lines.lengths)
    held_counts = np.bincount(table.lines.ids[held], minlength=len(table.words))
    counts = table.counts - held_counts

    # Rank as training on those lines alone would: ties go to the word that they show first.
    first_seen = np.full(len(table.words), len(held))
    np.minimum.at(first_seen, table.lines.ids[~held], np.flatnonzero(~held))
    by_first_seen = np.argsort(first_seen)
    ranked = by_first_seen[choose(counts[by_first_seen], room=None, min_count=1)]

    specials = len(special_tokens(settings.mask))
    whole_words = isinstance(side.tok, LookupTokenizer)
    trained_words = whole_words and not side.brought
    size = (settings.size_limit or len(ranked) + specials) if trained_words else len(side.tok)
    frequent = counts[ranked] >= (settings.count_floor if trained_words else 1)
    known = held_counts[ranked[frequent][: max(0, size - specials)]].sum()
    total = int(held_counts.sum())

    falls = pieces.lengths != 1
    falls[~falls] = pieces.ids[pieces.offsets[:-1][~falls]] == side.tok.unk_index
    if side.brought and whole_words:  # it never saw this corpus's ranking
        known = held_counts[~falls].sum()
    fallen = np.flatnonzero(falls)
    listed = fallen[np.argsort(-table.counts[fallen], kind="stable")[:LISTED]]
    # Words are numbered as they are first seen, so the running maximum steps up at each new one.
    cells = np.searchsorted(np.maximum.accumulate(table.lines.ids), listed)
    first_rows = rows[table.lines.rows_at(cells)]

    return Coverage(
        sizes=specials + np.arange(1, len(ranked) + 1),
        seen=np.cumsum(counts[ranked]) / counts.sum(),
        held_out=np.cumsum(held_counts[ranked]) / total if total else None,
        held_out_unk_rate=float(1 - known / total) if total else None,
        token_counts=_token_counts(side),
        distinct_words=len(table.words),
        fallen_words=len(fallen),
        fallen_share=float(table.counts[fallen].sum() / table.counts.sum()),
        fallen=[
            FallenWord(table.words[word], pieces[word].tolist(), int(table.counts[word]), row)
            for word, row in zip(listed.tolist(), first_rows.tolist(), strict=True)
        ],
    )


def _token_counts(side: Side) -> Ints:
    table, pieces = side.run.table, side.word_ids
    # Words alone would miss how a line's first word, or a run of spaces, is encoded.
    if not side.tok.word_by_word and len(table.lines) == len(side.ids):
        return np.bincount(side.ids.ids, minlength=len(side.tok))
    weights = np.repeat(table.counts, pieces.lengths)
    return np.bincount(pieces.ids, weights, len(side.tok)).astype(np.int64)
