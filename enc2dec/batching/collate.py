"""Rows of different lengths become padded rectangles, by one gather a tensor."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from enc2dec.batching.fit import Fit
from enc2dec.batching.layout import PLAIN, Layout
from enc2dec.batching.rows import Lane, Rows
from enc2dec.batching.sequences import Sequences
from enc2dec.ragged import Bools, Ints

FIELDS = ("src", "trg_in", "trg_out", "src_lengths", "trg_lengths", "indices")


@dataclass(frozen=True, eq=False)
class Arrays:
    """A batch in NumPy. For the targets `a` and `a b`, in the plain layout:

    trg_in    <start> a      <pad>      trg_out   a  <end>  <pad>
              <start> a      b                    a  b      <end>
    """

    src: Ints
    trg_in: Ints
    trg_out: Ints
    src_lengths: Ints
    trg_lengths: Ints
    indices: Ints
    layout: Layout = PLAIN

    @property
    def batch_first(self) -> "Arrays":
        """The same batch as [rows, width], whichever way it lies."""
        if not self.layout.time_major:
            return self
        layout = replace(self.layout, time_major=False)
        return replace(
            self, src=self.src.T, trg_in=self.trg_in.T, trg_out=self.trg_out.T, layout=layout
        )

    # Masks come from lengths, never from comparing ids: some tokenizers pad with <end>.
    @property
    def src_mask(self) -> Bools:
        """Shaped like `src`: True on real tokens."""
        return self._mask(self.src, self.src_lengths, self.layout.src_left)

    @property
    def trg_mask(self) -> Bools:
        """Shaped like `trg_out`: True on real tokens, which are the ones that the loss scores."""
        return self._mask(self.trg_out, self.trg_lengths, self.layout.trg_left)

    @property
    def causal_mask(self) -> Bools:
        """[target width, target width]: True where the row's step may look at the column."""
        return np.tri(self.batch_first.trg_in.shape[1], dtype=np.bool_)

    def _mask(self, ids: Ints, lengths: Ints, left: bool) -> Bools:
        if self.layout.time_major:
            return _real(lengths, ids.shape[0], left).T
        return _real(lengths, ids.shape[1], left)


def collate(sequences: Sequences, fit: Fit, examples: Ints) -> Arrays:
    """One batch on its own."""
    return gather(Rows.of(sequences, fit, examples), np.arange(len(examples)))


def gather(rows: Rows, chosen: Ints) -> Arrays:
    chosen = np.asarray(chosen, np.int64)  # or each lookup below would widen it again
    src_lengths, (src,) = _padded(rows.src, chosen, shifts=(0,))
    trg_lengths, (trg_in, trg_out) = _padded(rows.trg, chosen, shifts=(0, 1))
    if rows.layout.time_major:
        src, trg_in, trg_out = (np.ascontiguousarray(ids.T) for ids in (src, trg_in, trg_out))
    return Arrays(src, trg_in, trg_out, src_lengths, trg_lengths, rows.indices[chosen], rows.layout)


def _padded(lane: Lane, chosen: Ints, shifts: tuple[int, ...]) -> tuple[Ints, list[Ints]]:
    """Each row is a window on the flat ids. What it shows of its neighbours becomes padding."""
    lengths, starts = lane.lengths[chosen], lane.starts[chosen]
    width = int(lane.widths[chosen].max())
    if lane.left:
        starts -= width - lengths
    windows, real = _windows(lane.ids, width), _real(lengths, width, lane.left)
    tensors: list[Ints] = []
    for shift in shifts:
        cells = windows[shift:][starts]
        # This is np.where(real, cells, pad), but several times faster, having no branch.
        if lane.pad:
            cells -= lane.pad
        cells *= real
        if lane.pad:
            cells += lane.pad
        tensors.append(cells.astype(np.int64))
    return lengths, tensors


def _real(lengths: Ints, width: int, left: bool) -> Bools:
    """
    >>> _real(np.array([1, 3]), width=3, left=True).astype(int).tolist()
    [[0, 0, 1], [1, 1, 1]]
    """
    return _masks(width, left)[lengths]


@lru_cache(maxsize=1024)
def _masks(width: int, left: bool) -> Bools:
    """Row n is the mask of a sequence n long. They are all windows on one step from off to on."""
    step = np.repeat([not left, left], width)
    masks: Bools = _windows(step, width)
    return masks if left else masks[::-1]


def _windows(flat: np.ndarray, width: int) -> np.ndarray:
    """Every run of `width` cells, as a view: `sliding_window_view`, without its cost a call."""
    shape, step = (len(flat) - width + 1, width), flat.itemsize
    return np.ndarray(shape, flat.dtype, flat, strides=(step, step))
