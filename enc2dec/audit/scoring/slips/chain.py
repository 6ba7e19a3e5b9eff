"""The best path through matches of source and target lines: Viterbi, on a sparse grid."""

import numpy as np

from enc2dec.audit.scoring.arrays import Floats
from enc2dec.jit import kernel_for
from enc2dec.ragged import Ints

JUMP = 10.0
"""What it costs, in nats, to leave an offset: files slip about once in e**10 = 22,000 lines."""
_LARGE = 150_000  # matches that plain Python chains in about the time that numba takes to load


def best_chain(
    src: Ints, trg: Ints, evidence: Floats, counts: tuple[int, int], times: float = 1
) -> Ints:
    """The matches with the most evidence, less jumps, that move forward on both sides.

    `times` is how many such chains the corpus may need, which decides whether to compile.

    >>> src, trg = np.array([0, 1, 2, 1, 2]), np.array([0, 1, 2, 2, 3])
    >>> best_chain(src, trg, np.array([12.0, -4, -4, 12, 12]), (3, 4)).tolist()
    [0, 3, 4]
    """
    # Within a source row, later targets come first, so that no match can follow its own row's.
    width = counts[1] + 1
    order = np.argsort(src * width - trg)
    src, trg = src[order], trg[order]
    keys = src * width - trg
    before = np.searchsorted(keys, keys - width + 1)
    before[keys[before] != keys - width + 1] = -1
    totals, tree = evidence[order] + JUMP * (keys == 0), np.full(width + 1, -1)
    kernel_for(_link, large=len(src) * times > _LARGE)(trg, totals, before, tree)
    at_end = (src == counts[0] - 1) | (trg == counts[1] - 1)
    chain, links = [int(np.argmax(totals + JUMP * at_end))], before.tolist()
    while links[chain[-1]] >= 0:
        chain.append(links[chain[-1]])
    return order[chain[::-1]]


def _link(trg: Ints, totals: Floats, before: Ints, tree: Ints) -> None:
    """Give each match its best predecessor in `before`, and its chain's evidence in `totals`.

    `before` starts as the match one line up on both sides, or -1. `tree` is a Fenwick tree, which
    finds the best match so far above any target row in a few steps.
    """
    for match in range(len(trg)):
        source, reached = -1, 0.0
        node = trg[match]
        while node > 0:
            if tree[node] >= 0 and totals[tree[node]] > reached:
                source, reached = tree[node], totals[tree[node]]
            node -= node & -node
        reached -= JUMP
        if before[match] >= 0 and totals[before[match]] >= reached:
            source, reached = before[match], totals[before[match]]
        before[match] = source
        totals[match] += reached
        node = trg[match] + 1
        while node < len(tree):
            if tree[node] < 0 or totals[match] > totals[tree[node]]:
                tree[node] = match
            node += node & -node
