"""Which epoch comes next. Each has its own order, fixed by the seed and its number."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from torch.utils.data import Sampler

from enc2dec.batching.budget import MaxRows
from enc2dec.batching.plan import EpochPlan, check_epoch, make_batches, plan_epoch
from enc2dec.batching.sequences import Sequences
from enc2dec.config import BatchSettings
from enc2dec.ragged import Ints


class Epochs(Sampler[Ints]):
    """Yields each batch's examples. Every pass moves on to the next epoch.

    It runs in the main process even with workers, so they need not be told the epoch.
    """

    def __init__(
        self, sequences: Sequences, settings: BatchSettings, max_rows: MaxRows | None = None
    ) -> None:
        self._max_rows = max_rows
        self._epoch, self._planned = 0, (0, plan_epoch(sequences, settings, 0, max_rows))
        self._running: tuple[int, EpochPlan] | None = None

    def set_epoch(self, epoch: int) -> None:
        check_epoch(epoch)
        self._epoch, self._running = epoch, None

    @property
    def plan(self) -> EpochPlan:
        """The pass under way, or else the next one."""
        return self._running[1] if self._running else self.upcoming

    @property
    def upcoming(self) -> EpochPlan:
        epoch, plan = self._planned
        if epoch != self._epoch:
            batches = make_batches(plan.fit, plan.settings, self._epoch, self._max_rows)
            self._planned = self._epoch, replace(plan, batches=batches)
        return self._planned[1]

    @contextmanager
    def under_way(self) -> Iterator[EpochPlan]:
        """Keep `plan` and `len` on the upcoming epoch until its last batch has been handed over."""
        this = self._epoch, self.upcoming
        if self._running != this:  # or else the loader, around this sampler, holds it already
            self._running = this
        try:
            yield this[1]
        finally:
            if self._running is this:
                self._running = None

    def move_on(self) -> None:
        self._epoch += 1

    def __len__(self) -> int:
        return len(self.plan)

    def __iter__(self) -> Iterator[Ints]:
        with self.under_way() as plan:
            self.move_on()
            yield from plan.batches
