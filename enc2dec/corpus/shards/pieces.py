"""A shard's place in its file, with the choices that were made for the whole corpus."""

from dataclasses import dataclass, replace
from typing import Any

from enc2dec.corpus.aligned import Alignment
from enc2dec.corpus.formats.json import as_table
from enc2dec.corpus.read import read_corpus
from enc2dec.corpus.shards.dialect import Dialect
from enc2dec.corpus.shards.draft import ALIKE
from enc2dec.corpus.shards.spool import OnDisk
from enc2dec.corpus.shards.text import Span
from enc2dec.corpus.sides import Sides
from enc2dec.corpus.tables.pairing import absent_as_empty, check_cells
from enc2dec.corpus.tables.rows import repeated_header, without_blanks
from enc2dec.corpus.tables.table import Table
from enc2dec.errors import Enc2DecError


@dataclass(frozen=True)
class AlignedLines:
    src: Span
    trg: Span
    alignment: Alignment

    def read(self) -> Sides:
        src, trg = self.src.lines(), self.trg.lines()
        sides = self.alignment.pair(src, trg)
        return replace(sides, notes=(*src.notes, *trg.notes, *sides.notes))


@dataclass(frozen=True)
class Layout:
    """Where the pairs stand among the rows of one file."""

    top: int
    """The line on which the table starts, below any title."""
    headings: tuple[str, ...] | None
    width: int
    columns: tuple[int, int]


class OddWidth(Enc2DecError):
    """Which rows are the odd ones, and what to tell the user, takes the whole file to say."""


@dataclass(frozen=True)
class Rows:
    span: Span
    dialect: Dialect
    layout: Layout

    def read(self) -> Sides:
        name, layout = self.span.file.name, self.layout
        every_row, notes = self.dialect.rows(self.span)
        rows, blank = without_blanks(every_row, name, self.dialect.skipped)
        if self.span.first <= layout.top:
            rows = [row for row in rows if row[0] >= layout.top + bool(layout.headings)]
        if odd := [line for line, cells in rows if len(cells) != layout.width]:
            cause = f"the row does not have the {layout.width} columns of the files before it"
            raise OddWidth(cause, ALIKE, name, odd[0])
        notes += blank + (repeated_header(rows, layout.headings, name) if layout.headings else [])
        src, trg = ([cells[column] for _, cells in rows] for column in layout.columns)
        sides = Sides(src, trg, [line for line, _ in rows], notes)
        check_cells(sides, name)
        return sides


@dataclass(frozen=True)
class Records:
    span: Span
    dialect: Dialect
    headings: tuple[str, str]

    def read(self) -> Sides:
        table = as_table(self.dialect.items(self.span), self.span.file.name)
        return by_heading(table, self.headings)


@dataclass(frozen=True)
class WholeFiles:
    """One file, or two, in a format that has to be read from its start to its end."""

    files: tuple[OnDisk, ...]
    options: dict[str, Any]

    def read(self) -> Sides:
        corpus = read_corpus(*(file.path for file in self.files), **self.options)
        return Sides(corpus.src, corpus.trg, corpus.lines.tolist())


def by_heading(table: Table, headings: tuple[str, str]) -> Sides:
    """Among a few records a key may be missing altogether, or be spelled in another case."""
    cells = {column.heading.casefold(): column.cells for column in table.columns}
    exact = {column.heading: column.cells for column in table.columns}
    missing = [""] * len(table.lines)
    src, trg = (exact.get(key) or cells.get(key.casefold(), missing) for key in headings)
    sides = Sides(src, trg, table.lines)
    check_cells(sides, table.name)
    return absent_as_empty(sides)
