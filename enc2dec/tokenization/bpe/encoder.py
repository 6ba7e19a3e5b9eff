"""Applying learnt merges to a word: always the earliest merge that fits, leftmost first."""

import heapq
from collections.abc import Mapping, Sequence

Ranks = Mapping[tuple[str, str], int]


def apply_merges(symbols: Sequence[str], ranks: Ranks) -> tuple[list[str], dict[int, int]]:
    """A word's pieces, and for each position that was swallowed, the merge that did it.

    A heap of candidates keeps this near-linear, however long the word.

    >>> apply_merges("lower", {("l", "o"): 0, ("e", "r"): 1, ("lo", "w"): 2})
    (['low', 'er'], {1: 0, 4: 1, 2: 2})
    """
    # Each piece stays at the position where it starts, linked to its neighbours.
    pieces = [*symbols, ""]
    before, after = list(range(-1, len(symbols))), list(range(1, len(pieces)))
    swallowed_at: dict[int, int] = {}

    def rank_at(at: int) -> int | None:
        return ranks.get((pieces[at], pieces[after[at]]))

    heap = [(rank, at) for at in range(len(symbols)) if (rank := rank_at(at)) is not None]
    heapq.heapify(heap)
    while heap:
        step, at = heapq.heappop(heap)
        if rank_at(at) != step:  # an earlier merge took one of its halves
            continue
        gone = after[at]
        pieces[at], pieces[gone], swallowed_at[gone] = pieces[at] + pieces[gone], "", step
        after[at], before[after[gone]] = after[gone], at
        for start in (before[at], at):
            if start >= 0 and (rank := rank_at(start)) is not None:
                heapq.heappush(heap, (rank, start))
    return [piece for piece in pieces if piece], swallowed_at
