"""Two text files in which line n of one translates line n of the other."""

import re
from dataclasses import dataclass, replace

from enc2dec.corpus.options import Options
from enc2dec.corpus.sides import Sides
from enc2dec.corpus.tables.labels import are_labels
from enc2dec.corpus.text.line_notes import note_lines
from enc2dec.corpus.text.lines import TextFile
from enc2dec.errors import Enc2DecError, Note, name_lines
from enc2dec.text import counted, quoted

# The lines about each talk that stand between the sentences of IWSLT's train.tags files.
_TALK = re.compile(
    r"\s*</?(doc|url|keywords|speaker|talkid|title|description|reviewer|translator)[\s>]"
)


@dataclass(frozen=True)
class Extent:
    """All that has to be known of a file to line it up with another."""

    name: str
    lines: int
    filled: int
    """The last line that is not blank, or 0."""
    first: str
    """The first line below any skipped rows."""

    @staticmethod
    def of(file: TextFile, skipped: int) -> "Extent":
        backwards = range(len(file.lines), 0, -1)
        filled = next((number for number in backwards if file.lines[number - 1].strip()), 0)
        return Extent(file.name, len(file.lines), filled, "".join(file.lines[skipped:][:1]))


@dataclass(frozen=True)
class Alignment:
    above: int
    """How many lines stand above the first pair."""
    counts: tuple[int, int]
    tagged: bool

    def pair(self, src: TextFile, trg: TextFile) -> Sides:
        """The pairs among some lines of both files, which start on the same line."""
        before = src.start - 1
        start = max(0, self.above - before)
        stop = max(start, min(max(self.counts) - before, max(len(src.lines), len(trg.lines))))
        left, right = (file.lines[start:stop] for file in (src, trg))
        left, right = (side + ("",) * (stop - start - len(side)) for side in (left, right))
        sides = Sides(left, right, range(src.start + start, src.start + stop), (), self.counts)
        return _without_talk_tags(sides, src.name) if self.tagged else sides


def parse_aligned(src: TextFile, trg: TextFile, options: Options) -> Sides:
    """Pair the lines. Blank ones stay, because dropping one would shift all that follow.

    >>> parse_aligned(TextFile("en", ("sun", "")), TextFile("es", ("sol", "mar")), Options()).src
    ('sun', '')
    """
    skipped = options.skip_rows or 0
    alignment, notes = line_up(Extent.of(src, skipped), Extent.of(trg, skipped), options)
    sides = alignment.pair(src, trg)
    return replace(sides, notes=(*notes, *sides.notes))


def line_up(src: Extent, trg: Extent, options: Options) -> tuple[Alignment, list[Note]]:
    start, header = options.skip_rows or 0, options.header
    for file in (src, trg):
        if file.filled <= start:
            raise Enc2DecError("the file is empty", "Give one sentence a line.", file.name)
    notes = _check_counts(src, trg, options.uneven)
    counts = src.lines, trg.lines
    if not any(note.code == "uneven" for note in notes):
        counts = min(counts), min(counts)
    first = (src.first, trg.first)
    if header is None and are_labels(first):
        header = True
        message = (
            f"Line {start + 1} ({quoted(first[0])}, {quoted(first[1])}) was taken as a header. "
            "If it is a pair, turn the header option off (--no-header)."
        )
        notes.append(Note(message, "header", src.name, [start + 1]))
    tagged = options.file_format is None and all(map(_TALK.match, first))
    return Alignment(start + bool(header), counts, tagged), notes


def _without_talk_tags(sides: Sides, name: str) -> Sides:
    pairs = zip(sides.src, sides.trg, strict=True)
    kept = [not (_TALK.match(src) and _TALK.match(trg)) for src, trg in pairs]
    tags = [line for line, keep in zip(sides.lines, kept, strict=True) if not keep]
    return sides.only(kept, *note_lines("tag-lines", name, tags)) if tags else sides


def _check_counts(src: Extent, trg: Extent, uneven: bool) -> list[Note]:
    """Only blank lines at the very end may be without a partner: they shift nothing."""
    shorter, longer = sorted((src, trg), key=lambda file: file.lines)
    extra = range(shorter.lines + 1, longer.lines + 1)
    if longer.filled > shorter.lines:
        cause = (
            f"{src.name} has {counted(src.lines, 'line')} "
            f"but {trg.name} has {counted(trg.lines, 'line')}"
        )
        if uneven:
            message = f"{cause}, so {shorter.name} was filled up with empty lines."
            return [Note(message, "uneven", shorter.name, extra)]
        remedy = (
            "Aligned files need one line each for every pair: find the missing or split line. "
            "`enc2dec audit` and the Audit page show where they part."
        )
        raise Enc2DecError(cause, remedy)
    if not extra:
        return []
    message = (
        f"{longer.name} ends with {counted(len(extra), 'blank line')} that {shorter.name} "
        f"lacks: skipped {name_lines(extra)}."
    )
    return [Note(message, "trailing-blank-lines", longer.name, extra)]
