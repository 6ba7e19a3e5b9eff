"""Cells parted by commas, semicolons or another character, and quoted as a spreadsheet does it."""

import csv
import re

from enc2dec.corpus import limits
from enc2dec.corpus.options import Options
from enc2dec.corpus.question import name_option
from enc2dec.corpus.tables.rows import tabulate
from enc2dec.corpus.tables.separators import SEPARATORS, Trial, best_trial
from enc2dec.corpus.tables.table import Row, Table
from enc2dec.corpus.text.document import Document
from enc2dec.corpus.text.lines import TextFile
from enc2dec.errors import Enc2DecError, Note
from enc2dec.text import quoted

SEP_LINE = re.compile(r'"?sep=([^"\r])"?[\t ,;]*', re.IGNORECASE)

csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_LINE_LENGTH))


def recognise(document: Document) -> bool:
    if document.head and SEP_LINE.fullmatch(document.head[0]):
        return True
    best = best_trial(document.head)
    named = re.search(r"\.csv(\.\w+)?$", document.name, re.IGNORECASE)
    return best.has_headings or best.tight >= 0.7 or (bool(named) and best.even >= 0.7)


def separator_named(options: Options) -> str:
    name = options.separator or ""
    separator = {"tab": "\t", "\\t": "\t", **SEPARATORS}.get(name.lower(), name)
    if len(separator) != 1 or separator in '"\r\n':
        raise options.refuse("separator", "Give one character, or tab, comma, semicolon or bar.")
    return separator


def read(document: Document, options: Options) -> Table:
    separator, spaced, notes = find_separator(document, options)
    rows = split_below_sep_line(document.lines, separator, options, spaced)
    return tabulate(rows, document.name, options, notes, separator)


def find_separator(document: Document, options: Options) -> tuple[str, bool, list[Note]]:
    """Also whether a space follows it."""
    file, notes = document.lines, []
    if told := _sep_line(file):
        notes.append(Note("Line 1 only names the separator.", "sep-line", file.name, [1]))
    if options.separator is not None:
        separator = separator_named(options)
    elif told:
        separator = told[1]
    else:
        separator = best_trial(document.head).separator
        message = f"Read as a table with {quoted(separator)} between its columns."
        message += f" To choose, set {name_option('separator')}."
        notes.append(Note(message, "separator", file.name))
    spaced = Trial.of(document.head, separator).spaced and separator != " "
    if spaced:
        message = f"Every {quoted(separator)} has a space after it, which was left out."
        notes.append(Note(message, "spaced", file.name))
    return separator, spaced, notes


def split_below_sep_line(
    file: TextFile, separator: str, options: Options, spaced: bool
) -> list[Row]:
    below = TextFile(file.name, file.lines[1:], start=2) if _sep_line(file) else file
    return split_rows(below, separator, options, spaced)


def _sep_line(file: TextFile) -> re.Match[str] | None:
    return SEP_LINE.fullmatch(file.lines[0]) if file.lines and file.start == 1 else None


def split_rows(file: TextFile, separator: str, options: Options, spaced: bool = False) -> list[Row]:
    """Strictly, or a quote that is never closed would swallow the lines after it."""
    skipped = max(0, (options.skip_rows or 0) + 1 - file.start)
    if options.quoting is False:
        return [(n, tuple(line.split(separator))) for n, line in file.numbered()]
    # The csv module ends a row at a stray CR. No decoded text holds a lone surrogate.
    lines = (line.replace("\r", "\ud800") + "\n" for line in file.lines[skipped:])
    reader = csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=spaced)
    rows, line = [], file.start + skipped
    try:
        for cells in reader:
            rows.append((line, tuple(cells)))
            line = file.start + skipped + reader.line_num
    except csv.Error:
        cause = "a quotation mark opens a cell here, but none closes it at the end of the cell"
        remedy = "Repair it or, if quotes are text, turn the quoting option off (--no-quoting)."
        if '\\"' in file.lines[line - file.start]:
            cause = "a quotation mark in a cell is escaped by a backslash, as Spark writes it"
            remedy = "Export it with such marks doubled (in Spark, escape='\"'), or as Parquet."
        raise Enc2DecError(cause, remedy, file.name, line) from None
    if any("\r" in text for text in file.lines):
        return [(n, tuple(cell.replace("\ud800", "\r") for cell in cells)) for n, cells in rows]
    return rows
