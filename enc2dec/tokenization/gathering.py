"""From what is known of each distinct word to the same for every line."""

import numpy as np

from enc2dec.jit import in_threads, kernel_for
from enc2dec.ragged import Ints, Ragged

COMPILE_ABOVE = 1_500_000
"""Words and tokens. Below this, NumPy finishes before numba has loaded."""
AT_ONCE = 8


def add_up(sizes: Ints, lines: Ragged) -> Ints:
    """
    >>> add_up(np.array([1, 10]), Ragged.from_lists([[0, 1, 1], [], [0]])).tolist()
    [21, 0, 1]
    """
    if len(lines.ids) + len(sizes) < COMPILE_ABOVE:
        return np.diff(np.concatenate([[0], np.cumsum(sizes[lines.ids])])[lines.offsets])
    sizes, totals = sizes.astype(np.int32), np.empty(len(lines), np.int64)
    add = kernel_for(_add_up, large=True)
    in_threads(lambda a, b: add(sizes, lines.ids, lines.offsets[a:], totals[a:b]), len(lines))
    return totals


def gather(words: Ragged, lines: Ragged) -> Ragged:
    """
    >>> gather(Ragged.from_lists([[7], [8, 9]]), Ragged.from_lists([[1, 0], [0]]))[0].tolist()
    [8, 9, 7]
    """
    if len(lines.ids) + len(words.ids) < COMPILE_ABOVE:
        occurrences = words.take(lines.ids)
        return Ragged(occurrences.ids, occurrences.offsets[lines.offsets])
    lengths = add_up(words.lengths, lines)
    out = Ragged.from_lengths(np.empty(lengths.sum(), np.int32), lengths)
    tokens = np.concatenate([words.ids, np.zeros(AT_ONCE, np.int32)], dtype=np.int32)
    copy = kernel_for(_copy_words, large=True)

    def fill(start: int, stop: int) -> None:
        numbers = lines.ids[lines.offsets[start] : lines.offsets[stop]]
        copy(tokens, words.offsets, numbers, out.ids[out.offsets[start] : out.offsets[stop]])

    in_threads(fill, len(lines))
    return out


def _add_up(sizes: Ints, words: Ints, offsets: Ints, totals: Ints) -> None:
    for line in range(len(totals)):
        total = 0
        for at in range(offsets[line], offsets[line + 1]):
            total += sizes[words[at]]
        totals[line] = total


def _copy_words(tokens: Ints, offsets: Ints, words: Ints, out: Ints) -> None:
    cell = 0
    for word in words:
        start, size = offsets[word], offsets[word + 1] - offsets[word]
        # Copying a fixed number is quicker than stopping in time. The next word covers the excess.
        if size <= AT_ONCE and cell + AT_ONCE <= len(out):
            for at in range(AT_ONCE):
                out[np.uint64(cell + at)] = tokens[np.uint64(start + at)]
        else:
            for at in range(size):
                out[cell + at] = tokens[start + at]
        cell += size
