"""The one place where a file becomes lines."""

from dataclasses import dataclass, field

from enc2dec.corpus.decoding import decode
from enc2dec.corpus.source import Source, load
from enc2dec.errors import Enc2DecError, Note, name_lines

MAX_LINE_LENGTH = 1_000_000
MAX_LINES = 50_000_000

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
    """Read a text file or an upload, plain or gzipped. An empty file has no lines."""
    file = load(source)
    text, notes = decode(file, encoding)
    split = split_lines(text, file.name)
    return TextFile(file.name, split.lines, (*notes, *split.notes))


def split_lines(text: str, name: str) -> TextFile:
    r"""Lines end at LF or CRLF, and at CR only in a text with no LF.

    `str.splitlines` also cuts at U+2028, U+0085 and form feeds. Crawled sentences hold those,
    and one extra cut on one side misaligns every pair after it.

    >>> split_lines("a\u2028b\r\nc\n", "a.txt").lines
    ('a\u2028b', 'c')
    """
    notes = []
    if "\n" in text:
        text = text.replace("\r\n", "\n")
    elif "\r" in text:
        text = text.replace("\r", "\n")
        notes.append(Note(f"{name} has no LF, so its lines end at CR.", "cr-line-ends", name))
    if text.count("\n") > MAX_LINES:
        cause = f"the file is over the limit of {MAX_LINES:,} lines"
        raise Enc2DecError(cause, "Use a part of it.", name)
    lines = text.split("\n")
    if not lines[-1]:
        lines.pop()
    _check_lengths(lines, name)
    for character, (what, code) in _STRAYS.items():
        if character in text:
            found = [number for number, line in enumerate(lines, 1) if character in line]
            message = f"In {name}, {what} was kept as part of the text on {name_lines(found)}."
            notes.append(Note(message, code, name, found))
    return TextFile(name, tuple(lines), tuple(notes))


def _check_lengths(lines: list[str], name: str) -> None:
    longest = max(lines, key=len, default="")
    if len(longest) > MAX_LINE_LENGTH:
        cause = f"the line has {len(longest):,} characters, over the limit of {MAX_LINE_LENGTH:,}"
        remedy = "Put each sentence or document on a line of its own."
        raise Enc2DecError(cause, remedy, name, lines.index(longest) + 1)
