"""A torch DataLoader that walks an epoch's plan, gathering one whole batch at a time."""

import warnings
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import torch
from torch.utils.data import DataLoader, Dataset, Sampler

from enc2dec.batching.batch import Batch
from enc2dec.batching.collate import Arrays, collate
from enc2dec.batching.limits import Fit
from enc2dec.batching.plan import EpochPlan, plan_epoch
from enc2dec.batching.sequences import Sequences
from enc2dec.config import BatchSettings
from enc2dec.devices import find_device
from enc2dec.errors import Enc2DecError, Enc2DecWarning
from enc2dec.ragged import Ints


class Examples(Dataset[Arrays]):
    def __init__(self, sequences: Sequences, fit: Fit) -> None:
        self.sequences, self.fit = sequences, fit

    def __len__(self) -> int:
        return len(self.sequences)

    def __getitem__(self, example: int) -> Arrays:
        if not self.fit.kept[example]:
            line = int(self.sequences.lines[example])
            raise Enc2DecError("this pair is in no batch", "See loader.notes for why.", line=line)
        return self.__getitems__(np.array([example]))

    def __getitems__(self, examples: Ints) -> Arrays:
        """The DataLoader asks for all of a batch's rows at once, so no Python loop sees a row."""
        return collate(self.sequences, self.fit, examples)


class Epochs(Sampler[Ints]):
    """Yields each batch's examples. Every pass moves on to the next epoch."""

    def __init__(self, sequences: Sequences, settings: BatchSettings) -> None:
        self._plan_of = partial(plan_epoch, sequences, settings)
        self._running: EpochPlan | None = None
        self.set_epoch(0)

    def set_epoch(self, epoch: int) -> None:
        self._next, self._epoch, self._running = self._plan_of(epoch), epoch, None

    @property
    def plan(self) -> EpochPlan:
        return self._next if self._running is None else self._running

    def __len__(self) -> int:
        return len(self.plan)

    def __iter__(self) -> Iterator[Ints]:
        plan = self._next
        self.set_epoch(self._epoch + 1)
        self._running = plan
        try:
            yield from plan.batches
        finally:
            if self._running is plan:
                self._running = None


class Loader(DataLoader[Any]):
    """Yields a `Batch`, or whatever `present` makes of a batch's arrays."""

    def __init__(
        self,
        sequences: Sequences,
        settings: BatchSettings,
        present: Callable[[Arrays], Any] | None = None,
    ) -> None:
        device = find_device(settings.device)
        self._epochs = Epochs(sequences, settings)
        super().__init__(
            Examples(sequences, self.plan.fit),
            batch_sampler=self._epochs,  # type: ignore[arg-type]  # arrays serve as lists do
            collate_fn=present or partial(_to_batch, device=device),  # type: ignore[arg-type]
            generator=torch.Generator(),  # or every pass would draw from the global random state
        )
        self.notes = self.plan.losses.notes
        for note in self.notes:
            if note.code in ("empty", "over-budget"):  # a limit's losses were asked for; not these
                warnings.warn(note, Enc2DecWarning, stacklevel=3)

    @property
    def plan(self) -> EpochPlan:
        """The pass under way, or else the next one."""
        return self._epochs.plan

    def set_epoch(self, epoch: int) -> None:
        """Choose the epoch of the next pass. The same seed and epoch give the same batches."""
        self._epochs.set_epoch(epoch)


def _to_batch(arrays: Arrays, device: torch.device) -> Batch:
    batch = Batch.from_arrays(arrays)
    return batch if device.type == "cpu" else batch.to(device)
