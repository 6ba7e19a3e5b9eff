"""The first pass: each piece is parsed once, to count its pairs and to find what must be said."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from enc2dec.corpus.corpus import blank_rows
from enc2dec.corpus.shards.fingerprint import Remainder, remainders
from enc2dec.corpus.shards.index import LineIndex
from enc2dec.corpus.shards.shard import Piece, as_array
from enc2dec.ragged import Ints


@dataclass(frozen=True)
class Survey:
    index: LineIndex
    listed: Sequence[tuple[str, str | None, Ints]]
    """The code, file and lines of each note that lists lines."""
    characters: tuple[int, int]
    remainders: list[Remainder]


def survey(piece: Piece) -> Survey:
    sides = piece.read()
    lines = as_array(sides)
    listed = [(note.code, note.path, np.array(note.lines, np.int64)) for note in sides.notes]
    listed.append(("empty-side", None, lines[blank_rows(sides.src, sides.trg)]))
    characters = sum(map(len, sides.src)), sum(map(len, sides.trg))
    return Survey(LineIndex.of(lines), listed, characters, remainders(sides.src, sides.trg))
