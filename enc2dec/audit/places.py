"""Where a finding is. Rows count from 0, and lines from 1."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

from enc2dec.audit.access import AnyCorpus
from enc2dec.audit.columns import marked, row_type, rows_of, steps
from enc2dec.audit.numbering import Numbering
from enc2dec.ragged import Ints

Side = Literal["src", "trg", "both"]


@dataclass(frozen=True, slots=True)
class Location:
    """A line of a file. The side "both" means the pair, and comes with the source's path."""

    path: str
    line: int
    side: Side


@dataclass(frozen=True, eq=False)
class Place:
    """All of a finding's lines on one side of one corpus, as arrays: there may be millions."""

    path: str
    """As it was given, so it may be a glob."""
    side: Side
    rows: Ints
    numbering: Numbering

    @classmethod
    def of(cls, corpus: AnyCorpus, side: Side, rows: Ints) -> Self:
        rows = np.asarray(rows, row_type(len(corpus)))
        return cls(corpus.paths[side == "trg"], side, rows, Numbering.of(corpus))

    @property
    def lines(self) -> Ints:
        return self.numbering.index.lines_of(self.rows)

    def located(self) -> Iterator[list[tuple[str, int]]]:
        """Each row's real file and its line there, some thousands at a time."""
        return (self.numbering.locate(self.rows[step], self.side) for step in steps(len(self.rows)))


def united(places: Iterable[Place]) -> Ints:
    """Their rows, ascending, each once."""
    rows = [place.rows for place in places]
    return rows_of(marked(max((int(some.max()) + 1 for some in rows), default=0), rows))
