"""Whether the quotation marks of a TSV file belong to the text or to the format.

Spreadsheets wrap some cells in quotes and double the quotes inside. Corpus tools write text as
it is, and there a sentence that opens with a quote makes a CSV reader swallow the lines after
it. So a file is unquoted only if a spreadsheet could have written all of it. The `csv` module
cannot tell: it accepts stray quotes and does not say which cells were wrapped.
"""

import re
from collections.abc import Set
from dataclasses import dataclass

from enc2dec.corpus.tables.table import NUMBER, Row
from enc2dec.corpus.text.line_notes import note_lines
from enc2dec.corpus.text.lines import TextFile
from enc2dec.errors import Note

Facts = Set[str | tuple[str, int]]
"""What some cell or row is like. Those of a file are the union of those of its parts."""
STRAY = "a quote where no spreadsheet puts one"

_CELL = re.compile(r'(?:"(?P<wrapped>(?:[^"]++|"")*+)"|(?P<bare>[^"\t\n]*+))(?P<end>[\t\n])')


@dataclass(frozen=True)
class _Unquoted:
    """A file as a spreadsheet would read it, with the cells that had quotes and the others."""

    rows: list[Row]
    wrapped: list[str]
    bare: list[str]


def split_cells(file: TextFile, spreadsheet: bool | None = None) -> tuple[list[Row], list[Note]]:
    r"""Each row's first line and its cells. `spreadsheet` is the verdict, if it is in already.

    >>> split_cells(TextFile("a.tsv", ('"Say ""hi"" now"\tDi hola',)))[0]
    [(1, ('Say "hi" now', 'Di hola'))]
    >>> split_cells(TextFile("a.tsv", ('"Run\tCorre', 'now"\tya')))[0]
    [(1, ('"Run', 'Corre')), (2, ('now"', 'ya'))]
    """
    opened = [n for n, line in file.numbered() if line.startswith('"') or '\t"' in line]
    unquoted = _unquote(file) if opened and spreadsheet is not False else None
    if unquoted and (spreadsheet or is_spreadsheet(_facts(unquoted, file))):
        return unquoted.rows, note_lines("unquoted", file.name, opened)
    return _literal(file), note_lines("quotes-kept", file.name, opened)


def facts_of(file: TextFile) -> Facts:
    unquoted = _unquote(file)
    return _facts(unquoted, file) if unquoted else {STRAY}


def is_spreadsheet(facts: Facts) -> bool:
    """Quotes can pair up by accident, so look for a reason why they were written."""
    if STRAY in facts:
        return False
    if "wrapped quote" in facts:
        return True  # prose does not double its quotes
    if "wrapped rows" in facts:
        return False  # whole rows lie between two quotes
    if "wrapped TAB" in facts or "wrapped LF" in facts:
        same_rows = "wrapped LF" not in facts
        return not _is_table(facts, "literal") or (same_rows and _is_table(facts, "unquoted"))
    if "bare text" not in facts:
        return True  # the "quote all text" setting
    # Excel also wraps each cell with a comma, or in some countries a semicolon.
    return "wrapped without CR" not in facts or any(
        facts.isdisjoint({f"wrapped without {mark}", f"bare {mark}"}) for mark in ",;"
    )


def _literal(file: TextFile) -> list[Row]:
    return [(number, tuple(line.split("\t"))) for number, line in file.numbered()]


def _unquote(file: TextFile) -> _Unquoted | None:
    """None if any quote stands where a spreadsheet would not put one."""
    text = "\n".join(file.lines) + "\n"
    rows, wrapped, bare, cells = [], [], [], []
    position, line = 0, file.start
    while position < len(text):
        match = _CELL.match(text, position)
        if match is None:
            return None
        position = match.end()
        if match["wrapped"] is None:
            cells.append(match["bare"])
            bare.append(cells[-1])
        else:
            cells.append(match["wrapped"].replace('""', '"'))
            wrapped.append(cells[-1])
        if match["end"] == "\n":
            rows.append((line, tuple(cells)))
            line += 1 + sum(cell.count("\n") for cell in cells)
            cells = []
    return _Unquoted(rows, wrapped, bare)


def _facts(unquoted: _Unquoted, file: TextFile) -> Facts:
    wrapped, bare = unquoted.wrapped, unquoted.bare
    no_cr = [cell for cell in wrapped if "\r" not in cell]
    found = {
        "wrapped quote": any('"' in cell for cell in wrapped),
        "wrapped rows": any("\t" in cell and "\n" in cell for cell in wrapped),
        "wrapped TAB": any("\t" in cell for cell in wrapped),
        "wrapped LF": any("\n" in cell for cell in wrapped),
        "wrapped without CR": bool(no_cr),
        "bare text": any(cell.strip() and not NUMBER.fullmatch(cell) for cell in bare),
    }
    for mark in ",;":
        found[f"wrapped without {mark}"] = any(mark not in cell for cell in no_cr)
        found[f"bare {mark}"] = any(mark in cell for cell in bare)
    readings = {"unquoted": unquoted.rows, "literal": _literal(file)}
    widths = {
        (reading, len(cells))
        for reading, rows in readings.items()
        for _, cells in rows
        if any(map(str.strip, cells))
    }
    return {*(fact for fact, holds in found.items() if holds), *widths}


def _is_table(facts: Facts, reading: str) -> bool:
    widths = {fact[1] for fact in facts if fact[0] == reading}
    return len(widths) == 1 and widths != {1}
