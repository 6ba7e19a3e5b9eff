"""The notes of many shards and files, as those of one file."""

from collections.abc import Callable, Sequence

import numpy as np

from enc2dec.corpus.text.line_notes import MOST_QUOTED, WORDING, note_lines
from enc2dec.errors import Note
from enc2dec.ragged import Ints

# As reading a file whole gives them: those about each file's bytes, then those about its rows.
_OF_BYTES = ["encoding", "ctrl-z", "cr-line-ends", "stray-cr", "stray-nul"]
_OF_ROWS = [
    *("parts", "sep-line", "separator", "spaced", "stray-tab", "possible-heading", "unquoted"),
    *("quotes-kept", "not-text", "not-plain-text", "uneven", "trailing-blank-lines", "blank-rows"),
    *("title", "header", "possible-header", "repeated-header", "tag-lines", "monolingual"),
    *("columns", "no-text", "direction", "two-parts", "empty-side"),
]


class Notes:
    """Lines count on from file to file, and nothing is said twice. `paths` may be globs."""

    def __init__(self, name: str, paths: Sequence[str]) -> None:
        self._name, self._paths = name, paths
        self._said: dict[tuple[int, str], Note] = {}
        self._listed: dict[tuple[int, str], list[Ints]] = {}
        self._files: Sequence[str] = ()
        self._lines_before = 0

    def turn_to(self, files: Sequence[str], lines_before: int) -> None:
        """The notes that follow are about this file, or these two."""
        self._files, self._lines_before = files, lines_before

    def add(self, note: Note) -> None:
        lines = np.array(note.lines, np.int64)
        if note.code in WORDING:
            self.add_lines(note.code, note.path, lines)
            return
        gist = note if note.code == "uneven" else note.replace(note.path or "", "")
        moved = Note(note, note.code, note.path, lines + self._lines_before)
        self._said.setdefault((self._side(note.path), gist), moved)

    def add_lines(self, code: str, path: str | None, lines: Ints) -> None:
        self._listed.setdefault((self._side(path), code), []).append(lines + self._lines_before)

    def count(self, code: str) -> int:
        return sum(map(len, self._listed.get((0, code), [])))

    def merged(self, locate: Callable[[int, int], tuple[str, int]]) -> tuple[Note, ...]:
        """`locate` gives a side's file and its own line, which a note names if it differs."""
        notes = [(side, note) for (side, _), note in self._said.items()]
        for (side, code), parts in self._listed.items():
            name = self._name if code == "empty-side" else self._paths[side]
            lines = np.unique(np.concatenate(parts))
            for note in note_lines(code, name, lines, MOST_QUOTED):
                file, line = locate(first := note.lines[0], side)
                where = f" Line {first} is line {line} of {file}." * (line != first)
                notes.append((side, Note(note + where, code, name, note.lines)))
        return tuple(note for _, note in sorted(notes, key=lambda each: _place(*each)))

    def _side(self, path: str | None) -> int:
        return int(path in self._files[1:] and path != self._files[0])


def _place(side: int, note: Note) -> tuple[int, int]:
    if note.code in _OF_BYTES:
        return side, _OF_BYTES.index(note.code)
    of_plain_text = note.code == "possible-header" and not note.lines
    code = "possible-heading" if of_plain_text else note.code
    return 2, _OF_ROWS.index(code) if code in _OF_ROWS else 0
