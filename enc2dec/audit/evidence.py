"""What a check of lines looks at, which is one shard, and what any check gives back."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Self

from enc2dec.audit.characters import Kind
from enc2dec.audit.measures import Column, measure
from enc2dec.audit.places import Place, Side
from enc2dec.config import BatchSettings
from enc2dec.corpus import Corpus
from enc2dec.ragged import Bools, Ints, Ragged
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
    """Some pairs with their measures. Monolingual text has only the side "src"."""

    corpus: Corpus
    columns: Mapping[Side, Column]
    usable: Bools
    """The rows that are judged as pairs: those with something to read on every side."""
    encoded: Mapping[Side, Encoded] = field(default_factory=dict)
    batching: BatchSettings | None = None

    @classmethod
    def of(cls, corpus: Corpus) -> Self:
        src = measure(corpus.src)
        trg = src if corpus.monolingual else measure(corpus.trg)
        columns: dict[Side, Column] = {"src": src} if trg is src else {"src": src, "trg": trg}
        return cls(corpus, columns, src.has(Kind.INK) & trg.has(Kind.INK))

    @property
    def src(self) -> Column:
        return self.columns["src"]

    @property
    def trg(self) -> Column:
        return self.columns.get("trg", self.src)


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
