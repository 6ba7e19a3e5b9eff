"""The spelling of a whole corpus: learnt from a sample of each side, and judged shard by shard."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from enc2dec.audit.access import read_sides
from enc2dec.audit.columns import stacked
from enc2dec.audit.scoring.arrays import sample
from enc2dec.audit.scoring.language import Spelling, learn_spelling, spell
from enc2dec.audit.scoring.letters import MAX_CHARACTERS
from enc2dec.corpus.shards import Shard, ShardedCorpus
from enc2dec.progress import Progress, silent
from enc2dec.ragged import Ints
from enc2dec.workers import INLINE, Workers

MAX_LEARNT = 2**19
"""The most characters of a column that are learnt from."""


@dataclass(frozen=True, eq=False)
class Spelt:
    src: Spelling
    trg: Spelling
    sampled: int
    """How many lines of both sides were learnt from, if not all were. Otherwise 0."""


def spell_corpus(
    corpus: ShardedCorpus,
    sizes: tuple[Ints, Ints],
    workers: Workers = INLINE,
    progress: Progress = silent,
) -> Spelt:
    task = "Comparing languages"
    progress(task, 0)
    src, trg = (sample(np.minimum(side, MAX_CHARACTERS) + 1, MAX_LEARNT) for side in sizes)
    counts = learn_spelling(*read_sides(corpus, src, trg, workers))
    parts = workers.map(_spell, corpus.shards, *counts, progress=progress, task=task)
    arrays, learnt = stacked(parts, len(corpus)), len(src) + len(trg)
    return Spelt(Spelling(*arrays[:3]), Spelling(*arrays[3:]), learnt * (learnt < 2 * len(corpus)))


def _spell(shard: Shard, src_counts: Ints, trg_counts: Ints) -> list[NDArray[Any]]:
    corpus = shard.read()
    sides = spell(corpus.src, src_counts, trg_counts), spell(corpus.trg, trg_counts, src_counts)
    return [array for side in sides for array in (side.letters, side.fit, side.margin)]
