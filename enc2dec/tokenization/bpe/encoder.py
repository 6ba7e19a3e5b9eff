"""Applying learnt merges to a word: always the earliest merge that fits, leftmost first."""

import heapq
from collections.abc import Mapping

Ranks = Mapping[tuple[str, str], int]


def apply_merges(word: str, ranks: Ranks) -> tuple[list[str], dict[int, int]]:
    """A word's pieces, and for each position that was swallowed, the merge that did it.

    A heap of candidates keeps this near-linear, however long the word.

    >>> apply_merges("lower", {("l", "o"): 0, ("e", "r"): 1, ("lo", "w"): 2})
    (['low', 'er'], {1: 0, 4: 1, 2: 2})
    """
    # Each piece sits at the position where it starts, so the next one is its length away.
    pieces = [*word, ""]
    before = list(range(-1, len(word)))
    swallowed_at: dict[int, int] = {}

    def rank_at(at: int) -> int | None:
        return ranks.get((pieces[at], pieces[at + len(pieces[at])]))

    heap = [(rank, at) for at in range(len(word)) if (rank := rank_at(at)) is not None]
    heapq.heapify(heap)
    while heap:
        step, at = heapq.heappop(heap)
        if rank_at(at) != step:  # an earlier merge took one of its halves
            continue
        gone = at + len(pieces[at])
        pieces[at], pieces[gone], swallowed_at[gone] = pieces[at] + pieces[gone], "", step
        before[at + len(pieces[at])] = at
        for start in (before[at], at):
            if start >= 0 and (rank := rank_at(start)) is not None:
                heapq.heappush(heap, (rank, start))
    return [piece for piece in pieces if piece], swallowed_at
