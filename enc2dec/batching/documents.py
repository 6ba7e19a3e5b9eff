"""Which neighbouring pairs join into one document."""

import numpy as np

from enc2dec.batching.budget import LARGE
from enc2dec.batching.histogram import Histogram
from enc2dec.jit import kernel_for
from enc2dec.ragged import Bools, Ints

GOLDEN = 0.6180339887
"""Its multiples spread evenly between whole numbers, so document sizes need no seed."""


def document_starts(lengths: Histogram, bins: Ints, width: int, markers: tuple[int, int]) -> Ints:
    """The first pair of each document. `markers` is how many cells those take on each side.

    Real documents vary in length, so each gets its own size, from an eighth of the width up.
    A pair that is too long or has an empty side stays alone, to be counted as before.
    """
    opens = np.zeros(len(bins), np.bool_)
    join = kernel_for(_join, large=len(bins) > LARGE)
    join(bins, lengths.src, lengths.trg, lengths.empty, width, *markers, opens)
    return np.flatnonzero(opens)


def _join(
    bins: Ints,
    src: Ints,
    trg: Ints,
    empty: Bools,
    width: int,
    src_markers: int,
    trg_markers: int,
    opens: Bools,
) -> None:
    count, src_room, trg_room = 0, -1, -1
    for row in range(len(bins)):
        at = bins[row]
        if empty[at] or src[at] > src_room or trg[at] > trg_room:
            size = round(width * (1 - 7 / 8 * (count * GOLDEN % 1)))
            src_room, trg_room = (-1, -1) if empty[at] else (size - src_markers, size - trg_markers)
            count, opens[row] = count + 1, True
        src_room, trg_room = src_room - src[at], trg_room - trg[at]
