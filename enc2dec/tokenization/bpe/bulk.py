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
FREE = -1


def merge_table(ranks: Ranks, ids: Mapping[str, int]) -> Ints:
    """A hash table of (left id, right id, rank, merged id)."""
    rows = [
        (ids[left], ids[right], rank, ids[left + right]) for (left, right), rank in ranks.items()
    ]
    table = np.full((2 << len(rows).bit_length(), 4), FREE, np.int32)
    table[:, RANK] = NEVER
    kernel_for(_fill, large=True)(table, np.array(rows, np.int32).reshape(-1, 4))
    return table


def merge_words(spelled: Spelled, numbers: Mapping[str, int], ranks: Ranks, table: Ints) -> Ragged:
    """Every word's pieces, by the `numbers` of their texts."""
    first = np.array([numbers[symbol] for symbol in spelled.alphabet], np.int32)
    merge = kernel_for(_merge_words, large=True)

    def work(start: int, stop: int) -> tuple[Ints, Ints]:
        words = spelled.words.between(start, stop)
        symbols, lengths = first[words.ids], words.lengths.copy()
        for word in np.flatnonzero(lengths > LONGEST).tolist():
            pieces, _ = apply_merges([spelled.alphabet[at] for at in words[word].tolist()], ranks)
            symbols[words.offsets[word] :][: len(pieces)] = [numbers[piece] for piece in pieces]
            lengths[word] = len(pieces)
        used = merge(table, symbols, words.offsets, lengths, np.empty(LONGEST, np.int64))
        return symbols[:used], lengths

    symbols, lengths = zip(*in_threads(work, len(spelled.words)), strict=True)
    return Ragged.from_lengths(np.concatenate(symbols), np.concatenate(lengths))


def _fill(table: Ints, rows: Ints) -> None:
    for row in range(len(rows)):
        slot = _slot(table, rows[row, LEFT], rows[row, RIGHT])
        for column in range(4):
            table[slot, column] = rows[row, column]


def _slot(table: Ints, left: int, right: int) -> int:
    """Where a pair is, or else a free slot, whose rank is NEVER."""
    slot = (left * 0x9E3779B1 + right * 0x85EBCA6B >> 8) & (len(table) - 1)
    while table[slot, LEFT] != FREE and (table[slot, LEFT] != left or table[slot, RIGHT] != right):
        slot = (slot + 1) & (len(table) - 1)
    return slot


def _merge_words(table: Ints, symbols: Ints, offsets: Ints, lengths: Ints, merges: Ints) -> int:
    """Merge each word in place, close the gaps between words, and return the cells still used."""
    used = 0
    for word in range(len(lengths)):
        size = lengths[word]
        for at in range(size):
            symbols[used + at] = symbols[offsets[word] + at]
        if offsets[word + 1] - offsets[word] <= LONGEST:
            size = lengths[word] = _merge_word(table, symbols, used, size, merges)
        used += size
    return used


def _merge_word(table: Ints, symbols: Ints, start: int, size: int, merges: Ints) -> int:
    # merges[at] packs the rank of the pair at `at` over its slot, so the smallest is the earliest.
    for at in range(size - 1):
        merges[at] = _ranked(table, symbols[start + at], symbols[start + at + 1])
    while size > 1:
        best = 0
        for at in range(1, size - 1):
            best = at if merges[at] < merges[best] else best
        if merges[best] >> 32 == NEVER:
            break
        symbols[start + best] = table[merges[best] & 0xFFFFFFFF, NEW]
        size -= 1
        for at in range(best + 1, size):
            symbols[start + at], merges[at] = symbols[start + at + 1], merges[at + 1]
        for at in range(max(best - 1, 0), min(best + 1, size - 1)):
            merges[at] = _ranked(table, symbols[start + at], symbols[start + at + 1])
    return size


def _ranked(table: Ints, left: int, right: int) -> int:
    slot = _slot(table, left, right)
    return int(table[slot, RANK]) << 32 | slot
