"""BPE training as the textbook tells it: count every pair, merge the best, and count again.

Counting everything for every merge is slow, and easy to trust. The tests hold the fast trainer
to the very same trace.
"""

from collections import Counter
from itertools import pairwise

import numpy as np

from enc2dec.config.styles import BpeRules
from enc2dec.tokenization.bpe.sizing import longest_token
from enc2dec.tokenization.bpe.spelling import limit_alphabet, spell
from enc2dec.tokenization.bpe.ties import Candidate, in_order
from enc2dec.tokenization.bpe.trace import NEVER, RIVALS, Trace
from enc2dec.tokenization.table import WordTable

Word = list[tuple[int, int]]
"""A word's symbols, each with the position where it starts."""


def train_reference(table: WordTable, max_merges: int, rules: BpeRules) -> Trace:
    """
    >>> from enc2dec.tokenization.table import scan
    >>> train_reference(scan(["low low lower"], str.split), 5, BpeRules()).merges
    [('l', 'o'), ('lo', 'w')]
    """
    start = limit_alphabet(spell(table, rules), rules.alphabet_limit)
    symbols, sizes = list(start.alphabet), [1] * len(start.alphabet)
    weights = table.counts.tolist()
    words = [
        [(symbol, offset + at) for at, symbol in enumerate(word.tolist())]
        for word, offset in zip(start.words, start.words.offsets.tolist(), strict=False)
    ]
    swallowed_at = np.full(len(start.words.ids), NEVER, np.int32)
    ranks, replacements = [], []

    for step in range(max_merges):
        ranking = rank_pairs(words, weights, symbols, sizes, rules)
        if not ranking:
            break
        left, right, _ = ranking[0]
        replaced = 0
        for word, weight in zip(words, weights, strict=True):
            for position in merge(word, left, right, new=len(symbols)):
                swallowed_at[position] = step
                replaced += weight
        symbols.append(symbols[left] + symbols[right])
        sizes.append(sizes[left] + sizes[right])
        ranks.append((ranking + [(0, 0, 0)] * RIVALS)[: 1 + RIVALS])
        replacements.append(replaced)

    top = np.array(ranks, np.int64).reshape(-1, 1 + RIVALS, 3)
    return Trace.from_ranks(start, top, np.array(replacements, np.int64), swallowed_at)


def rank_pairs(
    words: list[Word], weights: list[int], symbols: list[str], sizes: list[int], rules: BpeRules
) -> list[tuple[int, int, int]]:
    """(left, right, count) for each pair that may be merged, the best first."""
    counts: Counter[tuple[int, int]] = Counter()
    first_at: dict[tuple[int, int], int] = {}
    for word, weight in zip(words, weights, strict=True):
        for (left, position), (right, _) in pairwise(word):
            counts[left, right] += weight
            first_at.setdefault((left, right), position)

    allowed = {
        Candidate.of(symbols, left, right, position): (left, right)
        for (left, right), position in first_at.items()
        if counts[left, right] >= rules.min_count
        and sizes[left] + sizes[right] <= longest_token(rules)
    }
    pairs = [allowed[candidate] for candidate in in_order(allowed, rules.tie)]
    return [(*pair, counts[pair]) for pair in sorted(pairs, key=lambda pair: -counts[pair])]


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
