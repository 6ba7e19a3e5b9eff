"""Dealing an epoch's batches to the processes of a distributed run.

Gradients are averaged after every step, so a rank with a step too many hangs, and each step takes
as long as its slowest rank. All ranks work out the same deal from the seed, without a message.
"""

from dataclasses import dataclass, replace

import numpy as np

from enc2dec.batching.plan import EpochPlan
from enc2dec.ragged import Ints, Ragged


@dataclass(frozen=True, eq=False)
class Deal:
    whole: EpochPlan
    """The batches of all ranks."""
    steps: Ints
    """[steps, ranks]: which of them each rank takes at each step."""
    repeated: Ints
    """The examples that are taken once more, because there were too few to go round."""

    def share(self, rank: int) -> EpochPlan:
        if self.steps.shape[1] == 1:
            return self.whole
        return replace(self.whole, batches=self.whole.batches.take(self.steps[:, rank]))


def deal(plan: EpochPlan, ranks: int) -> Deal:
    if ranks == 1:
        return Deal(plan, np.arange(len(plan))[:, None], np.empty(0, np.int64))
    batches, repeated = even_out(plan.batches, ranks)
    plan = replace(plan, batches=batches)
    if plan.settings.order in ("file", "sorted"):  # the order was asked for, so it stays
        steps = np.arange(len(plan)).reshape(-1, ranks)
    else:
        steps = np.argsort(plan.cells, kind="stable").reshape(-1, ranks)
        steps = steps[np.argsort(steps.min(axis=1))]  # back to a random order
    return Deal(plan, balance(steps, plan.cells), repeated)


def even_out(batches: Ragged, ranks: int) -> tuple[Ragged, Ints]:
    """Halve the fullest batches until their number is a multiple of `ranks`.

    A half keeps every budget that the whole did. Only single rows, which have no halves, repeat.

    >>> even, repeated = even_out(Ragged.from_lists([[0, 1, 2, 3], [4]]), 3)
    >>> [row.tolist() for row in even], repeated.tolist()
    ([[0, 1], [2, 3], [4]], [])
    >>> even_out(Ragged.from_lists([[0], [1], [2]]), 2)[1].tolist()
    [0]
    """
    while len(batches) % ranks and batches.lengths.max() > 1:
        fullest = int(batches.lengths.argmax())
        middle = batches.offsets[fullest] + batches.lengths[fullest] // 2
        batches = Ragged(batches.ids, np.insert(batches.offsets, fullest + 1, middle))
    repeated = np.resize(batches.ids[:ranks], -len(batches) % ranks)
    if len(repeated):
        ids = np.concatenate([batches.ids, repeated])
        batches = Ragged(ids, np.arange(len(ids) + 1))
    return batches, repeated


def balance(steps: Ints, costs: Ints) -> Ints:
    """Within each step, the dearest batch goes to the rank that has had the least so far.

    >>> balance(np.array([[0, 1], [2, 3]]), np.array([9, 1, 9, 1])).tolist()
    [[0, 1], [3, 2]]
    """
    dearest_first = np.take_along_axis(steps, np.argsort(-costs[steps], kind="stable"), axis=1)
    dealt, totals = np.empty_like(steps), np.zeros(steps.shape[1], np.int64)
    for step, batches in zip(dealt, dearest_first, strict=True):
        step[totals.argsort(kind="stable")] = batches
        totals += costs[step]
    return dealt
