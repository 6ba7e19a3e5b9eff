"""What is kept of each pair once its shard is read, for the checks that compare pairs."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from enc2dec.audit.access import AnyCorpus
from enc2dec.audit.measuring.characters import Kind
from enc2dec.audit.measuring.evidence import Evidence
from enc2dec.audit.places import Side
from enc2dec.corpus import Corpus
from enc2dec.ragged import Bools, Ints

Entries = NDArray[Any]
_SIDE = [("key", "u8"), ("size", "i4"), ("loose_stops", "i1"), ("ink", "?")]
ENTRY = np.dtype([("src", _SIDE), ("trg", _SIDE), ("form", "u8")])
"""36 bytes of `Measures`. The `form` covers both sides, and `ink` is whether there is any text."""


@dataclass(frozen=True, eq=False)
class Ledger:
    """
    >>> Ledger.of(Corpus.from_pairs([("sun", "sol"), ("sea", " ")])).usable.tolist()
    [True, False]
    """

    corpus: AnyCorpus
    entries: Entries
    usable: Bools
    """The rows that are judged as pairs: those with something to read on every side."""
    against: tuple["Ledger", ...] = ()
    padded: bool = True
    """Whether the rows that fill up the shorter of two files are still at its end."""

    @staticmethod
    def of(
        corpus: AnyCorpus, entries: Entries | None = None, against: tuple[Corpus, ...] = ()
    ) -> "Ledger":
        """A corpus that is in memory needs no `entries`: it is measured here."""
        if entries is None:
            assert isinstance(corpus, Corpus)
            entries = entries_of(Evidence.of(corpus))
        usable = entries["src"]["ink"] & entries["trg"]["ink"]
        return Ledger(corpus, entries, usable, tuple(Ledger.of(c) for c in against if len(c)))

    @property
    def sides(self) -> dict[Side, Entries]:
        names: list[Side] = ["src"] if self.corpus.monolingual else ["src", "trg"]
        return {side: self.entries[side] for side in names}

    @property
    def whole(self) -> Side:
        """The side that stands for a whole row."""
        return "src" if self.corpus.monolingual else "both"


def entries_of(evidence: Evidence) -> Entries:
    entries = np.empty(len(evidence.corpus), ENTRY)
    for side, column in (("src", evidence.src), ("trg", evidence.trg)):
        entries[side]["key"], entries[side]["size"] = column.measures.key, column.measures.size
        entries[side]["loose_stops"] = column.measures.loose_stops.clip(0, 2)
        entries[side]["ink"] = column.has(Kind.INK)
    entries["form"] = pair_keys(evidence.src.measures.form, evidence.trg.measures.form)
    return entries


def pair_keys(src: Ints, trg: Ints) -> Ints:
    """One hash for two. The odd factor keeps (a, b) apart from (b, a)."""
    keys: Ints = src * np.uint64(0x9E3779B97F4A7C15) + trg
    return keys
