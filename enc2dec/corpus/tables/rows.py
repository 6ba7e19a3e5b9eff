"""From the rows of a TSV, a CSV or a sheet to a table: skip blanks and title, find the header."""

from array import array
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from operator import itemgetter

from enc2dec.corpus import limits
from enc2dec.corpus.options import Options
from enc2dec.corpus.question import name_option
from enc2dec.corpus.tables.header import LOOKED_AT, TURN_OFF, count_title, detect_header
from enc2dec.corpus.tables.table import Column, Row, Table
from enc2dec.corpus.text.line_notes import note_lines
from enc2dec.errors import Enc2DecError, Note, name_lines
from enc2dec.text import counted, quoted


def tabulate(
    every_row: Sequence[Row],
    name: str,
    options: Options,
    notes: Sequence[Note] = (),
    separator: str = "\t",
) -> Table:
    """Every cell stays the text it was: nothing is trimmed or turned into a number.

    >>> table = tabulate([(1, ("en", "es")), (2, ("007", "1.50"))], "a.tsv", Options())
    >>> table.columns[1].heading, table.columns[1].cells, table.lines
    ('es', ('1.50',), [2])
    """
    rows, skipped = without_blanks_and_title(every_row, name, options)
    if len({len(cells) for _, cells in rows}) > 1:
        check_widths(rows, name, separator)
    header, guessed = options.header, list[Note]()
    if header is None:
        header, guessed = detect_header(rows[:LOOKED_AT], name, options)
    headings = rows[0][1] if header else ("",) * len(rows[0][1])
    limits.check_table(len(rows), len(headings), name)
    body = rows[1:] if header else rows
    if not body:
        cause = "the corpus is empty: there is a header and nothing else"
        raise Enc2DecError(cause, f"Add pairs below it or, if it is a pair, {TURN_OFF}.", name)
    guessed += repeated_header(body, headings, name) if header else []
    cells = list(map(itemgetter(1), body))
    columns = [
        Column(index + 1, heading.strip(), tuple(map(itemgetter(index), cells)))
        for index, heading in enumerate(headings)
    ]
    return Table(name, columns, list(map(itemgetter(0), body)), (*notes, *skipped, *guessed))


def repeated_header(body: Iterable[Row], headings: tuple[str, ...], name: str) -> list[Note]:
    return note_lines("repeated-header", name, [line for line, cells in body if cells == headings])


def without_blanks(
    every_row: Sequence[Row], name: str, skipped: int
) -> tuple[list[Row], list[Note]]:
    rows, blank = [], []
    for row in every_row[bisect_right(every_row, skipped, key=itemgetter(0)) :]:
        if any(map(str.strip, row[1])):
            rows.append(row)
        else:
            blank.append(row[0])
    return rows, note_lines("blank-rows", name, blank)


def without_blanks_and_title(
    every_row: Sequence[Row], name: str, options: Options
) -> tuple[list[Row], list[Note]]:
    rows, notes = without_blanks(every_row, name, options.skip_rows or 0)
    if not rows:
        raise empty(name)
    guess = options.skip_rows is None and options.header is not False
    if guess and (count := count_title(rows[:LOOKED_AT], options)):
        title = [line for line, _ in rows[:count]]
        message = (
            f"Skipped {name_lines(title)} as a title ({quoted(' '.join(rows[0][1]).strip())}). "
            f"To choose, set {name_option('skip_rows')}."
        )
        notes.append(Note(message, "title", name, title))
        del rows[:count]
    return rows, notes


def empty(name: str) -> Enc2DecError:
    return Enc2DecError("the corpus is empty", "Give a file with at least one pair.", name)


def check_widths(rows: Iterable[Row], name: str, separator: str) -> None:
    """A row with a separator too many or too few has no safe reading: any cell may have moved."""
    firsts: dict[int, Row] = {}
    lines: defaultdict[int, array[int]] = defaultdict(lambda: array("q"))
    for row in rows:
        firsts.setdefault(len(row[1]), row)
        lines[len(row[1])].append(row[0])
    if len(lines) < 2:
        return
    usual = max(lines, key=lambda width: (width > 1, len(lines[width])))
    odd = sorted(line for width in lines.keys() - {usual} for line in lines[width])
    line, cells = next(row for width, row in firsts.items() if width != usual)
    shown, mark = quoted(separator.join(cells)), "TAB" if separator == "\t" else quoted(separator)
    cause = f"the row has {counted(len(cells), 'column')} where others have {usual}: {shown}"
    remedy = f"Remove the extra {mark}" if len(cells) > usual else f"Add the missing {mark}"
    if len(cells) > usual and separator in ",;":
        remedy += ", put its cell in quotes"
    remedy += ", or delete the line."
    if others := odd[1:]:
        remedy += f" See also {name_lines(others)}."
    if line < lines[usual][0]:
        remedy += f" If it is a title, set {name_option('skip_rows')}."
    if len(odd) > 1 and 5 * len(odd) > len(odd) + len(lines[usual]):
        remedy += " If this is no table, set the file_format option (--file-format text)."
    raise Enc2DecError(cause, remedy, name, line)
