"""Where one batch ends and the next begins, whatever the order."""

import numpy as np

from enc2dec.ragged import Ints


def batch_offsets(widths: Ints, max_rows: int | None, max_tokens: int | None) -> Ints:
    """Fill each batch until one more row would break a bound. No width may exceed max_tokens.

    >>> batch_offsets(np.array([2, 4, 1, 1, 8]), max_rows=None, max_tokens=8).tolist()
    [0, 2, 4, 5]
    """
    max_rows = max_rows or len(widths)
    if max_tokens is None:
        return np.append(np.arange(0, len(widths), max_rows), len(widths))
    # NumPy is the quicker once a batch has a few dozen rows to share the cost of calling it.
    by_batch = min(max_rows, max_tokens / widths.mean()) > 24
    return (_batch_by_batch if by_batch else _row_by_row)(widths, max_rows, max_tokens)


def _batch_by_batch(widths: Ints, max_rows: int, max_tokens: int) -> Ints:
    offsets, rows = [0], np.arange(1, len(widths) + 1)
    while (start := offsets[-1]) < len(widths):
        ahead = widths[start : start + min(max_rows, max_tokens // int(widths[start]))]
        cells = np.maximum.accumulate(ahead) * rows[: len(ahead)]
        offsets.append(start + int(cells.searchsorted(max_tokens, side="right")))
    return np.array(offsets)


def _row_by_row(widths: Ints, max_rows: int, max_tokens: int) -> Ints:
    offsets, rows, widest = [0], 0, 0
    for at, width in enumerate(widths.tolist()):
        if width > widest:
            widest = width
        rows += 1
        if rows > max_rows or rows * widest > max_tokens:
            offsets.append(at)
            rows, widest = 1, width
    return np.array([*offsets, len(widths)])
