"""How enc2dec reports trouble: an error stops the work, a note records what was done about it."""

from collections.abc import Iterable, Sequence
from os import PathLike
from typing import TYPE_CHECKING, Any, Literal, Self

if TYPE_CHECKING:
    from numpy.typing import NDArray

Severity = Literal["error", "warning", "note"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "note")
"""Of a finding in a corpus or in a batch, the most serious first."""


class Enc2DecError(Exception):
    """Input that cannot be used: where it is, what is wrong with it and what to do.

    >>> print(Enc2DecError("it has 3 columns", "Remove the extra TAB.", path="a.tsv", line=2))
    a.tsv, line 2: it has 3 columns. Remove the extra TAB.
    """

    def __init__(
        self,
        cause: str,
        remedy: str,
        path: str | PathLike[str] | None = None,
        line: int | None = None,
    ) -> None:
        # Exceptions are rebuilt from `args` when they cross from a worker process.
        super().__init__(cause, remedy, path, line)
        self.cause = cause
        self.remedy = remedy
        self.path = None if path is None else str(path)
        self.line = line

    def __str__(self) -> str:
        place = ", ".join(filter(None, [self.path, f"line {self.line}" if self.line else ""]))
        return f"{place}{': ' if place else ''}{self.cause}. {self.remedy}"


class Enc2DecWarning(UserWarning):
    """The work went on, but the result is not all that was asked for."""


class Note(str):
    """A sentence about something guessed, skipped or repaired, which remembers its lines.

    >>> note = Note("2 blank rows were skipped (lines 4, 9).", "blank-rows", lines=[4, 9])
    >>> note.code, note.lines
    ('blank-rows', (4, 9))
    """

    code: str
    path: str | None
    lines: tuple[int, ...]

    def __new__(
        cls, message: str, code: str, path: str | None = None, lines: Iterable[int] = ()
    ) -> Self:
        note = super().__new__(cls, message)
        note.code, note.path, note.lines = code, path, tuple(map(int, lines))
        return note

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (str(self), self.code, self.path, self.lines)


def name_lines(lines: "Sequence[int] | NDArray[Any]", shown: int = 5) -> str:
    """
    >>> name_lines([7]), name_lines([1, 2, 3, 4], shown=2)
    ('line 7', 'lines 1, 2 and 2 more')
    """
    listed = ", ".join(str(line) for line in lines[:shown])
    more = f" and {len(lines) - shown:,} more" if len(lines) > shown else ""
    return f"line{'s' * (len(lines) != 1)} {listed}{more}"
