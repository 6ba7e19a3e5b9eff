"""The one pass over the text that the rules need: each shard is checked, and the results merged."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from enc2dec.audit.columns import row_type, stacked
from enc2dec.audit.measuring.evidence import Evidence
from enc2dec.audit.measuring.ledger import Entries, entries_of
from enc2dec.audit.places import Side
from enc2dec.audit.records import EXAMPLES
from enc2dec.audit.rules.check import Hits, Lines
from enc2dec.audit.rules.table import CHECKS
from enc2dec.audit.rules.tokenizer import encode
from enc2dec.config import BatchSettings
from enc2dec.corpus.shards import Shard, ShardedCorpus
from enc2dec.progress import Progress
from enc2dec.ragged import Ints
from enc2dec.tokenization import Tokenizer
from enc2dec.workers import Workers

_CHECKS = {code: check for code, check in CHECKS.items() if isinstance(check, Lines)}


@dataclass
class _Found:
    """One check's hits in some shards, as plain data that can cross between processes."""

    rows: dict[Side, list[Ints]] = field(default_factory=dict)
    details: dict[tuple[int, Side], str] = field(default_factory=dict)
    """For each shard's first rows, among which the corpus's first must be."""
    tally: Counter[str] = field(default_factory=Counter)

    def add(self, later: "_Found") -> None:
        for side, rows in later.rows.items():
            self.rows.setdefault(side, []).extend(rows)
        self.details |= later.details
        self.tally.update(later.tally)

    def hits(self) -> Hits:
        rows = {side: np.concatenate(parts) for side, parts in self.rows.items()}
        return Hits(rows, lambda row, side: self.details[row, side], tally=self.tally)


def survey(
    corpus: ShardedCorpus,
    tokenizers: Mapping[Side, Tokenizer],
    batching: BatchSettings | None,
    workers: Workers,
    progress: Progress,
) -> tuple[Entries, dict[str, Hits]]:
    """The ledger's entries, and the hits of every check of lines."""
    merged = {code: _Found() for code in _CHECKS}

    def entries() -> Iterator[list[Entries]]:
        for part, found in workers.map(
            _look, corpus.shards, tokenizers, batching, progress=progress, task="Running the rules"
        ):
            for code, each in found.items():
                merged[code].add(each)
            yield [part]

    (whole,) = stacked(entries(), len(corpus))
    return whole, {code: check.sum_up(merged.pop(code).hits()) for code, check in _CHECKS.items()}


def _look(
    shard: Shard, tokenizers: Mapping[Side, Tokenizer], batching: BatchSettings | None
) -> tuple[Entries, dict[str, _Found]]:
    evidence = Evidence.of(shard.read())
    encoded = {
        side: encode(column.texts, tokenizers[side])
        for side, column in evidence.columns.items()
        if side in tokenizers
    }
    evidence, found = replace(evidence, encoded=encoded, batching=batching), {}
    for code, check in _CHECKS.items():
        hits = check.find(evidence)
        found[code] = each = _Found(tally=hits.tally)
        for side, rows in hits.rows.items():
            each.rows[side] = [(rows + shard.start).astype(row_type(shard.stop))]
            for row in rows[:EXAMPLES].tolist():
                each.details[row + shard.start, side] = hits.detail(row, side)
    return entries_of(evidence), found
