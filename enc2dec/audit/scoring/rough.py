"""A first alignment from lengths alone.

If line 10 of one file is lost, nearly every pair is wrong and no word can be learnt from them.
But the rhythm of long and short lines survives translation, and shows where to learn from.
"""

import numpy as np

from enc2dec.audit.scoring.arrays import Floats
from enc2dec.ragged import Ints

WINDOW = 64
REACH = 2000
# Correlations. By chance, a window's is within about 1 / sqrt(WINDOW) = 0.125 of zero.
_IN_STEP, _FOUND = 0.4, 0.6


def rough_offsets(src_sizes: Ints, trg_sizes: Ints) -> Ints:
    """For each source row, how far ahead its target seems to be: 0 unless that is clearly wrong.

    >>> sizes = np.random.default_rng(0).integers(1, 100, 200)
    >>> rough_offsets(sizes[:-7], sizes[7:])[[64, 192]].tolist()
    [-7, -7]
    """
    offsets = np.zeros(len(src_sizes), np.int64)
    width = min(WINDOW, min(len(src_sizes), len(trg_sizes)) // 3)
    if width < 10:
        return offsets
    src, trg = _rhythm(src_sizes), _rhythm(trg_sizes)
    norms = np.sqrt(np.convolve(trg**2, np.ones(width), "valid") + 1e-9)
    last, surplus = 0, len(trg) - len(src)
    far = min(REACH, width**2 // 2)  # a short window would match somewhere by chance
    for first in range(0, len(src), width):
        start = min(first, len(src) - width)
        window = src[start : start + width]
        window = window / (np.linalg.norm(window) + 1e-9)
        searches = [(0, 0, _IN_STEP), (last, 0, _IN_STEP), (last, 5, _FOUND)]
        searches += [(near, far, _FOUND) for near in dict.fromkeys([last, 0, surplus])]
        for near, reach, enough in searches:
            low, high = max(start + near - reach, 0), min(start + near + reach + 1, len(norms))
            if low < high:
                fits = np.correlate(trg[low : high + width - 1], window) / norms[low:high]
                if fits.max() >= enough:
                    offsets[first : first + width] = last = low + int(fits.argmax()) - start
                    break
        else:  # no telling, so try the offsets at the files' two ends by turns: half will be right
            offsets[first : first + width] = surplus * (first // width % 2)
    return offsets


def _rhythm(sizes: Ints) -> Floats:
    """Each line's length against its neighbours', so that a file sorted by length has no trend."""
    logs: Floats = np.log(sizes + 10.0)
    logs -= np.convolve(np.pad(logs, 4, "edge"), np.ones(9) / 9, "valid")
    return logs
