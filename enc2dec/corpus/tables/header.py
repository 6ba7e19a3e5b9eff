"""Finding the top of a table: any title, and the row of headings."""

import re
from collections.abc import Sequence

from enc2dec.corpus.options import Options, is_name
from enc2dec.corpus.tables.labels import ID_HEADINGS, are_codes, are_labels, matches, may_be_label
from enc2dec.corpus.tables.table import NUMBER, Row
from enc2dec.errors import Note
from enc2dec.text import quoted

TURN_OFF = "turn the header option off (--no-header)"
LOOKED_AT = 100
_MAX_TITLE = 12
_NAME = re.compile(r"\s*\w{1,30}( \w{1,30})?\s*")


def count_title(rows: Sequence[Row], options: Options) -> int:
    """How many of these rows, none of them blank, stand above the table.

    >>> count_title([(1, ("Words", "")), (2, ("en", "es")), (3, ("sun", "sol"))], Options())
    1
    """
    filled = [sum(bool(cell.strip()) for cell in cells) for _, cells in rows]
    for index in range(min(_MAX_TITLE, len(rows) - 1) + 1):
        narrow = all(count < filled[index] for count in filled[:index])
        labelled = all(cells[0].rstrip().endswith(":") for _, cells in rows[:index])
        comments = all(len(cells) == 1 and cells[0][0] == "#" for _, cells in rows[:index])
        above_line, above = rows[index - 1]
        apart = rows[index][0] > above_line + 1 + sum(cell.count("\n") for cell in above)
        if (narrow or labelled or apart) and filled[index] > 1:
            # Below full rows only a sure header counts, or any blank row would end a title.
            if _is_header(rows[index:], options) if narrow else are_labels(rows[index][1]):
                return index
            lone = apart and set(filled[:index]) == {1}
            if index and narrow and (options.header or comments or lone):
                return index
    return 0


def detect_header(rows: Sequence[Row], name: str, options: Options) -> tuple[bool, list[Note]]:
    """In doubt the first row is a pair: one odd pair does less harm than a lost one."""
    line, first = rows[0]
    shown = quoted(" | ".join(first))
    if _is_header(rows, options):
        message = f"Line {line} ({shown}) was taken as a header. If it is a pair, {TURN_OFF}."
        return True, [Note(message, "header", name, [line])]
    for below, cells in rows[1:_MAX_TITLE] if len(first) == 2 else ():
        if are_labels(cells):
            message = (
                f"Line {below} looks like a header, but is not first and was read as a pair. "
                f"To start there, set the skip_rows option (--skip-rows {below - 1})."
            )
            return False, [Note(message, "possible-header", name, [below])]
    if any(map(may_be_label, first)) or (all(map(_NAME.fullmatch, first)) and _are_wordy(rows[1:])):
        message = (
            f"Line {line} ({shown}) was read as a pair. "
            "If it is a header, turn the header option on (--header)."
        )
        return False, [Note(message, "possible-header", name, [line])]
    return False, []


def _is_header(rows: Sequence[Row], options: Options) -> bool:
    first = rows[0][1]
    below = [cells for _, cells in rows[1:] if len(cells) == len(first)]
    names = [str(choice) for choice in (options.src, options.trg) if is_name(choice)]
    if names and all(any(matches(cell, name) for cell in first) for name in names):
        return True
    if not below:
        return are_labels(first)
    # A column of language codes has "en" in its first row too, but then again under it.
    unique = [cell for cell, under in zip(first, below[0], strict=True) if cell != under]
    if are_labels(first if len(first) == 2 else unique):
        return True
    if _are_wordy(rows[1:]) and are_codes(first):
        return True
    return any(
        _heads_numbers(cell, len(below), len(first)) and all(NUMBER.fullmatch(r[i]) for r in below)
        for i, cell in enumerate(first)
    )


def _are_wordy(rows: Sequence[Row]) -> bool:
    """Above sentences a row of single words stands out, as it does not in a word list."""
    wordy = sum(any(cell.count(" ") >= 2 for cell in cells) for _, cells in rows)
    return len(rows) >= 3 and wordy > 0.8 * len(rows)


def _heads_numbers(cell: str, rows: int, width: int) -> bool:
    """In two columns the numbers may be a side, and a first score may be missing."""
    name = cell.strip().casefold()
    if name in ID_HEADINGS:
        return True
    return width > 2 and rows >= 2 and name.isidentifier() and name not in ("nan", "na", "null")
