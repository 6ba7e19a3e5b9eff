"""Cells in rows and columns: what every format turns its file into."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from enc2dec.corpus import limits
from enc2dec.corpus.tables.labels import meanings
from enc2dec.errors import Note
from enc2dec.text import quoted

Row = tuple[int, tuple[str, ...]]
"""The line on which a row starts, and its cells."""
Record = tuple[int, Mapping[str, str]]
"""The line on which a record starts, and its cells by heading."""

NUMBER = re.compile(r"\s*[-+]?[.,]?\d[\d.,]*+([eE][-+]?\d+)?%?\s*")
_NO_NUMBER = re.compile(
    r"\s*+(nan|-?inf(inity)?|n/?a|null|none|true|false|-|#[\w/]+[!?]?)?\s*", re.I
)
_SAMPLED = 1000


class _Absent(str):
    """Empty, and told from an empty cell only by identity."""


ABSENT = _Absent()
"""Stands where a record has no cell of that heading."""


@dataclass(frozen=True, eq=False)
class Column:
    """A column: its number from 1, its heading ("" if it has none) and its cells."""

    number: int
    heading: str
    cells: Sequence[str]
    aliases: tuple[str, ...] = ()
    """What else the file says about it, such as its language, or that it is the "source"."""

    def __str__(self) -> str:
        return f"column {self.number}" + (f" ({quoted(self.heading, 30)})" if self.heading else "")

    @property
    def meanings(self) -> set[str]:
        return {found for label in (self.heading, *self.aliases) for found in meanings(label)}

    @cached_property
    def sample(self) -> list[str]:
        """Cells that are not blank, from all along the column."""
        spread = self.cells[:: 1 + len(self.cells) // _SAMPLED]
        return list(filter(str.strip, spread)) or list(filter(str.strip, self.cells))[:_SAMPLED]

    @cached_property
    def is_numeric(self) -> bool:
        """Whether it holds no text: only ids, scores or nothing at all, but for the odd slip.

        >>> Column(1, "score", ("0.5", "", "-1e3", "n/a")).is_numeric
        True
        """
        texts = [c for c in self.sample if not (NUMBER.fullmatch(c) or _NO_NUMBER.fullmatch(c))]
        return len(texts) <= (len(self.sample) + 15) // 20  # such as one "Total" among five


@dataclass(frozen=True)
class Table:
    """Columns of equal length, and the line on which each row starts."""

    name: str
    columns: Sequence[Column]
    lines: Sequence[int]
    notes: Sequence[Note] = ()
    skips_absent: bool = False
    """Whether a row without one of the two sides is no pair, as in a memory of many languages."""


def columns_of(
    records: Iterable[Record], name: str, aliases: Mapping[str, tuple[str, ...]] | None = None
) -> tuple[list[Column], list[int]]:
    """A column for each heading, whatever its letter case, and the records' lines.

    >>> columns, lines = columns_of([(1, {"en": "sun"}), (2, {"EN": "sea"})], "a")
    >>> columns[0].cells
    ['sun', 'sea']
    """
    spellings: dict[str, str] = {}
    cells: dict[str, list[str]] = {}
    lines: list[int] = []
    fullest: Mapping[str, str] = {}
    for line, record in records:
        fullest = record if len(record) > len(fullest) else fullest
        for key, text in record.items():
            heading = key if key in cells else spellings.setdefault(key.casefold(), key)
            if heading != key and heading in record:  # "id" and "ID" side by side are two
                heading = key
            column = cells.setdefault(heading, [])
            if len(column) < len(lines) or not column:
                limits.check_table(len(lines), len(cells), name)
                column += [ABSENT] * (len(lines) - len(column))
            column[len(lines) :] = [text]
        lines.append(line)
    limits.check_table(len(lines), len(cells), name)
    for column in cells.values():
        column += [ABSENT] * (len(lines) - len(column))
    # A first record that lacks its source must not turn the corpus round.
    order = [key if key in cells else spellings[key.casefold()] for key in fullest]
    return [
        Column(number, heading, cells[heading], (aliases or {}).get(heading, ()))
        for number, heading in enumerate(dict.fromkeys([*order, *cells]), 1)
    ], lines
