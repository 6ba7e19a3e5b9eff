"""`encoder.apply_merges` for very many words at once, on numbers instead of strings."""

from collections.abc import Mapping

import numpy as np

from enc2dec.jit import in_threads, kernel_for
from enc2dec.ragged import Ints, Ragged
from enc2dec.tokenization.bpe.encoder import Ranks, apply_merges
from enc2dec.tokenization.bpe.spelling import Spelled
from enc2dec.tokenization.bpe.trace import NEVER

COMPILE_ABOVE = 400_000
"""Positions. Below this, `apply_merges` finishes before numba has loaded."""
LONGEST = 2048
"""The kernel searches a whole word for each merge. A longer word is left to the heap."""
LEFT, RIGHT, RANK, NEW = range(4)
BEFORE, AFTER, ORDER, RESULT = range(4)
FREE = -1
Index = np.uint32
"""Unsigned, so that numba need not test whether it counts from the end."""


def merge_table(ranks: Ranks, ids: Mapping[str, int]) -> Ints:
    """A hash table of (left id, right id, rank, merged id)."""
    rows = [
        (ids[left], ids[right], rank, ids[left + right]) for (left, right), rank in ranks.items()
    ]
    table = np.full((4 << len(rows).bit_length(), 4), FREE, np.int32)
    table[:, RANK] = NEVER
    kernel_for(_fill, large=True)(table, np.array(rows, np.int32).reshape(-1, 4))
    return table


def merge_words(spelled: Spelled, numbers: Mapping[str, int], ranks: Ranks, table: Ints) -> Ragged:
    """Every word's pieces, by the `numbers` of their texts."""
    first = np.array([numbers[symbol] for symbol in spelled.alphabet], np.int32)
    merge = kernel_for(_merge_words, large=True)

    def encode(start: int, stop: int) -> tuple[Ints, Ints]:
        words = spelled.words.between(start, stop)
        symbols, lengths = first[words.ids], words.lengths.copy()
        for word in np.flatnonzero(lengths > LONGEST).tolist():
            pieces, _ = apply_merges([spelled.alphabet[at] for at in words[word].tolist()], ranks)
            symbols[words.offsets[word] :][: len(pieces)] = [numbers[piece] for piece in pieces]
            lengths[word] = len(pieces)
        used = merge(table, symbols, words.offsets, lengths, np.empty((4, LONGEST + 1), np.int64))
        return symbols[:used], lengths

    symbols, lengths = zip(*in_threads(encode, len(spelled.words)), strict=True)
    return Ragged.from_lengths(np.concatenate(symbols), np.concatenate(lengths))


def _fill(table: Ints, rows: Ints) -> None:
    for row in range(len(rows)):
        slot = _slot(table, rows[row, LEFT], rows[row, RIGHT])
        for column in range(4):
            table[slot, column] = rows[row, column]


def _slot(table: Ints, left: int, right: int) -> Index:
    """Where a pair is, or else a free slot, whose rank is NEVER."""
    slot = Index((left * 0x9E3779B1 + right * 0x85EBCA6B >> 8) & (len(table) - 1))
    # A product is 0 if either part is. Asking the two apart would be a branch, often guessed wrong.
    while (table[slot, LEFT] - FREE) * ((table[slot, LEFT] ^ left) | (table[slot, RIGHT] ^ right)):
        slot = Index((slot + 1) & (len(table) - 1))
    return slot


def _merge_words(table: Ints, symbols: Ints, offsets: Ints, lengths: Ints, work: Ints) -> int:
    """Merge each word, move its pieces up behind the last word's, and return the cells in use."""
    used = 0
    for word in range(len(lengths)):
        start, size, first = offsets[word], lengths[word], used
        if offsets[word + 1] - start <= LONGEST:
            _merge_word(table, symbols[start:], size, work)
        for at in range(start, start + size):
            symbols[used] = symbols[at]
            used += symbols[at] != FREE
        lengths[word] = used - first
    return used


def _merge_word(table: Ints, symbols: Ints, size: int, work: Ints) -> None:
    """As in `apply_merges`, a piece stays where it starts, linked to its neighbours."""
    for at in range(size):
        work[BEFORE, at], work[AFTER, at] = max(at - 1, 0), at + 1
        _rank(table, symbols, size, work, Index(at))
    while True:
        # One number holds the rank over the position, so the smallest is the merge to make.
        best = NEVER * LONGEST
        for at in range(size):
            best = min(best, work[ORDER, at])
        if best == NEVER * LONGEST:
            return
        here = Index(best & (LONGEST - 1))
        gone = Index(work[AFTER, here])
        symbols[here], symbols[gone] = work[RESULT, here], FREE
        work[AFTER, here], work[ORDER, gone] = work[AFTER, gone], NEVER * LONGEST
        work[BEFORE, Index(work[AFTER, here])] = here
        _rank(table, symbols, size, work, here)
        _rank(table, symbols, size, work, Index(work[BEFORE, here]))


def _rank(table: Ints, symbols: Ints, size: int, work: Ints, at: Index) -> None:
    after = work[AFTER, at]
    slot = _slot(table, symbols[at], symbols[Index(min(after, size - 1))] | FREE * (after == size))
    work[ORDER, at], work[RESULT, at] = table[slot, RANK] * LONGEST + at, table[slot, NEW]
