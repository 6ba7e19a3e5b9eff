"""What every format hands back."""

from collections.abc import Sequence
from dataclasses import dataclass

from enc2dec.errors import Note


@dataclass(frozen=True)
class Sides:
    """Source and target texts of equal number, and the line on which each pair starts."""

    src: Sequence[str]
    trg: Sequence[str]
    lines: Sequence[int]
    notes: Sequence[Note] = ()
    line_counts: tuple[int, int] | None = None
