"""A torch DataLoader that walks an epoch's plan, gathering one whole batch at a time."""

import warnings
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any, Unpack

import numpy as np
import torch
from torch.utils.data import DataLoader, Dataset

from enc2dec.batching.batch import Batch, Tokenizers
from enc2dec.batching.budget import MaxRows
from enc2dec.batching.collate import Arrays, collate, gather
from enc2dec.batching.epochs import Epochs
from enc2dec.batching.fit import Fit
from enc2dec.batching.group import find_rank
from enc2dec.batching.options import LoaderOptions, check_options
from enc2dec.batching.plan import EpochPlan
from enc2dec.batching.position import Position
from enc2dec.batching.resident import ResidentRows
from enc2dec.batching.rows import Rows
from enc2dec.batching.sequences import Sequences
from enc2dec.config import BatchSettings
from enc2dec.devices import find_device
from enc2dec.errors import Enc2DecError, Enc2DecWarning, Note, name_lines
from enc2dec.ragged import Ints
from enc2dec.text import counted

UNASKED = ("empty", "over-budget", "over-memory", "repeated")
"""The losses that are warned of. A limit's losses were asked for; these were not."""


class Examples(Dataset[Arrays]):
    """A few flat arrays. A forked worker shares them, and a spawned one maps a pack's again."""

    def __init__(self, sequences: Sequences, fit: Fit, resident: bool = False) -> None:
        self._count = len(sequences)
        self.rows: Rows | None = None
        self._line_of: Callable[[int], int]
        if sequences.mapped and not resident:
            self._gather, self._line_of = partial(collate, sequences, fit), sequences.line_of
        else:  # faster, but it copies every id into memory, so a worker is sent only the copy
            self.rows = Rows.of(sequences, fit, np.arange(len(sequences)))
            self._gather, self._line_of = partial(gather, self.rows), sequences.lines.item

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, example: int) -> Arrays:
        batch = self._gather(np.array([range(len(self))[example]]))
        if not batch.trg_lengths[0]:  # the limits leave no cell of a pair that is left out
            line = self._line_of(example)
            raise Enc2DecError("this pair is in no batch", "See loader.notes for why.", line=line)
        return batch

    def __getitems__(self, examples: Ints) -> Arrays:
        """The DataLoader asks for all of a batch's rows at once, so no Python loop sees a row."""
        return self._gather(examples)


class Loader(DataLoader[Any]):
    """Yields a `Batch`, or whatever `present` makes of a batch's arrays.

    On an accelerator the ids stay on the device and are gathered there, unless there are workers:
    they cannot share a GPU, so they gather on the CPU and each batch is then copied over. So it is
    with a pack, which may be larger than the device.
    """

    def __init__(
        self,
        sequences: Sequences,
        settings: BatchSettings,
        present: Callable[[Arrays], Any] | None = None,
        max_rows: MaxRows | None = None,
        tokenizers: Tokenizers | None = None,
        **options: Unpack[LoaderOptions],
    ) -> None:
        check_options(options)
        self.device, self._tokenizers = find_device(settings.device), tokenizers
        self.rank, self.world_size = find_rank(
            options.pop("distributed", None),
            options.pop("rank", None),
            options.pop("world_size", None),
        )
        self._epochs = Epochs(sequences, settings, max_rows, self.rank, self.world_size)
        self._moves = self.device.type != "cpu" and not present
        fits = not (options.get("num_workers") or sequences.mapped)
        resident = options.pop("resident", self._moves and fits) and not present
        examples = Examples(sequences, self.plan.fit, resident)
        self._gather: Callable[[Ints], Any] = examples.__getitems__
        rows = examples.rows if resident else None
        self._resident = ResidentRows(rows, self.device) if rows else None
        passed_on: dict[str, Any] = {**options}
        super().__init__(
            examples,
            batch_sampler=self._epochs,  # type: ignore[arg-type]  # arrays serve as lists do
            collate_fn=present or Batch.from_arrays,  # type: ignore[arg-type]
            generator=torch.Generator(),  # or every pass would draw from the global random state
            **passed_on,
        )
        self.notes = (*self.plan.notes, *self._repeat_notes(sequences))
        for note in self.notes:
            if note.code in UNASKED:
                warnings.warn(note, Enc2DecWarning, stacklevel=3)

    @property
    def resident(self) -> bool:
        """Whether batches are gathered by torch, from ids that stay on the device."""
        return self._resident is not None

    @property
    def plan(self) -> EpochPlan:
        """This rank's batches in the pass under way, or else in the next one."""
        return self._epochs.epoch.plan

    @property
    def repeats(self) -> int:
        """How many rows of that epoch, over all ranks, repeat a pair to make the steps equal."""
        return len(self._epochs.epoch.deal.repeated)

    def set_epoch(self, epoch: int) -> None:
        """Choose the epoch of the next pass. The same seed and epoch give the same batches."""
        self._epochs.set_epoch(epoch)

    def state_dict(self) -> dict[str, Any]:
        """The epoch, and how many of its batches have been yielded. Any rank's serves them all."""
        return self._epochs.position.to_dict()

    def load_state_dict(self, state: Mapping[str, Any]) -> None:
        """Make the next pass start with the batch after the last one that had been yielded."""
        self._epochs.restore(Position.from_dict(state))

    def __iter__(self) -> Iterator[Any]:  # type: ignore[override]
        # Workers read ahead and exhaust the sampler early, so the pass is held open here too.
        with self._epochs.under_way() as this:
            for batch in self._batches(this.rest):
                this.step += 1
                yield batch._labelled(self._tokenizers) if isinstance(batch, Batch) else batch

    def _batches(self, plan: EpochPlan) -> Iterator[Any]:
        if self._resident:
            self._epochs.move_on()
            return self._resident.batches(plan)
        if self._moves:
            return (batch.to(self.device, self.pin_memory) for batch in self._on_the_host())
        return self._on_the_host()

    def _on_the_host(self) -> Iterator[Any]:
        if self.num_workers or self.pin_memory:
            return super().__iter__()
        # With neither, torch's iterator adds only bookkeeping, and a third to a batch's time.
        return (self.collate_fn(self._gather(examples)) for examples in self._epochs)

    def _repeat_notes(self, sequences: Sequences) -> list[Note]:
        lines = sequences.lines[self._epochs.epoch.deal.repeated].tolist()
        message = (
            f"So that {self.world_size} ranks take equally many steps, the first epoch repeats "
            f"{counted(len(lines), sequences.unit)} ({name_lines(lines)})."
        )
        return [Note(message, "repeated", lines=lines)] if lines else []
