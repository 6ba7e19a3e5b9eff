"""BPE training as the textbook tells it: count every pair, merge the best, and count again.

Counting everything for every merge is slow, and easy to trust. The tests hold the fast trainer
to the very same trace.
"""

from collections import Counter
from itertools import pairwise

import numpy as np

from enc2dec.tokenization.bpe.trace import NEVER, RIVALS, Trace, spell
from enc2dec.tokenization.table import WordTable

Word = list[tuple[int, int]]
"""A word's symbols, each with the position where it starts."""


def train_reference(table: WordTable, max_merges: int, min_count: int = 2) -> Trace:
    """
    >>> from enc2dec.tokenization.table import scan
    >>> train_reference(scan(["low low lower"], str.split), max_merges=5).merges
    [('l', 'o'), ('lo', 'w')]
    """
    alphabet, spelling = spell(table)
    weights = table.counts.tolist()
    words = [
        [(symbol, start + at) for at, symbol in enumerate(word.tolist())]
        for word, start in zip(spelling, spelling.offsets.tolist(), strict=False)
    ]
    swallowed_at = np.full(len(spelling.ids), NEVER, np.int32)
    ranks, replacements = [], []

    for step in range(max_merges):
        ranking = rank_pairs(words, weights, min_count)
        if not ranking:
            break
        left, right, _ = ranking[0]
        replaced = 0
        for word, weight in zip(words, weights, strict=True):
            for position in merge(word, left, right, new=len(alphabet) + step):
                swallowed_at[position] = step
                replaced += weight
        ranks.append((ranking + [(0, 0, 0)] * RIVALS)[: 1 + RIVALS])
        replacements.append(replaced)

    top = np.array(ranks, np.int64).reshape(-1, 1 + RIVALS, 3)
    return Trace.from_ranks(alphabet, spelling, top, np.array(replacements, np.int64), swallowed_at)


def rank_pairs(words: list[Word], weights: list[int], min_count: int) -> list[tuple[int, int, int]]:
    """(left, right, count) for each pair seen often enough. A tie goes to the smallest symbols."""
    counts: Counter[tuple[int, int]] = Counter()
    for word, weight in zip(words, weights, strict=True):
        for (left, _), (right, _) in pairwise(word):
            counts[left, right] += weight
    ranked = sorted(counts, key=lambda pair: (-counts[pair], pair))
    return [(*pair, counts[pair]) for pair in ranked if counts[pair] >= min_count]


def merge(word: Word, left: int, right: int, new: int) -> list[int]:
    """Replace the pair in place, from left to right, and return the positions swallowed."""
    swallowed = []
    at = 0
    while at < len(word) - 1:
        if word[at][0] == left and word[at + 1][0] == right:
            word[at] = (new, word[at][1])
            swallowed.append(word.pop(at + 1)[1])
        at += 1
    return swallowed
