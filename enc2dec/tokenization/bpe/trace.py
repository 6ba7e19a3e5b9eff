"""The record of a BPE training run. Any smaller tokenizer, and its output, can be read off it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from enc2dec.ragged import Ints, Ragged
from enc2dec.tokenization.table import WordTable

RIVALS = 6
NEVER = np.iinfo(np.int32).max


@dataclass(frozen=True, eq=False)
class Trace:
    """Symbols are numbered: first the alphabet by code point, then one for each merge.

    A position is one character of one distinct word. A merge "swallows" the position where its
    right half starts, so after k merges the tokens start at the positions not yet swallowed.
    """

    alphabet: str
    """Every character seen, the most frequent first."""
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
    def from_ranks(
        cls, alphabet: str, spelling: Ragged, top: Ints, replacements: Ints, swallowed_at: Ints
    ) -> Self:
        """`top` is [merges, 1 + RIVALS, 3]: each step's best pairs as (left, right, count)."""
        winners, rivals = top[:, 0], top[:, 1:]
        pairs, counts = winners[:, :2], winners[:, 2]
        return cls(alphabet, spelling, pairs, counts, replacements, rivals, swallowed_at)

    def __len__(self) -> int:
        return len(self.pairs)

    @cached_property
    def symbols(self) -> tuple[str, ...]:
        """The text of every symbol."""
        symbols = sorted(self.alphabet)
        for left, right in self.pairs.tolist():
            symbols.append(symbols[left] + symbols[right])
        return tuple(symbols)

    @cached_property
    def merges(self) -> list[tuple[str, str]]:
        return [(self.symbols[left], self.symbols[right]) for left, right in self.pairs.tolist()]

    def words_after(self, steps: int) -> Ragged:
        """Every distinct word's symbols after the first `steps` merges, without redoing one."""
        gone = self.swallowed_at < steps
        starts = np.flatnonzero(~gone)
        # A token is the last merge made inside it, and later symbols have higher numbers.
        latest = np.where(gone, self.swallowed_at + len(self.alphabet), self.spelling.ids)
        symbols = np.maximum.reduceat(latest, starts)
        return Ragged(symbols, np.searchsorted(starts, self.spelling.offsets))


def spell(table: WordTable) -> tuple[str, Ragged]:
    """The alphabet, most frequent first, and each distinct word as numbers into it, sorted.

    >>> from enc2dec.tokenization.table import scan
    >>> alphabet, spelling = spell(scan(["cab c"], str.split))
    >>> alphabet, spelling[0].tolist()
    ('cab', [2, 0, 1])
    """
    lengths = np.fromiter(map(len, table.words), np.int64, len(table.words))
    points = np.frombuffer("".join(table.words).encode("utf-32-le", "surrogatepass"), np.uint32)
    counts = np.bincount(points, weights=np.repeat(table.counts, lengths))
    seen = np.flatnonzero(counts)
    number = np.cumsum(counts > 0, dtype=np.int32) - 1
    by_count = seen[np.argsort(-counts[seen], kind="stable")]
    return "".join(map(chr, by_count.tolist())), Ragged.from_lengths(number[points], lengths)
