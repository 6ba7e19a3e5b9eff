"""A torch DataLoader of (x, y) windows."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.utils.data import DataLoader, Dataset, Sampler

from enc2dec.batching.blocks.index import Recorder, read_index
from enc2dec.batching.blocks.stream import Stream
from enc2dec.batching.blocks.windows import Blocks, Part
from enc2dec.batching.plan import check_epoch
from enc2dec.errors import Enc2DecError, Note
from enc2dec.ragged import Ints, Ragged
from enc2dec.text import counted


class Windows(Dataset[tuple[Tensor, Tensor]]):
    """Item i is the window that starts at token i."""

    def __init__(self, stream: Stream, block_size: int) -> None:
        self._stream, self._size = stream, block_size

    def __len__(self) -> int:
        return len(self._stream) - self._size

    def __getitem__(self, start: int) -> tuple[Tensor, Tensor]:
        x, y = self.__getitems__(np.array([range(len(self))[start]]))
        return x[0], y[0]

    def __getitems__(self, starts: Ints) -> tuple[Tensor, Tensor]:
        x, y = self._stream.windows(starts, self._size)
        return torch.from_numpy(x), torch.from_numpy(y)


class Passes(Sampler[Ints]):
    """Yields each batch's starts, drawn or replayed. Every pass moves on to the next epoch.

    Test windows involve no chance, so they are neither recorded nor replayed.
    """

    def __init__(self, blocks: Blocks, part: Part) -> None:
        self._blocks, self._part = blocks, part
        index, replay = blocks.settings.index_file, blocks.settings.replay_file
        self._recorder = Recorder(index, blocks) if index and part == "train" else None
        self._replayed, self.notes = (
            read_index(replay, blocks) if replay and part == "train" else ({}, [])
        )
        self.epoch = min(self._replayed, default=0)
        self._length = len(self._starts())

    def set_epoch(self, epoch: int) -> None:
        check_epoch(epoch)
        self.epoch = epoch
        self._length = len(self._starts())

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[Ints]:
        epoch, batches = self.epoch, self._starts()
        self.epoch = min((later for later in self._replayed if later > epoch), default=epoch + 1)
        self._length = len(batches)
        for number, starts in enumerate(batches):
            if self._recorder:
                self._recorder.add(epoch, number, starts)
            yield starts
        self._length = len(self._replayed.get(self.epoch, batches))

    def _starts(self) -> Ragged:
        if not self._replayed:
            return self._blocks.starts(self._part, self.epoch)
        if self.epoch not in self._replayed:
            held = f"{counted(len(self._replayed), 'epoch')}, from epoch {min(self._replayed)}"
            cause = f"epoch {self.epoch} was not recorded: the index holds {held}"
            remedy = "Stop there, or go back with loader.set_epoch."
            raise Enc2DecError(cause, remedy, self._blocks.settings.replay_file)
        return self._replayed[self.epoch]


class BlockLoader(DataLoader[Any]):
    """Yields x and y, both int64 [rows, block_size]: y[:, t] is the token after x[:, t]."""

    def __init__(self, blocks: Blocks, part: Part = "train") -> None:
        windows = Windows(blocks.stream(part), blocks.settings.block_size)
        self.blocks, self._passes = blocks, Passes(blocks, part)
        super().__init__(
            windows,
            batch_sampler=self._passes,  # type: ignore[arg-type]  # arrays serve as lists do
            collate_fn=tuple,  # the dataset has gathered the whole batch already
            generator=torch.Generator(),  # or every pass would draw from the global random state
        )

    @cached_property
    def notes(self) -> tuple[Note, ...]:
        return (*self.blocks.notes, *self._passes.notes)

    def set_epoch(self, epoch: int) -> None:
        """Choose the epoch of the next pass. The same seed and epoch give the same batches."""
        self._passes.set_epoch(epoch)
