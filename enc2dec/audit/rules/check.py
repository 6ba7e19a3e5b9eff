"""The two kinds of check, and how their hits become a finding."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Generic, Literal, TypeVar

from enc2dec.audit.access import AnyCorpus
from enc2dec.audit.columns import marked
from enc2dec.audit.measuring.evidence import Evidence
from enc2dec.audit.measuring.ledger import Ledger
from enc2dec.audit.places import Place, Side
from enc2dec.audit.records import Finding
from enc2dec.errors import SEVERITIES, Severity
from enc2dec.ragged import Ints
from enc2dec.text import counted, percent

Subject = TypeVar("Subject")
_SIDES: dict[tuple[Side, ...], str] = {("src",): ", in the source", ("trg",): ", in the target"}


@dataclass(frozen=True, eq=False)
class Hits:
    """The rows that a check flags on each side, and what to say about them."""

    rows: Mapping[Side, Ints]
    detail: Callable[[int, Side], str] = lambda row, side: ""
    remark: str = ""
    elsewhere: tuple[Place, ...] = ()
    share: float | None = None
    """How widespread the fault is, where that is not the share of this corpus's rows."""
    tally: Counter[str] = field(default_factory=Counter)
    """Counts that are added up over the shards, and then make the remark."""


@dataclass(frozen=True)
class Check(Generic[Subject]):
    """One row of the table of checks."""

    code: str
    group: Literal["text", "pairs", "tokenizer"]
    find: Callable[[Subject], Hits]
    severity: Severity
    summary: str
    """Completes "3 pairs ..."."""
    remedy: str
    heuristic: bool = False
    worse_from: float | None = None
    """From this share up, the finding is one step more severe."""

    def finding(self, corpus: AnyCorpus, hits: Hits) -> Finding | None:
        flagged = tuple(side for side, rows in hits.rows.items() if len(rows))
        if not flagged:
            return None
        count = int(marked(len(corpus), hits.rows.values()).sum())
        share = count / len(corpus)
        worse = self.worse_from is not None and (hits.share or share) >= self.worse_from
        many = counted(count, "line" if corpus.monolingual else "pair")
        sides = "" if corpus.monolingual else _SIDES.get(flagged, "")
        return Finding.at(
            corpus,
            hits.rows,
            self.code,
            SEVERITIES[SEVERITIES.index(self.severity) - worse],
            f"{many} ({percent(share)}) {self.summary}{sides}. {hits.remark}".rstrip(),
            self.remedy,
            heuristic=self.heuristic,
            detail=hits.detail,
            elsewhere=hits.elsewhere,
        )


@dataclass(frozen=True)
class Lines(Check[Evidence]):
    """A check that judges each pair alone, so it reads one shard at a time, in any process."""

    sum_up: Callable[[Hits], Hits] = lambda hits: hits
    """Adds a remark to the whole corpus's hits, from their tally."""


@dataclass(frozen=True)
class Whole(Check[Ledger]):
    """A check that judges a pair against the whole corpus, from the ledger, and sees no text."""
