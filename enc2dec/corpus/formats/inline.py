"""The text of a TMX or XLIFF segment, which may hold markup."""

from dataclasses import dataclass, field

from enc2dec.corpus.formats.xml import Node
from enc2dec.corpus.options import Options
from enc2dec.errors import Note, name_lines

CODES = frozenset({"bpt", "ept", "ph", "it", "ut"})
"""These hold a piece of the original document's own markup, such as "<b>" or "{0}"."""


@dataclass
class Segments:
    """Reads segments, and remembers the lines of those with codes."""

    name: str
    options: Options
    coded: list[int] = field(default_factory=list)

    def text(self, segment: Node) -> str:
        whole = segment.text()
        if Node not in map(type, segment.content):
            return whole
        bare = segment.text(without=CODES)
        if bare != whole:
            self.coded.append(segment.line)
        return bare if self.options.inline_codes is False else whole

    @property
    def notes(self) -> list[Note]:
        if not self.coded or self.options.inline_codes is not None:
            return []
        lines = sorted(set(self.coded))
        message = (
            f"Inline codes, such as the <b> of a bold word, were kept as text ({name_lines(lines)})"
            ". To leave them out, turn the inline_codes option off (--no-inline-codes)."
        )
        return [Note(message, "inline-codes", self.name, lines)]
