"""Lines as one array of characters, with case and accents folded away."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import regex

from enc2dec.audit.scoring.arrays import batches
from enc2dec.ragged import Bools, Ints
from enc2dec.tokenization.table import to_points

MAX_CHARACTERS = 1000
"""The words of a longer line are read only this far."""

SPACE, SIGN, DIGIT, LETTER, SYLLABLE, IDEOGRAPH, UNSPACED, UNSPACED_MARK = range(8)
_KINDS = (
    (DIGIT, regex.compile(r"\p{Nd}")),
    # Nearly every line has these, so they say nothing about it.
    (SPACE, regex.compile(r"[\p{Z}\p{C}\p{Pd}.,'’。、]")),
    (SIGN, regex.compile(r"[^\p{L}\p{M}]")),
    (IDEOGRAPH, regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Yi}]")),
    (SYLLABLE, regex.compile(r"[\p{Hangul}\p{Ethiopic}]")),
    (UNSPACED_MARK, regex.compile(r"(?=\p{M})\p{Line_Break=Complex_Context}")),
    (UNSPACED, regex.compile(r"\p{Line_Break=Complex_Context}")),
)


@dataclass(frozen=True, eq=False)
class Letters:
    """Line i starts at `offsets[i]`, and ends in a space. Three more spaces follow the last.

    >>> letters = Letters.of(["Été 2", ""])
    >>> "".join(map(chr, letters.codes)), letters.offsets.tolist()
    ('ete 2     ', [0, 6, 7])
    """

    codes: Ints
    kinds: Ints
    capital: Bools
    offsets: Ints

    @classmethod
    def of(cls, lines: Sequence[str]) -> "Letters":
        cut = [line[:MAX_CHARACTERS] for line in lines]
        points = to_points(" ".join(cut) + "    ").astype(np.intp)
        present = np.flatnonzero(np.bincount(points))
        table = np.zeros((present[-1] + 1, 2), np.uint16)
        table[present] = [_describe(point) for point in present.tolist()]
        # A row of the table is read as one 32-bit number, so that one gather gets both its halves.
        codes, flags = table.view(np.uint32).ravel().take(points).view(np.uint16).reshape(-1, 2).T
        flags = flags.astype(np.uint8)
        offsets = np.concatenate([[0], np.cumsum(line_lengths(cut) + 1)])
        return cls(np.ascontiguousarray(codes), flags & 7, flags > 7, offsets)

    @classmethod
    def in_batches(cls, lines: Sequence[str]) -> Iterator["Letters"]:
        """A few lines at a time, which also keeps the arrays in the processor's cache."""
        costs = np.minimum(line_lengths(lines), MAX_CHARACTERS) + 1
        return (cls.of(lines[part]) for part in batches(costs, 2**17))

    def per_line(self, positions: Ints) -> Ints:
        """How many of some ascending positions fall in each line."""
        return np.diff(np.searchsorted(positions, self.offsets))


def line_lengths(lines: Sequence[str]) -> Ints:
    return np.fromiter(map(len, lines), np.int64, len(lines))


def packed(codes: Ints, starts: Ints) -> Ints:
    """The four characters from each start as one number, the first in the lowest 16 bits."""
    overlapping = np.ndarray(len(codes) - 3, "<u8", codes.astype("<u2"), strides=(2,))
    return overlapping[starts]


@lru_cache(maxsize=2**16)
def _describe(point: int) -> tuple[int, int]:
    """A character's plain form in 16 bits, and its kind, plus 8 for a capital."""
    character = chr(point)
    plain = unicodedata.normalize("NFKC", character)[0]
    kind = next((kind for kind, pattern in _KINDS if pattern.match(plain)), LETTER)
    if kind == SPACE:
        plain = " "
    elif kind == DIGIT:
        plain = str(unicodedata.digit(plain, 0))
    elif kind == LETTER:
        plain = unicodedata.normalize("NFD", plain.casefold())[0]
    return ord(plain) % 2**16, kind + 8 * character.isupper()
