"""Arrays with an entry for every pair. Only they grow with a corpus, so they are narrow."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from enc2dec.ragged import Bools, Ints

STEP = 2**16
"""Entries worked on at once, where temporary arrays would be many times the result."""


def row_type(count: int) -> DTypeLike:
    """Four bytes, if they can hold a row of this many plus an offset."""
    return np.int32 if count < 2**30 else np.int64


def steps(count: int) -> Iterator[slice]:
    return (slice(start, start + STEP) for start in range(0, count, STEP))


def stacked(parts: Iterable[Sequence[NDArray[Any]]], count: int) -> list[NDArray[Any]]:
    """Each part's first arrays end to end, its second likewise, without holding any twice.

    >>> [a.tolist() for a in stacked([(np.ones(1), np.zeros(1)), (np.ones(2), np.ones(2))], 3)]
    [[1.0, 1.0, 1.0], [0.0, 1.0, 1.0]]
    """
    whole: list[NDArray[Any]] = []
    start = 0
    for arrays in parts:
        whole = whole or [np.empty(count, array.dtype) for array in arrays]
        for column, array in zip(whole, arrays, strict=True):
            column[start : start + len(array)] = array
        start += len(arrays[0])
    return whole


def stepwise(
    function: Callable[..., NDArray[Any]], dtype: DTypeLike, *arrays: NDArray[Any]
) -> NDArray[Any]:
    """`function(*arrays)`, for one that treats each entry alone.

    >>> stepwise(np.hypot, np.float32, np.array([3]), np.array([4]))
    array([5.], dtype=float32)
    """
    result = np.empty(len(arrays[0]), dtype)
    for step in steps(len(result)):
        result[step] = function(*(array[step] for array in arrays))
    return result


def marked(count: int, rows: Iterable[Ints]) -> Bools:
    marks = np.zeros(count, bool)
    for some in rows:
        marks[some] = True
    return marks


def rows_of(marks: NDArray[Any]) -> Ints:
    return np.flatnonzero(marks).astype(row_type(len(marks)))


def ascending(rows: Ints) -> Ints:
    """Each once. On rows that are nearly in order, this is many times faster than `np.unique`."""
    rows = np.sort(rows.astype(np.int64), kind="stable")
    return rows[np.diff(rows, prepend=-1) > 0]


def among(held: Ints, rows: Ints) -> Bools:
    """Whether each row is one of the ascending `held` ones.

    >>> among(np.array([2, 5]), np.array([-1, 2, 4, 9])).tolist()
    [False, True, False, False]
    """
    found: Bools = held[places_in(held, rows)] == rows
    return found


def places_in(held: Ints, rows: Ints) -> Ints:
    """Where some rows are among the ascending `held` ones. One that is missing gets a neighbour."""
    return np.searchsorted(held, rows).clip(max=len(held) - 1)
