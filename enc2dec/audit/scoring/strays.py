"""Which lines are in the wrong language, and which pairs are the wrong way round."""

from dataclasses import dataclass

import numpy as np

from enc2dec.audit.scoring.arrays import Floats
from enc2dec.audit.scoring.language import Spelling
from enc2dec.ragged import Bools

MIN_LETTERS = 1000
"""A column with fewer letters than this is too little to stand for a language."""
_SURE = 20.0  # nats. Triples overlap, so each letter's say is counted about three times
_ALIKE = 0.2  # nats a letter, below which the two columns are taken to be one language
_STRANGE, _UNMISTAKABLE = 5.0, 7.0  # standard deviations
_ENOUGH = 20  # letters, before a line can be called neither language


@dataclass(frozen=True, eq=False)
class Strays:
    swapped: Bools
    crossed: tuple[Bools, Bools]
    """For each side, the lines in the other side's language, in pairs that are not swapped."""
    foreign: tuple[Bools, Bools]
    """For each side, the lines in neither language."""

    @property
    def any(self) -> Bools:
        return self.swapped | self.crossed[0] | self.crossed[1] | self.foreign[0] | self.foreign[1]


def find_strays(src: Spelling, trg: Spelling, evidence: Floats, open_rows: Bools) -> Strays:
    """Among `open_rows`. The `evidence` for each pair tells odd words from a foreign line."""
    none = np.zeros(len(src.letters), bool)
    if min(src.letters.sum(), trg.letters.sum()) < MIN_LETTERS:
        return Strays(none, (none, none), (none, none))
    src_crossed = trg_crossed = swapped = none
    src_usual, trg_usual = src.usual_margin(), trg.usual_margin()
    if min(src_usual, trg_usual) > _ALIKE:
        # At least half as much like the other column as that column's own lines are.
        src_half = src.letters * np.float32(trg_usual / 2)
        trg_half = trg.letters * np.float32(src_usual / 2)
        swapped = open_rows & (src.margin < 0) & (trg.margin < 0)
        swapped &= -(src.margin + trg.margin) > np.maximum(src_half + trg_half, _SURE)
        src_crossed = open_rows & ~swapped & (-src.margin > np.maximum(src_half, _SURE))
        trg_crossed = open_rows & ~swapped & (-trg.margin > np.maximum(trg_half, _SURE))
    doubtful = open_rows & ~swapped & (evidence < np.median(evidence))
    foreign = _foreign(src, doubtful & ~src_crossed), _foreign(trg, doubtful & ~trg_crossed)
    return Strays(swapped, (src_crossed, trg_crossed), foreign)


def _foreign(side: Spelling, rows: Bools) -> Bools:
    """Any column has a few lines of rare words. They are told only if more than that is wrong."""
    strangeness = side.strangeness() * (rows & (side.letters >= _ENOUGH))
    strange = strangeness > _STRANGE
    many = np.count_nonzero(strange) > 2 + len(rows) / 1000
    return strange if many else strangeness > _UNMISTAKABLE
