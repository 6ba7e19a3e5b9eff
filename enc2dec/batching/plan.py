"""A whole epoch, planned from lengths and a seed, without building a tensor."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from enc2dec.batching.budget import MaxRows, batch_offsets
from enc2dec.batching.fit import Fit
from enc2dec.batching.limits import Losses, apply_limits, count_losses
from enc2dec.batching.orders import ORDERS
from enc2dec.batching.sequences import Sequences
from enc2dec.config import BatchSettings
from enc2dec.errors import Enc2DecError, Note
from enc2dec.ragged import Ints, Ragged, counting, narrowed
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
        return self._per_batch(np.maximum, self.fit.by_bin.src_width)

    @cached_property
    def trg_width(self) -> Ints:
        return self._per_batch(np.maximum, self.fit.by_bin.trg_width)

    @cached_property
    def cells(self) -> Ints:
        """The source tensor's cells and one target tensor's."""
        return self.rows * (self.src_width + self.trg_width)

    @cached_property
    def pad_cells(self) -> Ints:
        fit = self.fit.by_bin
        return self.cells - self._per_batch(np.add, fit.src_cells + fit.trg_cells)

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
        batch = int(self.batches.rows_at(found)[0])
        return batch, int(found[0] - self.batches.offsets[batch])

    @cached_property
    def _bins(self) -> Ints:
        return self.fit.bins[self.batches.ids]

    def _per_batch(self, combine: np.ufunc, by_bin: Ints) -> Ints:
        in_order = narrowed(by_bin)[self._bins]
        combined: Ints = combine.reduceat(in_order, self.batches.offsets[:-1], dtype=np.int64)
        return combined


def plan_epoch(
    sequences: Sequences, settings: BatchSettings, epoch: int = 0, max_rows: MaxRows | None = None
) -> EpochPlan:
    """`max_rows` is a cost model's, and is needed only when the settings have a max_memory."""
    check_epoch(epoch)
    fit = apply_limits(sequences, settings, max_rows)
    if not fit.by_bin.kept.any():
        raise _nothing_left(sequences, fit)
    batches = make_batches(fit, settings, epoch, max_rows)
    return EpochPlan(batches, fit, count_losses(sequences, fit), settings)


def make_batches(fit: Fit, settings: BatchSettings, epoch: int, max_rows: MaxRows | None) -> Ragged:
    """The part of a plan that changes from one epoch to the next."""
    by_bin, bucket = fit.by_bin, settings.order == "bucket"
    keys = [by_bin.src_width, by_bin.trg_width]
    if multiple := settings.pad_to_multiple_of:
        # To a bucket, pairs that round up to the same widths are alike.
        step = multiple if bucket else 1
        keys = [-(-cells // step) for cells in (by_bin.src_cells, by_bin.trg_cells)]
    kept = None if by_bin.kept.all() else counting(len(fit.bins))[by_bin.kept[fit.bins]]
    bins = fit.bins if kept is None else fit.bins[kept]
    rng = np.random.default_rng([settings.seed, epoch])
    # NumPy sorts small integers in linear time, and they stay in the cache while shuffled.
    order = ORDERS[settings.order](narrowed(keys[0])[bins], narrowed(keys[1])[bins], rng)
    bins = bins[order]
    src, trg = narrowed(by_bin.src_width)[bins], narrowed(by_bin.trg_width)[bins]
    examples = order if kept is None else kept[order]
    batches = Ragged(examples, batch_offsets(src, trg, settings, max_rows))
    return batches.take(rng.permutation(len(batches))) if bucket else batches


def check_epoch(epoch: int) -> None:
    if not isinstance(epoch, int | np.integer) or epoch < 0:
        raise Enc2DecError(f"there is no epoch {epoch!r}", "Epochs count from 0.")


def _nothing_left(sequences: Sequences, fit: Fit) -> Enc2DecError:
    if sequences.empty.all():
        return Enc2DecError("every pair has an empty side", "Check the files and their columns.")
    lengths, markers, fit = sequences.histogram, sequences.markers, fit.by_bin
    among, src, trg = fit.over_budget, fit.src_width, fit.trg_width
    setting, other = "max_tokens", ""
    if fit.over_memory.any():
        among, setting, other = fit.over_memory, "max_memory", " or choose a smaller model"
    elif not among.any():
        among, setting = fit.dropped, "src_max and trg_max"
        src, trg = lengths.src + len(markers.src), lengths.trg + len(markers.trg)
    widths = np.where(among, np.maximum(src, trg), np.inf)
    shortest = int((widths == widths.min())[sequences.bins].argmax())
    at = sequences.bins[shortest]
    return Enc2DecError(
        f"no pair fits {setting}, so there would be no batch",
        f"Raise {setting}{other}: the shortest pair, on line {sequences.lines[shortest]}, "
        f"is {src[at]} wide in the source and {trg[at]} in the target.",
    )
