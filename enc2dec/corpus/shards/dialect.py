"""How the lines of a file become rows or records: decided once, from its head, by its format."""

import re
from dataclasses import dataclass, replace

from enc2dec.corpus.formats import FORMATS, bars, csv, format_of, json, text
from enc2dec.corpus.formats.json_values import Item, opens_array, values_in
from enc2dec.corpus.options import Options
from enc2dec.corpus.shards.cutting import OpenQuote, Unfinished, open_json
from enc2dec.corpus.shards.spool import unstreamable
from enc2dec.corpus.shards.text import Span
from enc2dec.corpus.tables.pairing import numbered
from enc2dec.corpus.tables.quoting import split_cells
from enc2dec.corpus.tables.table import Row
from enc2dec.corpus.text.document import Document
from enc2dec.errors import Note


@dataclass(frozen=True)
class Dialect:
    kind: str
    """One of FORMATS, or "lists" for JSON Lines whose records are rows."""
    options: Options
    separator: str = "\t"
    spaced: bool = False
    spreadsheet: bool = False
    """Whether a TSV file's quotes are to be removed, which only all of it can tell."""

    @staticmethod
    def of(head: Document, options: Options) -> tuple["Dialect", list[Note]]:
        kind = format_of(head, options)
        refuse_fence(head)
        if kind == "csv":
            separator, spaced, notes = csv.find_separator(head, options)
            return Dialect(kind, options, separator, spaced), notes
        if kind == "text":
            doubts = text.check_doubts(head, options)
            return Dialect(kind, replace(options, header=bool(options.header))), doubts
        if kind == "json":
            return Dialect(_kind_of_json(head), options, ","), []
        if not FORMATS[kind].by_line:
            raise unstreamable(f"this is {FORMATS[kind].title}", head.name)
        return Dialect(kind, options, bars.SEPARATOR if kind == "bars" else "\t"), []

    @property
    def guesses_quoting(self) -> bool:
        return self.kind == "tsv" and self.options.quoting is None

    @property
    def skipped(self) -> int:
        return self.options.skip_rows or 0

    @property
    def unfinished(self) -> Unfinished | None:
        if self.kind in ("json", "lists"):
            return open_json
        quoted = self.kind in ("csv", "tsv") and self.options.quoting is not False
        return OpenQuote(self.separator, self.spaced) if quoted else None

    def rows(self, span: Span) -> tuple[list[Row], list[Note]]:
        if self.kind == "lists":
            return json.as_rows(self.items(span)), []
        file, notes = span.lines(), list[Note]()
        if self.kind == "text":
            rows, notes = text.split_rows(file)
        elif self.kind == "bars":
            rows = bars.split_rows(file)
        elif self.kind == "csv":
            rows = csv.split_below_sep_line(file, self.separator, self.options, self.spaced)
        elif self.guesses_quoting:
            rows, notes = split_cells(file, self.spreadsheet)
        else:
            rows = csv.split_rows(file, self.separator, self.options)
        return rows, [*file.notes, *notes]

    def items(self, span: Span) -> list[Item]:
        content, name = span.text(), span.file.name
        items = list(values_in(content, name, first=span.first))
        if numbered([line for line, _ in items], name)[1]:
            raise unstreamable("some of its records share a line", name)
        if self.kind == "lists" and not all(isinstance(value, list) for _, value in items):
            raise unstreamable("only some of its records are lists", name)
        json.refuse_half_characters(items, content, name)
        return items


def refuse_fence(head: Document) -> None:
    if head.file.data.startswith(b"```"):
        raise unstreamable("it stands between ``` lines", head.name)


def _kind_of_json(head: Document) -> str:
    start = head.text.lstrip()
    lines = [line.encode() for line in re.split(r"\n\s*", start.rstrip(), maxsplit=2)[:2]]
    if len(lines) < 2 or opens_array(start, 0) or open_json(lines[0]):
        raise unstreamable("this is JSON, but not with a record on each line", head.name)
    return "lists" if start.startswith("[") else "json"
