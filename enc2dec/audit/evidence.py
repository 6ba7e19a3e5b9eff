"""What a check is, what it looks at and what it gives back."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, Self

from enc2dec.audit.characters import Kind
from enc2dec.audit.measures import Column, measure
from enc2dec.audit.records import SEVERITIES, Finding, Place, Severity, Side
from enc2dec.config import BatchSettings
from enc2dec.corpus import Corpus
from enc2dec.ragged import Bools, Ints, Ragged
from enc2dec.text import counted, percent
from enc2dec.tokenization import Tokenizer


@dataclass(frozen=True, eq=False)
class Encoded:
    """One side as a tokenizer's ids."""

    tok: Tokenizer
    ids: Ragged
    changed: Mapping[int, bool]
    """The rows that decode to another text, each with whether more than its spaces differ."""


@dataclass(frozen=True, eq=False)
class Evidence:
    """A corpus with its measures. A monolingual one has only the side "src"."""

    corpus: Corpus
    columns: Mapping[Side, Column]
    usable: Bools
    """The rows that are judged as pairs: those with something to read on every side."""
    against: tuple["Evidence", ...] = ()
    encoded: Mapping[Side, Encoded] = field(default_factory=dict)
    batching: BatchSettings | None = None

    @classmethod
    def of(cls, corpus: Corpus, against: tuple[Corpus, ...] = ()) -> Self:
        src = measure(corpus.src)
        trg = src if corpus.monolingual else measure(corpus.trg)
        columns: dict[Side, Column] = {"src": src} if trg is src else {"src": src, "trg": trg}
        usable = src.has(Kind.INK) & trg.has(Kind.INK)
        return cls(corpus, columns, usable, tuple(cls.of(other) for other in against if len(other)))

    @property
    def src(self) -> Column:
        return self.columns["src"]

    @property
    def trg(self) -> Column:
        return self.columns.get("trg", self.src)

    def rows_read(self, side: Side) -> int:
        """A side's rows, less the empty ones that were added to the shorter of two files."""
        counts = self.corpus.line_counts or (0, 0)
        return len(self.corpus) - (max(counts) - counts[side == "trg"])

    @property
    def whole(self) -> Side:
        """The side that stands for a whole row."""
        return "src" if self.corpus.monolingual else "both"


@dataclass(frozen=True, eq=False)
class Hits:
    """The rows that a check flags on each side, and what to say about them."""

    rows: Mapping[Side, Ints]
    detail: Callable[[int, Side], str] = lambda row, side: ""
    remark: str = ""
    elsewhere: tuple[Place, ...] = ()
    share: float | None = None
    """How widespread the fault is, where that is not the share of this corpus's rows."""


@dataclass(frozen=True)
class Check:
    """One row of the table of checks."""

    code: str
    group: Literal["text", "pairs", "tokenizer"]
    find: Callable[[Evidence], Hits]
    severity: Severity
    summary: str
    """Completes "3 pairs ..."."""
    remedy: str
    heuristic: bool = False
    worse_from: float | None = None
    """From this share up, the finding is one step more severe."""

    def run(self, evidence: Evidence) -> Finding | None:
        corpus, hits = evidence.corpus, self.find(evidence)
        found = Finding.at(
            corpus,
            hits.rows,
            self.code,
            self.severity,
            "",
            self.remedy,
            heuristic=self.heuristic,
            detail=hits.detail,
        )
        if not found.count:
            return None
        share = found.count / len(corpus)
        worse = self.worse_from is not None and (hits.share or share) >= self.worse_from
        many = counted(found.count, "line" if corpus.monolingual else "pair")
        sides = "" if corpus.monolingual else _SIDES.get(tuple(p.side for p in found.places), "")
        sentences = [f"{many} ({percent(share)}) {self.summary}{sides}.", hits.remark]
        return replace(
            found,
            severity=SEVERITIES[SEVERITIES.index(self.severity) - worse],
            message=" ".join(filter(None, [*sentences, "This is a heuristic." * self.heuristic])),
            elsewhere=hits.elsewhere,
        )


_SIDES: dict[tuple[Side, ...], str] = {("src",): ", in the source", ("trg",): ", in the target"}
