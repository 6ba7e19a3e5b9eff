"""A file as the formats see it: bytes, and text once a format asks for it."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from enc2dec.corpus.text.decoding import decode
from enc2dec.corpus.text.lines import TextFile, split_lines, unify_line_ends
from enc2dec.corpus.upload import Upload
from enc2dec.errors import Note

HEAD_LINES = 200
_HEAD_CHARACTERS = 2**18
_FENCED = re.compile(r"```\w*(\n.*\n)```\s*", re.DOTALL)


@dataclass
class Document:
    """`notes` gathers what had to be guessed to get at the text."""

    file: Upload
    encoding: str | None = None
    notes: list[Note] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.file.name

    @cached_property
    def decoded(self) -> str:
        text, notes = decode(self.file, self.encoding)
        self.notes += notes
        if fenced := _FENCED.fullmatch(text.replace("\r\n", "\n") if text[:1] == "`" else ""):
            message = "The ``` lines around the text were skipped."
            self.notes.append(Note(message, "code-fence", self.name))
            return fenced[1]
        return text

    @cached_property
    def text(self) -> str:
        """With LF at the end of each line, for formats in which a line may be of any length."""
        text, notes = unify_line_ends(self.decoded, self.name)
        self.notes += notes
        return text

    @cached_property
    def head(self) -> list[str]:
        """The first lines that are not blank: enough to tell the format."""
        start = self.decoded.lstrip("\r\n")[:_HEAD_CHARACTERS]
        lines = unify_line_ends(start, self.name)[0].split("\n")
        return list(filter(str.strip, lines))[:HEAD_LINES]

    @cached_property
    def lines(self) -> TextFile:
        file = split_lines(self.decoded, self.name)
        self.notes += file.notes
        return file
