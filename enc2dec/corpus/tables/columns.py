"""Which column is the source and which the target."""

import re
from collections.abc import Sequence
from itertools import islice
from typing import SupportsIndex

from enc2dec.corpus.options import Choice, is_name
from enc2dec.corpus.question import PREVIEWED, Answer, Unclear, ask
from enc2dec.corpus.tables.labels import matches, plain_role
from enc2dec.corpus.tables.languages import LANGUAGES
from enc2dec.corpus.tables.table import Column
from enc2dec.errors import Note
from enc2dec.text import counted, quoted

_OPTIONS = "the src and trg options (--src, --trg)"
_NOTICE = 16  # sentences do not all share this many first characters by chance
_KEY = re.compile(r"(?=.*\d)[!-~]+")
_ABOUT_THE_PAIR = re.compile(
    r"(.*[\s_.-])?(attribution|licen[cs]e|credit|author|url|comment|note|remark|domain|split|date|"
    r"category|score|status|lang|language)s?",
    re.IGNORECASE,
)


def choose_columns(
    columns: Sequence[Column], name: str, src: Choice, trg: Choice
) -> tuple[Column, Column, list[Note]]:
    """The columns asked for or, failing that, the only two that make sense."""
    source = None if src is None else find_column(columns, name, src)
    target = None if trg is None else find_column(columns, name, trg)
    if source and target:
        if source is target:
            raise _ask(f"source and target are both {source}", columns, name)
        return source, target, []

    given = source or target
    free = [column for column in columns if column is not given]
    role = "target" if source else "source"
    if given and len(named := [column for column in free if role in column.meanings]) == 1:
        languages = [column for column in free if _is_language(column)]
        free = named if not languages or named[0] in languages else free
    if len(free) > 1:
        free = [column for column in _obvious(columns) if column is not given]
    if len(free) != (1 if given else 2):
        cause = f"it is not clear which two of the {len(columns)} columns are the pair"
        raise _ask(cause, columns, name)
    source, target = source or free[0], target or free[-1]

    notes = []
    # Keys have no order to go by, and named columns are often in that of the alphabet.
    undirected = source.heading and "source" not in source.meanings
    if len(columns) > 2 or (not given and (undirected or source.number > target.number)):
        message = f"The source is {source} and the target is {target}"
        if len(columns) > 2:
            message += f", leaving out {counted(len(columns) - 2, 'other column')}"
        notes.append(Note(f"{message}. To choose, set {_OPTIONS}.", "columns", name))
    for column in (source, target):
        if column.is_numeric:
            message = f"There is no text in {column}: check that it is a side of the pair."
            notes.append(Note(message, "no-text", name))
    return source, target, notes


def find_column(columns: Sequence[Column], name: str, choice: str | int) -> Column:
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
        or [column for column in headed if wanted in column.aliases]
        or [c for c in headed if any(matches(label, wanted) for label in (c.heading, *c.aliases))]
    )
    if len(found) == 1:
        return found[0]
    cause = f"{'more than one' if found else 'no'} column is named {quoted(wanted)}"
    raise _ask(cause if headed else f"{cause}, as no header was read", columns, name)


def _obvious(columns: Sequence[Column]) -> list[Column]:
    """The candidates for the pair, source first. Any number but two means that it is unclear."""
    if len(columns) == 2:
        return sorted(columns, key=_place)
    texts = [column for column in columns if not column.is_numeric and not _is_key(column)]
    # Over such a column "source" is where the pair was found, "sl" its language, "id" its name.
    tags = [column for column in texts if _is_tag(column)]
    others = [column for column in texts if column not in tags]
    if len(others) >= 2 and any(map(_has_spaces, others)):
        columns, texts = [column for column in columns if column not in tags], others
    sources, targets = (
        [column for column in columns if role in column.meanings] for role in ("source", "target")
    )
    languages = [column for column in texts if _is_language(column)]
    # Beside "en" and "de", a column "source" tells where the pair was found.
    named = len(languages) >= 2 and not any(column in languages for column in sources)
    if len(sources) == len(targets) == 1 and not named:
        return sources + targets
    if len(languages) < 2 and len(texts) > 2:
        texts = [column for column in texts if not _is_about_the_pair(column)]
        # Only after the first two: a source may have a constant prefix too, "translate to German:".
        texts = texts[:2] + [column for column in texts[2:] if not _is_notice(column)]
    return sorted(languages if len(languages) >= 2 else texts, key=_place)


def _place(column: Column) -> int:
    roles = {*column.meanings, plain_role(column.heading)}
    return ("target" in roles) - ("source" in roles)


def _is_language(column: Column) -> bool:
    nested = column.heading.casefold().startswith("translation.")  # of any language, known or not
    return (nested and not _is_about_the_pair(column)) or not column.meanings.isdisjoint(LANGUAGES)


def _is_key(column: Column) -> bool:
    """Keys such as "doc7-12", or dates. A heading proves nothing: "id" also means Indonesian."""
    return all(map(_KEY.fullmatch, column.sample))


def _has_spaces(column: Column) -> bool:
    return 2 * sum(" " in cell.strip() for cell in column.sample) > len(column.sample)


def _is_tag(column: Column) -> bool:
    """One value throughout, a "source" with few values, or an "id" that has no sentences."""
    count, distinct = len(column.sample), len(set(column.sample))
    if column.heading.casefold() == "id":
        return not any(" " in cell for cell in column.sample)
    return (count > 2 and distinct == 1) or ("source" in column.meanings and 10 * distinct <= count)


def _is_about_the_pair(column: Column) -> bool:
    constant = len(column.sample) > 2 and len(set(column.sample)) == 1
    credit = all(cell.startswith("CC-BY") for cell in column.sample)
    return constant or credit or bool(_ABOUT_THE_PAIR.fullmatch(column.heading))


def _is_notice(column: Column) -> bool:
    """A credit, or anything else that begins the same way on every row."""
    openings = {cell[:_NOTICE] for cell in column.sample}
    return len(column.sample) > 1 and len(openings) == 1 and len(openings.pop()) == _NOTICE


def _ask(cause: str, columns: Sequence[Column], name: str) -> Unclear:
    answers = [
        Answer(str(column.number), str(column), tuple(islice(column.cells, PREVIEWED)))
        for column in columns
    ]
    lead = f"Set {_OPTIONS} to two of these, by number or name"
    return ask(cause, "columns", answers, name, lead=lead)
