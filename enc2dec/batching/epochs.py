"""Which epoch comes next, and how far the last one came. The seed and its number fix its order."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property

from torch.utils.data import Sampler

from enc2dec.batching.budget import MaxRows
from enc2dec.batching.plan import EpochPlan, check_epoch, make_batches, plan_epoch
from enc2dec.batching.position import Position, signature
from enc2dec.batching.ranks import Deal, deal
from enc2dec.batching.sequences import Sequences
from enc2dec.config import BatchSettings
from enc2dec.ragged import Ints


@dataclass(frozen=True, eq=False)
class Epoch:
    number: int
    deal: Deal
    plan: EpochPlan
    """This rank's batches."""

    @cached_property
    def signature(self) -> str:
        return signature(self.deal)


@dataclass(eq=False)
class Pass:
    epoch: Epoch
    step: int = 0
    """How many of its batches have been handed over. Those that workers read ahead have not."""

    @property
    def rest(self) -> EpochPlan:
        plan = self.epoch.plan
        return replace(plan, batches=plan.batches.between(self.step, len(plan)))


class Epochs(Sampler[Ints]):
    """Yields each batch's examples. Every pass moves on to the next epoch.

    It runs in the main process even with workers, so they need not be told the epoch.
    """

    def __init__(
        self,
        sequences: Sequences,
        settings: BatchSettings,
        max_rows: MaxRows | None = None,
        rank: int = 0,
        world_size: int = 1,
    ) -> None:
        self._max_rows, self._rank, self._ranks = max_rows, rank, world_size
        self._next, self._planned = 0, self._dealt(0, plan_epoch(sequences, settings, 0, max_rows))
        self._running: Pass | None = None
        self._unfinished: Pass | None = None
        """Under way, broken off or restored."""
        self._restored: Pass | None = None

    def set_epoch(self, epoch: int) -> None:
        check_epoch(epoch)
        self._next, self._running = int(epoch), None
        if self._restored and self._restored.epoch.number != epoch:
            self._restored = None
        self._unfinished = self._restored

    @property
    def epoch(self) -> Epoch:
        """That of the pass under way, or else of the next one."""
        return self._running.epoch if self._running else self._epoch(self._next)

    @property
    def position(self) -> Position:
        at = self._unfinished or Pass(self.epoch)
        return Position(at.epoch.number, at.step, self._ranks, at.epoch.signature)

    def restore(self, position: Position) -> None:
        epoch = self._epoch(position.epoch)
        position.check(self._ranks, epoch.signature, len(epoch.plan))
        self._running = None
        self._restored = self._unfinished = Pass(epoch, position.step)
        # After an epoch's last batch comes the next epoch, unless set_epoch asks for what is left.
        self._next = position.epoch + (position.step == len(epoch.plan))

    @contextmanager
    def under_way(self) -> Iterator[Pass]:
        """Keep `epoch` and `len` on the next epoch until its last batch has been handed over."""
        if self._running and self._running.epoch.number == self._next:
            yield self._running  # the loader, around this sampler, holds it already
            return
        resumed = self._restored and self._restored.epoch.number == self._next
        this = self._restored if self._restored and resumed else Pass(self._epoch(self._next))
        self._running = self._unfinished = this
        self._restored = None
        try:
            yield this
            if self._unfinished is this:
                self._unfinished = None
        finally:
            if self._running is this:
                self._running = None

    def move_on(self) -> None:
        self._next += 1

    def __len__(self) -> int:
        return len(self.epoch.plan)

    def __iter__(self) -> Iterator[Ints]:
        with self.under_way() as this:
            self.move_on()
            yield from this.rest.batches

    def _epoch(self, number: int) -> Epoch:
        if number != self._planned.number:
            plan = self._planned.plan
            batches = make_batches(plan.fit, plan.settings, number, self._max_rows)
            self._planned = self._dealt(number, replace(plan, batches=batches))
        return self._planned

    def _dealt(self, number: int, plan: EpochPlan) -> Epoch:
        dealt = deal(plan, self._ranks)
        return Epoch(number, dealt, dealt.share(self._rank))
