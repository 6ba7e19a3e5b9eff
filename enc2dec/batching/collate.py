"""The shift and the padding. This is the only place where either is made."""

from dataclasses import dataclass

import numpy as np

from enc2dec.batching.limits import Fit
from enc2dec.batching.sequences import Sequences
from enc2dec.ragged import Bools, Ints


@dataclass(frozen=True, eq=False)
class Arrays:
    """A batch in NumPy. For the targets `a` and `a b`:

    trg_in    <start> a      <pad>      trg_out   a  <end>  <pad>
              <start> a      b                    a  b      <end>
    """

    src: Ints
    trg_in: Ints
    trg_out: Ints
    src_lengths: Ints
    trg_lengths: Ints
    indices: Ints

    # Masks come from lengths, never from comparing ids: some tokenizers pad with <end>.
    @property
    def src_mask(self) -> Bools:
        """[rows, source width]: True on real tokens."""
        return np.arange(self.src.shape[1]) < self.src_lengths[:, None]

    @property
    def trg_mask(self) -> Bools:
        """[rows, target width]: True on real tokens, which are the ones that the loss scores."""
        return np.arange(self.trg_in.shape[1]) < self.trg_lengths[:, None]

    @property
    def causal_mask(self) -> Bools:
        """[target width, target width]: True where the row's step may look at the column."""
        return np.tri(self.trg_in.shape[1], dtype=np.bool_)


def collate(sequences: Sequences, fit: Fit, examples: Ints) -> Arrays:
    markers = sequences.markers
    src_lengths, trg_lengths = fit.src_cells[examples], fit.trg_cells[examples]
    src = sequences.src.padded(examples, src_lengths, markers.src_pad, int(src_lengths.max()))
    _close(src, src_lengths, fit.src_has_end[examples], markers.src.after)

    # The target is the tokens, then <end> wherever there is room for it.
    width = int(trg_lengths.max())
    trg_out = sequences.trg.padded(examples, trg_lengths, markers.trg_pad, width)
    _close(trg_out, trg_lengths, fit.has_end[examples], markers.trg.after)

    # The decoder's input is that same target, one step late. Its last cell is never fed back.
    trg_in = np.empty_like(trg_out)
    trg_in[:, 0], trg_in[:, 1:] = markers.start, trg_out[:, :-1]
    short = np.flatnonzero(trg_lengths < width)
    trg_in[short, trg_lengths[short]] = markers.trg_pad

    return Arrays(src, trg_in, trg_out, src_lengths, trg_lengths, sequences.indices[examples])


def _close(cells: Ints, lengths: Ints, has_end: Bools, closing: tuple[int, ...]) -> None:
    """Write the closing markers over the last cells of each row that keeps its end."""
    for back, marker in enumerate(reversed(closing), start=1):
        rows = np.flatnonzero(has_end & (lengths >= back))
        cells[rows, lengths[rows] - back] = marker
