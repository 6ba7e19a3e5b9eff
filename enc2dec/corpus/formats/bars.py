"""The "source ||| target" lines of fast_align and Moses."""

import re

from enc2dec.corpus.options import Options
from enc2dec.corpus.tables.rows import tabulate
from enc2dec.corpus.tables.table import Row, Table
from enc2dec.corpus.text.document import Document
from enc2dec.corpus.text.lines import TextFile

SEPARATOR = " ||| "
_BARS = re.compile(r" ?\|\|\| ?")


def recognise(document: Document) -> bool:
    return 2 * sum("|||" in line for line in document.head) >= len(document.head) > 0


def read(document: Document, options: Options) -> Table:
    return tabulate(split_rows(document.lines), document.name, options, separator=SEPARATOR)


def split_rows(file: TextFile) -> list[Row]:
    """One space on each side of the bars belongs to them; any other belongs to the text."""
    return [(number, tuple(_BARS.split(line))) for number, line in file.numbered()]
