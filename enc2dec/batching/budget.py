"""Where one batch ends and the next begins, whatever the order.

batch_size, max_tokens and max_memory each allow so many rows at a given source and target width.
One loop fills every batch up to the least of the three.
"""

from collections.abc import Callable

import numpy as np

from enc2dec.config import BatchSettings
from enc2dec.errors import Enc2DecError
from enc2dec.jit import kernel_for
from enc2dec.ragged import Bools, Ints

MaxRows = Callable[[int, Ints, Ints], Ints]
"""(tensor bytes, source widths, target widths) -> the most rows that fit: `CostModel.max_rows`."""

STOPS = 256
"""A cost model is asked about at most this many widths of each side."""
LARGE = 200_000
"""With fewer examples, plain Python is done before numba could be loaded."""
FULL_ENOUGH = 0.75
"""A bucketed batch that has used this much of its budget closes rather than grow wider, since
that would pad every row already in it."""


def batch_offsets(
    src: Ints, trg: Ints, settings: BatchSettings, max_rows: MaxRows | None = None
) -> Ints:
    """Fill each batch until one more row would break a bound. Every example must fit alone.

    >>> widths = np.array([2, 4, 1, 1, 8])
    >>> batch_offsets(widths, widths, BatchSettings(max_tokens=8)).tolist()
    [0, 2, 4, 5]
    """
    count = len(src)
    # A large corpus takes the loop even so, which has it compiled before a slider sets a budget.
    if not settings.budgeted and count <= LARGE:
        return np.append(np.arange(0, count, settings.row_limit), count)
    (src_stop, src_widths), (trg_stop, trg_widths) = _stops(src), _stops(trg)
    room = np.full((len(src_widths), len(trg_widths)), settings.row_limit or count, np.int64)
    if settings.max_memory:
        room = np.minimum(room, _memory_table(src_widths, trg_widths, settings, max_rows).clip(1))
    early = settings.order == "bucket" and settings.budgeted
    offsets, widths = np.empty(count + 1, np.int64), np.maximum(src, trg).astype(np.int32)
    fill = kernel_for(_fill, large=count > LARGE)
    bounds = (settings.max_tokens or 2**62, FULL_ENOUGH if early else 1.0)
    return offsets[: fill(src_stop, trg_stop, widths, room, *bounds, offsets)].copy()


def over_memory(src: Ints, trg: Ints, settings: BatchSettings, max_rows: MaxRows | None) -> Bools:
    """Whether each example would be over max_memory even in a batch of its own."""
    if not settings.max_memory:
        return np.zeros(len(src), np.bool_)
    (src_stop, src_widths), (trg_stop, trg_widths) = _stops(src), _stops(trg)
    over: Bools = (_memory_table(src_widths, trg_widths, settings, max_rows) == 0)[
        src_stop, trg_stop
    ]
    # Nothing is left out on the word of a width that was rounded up to a stop.
    doubted = np.flatnonzero(over)
    asked = src_widths[src_stop[doubted]] + trg_widths[trg_stop[doubted]]
    doubted = doubted[asked > src[doubted] + trg[doubted]]
    if len(doubted) and max_rows:
        over[doubted] = max_rows(settings.max_memory, src[doubted], trg[doubted]) == 0
    return over


def _memory_table(src: Ints, trg: Ints, settings: BatchSettings, max_rows: MaxRows | None) -> Ints:
    """[source widths, target widths]: the most rows that fit max_memory."""
    assert settings.max_memory
    if max_rows is None:
        remedy = 'Pass a model too, such as model="base", or use a Pipeline.'
        raise Enc2DecError("max_memory needs a model whose memory can be predicted", remedy)
    src, trg = np.meshgrid(src.clip(1), trg.clip(1), indexing="ij")
    return max_rows(settings.max_memory, src.ravel(), trg.ravel()).reshape(src.shape)


def _stops(widths: Ints) -> tuple[Ints, Ints]:
    """Each width's place among the distinct widths, and those. Too many are thinned upwards.

    >>> [part.tolist() for part in _stops(np.array([9, 2, 9, 4]))]
    [[2, 0, 2, 1], [2, 4, 9]]
    """
    stops = np.flatnonzero(np.bincount(widths))
    if len(stops) > STOPS:
        wanted = np.geomspace(max(1, stops[0]), stops[-1], STOPS).round()
        stops = np.unique(stops[stops.searchsorted(wanted, side="right") - 1])
    return stops.searchsorted(np.arange(stops[-1] + 1)).astype(np.uint8)[widths], stops


def _fill(
    src: Ints, trg: Ints, widths: Ints, room: Ints, max_tokens: int, enough: float, offsets: Ints
) -> int:
    """Write where each batch starts, and return how many offsets that took.

    `src` and `trg` are places in `room`, and `widths` holds the wider side's true width.
    """
    offsets[0] = count = rows = most = src_top = trg_top = widest = 0
    for at in range(len(src)):
        full = rows >= most
        if src[at] > src_top or trg[at] > trg_top or widths[at] > widest:
            src_top, trg_top = max(src_top, src[at]), max(trg_top, trg[at])
            widest = max(widest, widths[at])
            most = min(room[src_top, trg_top], max_tokens // widest)
            full = rows >= most * enough
        if full:
            count, rows, src_top, trg_top, widest = count + 1, 0, src[at], trg[at], widths[at]
            offsets[count], most = at, min(room[src_top, trg_top], max_tokens // widest)
        rows += 1
    offsets[count + 1] = len(src)
    return count + 2
