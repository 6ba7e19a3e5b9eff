"""The word table without a hash table: sorting brings equal words together."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor

from enc2dec.progress import Progress
from enc2dec.ragged import Ragged
from enc2dec.tokenization.table import WordTable, to_points
from enc2dec.tokenization.tensors.rows import (
    Rows,
    blocks,
    download,
    indices,
    least,
    running_total,
    where_true,
)

Cutter = Callable[[Sequence[str]], tuple[Rows, Tensor]]
"""Gives the words of some lines, and the offsets that cut those words into lines."""


def as_rows(texts: Sequence[str], device: torch.device) -> Rows:
    lengths = np.fromiter(map(len, texts), np.int64, len(texts))
    return Rows.upload(Ragged.from_lengths(to_points("".join(texts)), lengths), device)


def count_words(
    texts: Sequence[str], cut: Cutter, device: torch.device, progress: Progress
) -> WordTable:
    """The device holds the distinct words so far, and one block of lines."""
    known, counts, lines = as_rows([], device), torch.zeros(0, dtype=torch.int64, device=device), []
    for start, stop in blocks(np.cumsum([0, *map(len, texts)])):
        progress("Counting words", start / len(texts))
        words, line_offsets = cut(texts[start:stop])
        # The known words come first, so they are seen first again, and keep their numbers.
        together = known + words
        numbers, firsts = in_order_seen(name_words(together))
        numbers, known = numbers[len(known) :], together.take(firsts)
        counts = torch.cat([counts, counts.new_zeros(len(known) - len(counts))])
        counts.scatter_add_(0, numbers, torch.ones_like(numbers))
        lines.append(Rows(numbers, line_offsets).download())
    points = known.download()
    points = Ragged(points.ids.view(np.uint32), points.offsets)
    return WordTable(points, download(counts), Ragged.concatenate(lines))


def name_words(words: Rows) -> Tensor:
    """A number for each word, equal only for equal words. Unlike a hash, it cannot collide.

    Each round cuts every word into twos and numbers the distinct twos, which halves the word. When
    one number is left, that is its name. A word of 70,000 characters takes 17 rounds.

    >>> name_words(as_rows(["to", "be", "tot", "to"], torch.device("cpu"))).tolist()
    [2, 0, 3, 2]
    """
    names, owners = words.offsets.new_full((len(words),), -1), words.owners()
    cells, place = words.ids, indices(owners) - words.offsets[owners]
    taken = 0
    while len(cells):
        lefts = where_true(place & 1 == 0)
        followed = (place > 0).roll(-1)
        right = (cells + 1).roll(-1) * followed
        distinct, cells = torch.unique((cells << 31 | right)[lefts], return_inverse=True)
        owners, place = owners[lefts], place[lefts] >> 1

        whole = (place == 0) & (place == 0).roll(-1)
        done, rest = where_true(whole), where_true(~whole)
        names[owners[done]] = taken + cells[done]
        cells, owners, place, taken = cells[rest], owners[rest], place[rest], taken + len(distinct)
    return names


def in_order_seen(names: Tensor) -> tuple[Tensor, Tensor]:
    """The names as 0, 1, 2... in the order first seen, and where each was first seen.

    >>> in_order_seen(torch.tensor([9, 9, 4, 9]))
    (tensor([0, 0, 1, 0]), tensor([0, 2]))
    """
    distinct, groups = torch.unique(names, return_inverse=True)
    first_at = least(indices(names), groups, len(distinct), default=len(names))[groups]
    is_first = first_at == indices(names)
    return running_total(is_first)[first_at], where_true(is_first)
