"""What there is to say about one side's tokenizer, once it has encoded a corpus."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from enc2dec.errors import Note, name_lines
from enc2dec.ragged import Ints, Ragged
from enc2dec.text import percent

KEPT_LINES = 1_000_000
"""A note remembers this many lines, at 40 bytes each. Its message counts them all."""


@dataclass(frozen=True, eq=False)
class Unknown:
    """How many tokens are <unk>, out of how many, and the lines that hold one.

    >>> found = Unknown.of(Ragged.from_lists([[5], [3, 3, 6]]), 3, lines=np.array([2, 4]))
    >>> found.count, found.tokens, found.lines.tolist()
    (2, 4, [4])
    """

    count: int
    tokens: int
    lines: Ints

    @classmethod
    def of(cls, ids: Ragged, unk_index: int | None, lines: Ints) -> Self:
        rows = ids.rows_with(unk_index)
        return cls(len(rows), len(ids.ids), lines[np.unique(rows)])


def note_on(lines: Ints, text: str, code: str) -> Note:
    """
    >>> note_on(np.array([4, 9]), "2 pairs are cut", "cut")
    '2 pairs are cut (lines 4, 9).'
    """
    return Note(f"{text} ({name_lines(lines)}).", code, lines=lines[:KEPT_LINES].tolist())


def side_notes(name: str, told: Iterable[Note], unknown: Unknown) -> list[Note]:
    """`name` is "Source" or "Target". `told` are the notes of its tokenizer and of its training."""
    notes = [Note(f"{name}: {n}", n.code, n.path) for n in told if n.code != "unknown"]
    if unknown.count:
        share = percent(unknown.count / unknown.tokens)
        text = f"{name}: <unk> stands for {unknown.count:,} of the tokens, or {share}"
        notes.append(note_on(unknown.lines, text, "unknown"))
    return notes
