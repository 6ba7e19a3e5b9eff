"""The distinct (source, target) lengths of a corpus. Ten million pairs have a few thousand.

Two pairs of the same lengths meet the same fate under any limit. So limits are worked out once a
bin, and a pair need only know its bin, which takes a byte or two.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from enc2dec.ragged import Bools, Ints


def as_keys(src: Ints, trg: Ints, empty: Bools) -> Ints:
    """One number for each pair, which sorts by source length and then by target length."""
    return src.astype(np.int64) << 32 | trg.astype(np.int64) << 1 | empty


@dataclass(frozen=True, eq=False)
class Histogram:
    """`count[i]` examples have `src[i]` and `trg[i]` tokens of their own.

    >>> keys = as_keys(np.array([5, 2, 5]), np.array([4, 3, 4]), np.zeros(3, bool))
    >>> found = Histogram.of([keys[:2], keys[2:]])
    >>> found.src.tolist(), found.trg.tolist(), found.count.tolist(), found.bins(keys).tolist()
    ([2, 5], [3, 4], [1, 2], [1, 0, 1])
    """

    keys: Ints
    count: Ints

    @classmethod
    def of(cls, parts: Iterable[Ints]) -> Self:
        keys, count = np.zeros(0, np.int64), np.zeros(0, np.int64)
        for part in parts:
            more, often = np.unique(part, return_counts=True)
            keys, place = np.unique(np.append(keys, more), return_inverse=True)
            count = np.bincount(place, np.append(count, often)).astype(np.int64)
        return cls(keys, count)

    def __len__(self) -> int:
        return len(self.keys)

    @property
    def src(self) -> Ints:
        return self.keys >> 32

    @property
    def trg(self) -> Ints:
        return (self.keys & 0xFFFFFFFF) >> 1

    @property
    def empty(self) -> Bools:
        return (self.keys & 1).astype(np.bool_)

    def bins(self, keys: Ints) -> Ints:
        return self.keys.searchsorted(keys)
