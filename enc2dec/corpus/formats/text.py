"""One text with a sentence on each line, for monolingual work."""

import re
from dataclasses import replace

from enc2dec.corpus.options import Options
from enc2dec.corpus.question import PREVIEWED, Answer, ask
from enc2dec.corpus.tables.labels import is_sure_label
from enc2dec.corpus.tables.rows import tabulate
from enc2dec.corpus.tables.separators import best_trial
from enc2dec.corpus.tables.table import Row, Table
from enc2dec.corpus.text.document import Document
from enc2dec.corpus.text.line_notes import note_lines
from enc2dec.corpus.text.lines import TextFile
from enc2dec.errors import Note
from enc2dec.text import quoted


def recognise(document: Document) -> bool:
    return True


def read(document: Document, options: Options) -> Table:
    doubts = check_doubts(document, options)
    rows, notes = split_rows(document.lines)
    options = replace(options, header=bool(options.header))
    return tabulate(rows, document.name, options, notes + doubts)


def split_rows(file: TextFile) -> tuple[list[Row], list[Note]]:
    rows: list[Row] = [(number, (line,)) for number, line in file.numbered()]
    tabbed = [number for number, line in file.numbered() if "\t" in line.strip()]
    return rows, note_lines("stray-tab", file.name, tabbed)


def check_doubts(document: Document, options: Options) -> list[Note]:
    """Ask if it may be a table after all, and note a first line that may be a heading."""
    best = best_trial(document.head)
    doubtful = best.even >= 0.9 and (best.separator != "," or _may_be_pairs(document.head))
    if options.file_format is None and doubtful and len(document.head) >= 3:
        head, separator = tuple(document.head[:PREVIEWED]), best.separator
        parted = tuple(re.sub(f"{re.escape(separator)} *", "  │  ", line) for line in head)
        cause = f"{quoted(separator)} may part the columns of a table, or be part of the text"
        answers = [Answer("csv", "csv", parted), Answer("text", "text", head)]
        raise ask(cause, "file_format", answers, document.name)
    if options.header is None and document.head and is_sure_label(document.head[0]):
        message = "If the first line is a heading, turn the header option on (--header)."
        return [Note(message, "possible-header", document.name)]
    return []


def _may_be_pairs(head: list[str]) -> bool:
    """Words or whole sentences on each side of a comma and a space, rather than clauses.

    >>> _may_be_pairs(["sun, sol", "sea, mar", "Go home., Vete a casa."])
    True
    """
    halves = sum(line.count(" ") < 4 or bool(re.search(r"[.!?] ?, ", line)) for line in head)
    return 2 * halves > len(head)
