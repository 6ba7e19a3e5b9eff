"""The record of a BPE training run. Any smaller tokenizer, and its output, can be read off it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from enc2dec.jit import in_threads, kernel_for
from enc2dec.ragged import Ints, Ragged, narrowed
from enc2dec.tokenization.bpe.spelling import Spelled

RIVALS = 6
NEVER = np.iinfo(np.int32).max
COMPILE_ABOVE = 2_000_000
"""Positions. Below this, NumPy finishes before numba has loaded."""


@dataclass(frozen=True, eq=False)
class Trace:
    """Symbols are numbered: first the alphabet, then one for each merge.

    A position is one first symbol of one distinct word. A merge "swallows" the position where its
    right half starts, so after k merges the tokens start at the positions not yet swallowed.
    """

    alphabet: tuple[str, ...]
    alphabet_counts: Ints
    spelling: Ragged
    """Each distinct word as its first symbols: one per position."""
    pairs: Ints
    """[merges, 2]: the left and right symbol of each merge."""
    counts: Ints
    """[merges]: how often the pair was seen. Overlaps count, so "aaa" holds two "a a"."""
    replacements: Ints
    """[merges]: how often it was replaced, which is once in "aaa"."""
    rivals: Ints
    """[merges, RIVALS, 3]: the runners-up as (left, right, count). Count 0 is an empty place."""
    swallowed_at: Ints
    """[positions]: the merge that swallowed each one, or NEVER."""

    @classmethod
    def from_ranks(cls, start: Spelled, top: Ints, replacements: Ints, swallowed_at: Ints) -> Self:
        """`top` is [merges, 1 + RIVALS, 3]: each step's best pairs as (left, right, count)."""
        winners = (top[:, 0, :2].copy(), top[:, 0, 2].copy(), replacements)
        rivals = narrowed(top[:, 1:])
        return cls(start.alphabet, start.counts, start.words, *winners, rivals, swallowed_at)

    def __len__(self) -> int:
        return len(self.pairs)

    @cached_property
    def symbols(self) -> tuple[str, ...]:
        """The text of every symbol."""
        symbols = list(self.alphabet)
        for left, right in zip(*self.pairs.T.tolist(), strict=True):
            symbols.append(symbols[left] + symbols[right])
        return tuple(symbols)

    @property
    def merges(self) -> list[tuple[str, str]]:
        return list(self.each_merge())

    def each_merge(self) -> Iterator[tuple[str, str]]:
        """One at a time and not kept, as most tokenizers take only the first few of them."""
        lefts, rights = (map(self.symbols.__getitem__, half) for half in self.pairs.T.tolist())
        return zip(lefts, rights, strict=True)

    def words_after(self, steps: int) -> Ragged:
        """Every distinct word's symbols after the first `steps` merges, without redoing one."""
        gone = self.swallowed_at < steps
        starts = np.flatnonzero(~gone)
        # A token is the last merge made inside it, and later symbols have higher numbers.
        latest = np.where(gone, self.swallowed_at + len(self.alphabet), self.spelling.ids)
        symbols = np.maximum.reduceat(latest, starts)
        return Ragged(symbols, np.searchsorted(starts, self.spelling.offsets))

    def word_lengths(self, steps: int) -> Ints:
        """Only how many symbols each distinct word has by then."""
        swallowed_at, offsets = self.swallowed_at, self.spelling.offsets
        if len(swallowed_at) < COMPILE_ABOVE:
            return np.diff(np.searchsorted(np.flatnonzero(swallowed_at >= steps), offsets))
        lengths, count = np.empty(len(self.spelling), np.int32), kernel_for(_survivors, large=True)
        in_threads(lambda a, b: count(swallowed_at, offsets[a:], steps, lengths[a:b]), len(lengths))
        return lengths


def _survivors(swallowed_at: Ints, offsets: Ints, steps: int, lengths: Ints) -> None:
    for word in range(len(lengths)):
        total = 0
        for at in range(offsets[word], offsets[word + 1]):
            total += swallowed_at[at] >= steps
        lengths[word] = total
