"""What cleaning decided for each pair. The text is read and repaired only when asked for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np

from enc2dec.audit.access import read_sides
from enc2dec.audit.cleaning.mending import exchanged, repaired
from enc2dec.audit.cleaning.records import Change, Effect, Rejected
from enc2dec.audit.cleaning.table import BITS
from enc2dec.audit.measuring.evidence import Evidence
from enc2dec.audit.numbering import Numbering
from enc2dec.corpus import Corpus
from enc2dec.corpus.shards import ShardedCorpus
from enc2dec.ragged import Ints


@dataclass(frozen=True, eq=False)
class Fates:
    """For some rows: where each one's target is, and the `BITS` of its repairs and its filters."""

    rows: Ints
    targets: Ints
    changed: Ints
    reasons: Ints

    def __getitem__(self, at: slice | Ints) -> "Fates":
        return Fates(self.rows[at], self.targets[at], self.changed[at], self.reasons[at])

    def by_shard(self, corpus: ShardedCorpus) -> list["Fates"]:
        return [self[shard.start : shard.stop] for shard in corpus.shards]


@dataclass(frozen=True, eq=False)
class Outcome:
    """Some rows' fates, carried out."""

    fates: Fates
    before: Corpus
    moved: Corpus
    """With the targets that the repair of slips gave them, and no other repair."""
    numbering: Numbering
    rules: Sequence[str] = ()

    @staticmethod
    def read(fates: Fates, corpus: ShardedCorpus, rules: Sequence[str] = ()) -> "Outcome":
        rows, elsewhere = fates.rows, np.flatnonzero(fates.targets != fates.rows)
        src, trg = read_sides(corpus, rows, np.append(rows, fates.targets[elsewhere]))
        before = replace(
            corpus.shards[0].blank,
            src=tuple(src),
            trg=tuple(trg[: len(rows)]),
            lines=corpus.lines_of(rows),
            line_counts=None,
        )
        for at, text in zip(elsewhere.tolist(), trg[len(rows) :], strict=True):
            trg[at] = text
        moved = replace(before, trg=tuple(trg[: len(rows)]))
        return Outcome(fates, before, moved, Numbering.of(corpus), rules)

    @property
    def turned(self) -> Corpus:
        """`moved`, with swapped sides exchanged: all that is done before texts are repaired."""
        return exchanged(self.moved, self.fates.changed & BITS["swapped-sides"] > 0)

    @cached_property
    def after(self) -> Corpus:
        whole = self.turned
        at = np.flatnonzero(self.fates.changed & ~np.uint32(BITS["slip"] | BITS["swapped-sides"]))
        if not len(at):
            return whole
        mended, _ = repaired(Evidence.of(_only(whole, at)), self.rules)
        src, trg = list(whole.src), list(whole.trg)
        for row, pair in zip(at.tolist(), mended, strict=True):
            src[row], trg[row] = pair.src, pair.trg
        return replace(whole, src=tuple(src), trg=tuple(trg))

    @cached_property
    def kept(self) -> Corpus:
        return _only(self.after, np.flatnonzero(self.fates.reasons == 0))

    @cached_property
    def rejected(self) -> tuple[Rejected, ...]:
        at = np.flatnonzero(self.fates.reasons)
        fates, text = self.fates[at], _only(self.moved, at)
        places = zip(self._located(fates.rows), self._located(fates.targets, "trg"), strict=True)
        return tuple(
            Rejected(row, line, pair.src, pair.trg, _names(bits), trg_line, path, trg_path)
            for row, pair, bits, ((path, line), (trg_path, trg_line)) in zip(
                fates.rows.tolist(), text, fates.reasons.tolist(), places, strict=True
            )
        )

    @cached_property
    def changes(self) -> tuple[Change, ...]:
        at = np.flatnonzero(self.fates.changed)
        rows, bits = self.fates.rows[at], self.fates.changed[at].tolist()
        return tuple(
            Change(row, line, self.before[place], self.after[place], _names(rules), path)
            for place, row, rules, (path, line) in zip(
                at.tolist(), rows.tolist(), bits, self._located(rows), strict=True
            )
        )

    def _located(self, rows: Ints, side: str = "src") -> Iterator[tuple[str, int]]:
        several = self.numbering.several
        return ((path * several, line) for path, line in self.numbering.locate(rows, side))


@dataclass(frozen=True, eq=False)
class Cleaned:
    """Every row of the input is either in `kept`, with its old line number, or in `rejected`.

    Those two and `changes` hold their text in memory. `outcome` gives the same for some rows.
    """

    corpus: ShardedCorpus
    fates: Fates
    effects: tuple[Effect, ...]

    @property
    def rules(self) -> list[str]:
        return [effect.name for effect in self.effects]

    @cached_property
    def counts(self) -> tuple[int, int, int]:
        """How many rows are kept, how many of those are changed, and how many are rejected."""
        rejected = int(np.count_nonzero(self.fates.reasons))
        return len(self.corpus) - rejected, int(np.count_nonzero(self.fates.changed)), rejected

    def outcome(self, rows: slice | Ints) -> Outcome:
        return Outcome.read(self.fates[rows], self.corpus, self.rules)

    @cached_property
    def kept_rows(self) -> Ints:
        return np.flatnonzero(self.fates.reasons == 0)

    @property
    def kept(self) -> Corpus:
        return self._whole.kept

    @property
    def rejected(self) -> tuple[Rejected, ...]:
        return self._whole.rejected

    @property
    def changes(self) -> tuple[Change, ...]:
        return self._whole.changes

    @cached_property
    def _whole(self) -> Outcome:
        return self.outcome(slice(None))


def _only(corpus: Corpus, rows: Ints) -> Corpus:
    src, trg = (tuple(side[row] for row in rows.tolist()) for side in (corpus.src, corpus.trg))
    return replace(corpus, src=src, trg=trg, lines=corpus.lines[rows])


@cache
def _names(bits: int) -> tuple[str, ...]:
    return tuple(name for name, bit in BITS.items() if bits & bit)
