"""Answers for pairs of widths that were asked about before.

An epoch under a memory budget asks about every pair of widths, twice. The same epoch under another
order, seed or limit asks about nearly the same ones.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from enc2dec.memory.timeline import Ints

MOST_KEPT = 2**17


class WidthCache:
    """Remembers `compute(src, trg)`, for flat arrays of widths below 2**31.

    >>> known = WidthCache(lambda src, trg: print(src) or src * trg)
    >>> known(np.array([2, 3]), np.array([5, 5])), known(np.array([4, 2]), np.array([5, 5]))
    [2 3]
    [4]
    (array([10, 15]), array([20, 10]))
    """

    def __init__(self, compute: Callable[[Ints, Ints], Ints]) -> None:
        self._compute = compute
        # Sorted by key, and replaced as one, so threads can share it. The last key matches none.
        self._table = np.array([2**63 - 1]), np.array([0])

    def __call__(self, src: Ints, trg: Ints) -> Ints:
        (keys, answers), asked = self._table, src.astype(np.int64) << 32 | trg.astype(np.int64)
        new = np.unique(asked[keys[keys.searchsorted(asked)] != asked])
        if len(new):
            at, found = keys.searchsorted(new), self._compute(new >> 32, new & 0xFFFFFFFF)
            keys, answers = np.insert(keys, at, new), np.insert(answers, at, found)
            if len(keys) <= MOST_KEPT:
                self._table = keys, answers
        known: Ints = answers[keys.searchsorted(asked)]
        return known


def worth_caching(*sides: ArrayLike) -> bool:
    """Whether they are flat arrays of whole widths, alike in size and too many to redo."""
    return all(
        isinstance(side, np.ndarray)
        and side.dtype.kind in "iu"
        and side.shape == (np.size(sides[0]),)
        and len(side) > 256
        and 0 <= side.min() <= side.max() < 2**31
        for side in sides
    )
