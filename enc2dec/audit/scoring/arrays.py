"""The few array operations that scoring is written in."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from enc2dec.ragged import Bools, Ints

Floats = NDArray[np.floating]
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_DRAWN = 2**19  # no budget here buys more items, so the rest need not be shuffled


def hashed(keys: Ints, bits: int) -> Ints:
    """Spread 64-bit keys over 2**bits slots, the same way in every process."""
    slots = keys.view(np.uint64) * _GOLDEN
    slots >>= np.uint64(64 - bits)
    return slots.view(np.int64)


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """Several ranges of whole numbers, end to end.

    >>> ranges(np.array([5, 1]), np.array([3, 2])).tolist()
    [5, 6, 7, 1, 2]
    """
    flat = np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)
    flat += np.arange(len(flat))
    return flat


def owners(lengths: Ints) -> Ints:
    """For each item of a ragged array, the sequence that it is in.

    >>> owners(np.array([2, 0, 1])).tolist()
    [0, 0, 2]
    """
    return np.repeat(np.arange(len(lengths)), lengths)


def firsts(values: Ints) -> Bools:
    """Where each run of equal values starts.

    >>> firsts(np.array([4, 4, 7])).tolist()
    [True, False, True]
    """
    first = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=first[1:])
    return first


def batches(costs: Ints, budget: int) -> Iterator[slice]:
    """Consecutive items that cost about `budget` together, so that memory stays bounded.

    >>> [(part.start, part.stop) for part in batches(np.array([2, 2, 2, 9]), 5)]
    [(0, 2), (2, 3), (3, 4)]
    """
    spent = np.cumsum(costs)
    spent //= budget
    cuts = np.flatnonzero(firsts(spent)).tolist()
    return (slice(*ends) for ends in pairwise([*cuts, len(costs)]))


def sample(costs: Ints, budget: int) -> Ints:
    """A seeded choice of items, in order, that cost at most `budget`: all of them if they fit."""
    random = np.random.default_rng(0)
    if len(costs) > _DRAWN:
        order = random.choice(len(costs), _DRAWN, replace=False)
    else:
        order = random.permutation(len(costs))
    return np.sort(order[np.cumsum(costs[order]) <= budget])


def spread(values: Floats, least: float) -> float:
    """The standard deviation as the median deviation implies it, which outliers cannot inflate."""
    deviations = np.abs(values - np.median(values))
    return max(least, 1.4826 * float(np.median(deviations, overwrite_input=True)))


def sums(values: np.ndarray, lengths: Ints) -> np.ndarray:
    """The total of each sequence of a ragged array.

    >>> sums(np.array([1, 2, 4]), np.array([2, 0, 1, 0])).tolist()
    [3, 0, 4, 0]
    """
    totals = np.zeros(len(lengths), values.dtype)
    filled = lengths > 0
    totals[filled] = np.add.reduceat(values, (np.cumsum(lengths) - lengths)[filled])
    return totals
