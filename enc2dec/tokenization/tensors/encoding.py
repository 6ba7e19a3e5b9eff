"""BPE encoding on a device: in each round, every word makes its own earliest merge."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from enc2dec.ragged import Ragged
from enc2dec.tokenization.bpe.encoder import Ranks
from enc2dec.tokenization.bpe.spelling import Spelled
from enc2dec.tokenization.bpe.trace import NEVER
from enc2dec.tokenization.tensors.rows import (
    Rows,
    blocks,
    indices,
    latest,
    least,
    running_total,
    upload,
)

GONE = -1


class Merges(NamedTuple):
    """Sorted by `pair`, so that a binary search finds each. The last stands for "no merge"."""

    pair: Tensor
    """The left id over the right id, in one number."""
    rank: Tensor
    result: Tensor
    singly: Tensor
    """Whether an earlier merge uses its result, and so may cut in between two of its places.
    That takes two tokens with one text, as when a word holds the four characters of </w>."""


def merge_words(
    spelled: Spelled, numbers: Mapping[str, int], ranks: Ranks, device: torch.device
) -> Ragged:
    """Every word's pieces, by the `numbers` of their texts. It equals `encoder.apply_merges`."""
    merges = _upload_merges(numbers, ranks, device)
    first = upload(np.array([numbers[symbol] for symbol in spelled.alphabet], np.int64), device)
    parts = []
    for start, stop in blocks(spelled.words.offsets):
        words = Rows.upload(spelled.words.between(start, stop), device)
        parts.append(_merge(Rows(first[words.ids], words.offsets), merges).download())
    return Ragged.concatenate(parts)


def _upload_merges(numbers: Mapping[str, int], ranks: Ranks, device: torch.device) -> Merges:
    first_use: dict[str, int] = {}
    for pair in sorted(ranks, key=ranks.__getitem__):
        for half in pair:
            first_use.setdefault(half, ranks[pair])
    rows = [
        (numbers[a] << 31 | numbers[b], rank, numbers[a + b], first_use.get(a + b, NEVER) < rank)
        for (a, b), rank in ranks.items()
    ]
    table = np.array([*sorted(rows), (2**62, NEVER, GONE, False)], np.int64)
    return Merges(*upload(np.ascontiguousarray(table.T), device))


def _merge(words: Rows, merges: Merges) -> Rows:
    cells, owners = words.ids.clone(), words.owners()
    at = indices(cells)  # the tokens of the words that may still change
    while len(at):
        symbols, word, place = cells[at], owners[at], indices(at)
        pairs = symbols << 31 | symbols.roll(-1)
        slot = torch.searchsorted(merges.pair, pairs)
        known = (merges.pair[slot] == pairs) & (word == word.roll(-1)) & (place < len(at) - 1)
        rank = merges.rank[slot].masked_fill(~known, NEVER)
        earliest = least(rank, word, len(words), NEVER)[word]

        chosen = known & (rank == earliest)
        # "aaaa" holds three "a a", which overlap: take the first, the third...
        chosen &= (place - latest(~chosen.roll(1))) & 1 == 0
        leftmost = least(place.masked_fill(~chosen, NEVER), word, len(words), NEVER)[word]
        chosen &= (merges.singly[slot] == 0) | (place == leftmost)

        swallowed = chosen.roll(1)
        cells[at] = torch.where(chosen, merges.result[slot], symbols).masked_fill(swallowed, GONE)
        at = at[~swallowed & (earliest < NEVER)]
    stays = cells != GONE
    return Rows(cells[stays], running_total(stays)[words.offsets])


def expand(lines: Ragged, word_ids: Ragged, device: torch.device) -> Ragged:
    """Every line's token ids, given each distinct word's: one gather for each block of lines."""
    words, parts = Rows.upload(word_ids, device), []
    for start, stop in blocks(lines.offsets):
        block = Rows.upload(lines.between(start, stop), device)
        tokens = words.take(block.ids)
        parts.append(Rows(tokens.ids, tokens.offsets[block.offsets]).download())
    return Ragged.concatenate(parts)
