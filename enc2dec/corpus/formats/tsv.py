"""A pair on each line, with a TAB between the columns."""

from enc2dec.corpus.formats import csv
from enc2dec.corpus.options import Options
from enc2dec.corpus.tables.quoting import split_cells
from enc2dec.corpus.tables.rows import tabulate
from enc2dec.corpus.tables.separators import Trial, best_trial
from enc2dec.corpus.tables.table import Table
from enc2dec.corpus.text.document import Document


def recognise(document: Document) -> bool:
    head = document.head
    if head and csv.SEP_LINE.fullmatch(head[0]):
        return False
    # A title, or cells that span lines, may leave few lines with a TAB.
    trial = Trial.of(head, "\t")
    tabbed = 2 * sum("\t" in line for line in head) >= len(head) or trial.parted >= 0.5
    return bool(head) and (trial.labelled or (tabbed and not best_trial(head).has_headings))


def read(document: Document, options: Options) -> Table:
    """Quotes are text unless a spreadsheet wrote them: see tables/quoting.py."""
    if options.quoting is None:
        rows, notes = split_cells(document.lines)
    else:
        rows, notes = csv.split_rows(document.lines, "\t", options), []
    return tabulate(rows, document.name, options, notes)
