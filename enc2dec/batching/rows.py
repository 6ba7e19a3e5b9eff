"""Each example's cells, cut to its limits and with its markers. The shift is made only here."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from enc2dec.batching.fit import Fit
from enc2dec.batching.layout import Layout
from enc2dec.batching.sequences import Sequences
from enc2dec.ragged import Bools, Ints, Ragged
from enc2dec.tokenization.records import Template


@dataclass(frozen=True, eq=False)
class Lane:
    """One tensor's rows, unpadded: row i is `lengths[i]` ids, from `ids[starts[i]]` on.

    A margin at each end of `ids` lets a window as wide as any batch begin or end at any row.
    """

    ids: Ints
    starts: Ints
    lengths: Ints
    widths: Ints
    """The narrowest tensor that may hold each row."""
    pad: int
    left: bool


@dataclass(frozen=True, eq=False)
class Rows:
    """A target is stored once, as `<start> a b <end>`, and read twice:

    decoder input   <start>  a  b             from its first cell
    target                   a  b  <end>      from its second
    """

    src: Lane
    trg: Lane
    indices: Ints
    layout: Layout

    @classmethod
    def of(cls, sequences: Sequences, fit: Fit, examples: Ints) -> Self:
        markers, layout, fit = sequences.markers, fit.layout, fit.take(examples)
        shifted = Template((markers.start, *markers.trg.before), markers.trg.after)
        margin = int(max(fit.src_width.max(), fit.trg_width.max()))
        src_ids, src_starts = _written(
            sequences.src_tokens, examples, markers.src, fit.src_cells, fit.src_has_end, margin
        )
        trg_ids, trg_starts = _written(
            sequences.trg_tokens, examples, shifted, fit.trg_cells + 1, fit.has_end, margin
        )
        # Under a limit too tight for all the closing markers, they must not replace the start.
        trg_ids[trg_starts] = markers.start
        src_pad, trg_pad = markers.src_pad, markers.trg_pad
        src = Lane(src_ids, src_starts, fit.src_cells, fit.src_width, src_pad, layout.src_left)
        trg = Lane(trg_ids, trg_starts, fit.trg_cells, fit.trg_width, trg_pad, layout.trg_left)
        return cls(src, trg, sequences.indices_of(examples), layout)


def _written(
    tokens: Ragged, examples: Ints, template: Template, cells: Ints, has_end: Bools, margin: int
) -> tuple[Ints, Ints]:
    """The ids and the starts of rows `cells` long, each inside as much of the template as fits.

    >>> tokens, both = Ragged.from_lists([[7, 8, 9], [6]]), np.arange(2)
    >>> _written(tokens, both, Template((1,), (2,)), np.array([3, 3]), both == 1, margin=1)
    (array([0, 1, 7, 8, 1, 6, 2, 0], dtype=int32), array([1, 4]))
    """
    starts = np.cumsum(cells) - cells
    ids = np.zeros(int(cells.sum()) + 2 * margin, np.int32)
    if len(tokens.ids):
        # Every cell is first read as a token. The markers are then written over theirs.
        source = np.repeat(tokens.offsets[examples] - len(template.before) - starts, cells)
        source += np.arange(len(source))
        ids[margin : margin + len(source)] = tokens.ids.take(source, mode="clip")
    starts += margin
    own = tokens.lengths_of(examples) + len(template.before)
    for place, marker in enumerate(template.before):
        ids[starts[cells > place] + place] = marker
    for place, marker in enumerate(template.after):
        at = np.where(has_end, cells - len(template.after), own) + place
        ids[(starts + at)[(at >= 0) & (at < cells)]] = marker
    return ids, starts
