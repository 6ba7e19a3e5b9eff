"""Tables and records in pieces. The first file of a glob decides how all of them are read."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice

from enc2dec.corpus.formats import format_of
from enc2dec.corpus.formats.json import as_table
from enc2dec.corpus.options import Options
from enc2dec.corpus.shards.cutting import cut
from enc2dec.corpus.shards.dialect import Dialect
from enc2dec.corpus.shards.draft import ALIKE, HEAD_ROWS, Draft, untranslated
from enc2dec.corpus.shards.pieces import Layout, Records, Rows
from enc2dec.corpus.shards.shard import Piece
from enc2dec.corpus.shards.text import Span, Text
from enc2dec.corpus.tables.header import LOOKED_AT, detect_header
from enc2dec.corpus.tables.pairing import choose_sides
from enc2dec.corpus.tables.quoting import STRAY, Facts, facts_of, is_spreadsheet
from enc2dec.corpus.tables.rows import (
    check_widths,
    empty,
    tabulate,
    without_blanks,
    without_blanks_and_title,
)
from enc2dec.corpus.tables.table import Row, Table
from enc2dec.errors import Enc2DecError, Note
from enc2dec.progress import Progress
from enc2dec.text import quoted
from enc2dec.workers import Workers


def draft_tables(
    texts: Sequence[Text], options: Options, rows: int, workers: Workers, progress: Progress
) -> Iterator[Draft]:
    first = next((text for text in texts if text.filled), texts[0])
    dialect, notes = Dialect.of(first.head(), options)
    largest = max(texts, key=lambda text: text.whole.stop)
    guessed_plain = dialect.kind == "text" and largest is not first
    if guessed_plain and format_of(largest.head(), options) != "text":
        raise untranslated(first.name, largest.name)  # such as a README that sorts first
    task = "Finding the rows"
    cuts = list(workers.map(_cut, texts, dialect, rows, progress=progress, task=task))
    if dialect.guesses_quoting:
        dialect = replace(dialect, spreadsheet=_is_quoted([*chain(*cuts)], workers, progress))
    spans = cuts[texts.index(first)]
    if dialect.kind == "json":
        records = _records(spans, dialect, HEAD_ROWS)
        source, target, chosen = choose_sides(records, options)
        monolingual = source is target
    else:
        layout, chosen = _first_layout(cuts[texts.index(first) :], dialect, first.name)
        monolingual = layout.width == 1
    for text, spans in zip(texts, cuts, strict=True):
        pieces: list[Piece]
        if dialect.kind == "json":
            keys = source.heading, target.heading
            if text is not first and text.filled:
                _check_keys(_records(spans, dialect, LOOKED_AT), records, keys)
            pieces = [Records(span, dialect, keys) for span in spans]
        else:
            own = layout if text is first else _later_layout(spans, dialect, layout, text.name)
            pieces = [Rows(span, dialect, own) for span in spans]
        told = [*text.notes, *notes, *chosen] if text is first else text.notes
        yield Draft([text.name], pieces, text.lines, told, monolingual=monolingual)


def refuse_widths(spans: Sequence[Span], dialect: Dialect, top: int) -> None:
    """The error that reading the whole file gives, if its own rows differ in width."""
    rows = (row for row in _filled_rows(spans, dialect) if row[0] >= top)
    check_widths(rows, spans[0].file.name, dialect.separator)


def _cut(text: Text, dialect: Dialect, rows: int) -> list[Span]:
    skipped = 0 if dialect.guesses_quoting else dialect.skipped
    return [span for (span,) in cut([text.whole], rows, dialect.unfinished, skipped)]


def _is_quoted(spans: Sequence[Span], workers: Workers, progress: Progress) -> bool:
    texts = (span.file.read(span.start, span.stop) for span in spans)
    first = next((span for span, text in zip(spans, texts, strict=True) if b'"' in text), None)
    if first is None or STRAY in _facts(first):  # as in most corpora
        return False
    facts: Facts = set()
    for more in workers.map(_facts, spans, progress=progress, task="Looking at quotation marks"):
        if STRAY in (facts := facts | more):
            break
    return is_spreadsheet(facts)


def _facts(span: Span) -> Facts:
    return facts_of(span.lines())


def _filled_rows(spans: Sequence[Span], dialect: Dialect) -> Iterator[Row]:
    for span in spans:
        yield from without_blanks(dialect.rows(span)[0], span.file.name, dialect.skipped)[0]


def _records(spans: Sequence[Span], dialect: Dialect, count: int) -> Table:
    items = islice(chain.from_iterable(map(dialect.items, spans)), count)
    return as_table(items, spans[0].file.name)


def _check_keys(later: Table, first: Table, keys: Sequence[str]) -> None:
    """A few records may lack a side. If they hold something new in its place, the file is odd."""
    own, known = ({column.heading.casefold() for column in t.columns} for t in (later, first))
    if own - known and (missing := [key for key in keys if key.casefold() not in own]):
        cause = f"its records have {quoted(min(own - known))}, and not the first file's "
        raise Enc2DecError(cause + quoted(missing[0]), ALIKE, later.name, later.lines[0])


def _first_layout(
    files: Sequence[Sequence[Span]], dialect: Dialect, name: str
) -> tuple[Layout, list[Note]]:
    spans = files[0]
    head, options = list(islice(_filled_rows(spans, dialect), HEAD_ROWS)), dialect.options
    if not head:
        raise empty(name)
    rows, _ = without_blanks_and_title(head, name, options)
    top, cells = rows[0]
    if any(len(row) != len(cells) for _, row in rows):
        refuse_widths(spans, dialect, top)
    if len(rows) == 1:  # a header alone, as in an empty partition: later files hold its columns
        later = (row for other in files[1:] for _, row in _filled_rows(other, dialect))
        alike = (row for row in islice(later, HEAD_ROWS) if len(row) == len(cells) and row != cells)
        head += enumerate(alike, top + 1)
    table = tabulate(head, name, options)
    source, target, chosen = choose_sides(table, options)
    headings = cells if table.lines[0] > top else None
    layout = Layout(top, headings, len(cells), (source.number - 1, target.number - 1))
    return layout, [*(note for note in table.notes if note.code != "repeated-header"), *chosen]


def _later_layout(spans: Sequence[Span], dialect: Dialect, first: Layout, name: str) -> Layout:
    """It has a header if it names the first file's two columns, in any order."""
    headless = replace(first, top=0, headings=None)
    head = list(islice(_filled_rows(spans, dialect), LOOKED_AT)) if first.headings else []
    if not (head and first.headings):
        return headless
    wanted = [first.headings[column].strip().casefold() for column in first.columns]
    for line, cells in (head[0], without_blanks_and_title(head, name, dialect.options)[0][0]):
        if cells == first.headings:
            return replace(first, top=line)
        found = [cell.strip().casefold() for cell in cells]
        if all(found.count(heading) == 1 for heading in wanted):
            return Layout(line, cells, len(cells), (found.index(wanted[0]), found.index(wanted[1])))
    if first.width > 1 and detect_header(head, name, dialect.options)[0]:
        shown, expected = (quoted(" | ".join(cells)) for cells in (head[0][1], first.headings))
        cause = f"its header is {shown}, but that of the first file is {expected}"
        raise Enc2DecError(cause, ALIKE, name, head[0][0])
    return headless
