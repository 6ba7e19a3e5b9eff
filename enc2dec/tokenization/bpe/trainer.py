"""BPE training that never recounts: a merge only touches the places where its pair stands.

Three ideas make that possible.

1. Words are linked lists over one array of positions, so joining two symbols moves nothing.
2. Every pair has a chain of the positions where it was seen, and every position knows the pair
   that starts there now. A chain entry whose position has moved on is stale, and is skipped.
3. A pair's count only ever falls, because a merge only creates pairs that hold its new symbol.
   So the heap may keep counts that are too high, and correct each one when it comes to the top.
"""

import heapq
from collections.abc import Iterator

import numpy as np

from enc2dec.jit import compiled
from enc2dec.progress import Progress, silent
from enc2dec.ragged import Ints
from enc2dec.tokenization.bpe.trace import NEVER, RIVALS, Trace, spell
from enc2dec.tokenization.table import WordTable

COMPILE_ABOVE = 40_000
"""Positions. Below this, plain Python finishes before numba has loaded."""
NONE = -1


def train_bpe(
    table: WordTable,
    max_merges: int,
    min_count: int = 2,
    progress: Progress = silent,
    *,
    use_numba: bool | None = None,
) -> Trace:
    """The same trace as `train_reference`, in time near-linear in the distinct words' length."""
    alphabet, spelling = spell(table)
    size = len(spelling.ids)
    symbol = spelling.ids.copy()
    weight = np.repeat(table.counts, spelling.lengths)
    before, after = np.arange(-1, size - 1, dtype=np.int32), np.arange(1, size + 1, dtype=np.int32)
    before[spelling.offsets[:-1]] = after[spelling.offsets[1:] - 1] = NONE

    # Number the pairs of the unmerged words. Later pairs take the numbers after these.
    starts = np.flatnonzero(after != NONE)
    keys = symbol[starts].astype(np.int64) * len(alphabet) + symbol[starts + 1]
    pair_at = np.full(size, NONE, np.int32)
    pair_at[starts] = np.unique(keys, return_inverse=True)[1]

    max_merges = min(max_merges, len(starts))
    top = np.zeros((max_merges, 1 + RIVALS, 3), np.int64)
    replaced = np.zeros(max_merges, np.int64)
    swallowed_at = np.full(size, NEVER, np.int32)

    fast = size > COMPILE_ABOVE if use_numba is None else use_numba
    progress("Preparing the trainer, which is slow only the first time", 0)
    kernel = compiled(merge_pairs) if fast else merge_pairs
    words = (symbol, weight, before, after, pair_at)
    done = 0
    for done in kernel(words, len(alphabet), min_count, top, replaced, swallowed_at):
        if done % 200 == 0:
            progress("Merging pairs", done / max_merges)
    return Trace.from_ranks(alphabet, spelling, top[:done], replaced[:done], swallowed_at)


def merge_pairs(
    words: tuple[Ints, Ints, Ints, Ints, Ints],
    alphabet_size: int,
    min_count: int,
    top: Ints,
    replaced: Ints,
    swallowed_at: Ints,
) -> Iterator[int]:
    """Fill in the last three arrays, yielding the number of merges made after each one."""
    symbol, weight, before, after, pair_at = words
    # Each replacement removes a position and makes two pairs at most, which bounds everything.
    room = 3 * len(symbol)
    count, halves = np.zeros(room, np.int64), np.empty((room, 2), np.int64)
    first, last = np.empty(room, np.int32), np.empty(room, np.int32)  # each pair's chain
    place, link = np.empty(room, np.int32), np.empty(room, np.int32)  # the entries of all chains
    # A new pair is (x, new) or (new, x), so two rows indexed by x do the work of a hash table.
    newest = np.full((2, alphabet_size + len(top)), NONE, np.int32)
    heap = [(0, 0, 0, 0)][:0]  # (-count, left, right, pair); numba needs an example of the type

    def enter(pair: int, at: int, entry: int) -> None:
        if count[pair] == 0:
            halves[pair, 0], halves[pair, 1], first[pair] = symbol[at], symbol[after[at]], entry
        else:
            link[last[pair]] = entry
        place[entry], link[entry], last[pair], pair_at[at] = at, NONE, entry, pair
        count[pair] += weight[at]

    def forget(at: int) -> None:
        if at != NONE and pair_at[at] != NONE:
            count[pair_at[at]] -= weight[at]
            pair_at[at] = NONE

    def offer(pair: int) -> None:
        if count[pair] >= min_count:
            heapq.heappush(
                heap, (-int(count[pair]), int(halves[pair, 0]), int(halves[pair, 1]), pair)
            )

    entries, offered, pairs = 0, 0, int(pair_at.max()) + 1
    for at in range(len(symbol)):
        if pair_at[at] != NONE:
            enter(pair_at[at], at, entries)
            entries += 1

    for step in range(len(top)):
        for pair in range(offered, pairs):
            offer(pair)
        offered = pairs

        # Take the winner and its rivals off the heap, correcting counts that have fallen.
        best = [0][:0]
        while heap and len(best) < top.shape[1]:
            score, left, right, pair = heapq.heappop(heap)
            if -score == count[pair]:
                rank = top[step, len(best)]
                rank[0], rank[1], rank[2] = left, right, -score
                best.append(pair)
            else:
                offer(pair)
        if not best:
            return
        for pair in best[1:]:
            offer(pair)

        # Join the winner wherever it still stands, and forget the pairs that this breaks.
        new, joined, entry = alphabet_size + step, [0][:0], first[best[0]]
        while entry != NONE:
            at, entry = place[entry], link[entry]
            if pair_at[at] == best[0]:
                gone = after[at]
                forget(before[at])
                forget(at)
                forget(gone)
                symbol[at], after[at], swallowed_at[gone] = new, after[gone], step
                if after[at] != NONE:
                    before[after[at]] = at
                replaced[step] += weight[at]
                joined.append(at)

        # Count the pairs that the new symbol forms with its neighbours.
        for at in joined:
            for turn in range(2):
                start = at if turn else before[at]
                if start != NONE and after[start] != NONE and pair_at[start] == NONE:
                    side = int(symbol[start] == new)
                    other = symbol[after[start]] if side else symbol[start]
                    if newest[side, other] < offered:
                        newest[side, other] = pairs
                        pairs += 1
                    enter(newest[side, other], start, entries)
                    entries += 1
        yield step + 1
