"""What cleaning did: to a row, and by a rule."""

from dataclasses import dataclass
from typing import Literal

from enc2dec.corpus import Pair
from enc2dec.ragged import Ints


@dataclass(frozen=True, slots=True)
class Rejected:
    """A row that was left out, with no repair made to its text.

    After a slip's repair, `trg` is the target that fell to this row, from the line `trg_line`.
    """

    row: int
    line: int
    src: str
    trg: str
    reasons: tuple[str, ...]
    trg_line: int
    path: str = ""
    trg_path: str = ""
    """The files that have those two lines, if the corpus has several."""


@dataclass(frozen=True, slots=True)
class Change:
    """A row that was kept, and the repairs that changed it."""

    row: int
    line: int
    before: Pair
    after: Pair
    rules: tuple[str, ...]
    path: str = ""
    """The source file that has this `line`, if the corpus has several."""


@dataclass(frozen=True, eq=False)
class Effect:
    """What one rule did. A row can have several reasons, and then counts under each."""

    name: str
    kind: Literal["repair", "filter"]
    changed: int
    """Kept rows that it changed."""
    rejected: int
    only: int
    """Rows that no other rule rejected."""
    rows: Ints
    """The rows that it changed or rejected."""
