"""Aligned files in pieces."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from enc2dec.corpus.aligned import Extent, line_up
from enc2dec.corpus.formats import FORMATS, format_of
from enc2dec.corpus.options import Options
from enc2dec.corpus.parse import check_plain
from enc2dec.corpus.shards.cutting import cut
from enc2dec.corpus.shards.dialect import refuse_fence
from enc2dec.corpus.shards.draft import Draft
from enc2dec.corpus.shards.pieces import AlignedLines
from enc2dec.corpus.shards.spool import unstreamable
from enc2dec.corpus.shards.text import Span, Text
from enc2dec.corpus.text.document import Document
from enc2dec.errors import Note


def draft_aligned(parts: Sequence[Sequence[Text]], options: Options, rows: int) -> Iterator[Draft]:
    """A later pair of files has a header only if it starts with that of the first."""
    skipped, header, notes = options.skip_rows or 0, None, None
    for texts in parts:
        names, lines = [text.name for text in texts], max(text.lines for text in texts)
        told = [note for text in texts for note in text.notes]
        if len(parts) > 1 and all(text.filled <= skipped for text in texts):
            yield Draft(names, [], lines, told, (lines, lines))
            continue
        cuts = list(cut([text.whole for text in texts], rows))
        src, trg = (_extent(text, [c[i] for c in cuts], skipped) for i, text in enumerate(texts))
        if notes is None:
            notes = check_formats([text.head() for text in texts], options)
            alignment, found = line_up(src, trg, options)
            header, told = (
                (src.first, trg.first) if alignment.above > skipped else None,
                told + notes,
            )
        else:
            repeated = (src.first, trg.first) == header
            alignment, found = line_up(src, trg, replace(options, header=repeated))
        pieces = [AlignedLines(left, right, alignment) for left, right in cuts]
        yield Draft(names, pieces, lines, told + found, alignment.counts)


def check_formats(heads: Sequence[Document], options: Options) -> list[Note]:
    kinds = [format_of(head, options) for head in heads]
    for head, kind in zip(heads, kinds, strict=True):
        refuse_fence(head)
        if kinds == ["wmt", "wmt"]:
            raise unstreamable(f"this is {FORMATS[kind].title}", head.name)
    return check_plain(heads[0], heads[1], kinds)


def _extent(text: Text, spans: Sequence[Span], skipped: int) -> Extent:
    first = ""
    for span in [span for span in spans if span.first <= skipped + 1][-1:]:
        first = "".join(span.lines().lines[skipped + 1 - span.first :][:1])
    return Extent(text.name, text.lines, text.filled, first)
