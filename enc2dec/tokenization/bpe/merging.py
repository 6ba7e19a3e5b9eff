"""The fast trainer's kernels. They never recount: a merge touches only the places of its pair.

Nothing moves when two symbols join. A token stays at the position where it starts, and that cell
names the pair which it forms with the next token. A place whose cell names another pair is stale.
"""

from typing import NamedTuple

from enc2dec.ragged import Ints
from enc2dec.tokenization.bpe.ranking import offer, take_best
from enc2dec.tokenization.bpe.state import (
    LEFT,
    NONE,
    PAIR,
    PAIRS,
    PLACES,
    RIGHT,
    START,
    STOP,
    WEIGHT,
    State,
)


class Record(NamedTuple):
    """The trace, as it is being written."""

    top: Ints
    replaced: Ints


class Scratch(NamedTuple):
    best: Ints
    """This step's winner and its rivals."""
    newest: Ints
    """[2, symbols]. A new pair is (x, new) or (new, x), so x finds it with no hash table."""
    found: Ints
    """[places, 2]: the (pair, position) of every new pair that this step has made."""
    specials: Ints
    """[4, 8]: the special tokens as first symbols, each followed by NONE."""


def count_pairs(s: State, offsets: Ints, weights: Ints, slots: Ints) -> None:
    """Number and count the pairs of the unmerged words. `slots` is a hash table for that."""
    for word in range(len(weights)):
        for at in range(offsets[word], offsets[word + 1]):
            s.cells[at, PAIR], s.cells[at, WEIGHT] = NONE, weights[word]
            if at + 1 < offsets[word + 1]:
                _enter(s, _first_pair(s, slots, s.spelling[at], s.spelling[at + 1]), at)
    _allot_places(s, 0)
    for at in range(len(s.cells)):
        if s.cells[at, PAIR] != NONE:
            _file_place(s, s.cells[at, PAIR], at)


def merge_pairs(s: State, record: Record, scratch: Scratch, start: int, stop: int) -> int:
    """Make merges start to stop, and return how many have been made in all."""
    for step in range(start, stop):
        ranked = 0
        while ranked < len(scratch.best):
            pair = take_best(s)
            if pair == NONE:
                break
            record.top[step, ranked, 0] = s.pairs[pair, LEFT]
            record.top[step, ranked, 1] = s.pairs[pair, RIGHT]
            record.top[step, ranked, 2] = s.counts[pair]
            scratch.best[ranked] = pair
            ranked += 1
        if not ranked:
            return step

        first_new = s.tally[PAIRS]
        found = _replace(s, record, scratch, step)
        _allot_places(s, first_new)
        for entry in range(found):
            _file_place(s, scratch.found[entry, 0], scratch.found[entry, 1])
        # The rivals go back on the heap, and then the new pairs join them.
        for entry in range(1, ranked + s.tally[PAIRS] - first_new):
            offer(s, scratch.best[entry] if entry < ranked else first_new + entry - ranked)
    return stop


def _replace(s: State, record: Record, scratch: Scratch, step: int) -> int:
    """Merge the winner at each of its places, and return how many rows of `found` that filled."""
    cells, pairs, winner, new = s.cells, s.pairs, scratch.best[0], len(s.letters) + step
    left_size = s.sizes[pairs[winner, LEFT]]
    s.sizes[new] = size = left_size + s.sizes[pairs[winner, RIGHT]]
    s.ids[new] = _id_of(s, scratch.specials, s.places[pairs[winner, START]], size, new)
    first_new, found = s.tally[PAIRS], 0

    for place in range(pairs[winner, START], pairs[winner, STOP]):
        at = s.places[place]
        if cells[at, PAIR] != winner:
            continue
        gone, weight = at + left_size, cells[at, WEIGHT]
        # The token before starts one cell back, or as far back as its last cell says.
        before = at + min(-1, cells[at - 1, PAIR]) if at else NONE
        cells[at, PAIR] = NONE
        # On each side, the pair with the old half gives way to a pair with the new symbol.
        for side in range(2):  # LEFT, then RIGHT
            start, old = at if side else before, gone if side else before
            if old == NONE or cells[old, PAIR] == NONE:
                continue
            broken = cells[old, PAIR]
            s.counts[broken] -= weight
            other = pairs[broken, side]
            pair = scratch.newest[side, other]
            if pair < first_new:
                pair = _new_pair(s, new if side else other, other if side else new)
                scratch.newest[side, other] = pair
            _enter(s, pair, start)
            scratch.found[found, 0], scratch.found[found, 1] = pair, start
            found += 1
        cells[gone, PAIR], cells[gone, WEIGHT] = NONE, ~step
        cells[at + size - 1, PAIR] = -size
        record.replaced[step] += weight
    s.counts[winner] = 0
    return found


def _first_pair(s: State, slots: Ints, left: int, right: int) -> int:
    """A pair's number, found by hashing its halves. One not seen yet takes the next number."""
    slot = (left * 0x9E3779B1 + right * 0x85EBCA6B >> 8) & (len(slots) - 1)
    while slots[slot] != NONE:
        pair = int(slots[slot])
        if s.pairs[pair, LEFT] == left and s.pairs[pair, RIGHT] == right:
            return pair
        slot = (slot + 1) & (len(slots) - 1)
    pair = slots[slot] = _new_pair(s, left, right)
    return pair


def _new_pair(s: State, left: int, right: int) -> int:
    pair = int(s.tally[PAIRS])
    s.pairs[pair, LEFT], s.pairs[pair, RIGHT], s.tally[PAIRS] = left, right, pair + 1
    return pair


def _enter(s: State, pair: int, at: int) -> None:
    s.cells[at, PAIR] = pair
    s.counts[pair] += s.cells[at, WEIGHT]
    s.pairs[pair, STOP] += 1  # until its places are allotted, this is how many it needs


def _allot_places(s: State, first: int) -> None:
    for pair in range(first, s.tally[PAIRS]):
        needed = s.pairs[pair, STOP]
        s.pairs[pair, START] = s.pairs[pair, STOP] = s.tally[PLACES]
        s.tally[PLACES] += needed


def _file_place(s: State, pair: int, at: int) -> None:
    s.places[s.pairs[pair, STOP]] = at
    s.pairs[pair, STOP] += 1


def _id_of(s: State, specials: Ints, at: int, size: int, new: int) -> int:
    """`ties.id_order`, for the token of this size that starts at a position."""
    for special in range(len(specials)):
        same = 0
        while same < size and specials[special, same] == s.spelling[at + same]:
            same += 1
        if same == size and specials[special, same] == NONE:
            return special - len(specials)
    return new
