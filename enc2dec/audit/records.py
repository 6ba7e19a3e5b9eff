"""What an audit returns. Rows count from 0, and lines from 1."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, Self

import numpy as np
from numpy.typing import NDArray

from enc2dec.corpus import Corpus
from enc2dec.ragged import Ints

Severity = Literal["error", "warning", "note"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "note")
Side = Literal["src", "trg", "both"]
EXAMPLES = 5


@dataclass(frozen=True, slots=True)
class Location:
    """A line of a file. The side "both" means the pair, and comes with the source's path."""

    path: str
    line: int
    side: Side


@dataclass(frozen=True, eq=False)
class Place:
    """All of a finding's lines on one side of one corpus, as arrays: there may be millions."""

    path: str
    side: Side
    rows: Ints
    lines: Ints

    @classmethod
    def of(cls, corpus: Corpus, side: Side, rows: Ints) -> Self:
        rows = np.asarray(rows, np.int64)
        return cls(corpus.paths[side == "trg"], side, rows, corpus.lines[rows])


@dataclass(frozen=True)
class Example:
    """A flagged pair. `detail` says what is wrong with this one, such as "repeats line 12"."""

    row: int
    line: int
    src: str
    trg: str
    side: Side = "both"
    detail: str = ""


@dataclass(frozen=True, eq=False)
class Finding:
    """One kind of fault, and every place where it is.

    >>> corpus = Corpus.from_pairs([("sun", "sol"), ("sea", "")])
    >>> found = Finding.at(corpus, {"trg": np.array([1])}, "empty", "warning", "1 is.", "Fill it.")
    >>> found.count, found.locations
    (1, (Location(path='given pairs', line=2, side='trg'),))
    """

    code: str
    severity: Severity
    message: str
    remedy: str
    places: tuple[Place, ...]
    examples: tuple[Example, ...] = ()
    heuristic: bool = False
    """Whether this is a guess, which a person should check before acting on it."""
    elsewhere: tuple[Place, ...] = ()
    """Lines of other corpora: those of a test set that this corpus repeats."""

    @classmethod
    def at(
        cls,
        corpus: Corpus,
        rows: Mapping[Side, Ints],
        code: str,
        severity: Severity,
        message: str,
        remedy: str,
        *,
        heuristic: bool = False,
        detail: Callable[[int, Side], str] = lambda row, side: "",
    ) -> Self:
        """A finding on some rows of each side. The first rows given become its examples."""
        places = tuple(Place.of(corpus, side, at) for side, at in rows.items() if len(at))
        shown = [
            (int(p.rows[i]), p.side) for i in range(EXAMPLES) for p in places if i < len(p.rows)
        ]
        examples = tuple(
            Example(
                row, corpus[row].line, corpus.src[row], corpus.trg[row], side, detail(row, side)
            )
            for row, side in shown[:EXAMPLES]
        )
        return cls(code, severity, message, remedy, places, examples, heuristic)

    @cached_property
    def rows(self) -> Ints:
        """The audited corpus's rows, ascending, each once."""
        return _united(place.rows for place in self.places)

    @cached_property
    def lines(self) -> Ints:
        """The lines of those rows."""
        return _united(place.lines for place in self.places)

    @property
    def count(self) -> int:
        return len(self.rows)

    @cached_property
    def locations(self) -> tuple[Location, ...]:
        return tuple(
            Location(place.path, line, place.side)
            for place in (*self.places, *self.elsewhere)
            for line in place.lines.tolist()
        )

    def __repr__(self) -> str:
        return f"<{self.severity} {self.code}: {self.message}>"


@dataclass(frozen=True)
class Slip:
    """From the source's `first_line` to its `last_line`, both included, the translation of
    line n is on line n + `offset` of the target, whose file is `path`.
    """

    path: str
    first_line: int
    last_line: int
    offset: int
    first_row: int
    last_row: int


@dataclass(frozen=True, eq=False)
class Report:
    """The findings, most serious first."""

    findings: tuple[Finding, ...]
    slips: tuple[Slip, ...]
    scores: NDArray[np.float64]
    """One per pair: higher is more likely a translation. Empty if the pairs were not scored."""
    pairs: int
    digest: str = ""
    """The audited corpus's, so that the report cannot be used to clean another."""
    against: tuple[Corpus, ...] = ()

    def __repr__(self) -> str:
        return "\n".join([f"<Report on {self.pairs:,} pairs>", *map(repr, self.findings)])


def ranked(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    """By severity; within one, facts before guesses, and then the widespread first."""
    return tuple(
        sorted(findings, key=lambda f: (SEVERITIES.index(f.severity), f.heuristic, -f.count))
    )


def _united(arrays: Iterable[Ints]) -> Ints:
    return np.unique(np.concatenate([np.empty(0, np.int64), *arrays]))
