"""Long sentences have long translations (Gale and Church, 1993)."""

import math
from dataclasses import dataclass

import numpy as np

from enc2dec.audit.scoring.arrays import Floats, spread
from enc2dec.ragged import Ints

# Student's t, since loose translations are far commoner than a bell curve allows.
_FREEDOM = 5


@dataclass(frozen=True, eq=False)
class Lengths:
    """Lengths are kept as square roots, whose error is about the same for short and long lines.

    >>> src, trg = np.sqrt([10, 40, 90, 20]), np.sqrt([20, 80, 180, 40])
    >>> rows = np.arange(4)
    >>> (Lengths.fit(src, trg, rows, rows).evidence(rows[:2], np.array([0, 2])) > 0).tolist()
    [True, False]
    """

    src: Floats
    trg: Floats
    """Scaled to the source, so that a Chinese side compares with an English one."""
    scale: float
    error: float
    chance: float
    """How far the two sides differ in the corpus's pairs, and in pairs made at random."""

    @classmethod
    def fit(cls, src: Floats, trg: Floats, src_rows: Ints, trg_rows: Ints) -> "Lengths":
        scale = float(np.median(src[src_rows] / trg[trg_rows]))
        trg = trg * scale
        error = spread(src[src_rows] - trg[trg_rows], least=0.25)
        chance = np.hypot(spread(src[src_rows], 0), spread(trg[trg_rows], 0))
        return cls(src, trg, scale, error, max(error, float(chance)))

    def misfit(self, src_rows: Ints, trg_rows: Ints) -> Floats:
        """How much less likely these lengths are than a perfect fit, in nats."""
        return _surprise((self.src[src_rows] - self.trg[trg_rows]) / self.error)

    def evidence(self, src_rows: Ints, trg_rows: Ints) -> Floats:
        """The log of how much likelier these lengths are in a translation than by chance."""
        by_chance = _surprise((self.src[src_rows] - self.trg[trg_rows]) / self.chance)
        return math.log(self.chance / self.error) + by_chance - self.misfit(src_rows, trg_rows)


def _surprise(deviations: Floats) -> Floats:
    return (_FREEDOM + 1) / 2 * np.log1p(deviations**2 / _FREEDOM)
