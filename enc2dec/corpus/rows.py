"""From the rows of a table to pairs: find the header, then the two columns."""

from collections.abc import Sequence

from enc2dec.corpus.columns import Choice, choose_columns, is_name
from enc2dec.corpus.labels import ID_HEADINGS, are_labels, matches, may_be_label
from enc2dec.corpus.sides import Sides
from enc2dec.corpus.table import NUMBER, Column, Row
from enc2dec.errors import Enc2DecError, Note, name_lines
from enc2dec.text import quoted

_TURN_OFF = "turn the header option off (--no-header)"


def pair_rows(rows: list[Row], name: str, src: Choice, trg: Choice, header: bool | None) -> Sides:
    """Pair up rows of equal width.

    >>> pair_rows([(1, ("en", "es")), (2, ("sun", "sol"))], "a.tsv", "ES", "en", None).src
    ('sol',)
    """
    notes: list[Note] = []
    if header is None:
        names = [str(choice) for choice in (src, trg) if is_name(choice)]
        header, notes = _detect_header(rows, name, names)
    headings = rows[0][1] if header else ("",) * len(rows[0][1])
    body = rows[1:] if header else rows
    if not body:
        cause = "the corpus is empty: there is a header and nothing else"
        raise Enc2DecError(cause, f"Add pairs below it or, if it is a pair, {_TURN_OFF}.", name)
    if header and (repeats := [line for line, cells in body if cells == headings]):
        message = f"The header appears again on {name_lines(repeats)}, and was read as a pair."
        notes.append(Note(message, "repeated-header", name, repeats))
    columns = [
        Column(index + 1, heading, tuple(cells[index] for _, cells in body))
        for index, heading in enumerate(headings)
    ]
    source, target, guesses = choose_columns(columns, name, src, trg)
    return Sides(source.cells, target.cells, [line for line, _ in body], notes + guesses)


def _detect_header(rows: list[Row], name: str, names: list[str]) -> tuple[bool, list[Note]]:
    """In doubt the first row is a pair: one odd pair does less harm than a lost one."""
    line, first = rows[0]
    shown = quoted("\t".join(first))
    if _is_header(rows[:100], names):
        message = f"Line {line} ({shown}) was taken as a header. If it is a pair, {_TURN_OFF}."
        return True, [Note(message, "header", name, [line])]
    _refuse_title(rows[:100], name, names)
    if len(rows) > 1 and len(first) == 2 and are_labels(rows[1][1]):
        message = f"Line {rows[1][0]} looks like a header, but is not first and was read as a pair."
        return False, [Note(message, "possible-header", name, [rows[1][0]])]
    if any(map(may_be_label, first)):
        message = (
            f"Line {line} ({shown}) was read as a pair. "
            "If it is a header, turn the header option on (--header)."
        )
        return False, [Note(message, "possible-header", name, [line])]
    return False, []


def _is_header(rows: Sequence[Row], names: list[str]) -> bool:
    first, below = rows[0][1], [cells for _, cells in rows[1:]]
    if names and all(any(matches(cell, name) for cell in first) for name in names):
        return True
    if not below:
        return are_labels(first)
    # A column of language codes has "en" in its first row too, but then again under it.
    unique = [cell for cell, under in zip(first, below[0], strict=True) if cell != under]
    if are_labels(first if len(first) == 2 else unique):
        return True
    return any(
        cell.strip().casefold() in ID_HEADINGS and all(NUMBER.fullmatch(row[i]) for row in below)
        for i, cell in enumerate(first)
    )


def _refuse_title(rows: Sequence[Row], name: str, names: list[str]) -> None:
    """A spreadsheet pads a title with TABs, so it would pass for a pair, and the header too."""
    for index, (line, cells) in enumerate(rows):
        if sum(bool(cell.strip()) for cell in cells) > 1:
            if index and _is_header(rows[index:], names):
                cause = f"this looks like a title above the header on line {line}"
                remedy = f"Delete the lines above the header or, if all are pairs, {_TURN_OFF}."
                raise Enc2DecError(cause, remedy, name, rows[0][0])
            return
