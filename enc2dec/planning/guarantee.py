"""What a token budget may cost, whatever the order, the seed and the epoch.

If a batch's wider side is w, it has at most max_tokens // w rows, all from pairs no wider than w.
Its worst case has the longest source and the longest target among those pairs. Some shuffle does
make that batch, so a budget that survives it at every w is safe, and no larger one is.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from enc2dec.memory import CostModel
from enc2dec.planning.shapes import Shapes
from enc2dec.ragged import Ints


@dataclass(frozen=True, eq=False)
class WorstCases:
    """For each width, ascending: the most that a batch of that width can have of everything."""

    width: Ints
    src: Ints
    trg: Ints
    rows: Ints
    tensors: Shapes

    @classmethod
    def of(cls, tensors: Shapes, batch_size: int | None = None) -> Self:
        order = tensors.width.argsort()
        width = tensors.width[order]
        last = np.append(width[1:] != width[:-1], True)
        src, trg = (np.maximum.accumulate(side[order])[last] for side in (tensors.src, tensors.trg))
        rows = tensors.count[order].cumsum()[last].clip(0, batch_size)
        return cls(width[last], src, trg, rows, tensors)

    @property
    def widest(self) -> int:
        return int(self.width[-1])

    def largest_budget(self, cost: CostModel, tensor_bytes: int) -> int:
        """The largest safe max_tokens. The limits must already let every pair fit alone."""
        fit = cost.max_rows(tensor_bytes, self.src, self.trg).clip(1)
        too_many = ((fit + 1) * self.width)[fit < self.rows]
        if not len(too_many):  # then it is the budget at which a larger one changes nothing
            return int(self.rows[-1]) * self.widest
        return int(too_many.min()) - 1

    def ceiling(self, cost: CostModel, max_tokens: int) -> int:
        """The tensor bytes that no batch within this budget can exceed."""
        rows = np.minimum(max_tokens // self.width, self.rows)
        several = cost.peak(rows.clip(1), self.src, self.trg)[rows > 1]
        # One row cannot take its source from one pair and its target from another.
        src, place = np.unique(self.tensors.src, return_inverse=True)
        trg = np.zeros_like(src)
        np.maximum.at(trg, place, self.tensors.trg)
        return int(max(several.max(initial=0), cost.peak(1, src, trg).max()))
