"""`Ragged` on a device, and the few moves that all the tensor code is made of."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
import torch
from torch import Tensor

from enc2dec.ragged import Ints, Ragged

BLOCK = 2**22
"""How many characters, symbols or words go to the device at a time, which bounds its memory."""


def upload(array: Ints, device: torch.device) -> Tensor:
    """A copy as int64, which every device can index with. It travels at its own width."""
    signed = array.view(np.int32) if array.dtype == np.uint32 else array
    return torch.tensor(signed, device=device).long()


def download(tensor: Tensor, dtype: torch.dtype = torch.int64) -> Ints:
    return tensor.to(dtype).cpu().numpy()


def indices(like: Tensor) -> Tensor:
    return torch.arange(len(like), device=like.device)


def where_true(mask: Tensor) -> Tensor:
    """The host must wait for the device here, to learn how long the answer is."""
    return mask.nonzero()[:, 0]


def latest(mask: Tensor) -> Tensor:
    """For each cell, the index of the last True so far, or 0.

    >>> latest(torch.tensor([True, False, False, True, False])).tolist()
    [0, 0, 0, 3, 3]
    """
    seen = mask.cumsum(0)
    return torch.searchsorted(seen, seen)


def least(values: Tensor, groups: Tensor, count: int, default: int) -> Tensor:
    """The smallest value in each of `count` groups. In 32 bits, which more devices can do.

    >>> least(torch.tensor([7, 5, 6]), torch.tensor([0, 0, 2]), count=3, default=9).tolist()
    [5, 9, 6]
    """
    smallest = values.new_full((count,), default, dtype=torch.int32)
    return smallest.scatter_reduce_(0, groups, values.int(), "amin").long()


def blocks(offsets: Ints) -> Iterator[tuple[int, int]]:
    """(start, stop) for runs of whole rows with at most BLOCK cells, or for one longer row."""
    start = 0
    while start < len(offsets) - 1:
        fitting = int(np.searchsorted(offsets, offsets[start] + BLOCK, side="right")) - 1
        stop = max(fitting, start + 1)
        yield start, stop
        start = stop


@dataclass(frozen=True, eq=False)
class Rows:
    """Row i is `ids[offsets[i]:offsets[i + 1]]`."""

    ids: Tensor
    offsets: Tensor

    @classmethod
    def upload(cls, rows: Ragged, device: torch.device) -> Self:
        return cls(upload(rows.ids, device), upload(rows.offsets, device))

    @classmethod
    def cut(cls, cells: Tensor, starts: Tensor, lengths: Tensor) -> Self:
        """Copy any stretches of `cells`, by one gather.

        >>> Rows.cut(torch.tensor([7, 8, 9]), torch.tensor([2, 0]), torch.tensor([1, 2])).ids
        tensor([9, 7, 8])
        """
        offsets = running_total(lengths)
        moved = (starts - offsets[:-1]).repeat_interleave(lengths)
        return cls(cells[indices(moved) + moved], offsets)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __add__(self, other: "Rows") -> "Rows":
        offsets = torch.cat([self.offsets, other.offsets[1:] + len(self.ids)])
        return Rows(torch.cat([self.ids, other.ids]), offsets)

    @property
    def lengths(self) -> Tensor:
        return self.offsets[1:] - self.offsets[:-1]

    def owners(self) -> Tensor:
        """The row of each cell."""
        return torch.repeat_interleave(self.lengths, output_size=len(self.ids))

    def take(self, rows: Tensor) -> "Rows":
        return Rows.cut(self.ids, self.offsets[rows], self.lengths[rows])

    def download(self) -> Ragged:
        return Ragged(download(self.ids, torch.int32), download(self.offsets))


def running_total(lengths: Tensor) -> Tensor:
    """Offsets from lengths: [2, 1] gives [0, 2, 3]."""
    return torch.cat([lengths.new_zeros(1, dtype=torch.int64), lengths.cumsum(0)])
