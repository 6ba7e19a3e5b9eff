"""Two text files in which line n of one translates line n of the other."""

from enc2dec.corpus.foreign import EXPORT, markup_of
from enc2dec.corpus.labels import are_labels
from enc2dec.corpus.lines import TextFile
from enc2dec.corpus.sides import Sides
from enc2dec.errors import Enc2DecError, Note, name_lines
from enc2dec.text import counted, quoted


def parse_aligned(
    src: TextFile, trg: TextFile, header: bool | None = None, uneven: bool = False
) -> Sides:
    """Pair the lines. Blank ones stay, because dropping one would shift all that follow.

    >>> parse_aligned(TextFile("en", ("sun", "")), TextFile("es", ("sol", "mar"))).src
    ('sun', '')
    """
    for file in (src, trg):
        if not any(map(str.strip, file.lines)):
            raise Enc2DecError("the file is empty", "Give one sentence a line.", file.name)
    notes = [*src.notes, *trg.notes, *_check_plain(src, trg), *_check_counts(src, trg, uneven)]
    counts = len(src.lines), len(trg.lines)
    if not any(note.code == "uneven" for note in notes):
        counts = min(counts), min(counts)
    first = (src.lines[0], trg.lines[0])
    if header is None and are_labels(first):
        header = True
        message = (
            f"Line 1 ({quoted(first[0])}, {quoted(first[1])}) was taken as a header. "
            "If it is a pair, turn the header option off (--no-header)."
        )
        notes.append(Note(message, "header", src.name, [1]))
    start, stop = 1 if header else 0, max(counts)
    left, right = (file.lines[start:stop] + ("",) * (stop - len(file.lines)) for file in (src, trg))
    return Sides(left, right, range(start + 1, stop + 1), notes, counts)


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


def _check_plain(src: TextFile, trg: TextFile) -> list[Note]:
    """Structure on one side only may be the task itself, such as sentence to JSON."""
    kinds = [markup_of(file.lines) for file in (src, trg)]
    if all(kinds):
        raise Enc2DecError(f"this is {kinds[0]}, not one sentence a line", EXPORT, src.name)
    notes = []
    for file, kind in zip((src, trg), kinds, strict=True):
        if kind or file.is_table:
            message = (
                f"{file.name} looks like {kind or 'a tab-separated table'}, "
                "but each whole line was read as one sentence."
            )
            notes.append(Note(message, "not-plain-text", file.name))
    return notes
