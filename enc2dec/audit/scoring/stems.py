"""Each line as the set of its words' first letters.

Four letters join most of a word's forms, and many names and loan words across languages,
without knowing either language.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from enc2dec.audit.scoring.arrays import firsts, hashed, owners, ranges
from enc2dec.audit.scoring.letters import DIGIT, UNSPACED, Letters, packed
from enc2dec.ragged import Ints, Ragged

MAX_STEMS = 150
"""A pair costs the product of its sides, so only this many words of a line are read."""
WORD, NAME, NUMBER = range(3)

_BITS = 22
# By kind of character: a stem's length, and whether every character starts one. Scripts without
# spaces get a stem at each character: one ideograph, or three letters of Thai.
_WIDTH = np.array([0, 1, 4, 4, 2, 1, 3, 0])
_EACH = np.array([0, 1, 0, 0, 0, 1, 1, 0], bool)
_MASKS = np.array([2 ** (16 * width) - 1 for width in range(5)], np.uint64)


@dataclass(frozen=True, eq=False)
class Stems:
    """Both sides share one numbering, so a name or a number has the same id in each.

    >>> stems = Stems.of(["Walking, he walked to Paris"], ["巴黎 (paris)"])
    >>> len(stems.src[0]), len(stems.trg[0]), len(set(stems.src[0]) & set(stems.trg[0]))
    (4, 5, 1)
    """

    src: Ragged
    trg: Ragged
    classes: Ints
    """For each id: WORD, NAME (always with a capital) or NUMBER."""
    hashes: Ints

    @classmethod
    def of(cls, src: Sequence[str], trg: Sequence[str], known: "Stems | None" = None) -> "Stems":
        """The stems that are `known` keep their ids and classes, and the others come after."""
        seen = np.zeros((3, 2**_BITS), bool)
        sides = [_read(lines, seen) for lines in (src, trg)]
        hashes, classes = (known.hashes, known.classes) if known else np.empty((2, 0), np.int64)
        seen[:, hashes] = False
        new = np.flatnonzero(seen[WORD] | seen[NAME] | seen[NUMBER])
        hashes, classes = np.append(hashes, new), np.append(classes, seen[:, new].argmax(axis=0))
        ids = np.zeros(2**_BITS, np.int32)
        ids[hashes] = np.arange(len(hashes))
        src_stems, trg_stems = (Ragged(ids[side.ids], side.offsets) for side in sides)
        return cls(src_stems, trg_stems, classes, hashes)


def _read(lines: Sequence[str], seen: np.ndarray) -> Ragged:
    """Each line's distinct stems, as hashes. Marks in `seen` the classes that each one had."""
    stems, counts = [], []
    for letters in Letters.in_batches(lines):
        starts, keys = _stems(letters)
        slots = hashed(keys, _BITS)
        # As an index, False is WORD and True is NAME.
        classes = np.where(letters.kinds[starts] == DIGIT, NUMBER, letters.capital[starts])
        seen[classes, slots] = True
        found = letters.per_line(starts)
        read = np.minimum(found, MAX_STEMS)
        tagged = np.sort(owners(read) << _BITS | slots[ranges(np.cumsum(found) - found, read)])
        tagged = tagged[firsts(tagged)]
        stems.append((tagged & (2**_BITS - 1)).astype(np.int32))
        counts.append(np.bincount(tagged >> _BITS, minlength=len(found)))
    return Ragged.from_lengths(np.concatenate(stems), np.concatenate(counts))


def _stems(letters: Letters) -> tuple[Ints, Ints]:
    """Where each stem starts, and its characters packed into 64 bits."""
    kinds = letters.kinds
    starts = np.flatnonzero(firsts(kinds) | _EACH.take(kinds))
    starts = starts[_WIDTH[kinds[starts]] > 0]
    family = np.minimum(kinds, UNSPACED)  # a mark starts no stem, but is part of its letter's
    own = family[starts]
    going, width = np.ones(len(starts), bool), np.ones(len(starts), np.intp)
    for ahead in (1, 2, 3):
        going &= family[starts + ahead] == own
        width += going
    return starts, packed(letters.codes, starts) & _MASKS[np.minimum(width, _WIDTH[own])]
