"""Phrases that the rules share."""

from collections.abc import Iterable, Mapping

from enc2dec.checks.subject import Subject
from enc2dec.ragged import Bools
from enc2dec.text import counted


def marked(marks: Mapping[str, Bools]) -> dict[str, Bools]:
    """Only the tensors in which something is marked."""
    return {name: cells for name, cells in marks.items() if cells.any()}


def tensors(batch: Subject, roles: Iterable[str]) -> str:
    *others, final = map(batch.name, roles)
    return f"{', '.join(others)} and {final}" if others else final


def rows(cells: Bools) -> str:
    """
    >>> import numpy as np
    >>> rows(np.array([[True], [False]])), rows(np.array([[True], [True]]))
    ('1 of 2 rows', 'every row')
    """
    count = int(cells.any(1).sum())
    return "every row" if count == len(cells) else f"{count:,} of {len(cells):,} rows"


def cells(marks: Mapping[str, Bools]) -> str:
    return counted(sum(int(marked.sum()) for marked in marks.values()), "cell")
