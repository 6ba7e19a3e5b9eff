"""The first batch that a device cannot hold, and the sentences that make it so large."""

from dataclasses import dataclass

import numpy as np

from enc2dec.memory import EpochMemory
from enc2dec.ragged import Ints


@dataclass(frozen=True, eq=False)
class Overflow:
    batch: int
    count: int
    """How many of the epoch's batches overflow."""
    culprits: Ints
    """The batch's dearest examples: were these as short as its others, it would fit.

    It is empty if the batch has too many rows even for its cheapest example's lengths.
    """
    rows_that_fit: int
    """At the batch's own widths."""


def find_overflow(memory: EpochMemory, capacity: int) -> Overflow | None:
    """`capacity` is the whole device's, of which headroom takes a part."""
    cost, plan = memory.cost, memory.plan
    budget = cost.tensor_budget(capacity)
    if (batch := memory.first_over(budget)) is None:
        return None
    examples, (rows, src_width, trg_width) = plan.batches[batch], plan.shape(batch)
    src, trg = plan.fit.src_width[examples], plan.fit.trg_width[examples]
    cheap_first = np.lexsort((src + trg, cost.peak(rows, src, trg)))
    widths = (np.maximum.accumulate(side[cheap_first]) for side in (src, trg))
    innocent = int((cost.peak(rows, *widths) <= budget).sum())
    return Overflow(
        batch,
        count=int((memory.peak_bytes > budget).sum()),
        culprits=examples[cheap_first[innocent or rows :]][::-1],
        rows_that_fit=int(cost.max_rows(budget, src_width, trg_width)),
    )
