"""The one place where a file becomes lines."""

from dataclasses import dataclass, field

from enc2dec.corpus import limits
from enc2dec.corpus.decoding import decode
from enc2dec.corpus.options import Options
from enc2dec.corpus.source import load
from enc2dec.corpus.upload import Source
from enc2dec.errors import Enc2DecError, Note, name_lines

# Characters that stay in the text, although other tools end a line or a string at them.
_STRAYS = {"\r": ("a carriage return (CR)", "stray-cr"), "\0": ("a NUL character", "stray-nul")}


@dataclass(frozen=True)
class TextFile:
    """The lines of a file, without their line ends."""

    name: str
    lines: tuple[str, ...] = field(repr=False)
    notes: tuple[Note, ...] = ()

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
    if text.count("\n") > limits.MAX_LINES:
        raise limits.over_limit("the file", f"{limits.MAX_LINES:,} lines", name)
    lines = text.split("\n")
    if not lines[-1]:
        lines.pop()
    longest = max(lines, key=len, default="")
    if len(longest) > limits.MAX_LINE_LENGTH:
        raise limits.too_long("line", len(longest), name, lines.index(longest) + 1)
    for character, (what, code) in _STRAYS.items():
        if character in text:
            found = [number for number, line in enumerate(lines, 1) if character in line]
            message = f"In {name}, {what} was kept as part of the text on {name_lines(found)}."
            notes.append(Note(message, code, name, found))
    return TextFile(name, tuple(lines), tuple(notes))


def unify_line_ends(text: str, name: str) -> tuple[str, list[Note]]:
    if text.endswith("\x1a"):  # as DOS's `copy a+b` leaves it
        text, notes = unify_line_ends(text.rstrip("\x1a"), name)
        return text, [Note(f"{name} ends in Ctrl-Z, which was left out.", "ctrl-z", name), *notes]
    # As Python's csv module writes on Windows, to a file opened without newline="".
    if "\r\r\n" in text and text.count("\r\r\n") == text.count("\r\n") > 1:
        note = Note(f"The lines of {name} end in CR CR LF.", "cr-line-ends", name)
        return text.replace("\r\r\n", "\n"), [note]
    if "\n" in text or "\r" not in text:
        return text.replace("\r\n", "\n"), []
    note = Note(f"{name} has no LF, so its lines end at CR.", "cr-line-ends", name)
    return text.replace("\r", "\n"), [note]
