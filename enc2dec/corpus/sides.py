"""What every format hands back."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress

from enc2dec.errors import Note


@dataclass(frozen=True)
class Sides:
    """Source and target texts of equal number, and the line on which each pair starts."""

    src: Sequence[str]
    trg: Sequence[str]
    lines: Sequence[int]
    notes: Sequence[Note] = ()
    line_counts: tuple[int, int] | None = None
    monolingual: bool = False

    def only(self, kept: Sequence[bool], note: Note) -> "Sides":
        """These rows, with a note about the others."""
        return replace(
            self,
            src=list(compress(self.src, kept)),
            trg=list(compress(self.trg, kept)),
            lines=list(compress(self.lines, kept)),
            notes=(*self.notes, note),
        )
