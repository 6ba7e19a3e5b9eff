"""A whole epoch, planned from lengths and a seed, without building a tensor."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from enc2dec.batching.budget import batch_offsets
from enc2dec.batching.limits import Fit, Losses, apply_limits, count_losses
from enc2dec.batching.orders import ORDERS
from enc2dec.batching.sequences import Sequences
from enc2dec.config import BatchSettings
from enc2dec.errors import Enc2DecError
from enc2dec.ragged import Ints, Ragged


@dataclass(frozen=True, eq=False)
class EpochPlan:
    """Which examples share each batch. The arrays below have one entry per batch."""

    batches: Ragged
    fit: Fit
    losses: Losses

    def __len__(self) -> int:
        return len(self.batches)

    @property
    def rows(self) -> Ints:
        return self.batches.lengths

    @cached_property
    def src_width(self) -> Ints:
        return self._per_batch(np.maximum, self.fit.src_cells)

    @cached_property
    def trg_width(self) -> Ints:
        return self._per_batch(np.maximum, self.fit.trg_cells)

    @cached_property
    def cells(self) -> Ints:
        """The source tensor's cells and one target tensor's."""
        return self.rows * (self.src_width + self.trg_width)

    @cached_property
    def pad_cells(self) -> Ints:
        return self.cells - self._per_batch(np.add, self.fit.src_cells + self.fit.trg_cells)

    @property
    def padding_share(self) -> float:
        return float(self.pad_cells.sum() / self.cells.sum())

    def shape(self, batch: int) -> tuple[int, int, int]:
        """One batch's rows, source width and target width."""
        return int(self.rows[batch]), int(self.src_width[batch]), int(self.trg_width[batch])

    def locate(self, example: int) -> tuple[int, int] | None:
        """An example's batch and row, or None if it is left out."""
        found = np.flatnonzero(self.batches.ids == example)
        if not len(found):
            return None
        batch = int(np.searchsorted(self.batches.offsets, found[0], side="right")) - 1
        return batch, int(found[0] - self.batches.offsets[batch])

    def _per_batch(self, combine: np.ufunc, values: Ints) -> Ints:
        combined: Ints = combine.reduceat(values[self.batches.ids], self.batches.offsets[:-1])
        return combined


def plan_epoch(sequences: Sequences, settings: BatchSettings, epoch: int = 0) -> EpochPlan:
    if not isinstance(epoch, int | np.integer) or epoch < 0:
        raise Enc2DecError(f"there is no epoch {epoch!r}", "Epochs count from 0.")
    fit = apply_limits(sequences, settings)
    kept = np.flatnonzero(fit.kept)
    if not len(kept):
        raise _nothing_left(sequences, fit)
    src, trg = fit.src_cells[kept], fit.trg_cells[kept]

    rng = np.random.default_rng([settings.seed, epoch])
    order = ORDERS[settings.order](src, trg, rng)
    widths = np.maximum(src, trg)[order]
    batches = Ragged(kept[order], batch_offsets(widths, settings.row_limit, settings.max_tokens))
    if settings.order == "bucket":
        batches = batches.take(rng.permutation(len(batches)))
    return EpochPlan(batches, fit, count_losses(sequences, fit))


def _nothing_left(sequences: Sequences, fit: Fit) -> Enc2DecError:
    if sequences.empty.all():
        return Enc2DecError("every pair has an empty side", "Check the files and their columns.")
    widths = np.where(
        sequences.empty, np.inf, np.maximum(sequences.src.lengths, sequences.trg_cells)
    )
    shortest = int(widths.argmin())
    src, trg = sequences.src.lengths[shortest], sequences.trg_cells[shortest]
    setting = "max_tokens" if fit.over_budget.any() else "src_max and trg_max"
    return Enc2DecError(
        f"no pair fits {setting}, so there would be no batch",
        f"Raise {setting}: the shortest pair, on line {sequences.lines[shortest]}, "
        f"is {src} wide in the source and {trg} in the target.",
    )
