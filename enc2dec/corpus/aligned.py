"""Two text files in which line n of one translates line n of the other."""

import re

from enc2dec.corpus.labels import are_labels
from enc2dec.corpus.lines import TextFile
from enc2dec.corpus.options import Options
from enc2dec.corpus.sides import Sides
from enc2dec.errors import Enc2DecError, Note, name_lines
from enc2dec.text import counted, quoted

# The lines about each talk that stand between the sentences of IWSLT's train.tags files.
_TALK = re.compile(
    r"\s*</?(doc|url|keywords|speaker|talkid|title|description|reviewer|translator)[\s>]"
)


def parse_aligned(src: TextFile, trg: TextFile, options: Options) -> Sides:
    """Pair the lines. Blank ones stay, because dropping one would shift all that follow.

    >>> parse_aligned(TextFile("en", ("sun", "")), TextFile("es", ("sol", "mar")), Options()).src
    ('sun', '')
    """
    start, header = options.skip_rows or 0, options.header
    for file in (src, trg):
        if not any(map(str.strip, file.lines[start:])):
            raise Enc2DecError("the file is empty", "Give one sentence a line.", file.name)
    notes = _check_counts(src, trg, options.uneven)
    counts = len(src.lines), len(trg.lines)
    if not any(note.code == "uneven" for note in notes):
        counts = min(counts), min(counts)
    first = (src.lines[start], trg.lines[start])
    if header is None and are_labels(first):
        header = True
        message = (
            f"Line {start + 1} ({quoted(first[0])}, {quoted(first[1])}) was taken as a header. "
            "If it is a pair, turn the header option off (--no-header)."
        )
        notes.append(Note(message, "header", src.name, [start + 1]))
    start, stop = start + bool(header), max(counts)
    left, right = (file.lines[start:stop] + ("",) * (stop - len(file.lines)) for file in (src, trg))
    sides = Sides(left, right, range(start + 1, stop + 1), notes, counts)
    tagged = options.file_format is None and all(map(_TALK.match, first))
    return _without_talk_tags(sides, src.name) if tagged else sides


def _without_talk_tags(sides: Sides, name: str) -> Sides:
    pairs = zip(sides.src, sides.trg, strict=True)
    kept = [not (_TALK.match(src) and _TALK.match(trg)) for src, trg in pairs]
    tags = [line for line, keep in zip(sides.lines, kept, strict=True) if not keep]
    message = (
        f"Skipped {counted(len(tags), 'line')} of tags such as <url> ({name_lines(tags)}). "
        "To keep them, set the file_format option (--file-format text)."
    )
    return sides.only(kept, Note(message, "tag-lines", name, tags))


def _check_counts(src: TextFile, trg: TextFile, uneven: bool) -> list[Note]:
    """Only blank lines at the very end may be without a partner: they shift nothing."""
    shorter, longer = sorted((src, trg), key=lambda file: len(file.lines))
    extra = range(len(shorter.lines) + 1, len(longer.lines) + 1)
    if any(map(str.strip, longer.lines[len(shorter.lines) :])):
        cause = (
            f"{src.name} has {counted(len(src.lines), 'line')} "
            f"but {trg.name} has {counted(len(trg.lines), 'line')}"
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
