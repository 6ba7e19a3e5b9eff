"""What a check of lines looks at: one shard, with its measures."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Self

from enc2dec.audit.measuring.characters import Kind
from enc2dec.audit.measuring.measures import Column, measure
from enc2dec.audit.places import Side
from enc2dec.config import BatchSettings
from enc2dec.corpus import Corpus
from enc2dec.ragged import Bools, Ragged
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
