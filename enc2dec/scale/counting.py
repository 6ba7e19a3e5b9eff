"""The distinct words of a sharded corpus and their counts, in the order first seen."""

from collections.abc import Sequence

import numpy as np

from enc2dec.config import TokenizerSettings
from enc2dec.corpus.shards import Shard, ShardedCorpus
from enc2dec.jit import load_numba
from enc2dec.progress import Progress, silent
from enc2dec.ragged import Ragged
from enc2dec.tokenization.backends import CPU, backend_for
from enc2dec.tokenization.bpe.numbering import SLACK, Numbering
from enc2dec.tokenization.recipes import word_recipe
from enc2dec.tokenization.table import WordTable
from enc2dec.workers import INLINE, Workers

NO_LINES = Ragged.from_lists([])
COMPILE_ABOVE = 100_000
"""Pairs. A larger corpus repays each worker for loading numba."""


class WordCounts:
    """A sum of word tables. It holds arrays only: a dict would take five times the memory.

    >>> from enc2dec.tokenization.table import scan
    >>> total = WordCounts([scan(["to be"], str.split), scan(["or not to"], str.split)]).table()
    >>> total.words, total.counts.tolist()
    (('to', 'be', 'or', 'not'), [2, 1, 1, 1])
    """

    def __init__(self, tables: Sequence[WordTable] = ()) -> None:
        self._only: WordTable | None = None  # one table is its own sum, and needs no compiler
        self._numbering: Numbering | None = None
        for table in tables:
            self.add(table)

    def add(self, table: WordTable) -> None:
        if self._only is None and self._numbering is None:
            self._only = table
            return
        self._numbering = self._numbering or Numbering()
        for each in filter(None, (self._only, table)):
            text = np.concatenate([each.points.ids.view(np.uint8), np.zeros(SLACK, np.uint8)])
            edges = 4 * each.points.offsets
            spans = np.stack([edges[:-1], edges[1:]], axis=1)
            self._numbering.number(text, spans, each.counts, np.empty(len(spans), np.int32))
        self._only = None

    def table(self) -> WordTable:
        if self._only is not None:
            return self._only
        words, counts = (self._numbering or Numbering()).result()
        return WordTable(Ragged(words.ids.view(np.uint32), words.offsets // 4), counts, NO_LINES)


def count_words(
    big: ShardedCorpus,
    sides: Sequence[str],
    settings: TokenizerSettings,
    workers: Workers = INLINE,
    progress: Progress = silent,
) -> list[WordTable]:
    """A table for each of `sides`, which are "src" or "trg". It says nothing of single lines."""
    workers, totals = workers_for(settings, workers), [WordCounts() for _ in sides]
    shared = (sides, settings, len(big) > COMPILE_ABOVE)
    counted = workers.map(_count, big.shards, *shared, progress=progress, task="Counting words")
    for tables in counted:
        for total, table in zip(totals, tables, strict=True):
            total.add(table)
    return [total.table() for total in totals]


def workers_for(settings: TokenizerSettings, workers: Workers) -> Workers:
    """A GPU is one device, so one process feeds it."""
    return workers if backend_for(settings.device) is CPU else INLINE


def _count(
    shard: Shard, sides: Sequence[str], settings: TokenizerSettings, large: bool
) -> list[WordTable]:
    if large and settings.kind == "bpe":
        load_numba()
    corpus, recipe = shard.read(), word_recipe(settings.kind)
    tables = (recipe.count(getattr(corpus, side), settings, silent) for side in sides)
    return [WordTable(table.points, table.counts, NO_LINES) for table in tables]
