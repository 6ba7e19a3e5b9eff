"""A first alignment from lengths alone.

If line 10 of one file is lost, nearly every pair is wrong and no word can be learnt from them.
But the rhythm of long and short lines survives translation, and shows where to learn from.
"""

import math

import numpy as np

from enc2dec.audit.columns import row_type
from enc2dec.audit.scoring.arrays import Floats
from enc2dec.ragged import Ints

WINDOW = 64
REACH = 2000
MAX_WINDOWS = 4096
"""In a longer corpus, each window stands for the rows up to the next."""
# Correlations. By chance, a window's is within about 1 / sqrt(WINDOW) = 0.125 of zero.
_IN_STEP, _FOUND = 0.4, 0.6
# After this many rows and windows out of step, they are sought in the whole target, a few times.
_LOST_ROWS, _LOST_WINDOWS, _SEARCHES = 2048, 4, 16
_LONG, _FOUND_ANYWHERE = 1024, 0.3


def rough_offsets(src_sizes: Ints, trg_sizes: Ints) -> Ints:
    """For each source row, how far ahead its target seems to be: 0 unless that is clearly wrong.

    >>> sizes = np.random.default_rng(0).integers(1, 100, 200)
    >>> rough_offsets(sizes[:-7], sizes[7:])[[64, 192]].tolist()
    [-7, -7]
    """
    offsets = np.zeros(len(src_sizes), row_type(max(len(src_sizes), len(trg_sizes))))
    width = min(WINDOW, min(len(src_sizes), len(trg_sizes)) // 3)
    if width < 10:
        return offsets
    src, trg = _rhythm(src_sizes), _rhythm(trg_sizes)
    norms = np.sqrt(np.convolve(trg**2, np.ones(width, np.float32), "valid") + 1e-9)
    last, surplus = 0, len(trg) - len(src)
    step = max(width, math.ceil(len(src) / MAX_WINDOWS))
    patience = max(_LOST_ROWS, _LOST_WINDOWS * step)
    lost_from, due, searches_left = 0, patience, _SEARCHES
    before: int | None = None
    for first in range(0, len(src), step):
        start = min(first, len(src) - width)
        found = _nearby(src[start : start + width], start, trg, norms, last, surplus)
        if found is None:  # so try the offsets at the files' two ends by turns: half will be right
            offsets[first : first + step] = surplus * (first // step % 2)
        else:
            offsets[first : first + step] = last = found
            if found == before:  # twice running is no chance
                lost_from, due = first, patience
        before = found
        if first - lost_from >= due and searches_left:
            due, searches_left = 2 * due, searches_left - 1
            if fitting := _anywhere(src[start - _LONG : start], trg):
                # A corpus may repeat itself, and then the shortest jump is the likeliest.
                shifts = np.array(fitting) - (start - _LONG)
                last = int(shifts[abs(shifts - last).argmin()])
                since = _since(src[:start], trg[: start + last])
                offsets[max(since, lost_from - patience) : first + step] = last
    return offsets


def _nearby(
    window: Floats, start: int, trg: Floats, norms: Floats, last: int, surplus: int
) -> int | None:
    """The offset at which a window fits, near the last one or those of the files' two ends."""
    window = window / (np.linalg.norm(window) + 1e-9)
    far = min(REACH, len(window) ** 2 // 2)  # a short window would match somewhere by chance
    searches = [(0, 0, _IN_STEP), (last, 0, _IN_STEP), (last, 5, _FOUND)]
    searches += [(near, far, _FOUND) for near in dict.fromkeys([last, 0, surplus])]
    for near, reach, enough in searches:
        low, high = max(start + near - reach, 0), min(start + near + reach + 1, len(norms))
        if low < high:
            fits = np.correlate(trg[low : high + len(window) - 1], window) / norms[low:high]
            if fits.max() >= enough:
                return low + int(fits.argmax()) - start
    return None


def _anywhere(window: Floats, trg: Floats) -> list[int]:
    """The places where a long window fits the target best. The FFT correlates a part at a time."""
    size, energy = 2**16, float(window @ window) + 1e-9
    spectrum, found = np.fft.rfft(window, size).conj(), {}
    for start in range(0, len(trg) - len(window) + 1, size - len(window)):
        part = trg[start : start + size]
        fits = np.fft.irfft(np.fft.rfft(part, size) * spectrum)[: len(part) - len(window) + 1]
        there = part[fits.argmax() :][: len(window)]
        fit = float(fits.max()) / (energy * (float(there @ there) + 1e-9)) ** 0.5
        found[start + int(fits.argmax())] = fit
    enough = max([_FOUND_ANYWHERE, *(0.8 * fit for fit in found.values())])
    return [place for place, fit in found.items() if fit >= enough]


def _since(src: Floats, trg: Floats) -> int:
    """The source row from which the two fit, given that their ends do."""
    shared = min(len(src), len(trg))
    products = (src[-shared:] * trg[-shared:])[::-1]
    gains = np.cumsum(products - products[:_LONG].mean() / 2, dtype=np.float64)
    return len(src) - 1 - int(gains.argmax())


def _rhythm(sizes: Ints) -> Floats:
    """Each line's length against its neighbours', so that a file sorted by length has no trend."""
    logs: Floats = np.log(sizes + 10, dtype=np.float32)
    logs -= np.convolve(np.pad(logs, 4, "edge"), np.full(9, 1 / 9, np.float32), "valid")
    return logs
