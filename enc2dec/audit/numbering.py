"""From rows to lines and files, for a corpus that is in memory or in shards."""

from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

import numpy as np

from enc2dec.audit.access import AnyCorpus
from enc2dec.corpus.shards import ShardedCorpus
from enc2dec.corpus.shards.index import LineIndex
from enc2dec.corpus.shards.sharded import Part
from enc2dec.errors import name_lines
from enc2dec.ragged import Ints


@dataclass(frozen=True)
class Uneven:
    """Two aligned files of unequal length, in rows `start` to `stop`."""

    paths: tuple[str, str]
    line_counts: tuple[int, int]
    start: int
    stop: int
    ends: tuple[int, int]
    """Where each side's own rows end. Empty ones fill up the shorter side."""


@dataclass(frozen=True, eq=False)
class Numbering:
    """It holds no text, so a report can keep it.

    >>> files = Part(("a.en", "a.de")), Part(("b.en", "b.de"), lines_before=2)
    >>> Numbering(LineIndex.of(np.arange(1, 6)), files).name(np.arange(4), "trg", shown=3)
    'lines 1, 2 of a.de, line 1 of b.de and 1 more'
    """

    index: LineIndex
    parts: tuple[Part, ...]

    @staticmethod
    def of(corpus: AnyCorpus) -> "Numbering":
        if isinstance(corpus, ShardedCorpus):
            return Numbering(corpus.index, corpus.parts)
        return Numbering(LineIndex.of(corpus.lines), (Part(corpus.paths, 0, corpus.line_counts),))

    @property
    def several(self) -> bool:
        """Whether a line number needs its file's name."""
        return len(self.parts) > 1

    @cached_property
    def _lines_before(self) -> Ints:
        return np.array([part.lines_before for part in self.parts])

    def uneven(self) -> list[Uneven]:
        starts = [self.index.row_from(part.lines_before + 1) for part in self.parts]
        found = []
        for part, start, stop in zip(
            self.parts, starts, [*starts[1:], self.index.count], strict=True
        ):
            src, trg = counts = part.line_counts or (0, 0)
            if src != trg:
                ends = stop - max(trg - src, 0), stop - max(src - trg, 0)
                found.append(Uneven(part.paths, counts, start, stop, ends))
        return found

    def locate(self, rows: Ints | list[int], side: str = "src") -> list[tuple[str, int]]:
        """Each row's file, and its line in that file."""
        lines = self.index.lines_of(np.asarray(rows, np.int64))
        before = self._lines_before
        files = np.searchsorted(before, lines) - 1
        paths = [self.parts[file].paths[side == "trg"] for file in files.tolist()]
        return list(zip(paths, (lines - before[files]).tolist(), strict=True))

    def name(self, rows: Ints | list[int], side: str = "src", shown: int = 5) -> str:
        """Such as "line 7". The files are named only if there are several."""
        named = [
            name_lines([line for _, line in group], shown) + f" of {path}" * self.several
            for path, group in groupby(self.locate(rows[:shown], side), lambda at: at[0])
        ]
        return ", ".join(named) + f" and {len(rows) - shown:,} more" * (len(rows) > shown)
