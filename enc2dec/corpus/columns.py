"""Which column is the source and which the target."""

from typing import SupportsIndex

from enc2dec.corpus.labels import matches, meaning
from enc2dec.corpus.languages import LANGUAGES
from enc2dec.corpus.table import Column
from enc2dec.errors import Enc2DecError, Note
from enc2dec.text import counted, quoted

Choice = str | int | None
"""A column's heading, language or number from 1. None leaves the choice to the reader."""

_OPTIONS = "the src and trg options (--src, --trg)"
_LISTED = 12
_NOTICE = 16  # sentences do not all share this many first characters by chance


def is_name(choice: Choice) -> bool:
    """
    >>> is_name("en"), is_name("2"), is_name(2), is_name(None)
    (True, False, False, False)
    """
    return isinstance(choice, str) and not (choice.strip().isdecimal() and len(choice) < 10)


def choose_columns(
    columns: list[Column], name: str, src: Choice, trg: Choice
) -> tuple[Column, Column, list[Note]]:
    """The columns asked for or, failing that, the only two that make sense."""
    source = None if src is None else _find(columns, name, src)
    target = None if trg is None else _find(columns, name, trg)
    if source and target:
        if source is target:
            raise _ask(f"source and target are both {source}", columns, name)
        return source, target, []

    given = source or target
    free = [column for column in columns if column is not given]
    if len(free) > 1:
        free = [column for column in _obvious(columns) if column is not given]
    if len(free) != (1 if given else 2):
        cause = f"it is not clear which two of the {len(columns)} columns are the pair"
        raise _ask(cause, columns, name)
    source, target = source or free[0], target or free[-1]

    notes = []
    if len(columns) > 2 or (not given and source.number > target.number):
        message = f"The source is {source} and the target is {target}"
        if len(columns) > 2:
            message += f", leaving out {counted(len(columns) - 2, 'other column')}"
        notes.append(Note(f"{message}. To choose, set {_OPTIONS}.", "columns", name))
    for column in (source, target):
        if column.is_numeric:
            message = f"There is no text in {column}: check that it is a side of the pair."
            notes.append(Note(message, "no-text", name))
    return source, target, notes


def _find(columns: list[Column], name: str, choice: str | int) -> Column:
    if isinstance(choice, bool) or not isinstance(choice, str | SupportsIndex):
        raise _ask(f"{quoted(choice)} is not a column name or number", columns, name)
    if not is_name(choice):
        if not 1 <= int(choice) <= len(columns):
            cause = f"there is no column {choice}: they are numbered from 1 to {len(columns)}"
            raise _ask(cause, columns, name)
        return columns[int(choice) - 1]
    wanted = str(choice)
    headed = [column for column in columns if column.heading]
    found = (
        [column for column in headed if column.heading == wanted]
        or [column for column in headed if column.heading.casefold() == wanted.casefold()]
        or [column for column in headed if matches(column.heading, wanted)]
    )
    if len(found) == 1:
        return found[0]
    cause = f"{'more than one' if found else 'no'} column is named {quoted(wanted)}"
    raise _ask(cause if headed else f"{cause}, as no header was read", columns, name)


def _obvious(columns: list[Column]) -> list[Column]:
    """The candidates for the pair, source first. Any number but two means that it is unclear."""
    sources = [column for column in columns if meaning(column.heading) == "source"]
    targets = [column for column in columns if meaning(column.heading) == "target"]
    if len(sources) == len(targets) == 1:
        return sources + targets
    if len(columns) == 2:
        return columns
    texts = [column for column in columns if not column.is_numeric and not _is_id(column)]
    languages = [column for column in texts if meaning(column.heading) in LANGUAGES]
    if len(languages) >= 2:
        return languages
    # Only after the first two: a source may have a constant prefix too, "translate to German:".
    return texts[:2] + [column for column in texts[2:] if not _is_attribution(column)]


def _is_id(column: Column) -> bool:
    """Keys such as "doc7-12". The heading alone proves nothing: "id" also means Indonesian."""
    return column.heading.strip().casefold() == "id" and all(
        " " not in cell and any(map(str.isdigit, cell)) for cell in column.cells
    )


def _is_attribution(column: Column) -> bool:
    """Tatoeba's credit, or any other notice that begins the same way on every row."""
    openings = {cell[:_NOTICE] for cell in column.cells}
    opening = openings.pop()
    repeated = len(opening) == _NOTICE and len(column.cells) > 1
    return not openings and (repeated or opening.startswith("CC-BY"))


def _ask(cause: str, columns: list[Column], name: str) -> Enc2DecError:
    previews = [f"{column}: {quoted(column.cells[0], 30)}" for column in columns[:_LISTED]]
    if len(columns) > _LISTED:
        previews.append(f"and {len(columns) - _LISTED:,} more")
    remedy = f"Set {_OPTIONS} to two of these, by number or name: {'; '.join(previews)}."
    return Enc2DecError(cause, remedy, name)
