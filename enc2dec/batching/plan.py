"""A whole epoch, planned from lengths and a seed, without building a tensor."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from enc2dec.batching.budget import MaxRows, batch_offsets
from enc2dec.batching.limits import Fit, Losses, apply_limits, count_losses
from enc2dec.batching.orders import ORDERS
from enc2dec.batching.sequences import Sequences
from enc2dec.config import BatchSettings
from enc2dec.errors import Enc2DecError, Note
from enc2dec.ragged import Ints, Ragged
from enc2dec.text import counted


@dataclass(frozen=True, eq=False)
class EpochPlan:
    """Which examples share each batch. The arrays below have one entry per batch."""

    batches: Ragged
    fit: Fit
    losses: Losses
    settings: BatchSettings

    def __len__(self) -> int:
        return len(self.batches)

    @property
    def rows(self) -> Ints:
        return self.batches.lengths

    @cached_property
    def src_width(self) -> Ints:
        return self._per_batch(np.maximum, self.fit.src_width)

    @cached_property
    def trg_width(self) -> Ints:
        return self._per_batch(np.maximum, self.fit.trg_width)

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

    @property
    def notes(self) -> tuple[Note, ...]:
        """The losses, and any limit that keeps a width off pad_to_multiple_of."""
        notes, multiple = list(self.losses.notes), self.settings.pad_to_multiple_of
        if multiple:
            for limit, widths in {"src_max": self.src_width, "trg_max": self.trg_width}.items():
                if len(odd := widths[widths % multiple > 0]):
                    text = (
                        f"{limit} {odd[0]} is no multiple of {multiple}, and the limit wins: it is "
                        f"the width of {counted(len(odd), 'batch', 'batches')}."
                    )
                    notes.append(Note(text, "no-multiple"))
        return tuple(notes)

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
        in_order = _narrow(values)[self.batches.ids]
        combined: Ints = combine.reduceat(in_order, self.batches.offsets[:-1], dtype=np.int64)
        return combined


def plan_epoch(
    sequences: Sequences, settings: BatchSettings, epoch: int = 0, max_rows: MaxRows | None = None
) -> EpochPlan:
    """`max_rows` is a cost model's, and is needed only when the settings have a max_memory."""
    check_epoch(epoch)
    fit = apply_limits(sequences, settings, max_rows)
    if not fit.kept.any():
        raise _nothing_left(sequences, fit)
    batches = make_batches(fit, settings, epoch, max_rows)
    return EpochPlan(batches, fit, count_losses(sequences, fit), settings)


def make_batches(fit: Fit, settings: BatchSettings, epoch: int, max_rows: MaxRows | None) -> Ragged:
    """The part of a plan that changes from one epoch to the next."""
    kept, bucket = np.flatnonzero(fit.kept), settings.order == "bucket"
    src, trg = _narrow(fit.src_width)[kept], _narrow(fit.trg_width)[kept]
    keys = [src, trg]
    if multiple := settings.pad_to_multiple_of:
        # To a bucket, pairs that round up to the same widths are alike.
        step = multiple if bucket else 1
        keys = [_narrow(-(-cells // step))[kept] for cells in (fit.src_cells, fit.trg_cells)]
    rng = np.random.default_rng([settings.seed, epoch])
    order = ORDERS[settings.order](keys[0], keys[1], rng)
    batches = Ragged(kept[order], batch_offsets(src[order], trg[order], settings, max_rows))
    return batches.take(rng.permutation(len(batches))) if bucket else batches


def check_epoch(epoch: int) -> None:
    if not isinstance(epoch, int | np.integer) or epoch < 0:
        raise Enc2DecError(f"there is no epoch {epoch!r}", "Epochs count from 0.")


def _narrow(lengths: Ints) -> Ints:
    """NumPy sorts small integers in linear time, and they stay in the cache while shuffled."""
    return lengths.astype(np.min_scalar_type(-int(lengths.max()) - 1))


def _nothing_left(sequences: Sequences, fit: Fit) -> Enc2DecError:
    if sequences.empty.all():
        return Enc2DecError("every pair has an empty side", "Check the files and their columns.")
    among, src, trg = fit.over_budget, fit.src_width, fit.trg_width
    setting, other = "max_tokens", ""
    if fit.over_memory.any():
        among, setting, other = fit.over_memory, "max_memory", " or choose a smaller model"
    elif not among.any():
        among, src, trg = fit.dropped, sequences.src_cells, sequences.trg_cells
        setting = "src_max and trg_max"
    shortest = int(np.where(among, np.maximum(src, trg), np.inf).argmin())
    return Enc2DecError(
        f"no pair fits {setting}, so there would be no batch",
        f"Raise {setting}{other}: the shortest pair, on line {sequences.lines[shortest]}, "
        f"is {src[shortest]} wide in the source and {trg[shortest]} in the target.",
    )
