"""Whether a line is spelt like its own column, like the other one, or like neither.

No language is known in advance: each column's letters and letter triples are counted, and stand
for its language.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from enc2dec.audit.scoring.arrays import Floats, firsts, hashed, owners, spread, sums
from enc2dec.audit.scoring.letters import LETTER, Letters, packed
from enc2dec.ragged import Bools, Ints

_BITS = 16
_SPACE = np.uint16(ord(" "))


@dataclass(frozen=True, eq=False)
class Spelling:
    """How the lines of one column are spelt."""

    letters: Ints
    """How many letters were read. Capitalised words are mostly names, and are passed over."""
    fit: Floats
    """The log-probability of those letters in this column."""
    margin: Floats
    """How much higher that is than in the other column."""

    def strangeness(self) -> Floats:
        """How far each line's fit is below the column's usual, in standard deviations."""
        read = self.letters > 0
        if not read.any():
            return np.zeros(len(read), np.float32)
        usual = np.median(self.fit[read] / self.letters[read])
        # Chance grows as the root of the length, so one odd word does not make a line foreign.
        shortfall = (usual * self.letters - self.fit) / np.sqrt(self.letters + 5)
        return shortfall / spread(shortfall[read], least=1)

    def usual_margin(self) -> float:
        """Per letter. Near zero if the two columns are in one language."""
        read = self.letters > 0
        return float(np.median(self.margin[read] / self.letters[read])) if read.any() else 0.0


class _Grams(NamedTuple):
    singles: Ints
    triples: Ints
    per_line: Ints


def learn_spelling(src: Sequence[str], trg: Sequence[str]) -> list[Ints]:
    """Each column's counts of letters and of triples."""
    learnt = [_grams(Letters.of(list(dict.fromkeys(lines)))) for lines in (src, trg)]
    native = [_in_usual_script(grams) for grams in learnt]
    counts = [_count(grams, lines) for grams, lines in zip(learnt, native, strict=True)]
    # Count again without the lines that fit worst, or foreign lines would vouch for each other.
    kept = [_usual(_judge([learnt[side]], counts[side], counts[1 - side])) for side in (0, 1)]
    return [_count(learnt[side], native[side] & kept[side]) for side in (0, 1)]


def spell(lines: Sequence[str], own: Ints, other: Ints) -> Spelling:
    """Some lines, by the counts of their own column and of the other.

    >>> src = ["the cat and the hat", "the hat and the rat", "и кот и кит"]
    >>> trg = ["и кот и кит", "и кит и крот", "the rat and the cat"]
    >>> (spell(src, *learn_spelling(src, trg)).margin > 0).tolist()
    [True, True, False]
    """
    return _judge(map(_grams, Letters.in_batches(lines)), own, other)


def _in_usual_script(grams: _Grams) -> Bools:
    """Whether each line's letters are, on the whole, of scripts that a quarter of the lines use.

    Counts alone cannot tell: a few Russian lines make their 33 letters commoner than most of a
    Chinese column's. Unicode keeps an alphabet in a block of 128; East Asian scripts need more.
    """
    # So there are 96 blocks of 128 letters, and from U+3000 on, 8 blocks of 8,192.
    blocks = np.where(grams.singles < 0x3000, grams.singles >> 7, 96 + (grams.singles >> 13))
    used = np.zeros((len(grams.per_line), 104), bool)
    used[owners(grams.per_line), blocks] = True
    return sums(used.mean(axis=0).take(blocks), grams.per_line) >= grams.per_line / 4


def _usual(spelling: Spelling) -> Bools:
    return (spelling.margin >= 0) & (spelling.strangeness() < 2)


def _grams(letters: Letters) -> _Grams:
    """Each letter, alone and with its two neighbours."""
    words = np.flatnonzero(firsts(letters.kinds))
    # A capital marks a name, except at the start of a line, or in a line that is all capitals.
    shouted = 2 * letters.per_line(np.flatnonzero(letters.capital)) > np.diff(letters.offsets)
    name = letters.capital[words] & ~np.repeat(shouted, letters.per_line(words))
    name[np.searchsorted(words, letters.offsets[:-1], "right") - 1] = False
    read = np.repeat(
        (letters.kinds[words] >= LETTER) & ~name, np.diff(words, append=len(letters.kinds))
    )
    at = np.flatnonzero(read)
    codes = np.append(_SPACE, np.where(read, letters.codes, _SPACE))
    triples = hashed(packed(codes, at) << np.uint64(16), _BITS)
    return _Grams(letters.codes.take(at).astype(np.intp), triples, letters.per_line(at))


def _count(grams: _Grams, lines: Bools) -> Ints:
    kept = np.repeat(lines, grams.per_line)
    return np.stack([np.bincount(ids[kept], minlength=2**_BITS) for ids in grams[:2]])


def _judge(parts: Iterable[_Grams], own: Ints, other: Ints) -> Spelling:
    # One sighting is taken off each count, since it may be the very line that is being judged.
    own_logs, other_logs = (
        np.log((np.maximum(counts - 1, 0) + 0.5) / (counts[0].sum() + 1)).astype(np.float32)
        for counts in (own, other)
    )
    found = []
    for singles, triples, per_line in parts:
        fit, rival = (
            sums(logs[0].take(singles) + logs[1].take(triples), per_line)
            for logs in (own_logs, other_logs)
        )
        found.append((per_line.astype(np.uint16), fit, fit - rival))
    return Spelling(*map(np.concatenate, zip(*found, strict=True)))
