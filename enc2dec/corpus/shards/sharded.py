"""A corpus of any size: an index of its shards, and none of its text."""

import operator
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import SupportsIndex

import numpy as np
from numpy.typing import NDArray

from enc2dec.corpus.corpus import Corpus, Pair, find_row
from enc2dec.corpus.shards.fingerprint import fingerprint_of, remainders
from enc2dec.corpus.shards.index import LineIndex
from enc2dec.corpus.shards.shard import SHARD_ROWS, Held, Shard
from enc2dec.corpus.sides import Sides
from enc2dec.errors import Note
from enc2dec.progress import Progress, silent
from enc2dec.ragged import Ints
from enc2dec.text import counted, quoted
from enc2dec.workers import INLINE, Workers


@dataclass(frozen=True)
class Part:
    """One file, or two aligned ones, among those that a glob names."""

    paths: tuple[str, str]
    lines_before: int = 0
    line_counts: tuple[int, int] | None = None


@dataclass(frozen=True, eq=False, repr=False)
class ShardedCorpus:
    """Rows and lines count through the files, as if they were joined with `cat`.

    >>> big = ShardedCorpus.of(Corpus.from_pairs([("a", "x"), ("b", "y"), ("c", "z")]), 2)
    >>> [shard.read().src for shard in big.shards], big[2]
    ([('a', 'b'), ('c',)], Pair(src='c', trg='z', line=3))
    """

    shards: tuple[Shard, ...]
    index: LineIndex
    notes: tuple[Note, ...]
    parts: tuple[Part, ...]
    fingerprint: str
    """Equal for equal pairs on equal lines, however they are cut into shards."""
    characters: tuple[int, int]
    """In all sources, and in all targets."""

    @staticmethod
    def of(
        corpus: Corpus, shard_rows: int | None = None, fingerprint: str | None = None
    ) -> "ShardedCorpus":
        """A corpus that is in memory. Its shards carry their text. Hashing it can be skipped."""
        blank, shards, size = without_pairs(corpus), [], shard_rows or SHARD_ROWS
        for start in range(0, len(corpus), size):
            rows = slice(start, min(start + size, len(corpus)))
            sides = Sides(corpus.src[rows], corpus.trg[rows], corpus.lines[rows].tolist())
            shards.append(Shard(start, rows.stop, Held(sides), blank))
        parts = (Part(corpus.paths, 0, corpus.line_counts),)
        index = LineIndex.of(corpus.lines)
        characters = sum(map(len, corpus.src)), sum(map(len, corpus.trg))
        digest = fingerprint or fingerprint_of([remainders(corpus.src, corpus.trg)], index)
        return ShardedCorpus(tuple(shards), index, corpus.notes, parts, digest, characters)

    @property
    def name(self) -> str:
        return self.shards[0].blank.name

    @property
    def credit(self) -> str:
        return self.shards[0].blank.credit

    @property
    def paths(self) -> tuple[str, str]:
        """As they were given, so each may be a glob."""
        return self.shards[0].blank.paths

    @property
    def files(self) -> tuple[str, ...]:
        """Every file that is read, for `protect_inputs`."""
        return tuple(dict.fromkeys(path for part in self.parts for path in part.paths))

    @property
    def monolingual(self) -> bool:
        return self.shards[0].blank.monolingual

    @property
    def line_counts(self) -> tuple[int, int] | None:
        return self.shards[0].blank.line_counts

    def __len__(self) -> int:
        return self.index.count

    def __getitem__(self, row: SupportsIndex) -> Pair:
        return self.take([range(len(self))[operator.index(row)]])[0]

    def __repr__(self) -> str:
        size = f"{counted(len(self), 'pair')} in {counted(len(self.shards), 'shard')}"
        return f"<ShardedCorpus {quoted(self.name)}: {size}>"

    def lines_of(self, rows: Ints | Sequence[int]) -> NDArray[np.int64]:
        return self.index.lines_of(np.asarray(rows, np.int64))

    def row_of(self, line: int) -> int:
        """The row of the pair that starts on a line."""
        return find_row(line, len(self), self.index.row_from, self.index.lines_of, self.name)

    def locate(self, line: int, side: int | str = 0) -> tuple[str, int]:
        """The file that holds a line of one side (0 or "src", 1 or "trg"), and its line there."""
        after = bisect_left(self.parts, line, key=lambda part: part.lines_before)
        part = self.parts[max(0, after - 1)]
        return part.paths[side in (1, "trg")], line - part.lines_before

    def take(
        self, rows: Ints | Sequence[int], workers: Workers = INLINE, progress: Progress = silent
    ) -> Corpus:
        """These rows, in the order given. Only the shards that hold them are read."""
        wanted, places = np.unique(np.asarray(rows, np.int64), return_inverse=True)
        if len(wanted) and not 0 <= wanted[0] <= wanted[-1] < len(self):
            raise IndexError(f"rows count from 0 to {len(self) - 1}")
        asked, rest = [], wanted
        while len(rest):  # no shard is visited in vain, since this may be called once for each
            shard = self.shards[bisect_right(self.shards, rest[0], key=lambda each: each.stop)]
            own, rest = np.split(rest, [rest.searchsorted(shard.stop)])
            asked.append((shard, own))
        found = list(workers.map(_pick, asked, progress=progress))
        src, trg = (tuple(chain.from_iterable(each[side] for each in found)) for side in (0, 1))
        if not np.array_equal(wanted, rows):
            src, trg = (tuple(map(side.__getitem__, places.tolist())) for side in (src, trg))
        return replace(self.shards[0].blank, src=src, trg=trg, lines=self.lines_of(rows))

    def sample(
        self, count: int, seed: int = 0, workers: Workers = INLINE, progress: Progress = silent
    ) -> Corpus:
        """At most `count` rows in their file's order, which depend only on the seed."""
        rows = np.random.default_rng(seed).choice(len(self), min(count, len(self)), replace=False)
        return self.take(np.sort(rows), workers, progress)


def without_pairs(corpus: Corpus) -> Corpus:
    return replace(corpus, src=(), trg=(), lines=np.empty(0, np.int64), notes=())


def _pick(asked: tuple[Shard, Ints]) -> list[list[str]]:
    sides, rows = asked[0].piece.read(), (asked[1] - asked[0].start).tolist()
    return [list(map(side.__getitem__, rows)) for side in (sides.src, sides.trg)]
