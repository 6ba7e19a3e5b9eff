"""From one or two documents to sides, by whichever format they turn out to have."""

from dataclasses import replace

from enc2dec.corpus.aligned import parse_aligned
from enc2dec.corpus.formats import FORMATS, format_of, wmt
from enc2dec.corpus.options import Options
from enc2dec.corpus.sides import Sides
from enc2dec.corpus.tables.pairing import pair_up
from enc2dec.corpus.text.document import Document
from enc2dec.errors import Enc2DecError, Note

_AS_TEXT = "set the file_format option (--file-format text)"


def parse(documents: list[Document], options: Options) -> Sides:
    if len(documents) == 1:
        table = FORMATS[format_of(documents[0], options)].read(documents[0], options)
        sides = pair_up(table, options)
    else:
        sides = _parse_two(documents[0], documents[1], options)
    notes = [note for document in documents for note in document.notes]
    return replace(sides, notes=(*dict.fromkeys(notes), *sides.notes))


def _parse_two(src: Document, trg: Document, options: Options) -> Sides:
    kinds = [format_of(document, options) for document in (src, trg)]
    if kinds == ["wmt", "wmt"]:
        table = wmt.read_two(src, trg, options)
        if len(table.columns) == 2:  # as with aligned files, their order says which is which
            options = replace(options, src=None, trg=None)
        return pair_up(table, options)
    notes = check_plain(src, trg, kinds)
    sides = parse_aligned(src.lines, trg.lines, options)
    return replace(sides, notes=(*notes, *sides.notes))


def check_plain(src: Document, trg: Document, kinds: list[str]) -> list[Note]:
    """Refuse, or note, two files of these formats that are to be read a sentence a line."""
    notes = []
    for document, kind, other in ((src, kinds[0], kinds[1]), (trg, kinds[1], kinds[0])):
        title = FORMATS[kind].title
        # JSON on one side only may be the task itself, such as sentence to JSON.
        if not (FORMATS[kind].by_line or (kind == "json" and FORMATS[other].by_line)):
            remedy = f"Give it alone or, if each line is one side of a pair, {_AS_TEXT}."
            raise Enc2DecError(f"this is {title}, not one sentence a line", remedy, document.name)
        if kind == "json" or kind == other != "text" or (kind == "tsv" and document.lines.is_table):
            message = (
                f"{document.name} looks like {title}, but each whole line was read as one sentence."
            )
            notes.append(Note(message, "not-plain-text", document.name))
    return notes
