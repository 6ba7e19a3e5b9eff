"""The one place where a file becomes lines."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from enc2dec.corpus import limits
from enc2dec.corpus.options import Options
from enc2dec.corpus.source import load
from enc2dec.corpus.text.decoding import decode
from enc2dec.corpus.text.line_notes import note_lines
from enc2dec.corpus.upload import Source
from enc2dec.errors import Enc2DecError, Note

# Characters that stay in the text, although other tools end a line or a string at them.
_STRAYS = {"\r": "stray-cr", "\0": "stray-nul"}
CTRL_Z = "\x1a"


@dataclass(frozen=True)
class TextFile:
    """The lines of a file, without their line ends."""

    name: str
    lines: tuple[str, ...] = field(repr=False)
    notes: tuple[Note, ...] = ()
    start: int = 1
    """The number of the first line. It is another if these are only some of the file's."""

    def numbered(self) -> Iterator[tuple[int, str]]:
        return enumerate(self.lines, self.start)

    @property
    def is_table(self) -> bool:
        """Whether most lines that are not blank hold a TAB."""
        tabbed = ["\t" in line for line in self.lines if line.strip()]
        return 2 * sum(tabbed) > len(tabbed)


def read_lines(source: Source, *, encoding: str | None = None) -> TextFile:
    """Read a text file or an upload, compressed or not. An empty file has no lines."""
    (file, *others), chosen = load(source, Options())
    if others:
        cause = f"this is one of two files in an archive, with {others[0].name}"
        raise Enc2DecError(cause, "Unpack it and give one of them.", file.name)
    text, guessed = decode(file, encoding)
    split = split_lines(text, file.name)
    return TextFile(file.name, split.lines, (*chosen, *guessed, *split.notes))


def split_lines(text: str, name: str) -> TextFile:
    r"""Lines end at LF or CRLF, and at CR only in a text with no LF.

    `str.splitlines` also cuts at U+2028, U+0085 and form feeds. Crawled sentences hold those,
    and one extra cut on one side misaligns every pair after it.

    >>> split_lines("a\u2028b\r\nc\n", "a.txt").lines
    ('a\u2028b', 'c')
    """
    text, notes = unify_line_ends(text, name)
    file = cut_at_lf(text, name)
    return TextFile(name, file.lines, (*notes, *file.notes))


def cut_at_lf(text: str, name: str, start: int = 1) -> TextFile:
    if text.count("\n") > limits.MAX_LINES:
        raise limits.too_large("the file", f"{limits.MAX_LINES:,} lines", name)
    lines, notes = text.split("\n"), []
    if not lines[-1]:
        lines.pop()
    longest = max(lines, key=len, default="")
    if len(longest) > limits.MAX_LINE_LENGTH:
        raise limits.too_long("line", len(longest), name, lines.index(longest) + start)
    for character, code in _STRAYS.items():
        if character in text:
            found = [number for number, line in enumerate(lines, start) if character in line]
            notes += note_lines(code, name, found)
    return TextFile(name, tuple(lines), tuple(notes), start)


def unify_line_ends(text: str, name: str) -> tuple[str, list[Note]]:
    ending, notes = find_line_end(text.count, text.endswith(CTRL_Z), name)
    return text.rstrip(CTRL_Z).replace(ending, "\n"), notes


def find_line_end(count: Callable[[str], int], ctrl_z: bool, name: str) -> tuple[str, list[Note]]:
    """What ends a line besides LF, given how often the file holds each candidate."""
    # As DOS's `copy a+b` leaves it.
    notes = [Note(f"{name} ends in Ctrl-Z, which was left out.", "ctrl-z", name)] if ctrl_z else []
    if not count("\r"):
        return "\r\n", notes
    # As Python's csv module writes on Windows, to a file opened without newline="".
    if count("\r\r\n") == count("\r\n") > 1:
        ending, message = "\r\r\n", f"The lines of {name} end in CR CR LF."
    elif count("\n"):
        return "\r\n", notes
    else:
        ending, message = "\r", f"{name} has no LF, so its lines end at CR."
    return ending, [*notes, Note(message, "cr-line-ends", name)]
