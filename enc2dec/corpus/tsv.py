"""One file with a pair on each line and a TAB between the columns."""

from collections import Counter
from dataclasses import replace

from enc2dec.corpus.columns import Choice
from enc2dec.corpus.foreign import EXPORT, markup_of, separator_of
from enc2dec.corpus.lines import TextFile
from enc2dec.corpus.quoting import split_cells
from enc2dec.corpus.rows import pair_rows
from enc2dec.corpus.sides import Sides
from enc2dec.corpus.table import Row
from enc2dec.errors import Enc2DecError, Note, name_lines
from enc2dec.text import counted, quoted


def parse_tsv(file: TextFile, src: Choice, trg: Choice, header: bool | None = None) -> Sides:
    r"""Every cell stays the text it was: nothing is trimmed or turned into a number.

    >>> parse_tsv(TextFile("a.tsv", ("zero\tnull", "007\t1.50")), None, None).trg
    ('null', '1.50')
    """
    if kind := markup_of(file.lines):
        raise Enc2DecError(f"this is {kind}, not tab-separated text", EXPORT, file.name)
    every_row, notes = split_cells(file)
    rows, blank = [], []
    for row in every_row:
        if any(map(str.strip, row[1])):
            rows.append(row)
        else:
            blank.append(row[0])
    if not rows:
        remedy = "Give one pair a line, with a TAB between source and target."
        raise Enc2DecError("the corpus is empty", remedy, file.name)
    if blank:
        message = f"Skipped {counted(len(blank), 'blank row')} ({name_lines(blank)})."
        notes.append(Note(message, "blank-rows", file.name, blank))
    _check_widths(rows, file)
    sides = pair_rows(rows, file.name, src, trg, header)
    return replace(sides, notes=(*file.notes, *notes, *sides.notes))


def _check_widths(rows: list[Row], file: TextFile) -> None:
    """A row with a TAB too many or too few has no safe reading: any cell may have moved."""
    widths = Counter(len(cells) for _, cells in rows)
    if 2 * widths.pop(1, 0) > len(rows):
        raise _one_column(file)
    usual = widths.most_common(1)[0][0]
    odd = [row for row in rows if len(row[1]) != usual]
    if not odd:
        return
    line, cells = odd[0]
    shown = quoted("\t".join(cells))
    cause = f"the row has {counted(len(cells), 'column')} where others have {usual}: {shown}"
    remedy = "Remove the extra TAB" if len(cells) > usual else "Add the missing TAB"
    others = [number for number, _ in odd[1:]]
    remedy += ", or delete the line." + (f" See also {name_lines(others)}." if others else "")
    raise Enc2DecError(cause, remedy, file.name, line)


def _one_column(file: TextFile) -> Enc2DecError:
    cause = "there is only one column, as most lines have no TAB"
    if separator := separator_of(file.lines):
        cause += f"; the columns seem to be separated by {separator}"
        remedy = "Save it as tab-separated text, or give a second file if this is only one side."
    else:
        remedy = "Put a TAB between source and target, or give the other side as a second file."
    return Enc2DecError(cause, remedy, file.name)
