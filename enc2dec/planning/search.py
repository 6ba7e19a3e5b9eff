"""The limits that lose least. Every pair of limits is priced once, whatever the memory."""

from bisect import bisect_left
from dataclasses import dataclass
from typing import Self

import numpy as np

from enc2dec.config import BatchSettings
from enc2dec.memory import CostModel
from enc2dec.planning.guarantee import WorstCases
from enc2dec.planning.shapes import Shapes
from enc2dec.ragged import Ints

EVERY_LENGTH = 64
"""Every limit up to this is tried, and so are this many of the longest lengths."""
STEPS_TO_DOUBLE = 16
"""Between those, limits are about 4% apart."""
NEVER = 2**62


@dataclass(frozen=True, eq=False)
class Search:
    """`need` and `lost` have a row for each source limit and a column for each target limit."""

    shapes: Shapes
    given: BatchSettings
    """Its limits are ceilings: the search may go below them, never above."""
    cost: CostModel
    src_limits: Ints
    trg_limits: Ints
    need: Ints
    """The tensor bytes at which every pair that is left fits in a batch of its own."""
    lost: Ints
    """Cells, so that a lost <end> counts too."""

    @classmethod
    def of(cls, shapes: Shapes, given: BatchSettings, cost: CostModel) -> Self:
        left, tensors = shapes.limited(given), shapes.as_tensors(given)
        step = given.pad_to_multiple_of or 1
        src = _stops(tensors.src, len(shapes.markers.src) + 1, step)
        trg = _stops(tensors.trg, len(shapes.markers.trg) + 1, step)

        def table(values: Ints) -> Ints:
            sums = np.zeros((len(src), len(trg)), np.int64)
            np.add.at(sums, (src.searchsorted(left.src), trg.searchsorted(left.trg)), values)
            return sums

        pairs, alone = table(left.count), cost.peak(1, src[:, None], trg)
        if given.overflow == "drop":
            kept = table((left.src + left.trg) * left.count).cumsum(0).cumsum(1)
            need = np.where(kept > 0, _most_within(alone * (pairs > 0)), NEVER)
            return cls(shapes, given, cost, src, trg, need, kept[-1, -1] - kept)
        # Cutting can give a row any shape that some pair reaches on both sides.
        reached = _most_within(pairs[::-1, ::-1])[::-1, ::-1] > 0
        lost = _cut(left.src, left.count, src)[:, None] + _cut(left.trg, left.count, trg)
        return cls(shapes, given, cost, src, trg, _most_within(alone * reached), lost)

    def limits(self, tensor_bytes: int, widest: int = NEVER) -> BatchSettings | None:
        """The given settings with the limits that lose least, or None if no row fits."""
        allowed = (self.need <= tensor_bytes) & (self.src_limits[:, None] <= widest)
        allowed &= self.trg_limits <= widest
        if not allowed.any():
            return None
        best = allowed & (self.lost == self.lost[allowed].min())
        row, column = np.argwhere(best)[0]  # of equals, the tightest
        changes = {}
        if row < len(self.src_limits) - 1:
            changes["src_max"] = int(self.src_limits[row])
        if column < len(self.trg_limits) - 1:
            changes["trg_max"] = int(self.trg_limits[column])
        return self.given.replace(**changes)

    def worst_cases(self, limits: BatchSettings) -> WorstCases:
        return WorstCases.of(self.shapes.as_tensors(limits), limits.batch_size)

    def token_limits(self, tensor_bytes: int) -> BatchSettings | None:
        """The same for a token budget, which must be as wide as the widest pair, and yet safe.

        That can take tighter limits: one long source may fit when as many short pairs do not.
        """

        def unsafe(widest: int) -> bool:
            limits = self.limits(tensor_bytes, widest)
            if limits is None:
                return False
            worst = self.worst_cases(limits)
            return worst.largest_budget(self.cost, tensor_bytes) < worst.widest

        widths = np.union1d(self.src_limits, self.trg_limits).tolist()
        safe = bisect_left(widths, True, key=unsafe) if unsafe(NEVER) else len(widths)
        return self.limits(tensor_bytes, widths[safe - 1]) if safe else None


def _stops(widths: Ints, least: int, step: int) -> Ints:
    """The limits worth trying on one side. The last is the longest width, and so no limit.

    >>> _stops(np.array([8, 16, 20]), least=2, step=8).tolist()
    [8, 16, 20]
    """
    longest = np.unique(widths)[-EVERY_LENGTH:]
    spaced = EVERY_LENGTH * 2 ** (np.arange(25 * STEPS_TO_DOUBLE) / STEPS_TO_DOUBLE)
    stops = np.concatenate([np.arange(least, EVERY_LENGTH), spaced.astype(np.int64), longest])
    return np.unique((-(-stops // step) * step).clip(0, longest[-1]))


def _cut(lengths: Ints, count: Ints, limits: Ints) -> Ints:
    """The cells that each limit cuts off.

    >>> _cut(np.array([2, 5]), np.array([1, 10]), limits=np.array([1, 3, 5])).tolist()
    [41, 20, 0]
    """
    distinct, place = np.unique(lengths, return_inverse=True)
    cells: Ints = (distinct - limits[:, None]).clip(0) @ np.bincount(place, count).astype(np.int64)
    return cells


def _most_within(table: Ints) -> Ints:
    """Each entry becomes the largest of those above it and to its left."""
    return np.maximum.accumulate(np.maximum.accumulate(table, axis=0), axis=1)
