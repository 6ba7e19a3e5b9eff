"""A run of pairs that can be read by itself, in any process."""

from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from enc2dec.corpus.corpus import Corpus
from enc2dec.corpus.sides import Sides

SHARD_ROWS = 50_000
SHARD_BYTES = 2**23
"""Long lines end a shard sooner, so that a worker's memory does not depend on the text."""


class Piece(Protocol):
    """Where a shard's pairs are, and how to parse them."""

    def read(self) -> Sides:
        """With the line numbers of their own file."""


@dataclass(frozen=True)
class Held:
    """Pairs that are in memory already."""

    sides: Sides

    def read(self) -> Sides:
        return self.sides


@dataclass(frozen=True, eq=False)
class Shard:
    """Rows `start` to `stop` of a corpus. It is never empty."""

    start: int
    stop: int
    piece: Piece
    blank: Corpus
    """The corpus's name, paths and so on, with no pairs and no notes."""
    lines_before: int = 0
    """Those of the files before its own."""

    def __len__(self) -> int:
        return self.stop - self.start

    def read(self) -> Corpus:
        sides = self.piece.read()
        lines = as_array(sides) + self.lines_before
        return replace(self.blank, src=tuple(sides.src), trg=tuple(sides.trg), lines=lines)


def as_array(sides: Sides) -> NDArray[np.int64]:
    lines = sides.lines
    if isinstance(lines, range):
        return np.arange(lines.start, lines.stop, dtype=np.int64)
    return np.array(lines, dtype=np.int64)
