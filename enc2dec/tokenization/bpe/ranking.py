"""Finding the most frequent pair without looking at them all: a lazy heap, and the tie rules.

A pair's count only ever falls, because a merge only creates pairs that hold its new symbol. So the
heap may keep counts that are too high, and correct each one when it comes to the top. Most pairs
are too rare ever to win, so only those above a floor are filed, and it drops when they run out.
"""

from enc2dec.tokenization.bpe.spelling import LAST, SUFFIX
from enc2dec.tokenization.bpe.state import (
    FIRST_SEEN,
    FLOOR,
    GREATEST_STRINGS,
    HEAP,
    LEFT,
    NONE,
    PAIR,
    PAIRS,
    RIGHT,
    SHORTEST,
    SMALLEST_IDS,
    START,
    State,
)

_SUFFIX = tuple(map(ord, SUFFIX))


def offer(s: State, pair: int) -> None:
    """File a pair under its present count, if it may be merged and is above the floor."""
    count, heap, pairs = s.counts[pair], s.heap, s.pairs
    if count < s.tally[FLOOR]:
        return
    if s.sizes[pairs[pair, LEFT]] + s.sizes[pairs[pair, RIGHT]] > s.max_size:
        return
    while s.tie == FIRST_SEEN and s.cells[s.places[pairs[pair, START]], PAIR] != pair:
        pairs[pair, START] += 1
    hole = s.tally[HEAP]
    s.tally[HEAP] += 1
    while hole:
        up = (hole - 1) >> 1
        if not _beats(s, count, pair, heap[up, 0], heap[up, 1]):
            break
        heap[hole, 0], heap[hole, 1], hole = heap[up, 0], heap[up, 1], up
    heap[hole, 0], heap[hole, 1] = count, pair


def take_best(s: State) -> int:
    """Remove the pair with the highest true count, or return NONE."""
    while s.tally[HEAP] or s.tally[FLOOR] > s.min_count:
        if not s.tally[HEAP]:
            _lower_floor(s)
            continue
        filed, pair = s.heap[0, 0], s.heap[0, 1]
        _remove_top(s)
        if filed == s.counts[pair]:
            return int(pair)
        offer(s, pair)
    return NONE


def _lower_floor(s: State) -> None:
    old, highest = s.tally[FLOOR], 0
    for pair in range(s.tally[PAIRS]):
        highest = max(highest, s.counts[pair] if s.counts[pair] < old else 0)
    s.tally[FLOOR] = max(s.min_count, highest // 2)
    for pair in range(s.tally[PAIRS]):
        if s.tally[FLOOR] <= s.counts[pair] < old:
            offer(s, pair)


def _remove_top(s: State) -> None:
    s.tally[HEAP] -= 1
    heap, size, hole = s.heap, s.tally[HEAP], 0
    count, pair = heap[size, 0], heap[size, 1]
    while 2 * hole + 1 < size:
        child, other = 2 * hole + 1, 2 * hole + 2
        if other < size and _beats(
            s, heap[other, 0], heap[other, 1], heap[child, 0], heap[child, 1]
        ):
            child = other
        if _beats(s, count, pair, heap[child, 0], heap[child, 1]):
            break
        heap[hole, 0], heap[hole, 1], hole = heap[child, 0], heap[child, 1], child
    heap[hole, 0], heap[hole, 1] = count, pair


def _beats(s: State, count: int, pair: int, other_count: int, other: int) -> bool:
    if count != other_count:
        return count > other_count
    order = 0 if s.tie == SMALLEST_IDS else _compare_places(s, pair, other)
    if order:
        return order < 0
    half = LEFT if s.pairs[pair, LEFT] != s.pairs[other, LEFT] else RIGHT
    return bool(s.ids[s.pairs[pair, half]] < s.ids[s.pairs[other, half]])


def _compare_places(s: State, pair: int, other: int) -> int:
    """The rules of `ties.py`, read from where each pair stands. Below 0, the first wins."""
    a, b = s.places[s.pairs[pair, START]], s.places[s.pairs[other, START]]
    a_left, a_right = s.sizes[s.pairs[pair, LEFT]], s.sizes[s.pairs[pair, RIGHT]]
    b_left, b_right = s.sizes[s.pairs[other, LEFT]], s.sizes[s.pairs[other, RIGHT]]
    if s.tie == SHORTEST:
        longer = _length(s, a, a_left + a_right) - _length(s, b, b_left + b_right)
        return longer or _compare_texts(s, a, a_left + a_right, b, b_left + b_right)
    if s.tie == GREATEST_STRINGS:
        order = _compare_texts(s, b, b_left, a, a_left)
        return order or _compare_texts(s, b + b_left, b_right, a + a_left, a_right)
    return int(a - b)


def _compare_texts(s: State, a: int, a_size: int, b: int, b_size: int) -> int:
    a_length, b_length = _length(s, a, a_size), _length(s, b, b_size)
    for at in range(min(a_length, b_length)):
        one = s.letters[s.spelling[a + at]] % LAST if at < a_size else _SUFFIX[at - a_size]
        two = s.letters[s.spelling[b + at]] % LAST if at < b_size else _SUFFIX[at - b_size]
        if one != two:
            return int(one - two)
    return a_length - b_length


def _length(s: State, start: int, size: int) -> int:
    return size + len(_SUFFIX) * int(s.letters[s.spelling[start + size - 1]] >= LAST)
