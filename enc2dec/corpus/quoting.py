"""Whether the quotation marks of a TSV file belong to the text or to the format.

Spreadsheets wrap some cells in quotes and double the quotes inside. Corpus tools write text as
it is, and there a sentence that opens with a quote makes a CSV reader swallow the lines after
it. So a file is unquoted only if a spreadsheet could have written all of it. The `csv` module
cannot tell: it accepts stray quotes and does not say which cells were wrapped.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from enc2dec.corpus.lines import TextFile
from enc2dec.corpus.table import NUMBER, Row
from enc2dec.errors import Note, name_lines

_CELL = re.compile(r'(?:"(?P<wrapped>(?:[^"]++|"")*+)"|(?P<bare>[^"\t\n]*+))(?P<end>[\t\n])')


@dataclass(frozen=True)
class _Unquoted:
    """A file as a spreadsheet would read it, with the cells that had quotes and the others."""

    rows: list[Row]
    wrapped: list[str]
    bare: list[str]


def split_cells(file: TextFile) -> tuple[list[Row], list[Note]]:
    r"""Each row's first line and its cells.

    >>> split_cells(TextFile("a.tsv", ('"Say ""hi"" now"\tDi hola',)))[0]
    [(1, ('Say "hi" now', 'Di hola'))]
    >>> split_cells(TextFile("a.tsv", ('"Run\tCorre', 'now"\tya')))[0]
    [(1, ('"Run', 'Corre')), (2, ('now"', 'ya'))]
    """
    literal = [(number, tuple(line.split("\t"))) for number, line in enumerate(file.lines, 1)]
    opened = [n for n, line in enumerate(file.lines, 1) if line.startswith('"') or '\t"' in line]
    if not opened:
        return literal, []
    unquoted = _unquote(file.lines)
    if unquoted and _is_spreadsheet(unquoted, literal):
        message = f"Cells quoted as a spreadsheet does it were unquoted ({name_lines(opened)}). "
        message += "To keep the quotes, turn the quoting option off (--no-quoting)."
        return unquoted.rows, [Note(message, "unquoted", file.name, opened)]
    message = (
        f"Quotation marks that open a cell were kept as text ({name_lines(opened)}): "
        "the file is not quoted as a spreadsheet does it. To remove them, turn the quoting "
        "option on (--quoting)."
    )
    return literal, [Note(message, "quotes-kept", file.name, opened)]


def _unquote(lines: Sequence[str]) -> _Unquoted | None:
    """None if any quote stands where a spreadsheet would not put one."""
    text = "\n".join(lines) + "\n"
    rows, wrapped, bare, cells = [], [], [], []
    position, line = 0, 1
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


def _is_spreadsheet(file: _Unquoted, literal: list[Row]) -> bool:
    """Quotes can pair up by accident, so look for a reason why they were written."""
    if any('"' in cell for cell in file.wrapped):
        return True  # prose does not double its quotes
    if any("\t" in cell and "\n" in cell for cell in file.wrapped):
        return False  # whole rows lie between two quotes
    if any("\t" in cell or "\n" in cell for cell in file.wrapped):
        same_rows = len(file.rows) == len(literal)
        return not _is_table(literal) or (same_rows and _is_table(file.rows))
    if all(not cell.strip() or NUMBER.fullmatch(cell) for cell in file.bare):
        return True  # the "quote all text" setting
    # Excel also wraps each cell with a comma, or in some countries a semicolon.
    return any(
        all(mark in cell or "\r" in cell for cell in file.wrapped)
        and not any(mark in cell for cell in file.bare)
        for mark in ",;"
    ) or all("\r" in cell for cell in file.wrapped)


def _is_table(rows: list[Row]) -> bool:
    widths = {len(cells) for _, cells in rows if any(map(str.strip, cells))}
    return len(widths) == 1 and widths != {1}
