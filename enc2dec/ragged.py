"""Many sequences of different lengths, stored as one flat array and the offsets that cut it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from enc2dec.errors import Enc2DecError

Ints = NDArray[np.integer]
Bools = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Ragged:
    """Sequence i is `ids[offsets[i]:offsets[i + 1]]`.

    >>> rows = Ragged.from_lists([[7, 8], [], [9]])
    >>> rows.ids.tolist(), rows.offsets.tolist(), rows[2].tolist()
    ([7, 8, 9], [0, 2, 2, 3], [9])
    """

    ids: Ints
    offsets: Ints

    @classmethod
    def from_lengths(cls, ids: Ints, lengths: Ints | Sequence[int]) -> Self:
        offsets = np.zeros(len(lengths) + 1, np.int64)
        offsets[1:] = np.cumsum(lengths, dtype=np.int64)
        return cls(ids, offsets)

    @classmethod
    def from_lists(cls, lists: Sequence[Sequence[int]]) -> Self:
        ids = np.fromiter(chain.from_iterable(lists), np.int32)
        return cls.from_lengths(ids, [len(row) for row in lists])

    @classmethod
    def concatenate(cls, parts: Sequence["Ragged"]) -> Self:
        """The sequences of each part, one part after another."""
        parts = [Ragged.from_lists([]), *parts]  # NumPy cannot concatenate nothing
        ids, lengths = [part.ids for part in parts], [part.lengths for part in parts]
        return cls.from_lengths(np.concatenate(ids), np.concatenate(lengths))

    @cached_property
    def lengths(self) -> Ints:
        return np.diff(self.offsets)

    def lengths_of(self, rows: Ints | slice) -> Ints:
        """`lengths[rows]`, without working out all the others."""
        return self.offsets[1:][rows] - self.offsets[:-1][rows]

    def rows_at(self, cells: Ints) -> Ints:
        """The sequence that each of these places in `ids` belongs to.

        >>> Ragged.from_lists([[7, 8], [], [9]]).rows_at(np.array([1, 2])).tolist()
        [0, 2]
        """
        return np.searchsorted(self.offsets, cells, side="right") - 1

    def rows_with(self, index: int | None) -> Ints:
        """The sequences that hold an id, each once for every time that it does."""
        return self.rows_at(np.flatnonzero(self.ids == index))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, index: int) -> Ints:
        row = range(len(self))[index]
        return self.ids[self.offsets[row] : self.offsets[row + 1]]

    def __iter__(self) -> Iterator[Ints]:
        return (self[row] for row in range(len(self)))

    def between(self, start: int, stop: int) -> "Ragged":
        """Sequences start to stop, sharing this one's memory."""
        first, last = self.offsets[start], self.offsets[stop]
        return Ragged(self.ids[first:last], self.offsets[start : stop + 1] - first)

    def joined(self, starts: Ints) -> "Ragged":
        """Each run of sequences, from one start to the next, as one. It shares this one's ids.

        >>> Ragged.from_lists([[7, 8], [9], [6]]).joined(np.array([0, 2])).lengths.tolist()
        [3, 1]
        """
        return Ragged(self.ids, self.offsets[np.append(starts, len(self))])

    def take(self, rows: Ints) -> "Ragged":
        """The chosen sequences, in the order given, by one gather.

        >>> Ragged.from_lists([[7, 8], [9]]).take(np.array([1, 0, 1])).ids.tolist()
        [9, 7, 8, 9]
        """
        if (self.lengths == 1).all():
            return Ragged(self.ids[rows], np.arange(len(rows) + 1))
        lengths = self.lengths[rows]
        ends = np.cumsum(lengths)
        # Each output cell reads from its own position plus the distance its sequence has moved.
        source = np.repeat(self.offsets[rows] - (ends - lengths), lengths)
        source += np.arange(len(source))
        return Ragged(self.ids[source], np.concatenate([[0], ends]))

    def padded(self, rows: Ints, lengths: Ints, fill: int, width: int) -> NDArray[np.int64]:
        """The first `lengths` ids of each chosen sequence as [rows, width], by one gather.

        >>> rows = Ragged.from_lists([[7, 8], [9]])
        >>> rows.padded(np.array([1, 0]), np.array([1, 2]), fill=0, width=3).tolist()
        [[9, 0, 0], [7, 8, 0]]
        """
        if not len(self.ids):
            return np.full((len(rows), width), fill, np.int64)
        columns = np.arange(width)
        cells = self.ids.take(self.offsets[rows][:, None] + columns, mode="clip")
        return np.where(columns < lengths[:, None], cells, np.int64(fill))


class Lengths(Ragged):
    """Sequences of which only the lengths were kept. An epoch can be planned, but not loaded.

    >>> Lengths(np.array([2, 1, 1], np.int8)).joined(np.array([0, 2])).lengths.tolist()
    [3, 1]
    """

    def __init__(self, lengths: Ints) -> None:
        vars(self)["lengths"] = lengths

    def __getattr__(self, name: str) -> Any:
        if name in ("ids", "offsets"):
            cause = "only the lengths of these pairs were kept, and not their ids"
            raise Enc2DecError(cause, "Pack the corpus, and use the pack.")
        raise AttributeError(name)

    def __repr__(self) -> str:
        return f"Lengths({self.lengths!r})"

    def __len__(self) -> int:
        return len(self.lengths)

    def lengths_of(self, rows: Ints | slice) -> Ints:
        return self.lengths[rows].astype(np.int64)

    def joined(self, starts: Ints) -> "Lengths":
        return Lengths(narrowed(np.add.reduceat(self.lengths, starts, dtype=np.int64)))


def narrowed(values: Ints) -> Ints:
    """Counts, in the smallest signed type that holds them. Widen them before any arithmetic.

    >>> narrowed(np.array([0, 127])).dtype, narrowed(np.array([128])).dtype
    (dtype('int8'), dtype('int16'))
    """
    return values.astype(np.min_scalar_type(-int(values.max(initial=0)) - 1), copy=False)


def counting(count: int) -> Ints:
    """0 to count - 1, in 4 bytes each where that is enough."""
    return np.arange(count, dtype=np.int32 if count < 2**31 else np.int64)
