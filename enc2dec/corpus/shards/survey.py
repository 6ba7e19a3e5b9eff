"""The first pass: each piece is parsed once, to count its pairs and to find what must be said."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from operator import add

import numpy as np

from enc2dec.corpus.corpus import blank_rows
from enc2dec.corpus.line_notes import WORDING, note_lines
from enc2dec.corpus.shards.fingerprint import Remainder, remainders
from enc2dec.corpus.shards.index import LineIndex
from enc2dec.corpus.shards.shard import Piece, as_array
from enc2dec.errors import Note
from enc2dec.ragged import Ints

# As reading a file whole gives them: those about each file's bytes, then those about its rows.
_OF_BYTES = ["encoding", "ctrl-z", "cr-line-ends", "stray-cr", "stray-nul"]
_OF_ROWS = [
    *("parts", "sep-line", "separator", "spaced", "stray-tab", "unquoted", "quotes-kept"),
    *("not-text", "not-plain-text", "uneven", "trailing-blank-lines", "blank-rows", "title"),
    *("header", "possible-header", "repeated-header", "tag-lines", "monolingual", "columns"),
    *("no-text", "direction", "two-parts", "empty-side"),
]


@dataclass(frozen=True)
class Survey:
    index: LineIndex
    listed: list[tuple[str, str | None, Ints]]
    """The code, file and lines of each note that lists lines."""
    characters: tuple[int, int]
    remainders: list[Remainder]


def survey(piece: Piece) -> Survey:
    sides = piece.read()
    lines = as_array(sides)
    listed = [(note.code, note.path, np.array(note.lines, np.int64)) for note in sides.notes]
    listed.append(("empty-side", None, lines[blank_rows(sides.src, sides.trg)]))
    characters = sum(map(len, sides.src)), sum(map(len, sides.trg))
    return Survey(LineIndex.of(lines), listed, characters, remainders(sides))


def add_up(surveys: Iterable[Survey]) -> tuple[tuple[int, int], list[Remainder]]:
    src, trg, sums = 0, 0, [Remainder()] * 4
    for each in surveys:
        src, trg = src + each.characters[0], trg + each.characters[1]
        sums = list(map(add, sums, each.remainders))
    return (src, trg), sums


class Notes:
    """The notes of all files as those of one: lines count on, and nothing is said twice."""

    def __init__(self, name: str, paths: Sequence[str]) -> None:
        self._name, self._paths = name, paths
        self._said: dict[str, tuple[int, Note]] = {}
        self._listed: dict[tuple[str, int | None], list[Ints]] = {}

    def add(self, note: Note, names: Sequence[str] = (), lines_before: int = 0) -> None:
        lines = np.array(note.lines, np.int64)
        if note.code in WORDING:
            self.list(note.code, note.path, lines, names, lines_before)
            return
        side = self._side(note.path, names) or 0
        key = f"{side}{note if note.code == 'uneven' else note.replace(note.path or '', '')}"
        moved = Note(note, note.code, note.path, lines + lines_before)
        self._said.setdefault(key, (side, moved))

    def list(
        self, code: str, path: str | None, lines: Ints, names: Sequence[str], lines_before: int
    ) -> None:
        side = None if code == "empty-side" else self._side(path, names) or 0
        self._listed.setdefault((code, side), []).append(lines + lines_before)

    def merged(self) -> tuple[Note, ...]:
        notes = [*self._said.values()]
        for (code, side), parts in self._listed.items():
            name = self._name if side is None else self._paths[side]
            lines = np.unique(np.concatenate(parts)).tolist()
            notes += [(side or 0, note) for note in note_lines(code, name, lines)]
        return tuple(note for _, note in sorted(notes, key=lambda each: _place(*each)))

    @staticmethod
    def _side(path: str | None, names: Sequence[str]) -> int | None:
        return names.index(path) if path is not None and path in names else None


def _place(side: int, note: Note) -> tuple[int, int]:
    if note.code in _OF_BYTES:
        return side, _OF_BYTES.index(note.code)
    code = "stray-tab" if note.code == "possible-header" and not note.lines else note.code
    return 2, 2 * _OF_ROWS.index(code) + (code != note.code) if code in _OF_ROWS else 1
