"""What an audit returns. Rows count from 0, and lines from 1."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from enc2dec.audit.access import AnyCorpus, pairs_at
from enc2dec.audit.numbering import Numbering
from enc2dec.audit.places import Location, Place, Side, united
from enc2dec.corpus import Corpus
from enc2dec.display import Pictured
from enc2dec.errors import SEVERITIES, Severity
from enc2dec.ragged import Ints
from enc2dec.text import counted

EXAMPLES = 5


@dataclass(frozen=True)
class Example:
    """A flagged pair. `detail` says what is wrong with this one, such as "repeats line 12"."""

    row: int
    line: int
    src: str
    trg: str
    side: Side = "both"
    detail: str = ""
    path: str = ""
    """The file that has this `line`."""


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
        corpus: AnyCorpus,
        rows: Mapping[Side, Ints],
        code: str,
        severity: Severity,
        message: str,
        remedy: str,
        *,
        heuristic: bool = False,
        detail: Callable[[int, Side], str] = lambda row, side: "",
        elsewhere: tuple[Place, ...] = (),
    ) -> Self:
        """A finding on some rows of each side. The first rows given become its examples."""
        places = tuple(Place.of(corpus, side, at) for side, at in rows.items() if len(at))
        shown = [
            (int(p.rows[i]), p.side) for i in range(EXAMPLES) for p in places if i < len(p.rows)
        ][:EXAMPLES]
        pairs, examples = pairs_at(corpus, (row for row, _ in shown)), []
        for row, side in shown:
            ((path, line),), pair = places[0].numbering.locate([row], side), pairs[row]
            examples.append(Example(row, line, pair.src, pair.trg, side, detail(row, side), path))
        message += " This is a heuristic." * heuristic
        return cls(code, severity, message, remedy, places, tuple(examples), heuristic, elsewhere)

    @cached_property
    def rows(self) -> Ints:
        """The audited corpus's rows, ascending, each once."""
        return united(self.places).astype(np.int64)

    @cached_property
    def lines(self) -> Ints:
        """The lines of those rows. They count through several files, as `locations` do not."""
        return self.places[0].numbering.index.lines_of(self.rows) if self.places else self.rows

    @cached_property
    def count(self) -> int:
        return len(united(self.places))

    @cached_property
    def locations(self) -> tuple[Location, ...]:
        return tuple(
            Location(path, line, place.side)
            for place in (*self.places, *self.elsewhere)
            for some in place.located()
            for path, line in some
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
    first_path: str = ""
    last_path: str = ""
    """The source files that have those two lines, if the corpus has several."""

    @classmethod
    def of(cls, corpus: AnyCorpus, first: int, last: int, offset: int) -> Self:
        numbering = Numbering.of(corpus)
        paths, lines = zip(*numbering.locate([first, last]), strict=True)
        ((target, _),) = numbering.locate([first + offset], "trg")
        return cls(target, lines[0], lines[1], offset, first, last, *paths * numbering.several)

    @property
    def description(self) -> str:
        """
        >>> Slip("a.de", 951, 1022, 1, 950, 1021).description
        'from line 951 to 1022 the target is one line ahead'
        """
        distance = "one line" if abs(self.offset) == 1 else counted(abs(self.offset), "line")
        first = f" of {self.first_path}" * (self.first_path != self.last_path)
        last = f" of {self.last_path}" * bool(self.last_path)
        span = (
            f"from line {self.first_line}{first} to {'line ' * bool(first)}{self.last_line}{last}"
        )
        return f"{span} the target is {distance} {'ahead' if self.offset > 0 else 'behind'}"


@dataclass(frozen=True)
class Sample:
    """What the scores' model was fitted on, if that was a seeded sample. 0 means the whole."""

    words: int = 0
    """Pairs."""
    spelling: int = 0
    """Lines, of both sides together."""


@dataclass(frozen=True, eq=False)
class Report(Pictured):
    """The findings, most serious first."""

    findings: tuple[Finding, ...]
    slips: tuple[Slip, ...]
    scores: NDArray[np.float64]
    """One per pair: higher is more likely a translation. Empty if the pairs were not scored."""
    pairs: int
    digest: str = ""
    """The audited corpus's, so that the report cannot be used to clean another."""
    against: tuple[Corpus, ...] = ()
    blank: Ints = field(default_factory=lambda: np.empty(0, np.int32))
    """Among scored rows, those with an empty side, which have nothing to be judged by."""
    sample: Sample = Sample()
    corpus: AnyCorpus | None = None
    """The audited one, for a notebook to draw. A pickled report leaves it behind."""

    def __getstate__(self) -> dict[str, object]:
        return {**vars(self), "corpus": None}

    def __repr__(self) -> str:
        return "\n".join([f"<Report on {self.pairs:,} pairs>", *map(repr, self.findings)])


def ranked(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    """By severity; within one, facts before guesses, and then the widespread first."""
    return tuple(
        sorted(findings, key=lambda f: (SEVERITIES.index(f.severity), f.heuristic, -f.count))
    )
