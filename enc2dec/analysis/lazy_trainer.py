"""BPE training the way SentencePiece does it, small enough to watch.

1. The symbol cache holds one record for each pair, however often the pair occurs.
2. That record lists the pair's positions, each packed into one 64-bit number.
3. A merge never searches its neighbours' lists. It only forgets their counts. The entries that it
   made stale are dropped later, when somebody asks for the count.
4. Only an active set of frequent pairs, and of pairs made since, is searched for the winner.

SentencePiece keeps at least 1,000 pairs active, and trusts that the winner is among them. A set as
small as this one can lose the winner, so it is chosen afresh whenever that might have happened.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Pair = tuple[str, str]
Rank = tuple[int, int, str]

ACTIVE_SIZE = 6
REFRESH_EVERY = 4


def pack(word: int, left: int, right: int) -> int:
    """32 bits for the word and 16 for each slot, so sorted numbers are in reading order.

    >>> hex(pack(2, 3, 5)), unpack(pack(2, 3, 5))
    ('0x200030005', (2, 3, 5))
    """
    return word << 32 | left << 16 | right


def unpack(position: int) -> tuple[int, int, int]:
    return position >> 32, position >> 16 & 0xFFFF, position & 0xFFFF


@dataclass
class Record:
    positions: set[int] = field(default_factory=set)
    count: int | None = None
    """None when it is not known."""


class Event(NamedTuple):
    kind: Literal["index", "refresh", "early-refresh", "recount", "pick", "merge"]
    pair: Pair | None = None


class LazyTrainer:
    """
    >>> events = LazyTrainer({"low": 5, "lower": 2}).run()
    >>> [event.pair for event in events if event.kind == "merge"]
    [('l', 'o'), ('lo', 'w'), ('e', 'r'), ('low', 'er')]
    """

    def __init__(
        self, words: Mapping[str, int], size: int = ACTIVE_SIZE, every: int = REFRESH_EVERY
    ) -> None:
        self.slots = [list(word) for word in words]
        """A merge writes to its left slot and empties the right one, so no position ever moves."""
        self.weights = list(words.values())
        self.cache: dict[Pair, Record] = {}
        self.active: set[Pair] = set()
        self.places = sum(len(word) - 1 for word in words)
        """How many places between two symbols are left."""
        self.visits = 0
        """The work so far: how many times a place was looked at."""
        self._size, self._every = size, every
        self._best_left_out: Rank | None = None

    def run(self) -> Iterator[Event]:
        """Train until every word is one symbol, pausing after each thing worth seeing."""
        for word, slots in enumerate(self.slots):
            for left in range(len(slots) - 1):
                self._add(word, left, left + 1)
        yield Event("index")

        merges = 0
        while self.places:
            if merges % self._every == 0:
                self._refresh()
                yield Event("refresh")
            elif self._recount(self.active):
                yield Event("recount")
            if self._may_have_lost_the_winner():
                self._refresh()
                yield Event("early-refresh")
            best = min(self.active, key=self.rank)
            yield Event("pick", best)
            self._merge(best)
            yield Event("merge", best)
            merges += 1

    def rank(self, pair: Pair) -> Rank:
        """The smallest wins: the most frequent, then the shortest, then the first in UTF-8."""
        return -(self.cache[pair].count or 0), len("".join(pair)), "".join(pair)

    def stands(self, pair: Pair, position: int) -> bool:
        word, left, right = unpack(position)
        return (self.slots[word][left], self.slots[word][right]) == pair

    def _add(self, word: int, left: int, right: int) -> None:
        self.visits += 1
        pair = self.slots[word][left], self.slots[word][right]
        self.cache.setdefault(pair, Record()).positions.add(pack(word, left, right))
        self.active.add(pair)

    def _recount(self, pairs: set[Pair]) -> bool:
        """Count those whose count is not known, from their lists alone. Were there any?"""
        unknown = [pair for pair in pairs if self.cache[pair].count is None]
        for pair in unknown:
            record = self.cache[pair]
            self.visits += len(record.positions)
            record.positions = {at for at in record.positions if self.stands(pair, at)}
            record.count = sum(self.weights[unpack(at)[0]] for at in record.positions)
            if not record.count:
                del self.cache[pair]
                self.active.discard(pair)
        return bool(unknown)

    def _refresh(self) -> None:
        self._recount(set(self.cache))
        ranked = sorted(self.cache, key=self.rank)
        self.active = set(ranked[: self._size])
        self._best_left_out = min(map(self.rank, ranked[self._size :]), default=None)

    def _may_have_lost_the_winner(self) -> bool:
        # A count can only fall, so no pair outside the set ranks better than when it was left out.
        bar = self._best_left_out
        return bar is not None and all(self.rank(pair) > bar for pair in self.active)

    def _merge(self, best: Pair) -> None:
        for position in sorted(self.cache[best].positions):
            self.visits += 1
            if not self.stands(best, position):  # in "aaa", the first "a a" has taken its left half
                continue
            word, left, right = unpack(position)
            slots = self.slots[word]
            before = next((at for at in reversed(range(left)) if slots[at]), None)
            after = next((at for at in range(right + 1, len(slots)) if slots[at]), None)
            slots[left], slots[right] = "".join(best), ""
            self.places -= 1
            if before is not None:
                self.cache[slots[before], best[0]].count = None
                self._add(word, before, left)
            if after is not None:
                self.cache[best[1], slots[after]].count = None
                self._add(word, left, after)
        del self.cache[best]
        self.active.remove(best)
