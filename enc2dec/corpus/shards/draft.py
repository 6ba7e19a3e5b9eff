"""A corpus cut into pieces that nobody has read yet."""

from collections.abc import Sequence
from dataclasses import dataclass

from enc2dec.corpus.shards.shard import Piece
from enc2dec.errors import Enc2DecError, Note

ALIKE = "Give files that are all laid out alike."
HEAD_ROWS = 5000
"""Columns are chosen from this many rows, however small the shards are."""


@dataclass(frozen=True)
class Draft:
    """One file, or two aligned ones."""

    names: Sequence[str]
    pieces: Sequence[Piece]
    lines: int
    notes: Sequence[Note] = ()
    line_counts: tuple[int, int] | None = None
    monolingual: bool = False


def untranslated(plain: str, paired: str) -> Enc2DecError:
    cause = f"only some of the files hold a translation: this is plain text, unlike {paired}"
    remedy = (
        "Give a glob that leaves it out or, if all are plain text, "
        "set the file_format option (--file-format text)."
    )
    return Enc2DecError(cause, remedy, plain)
