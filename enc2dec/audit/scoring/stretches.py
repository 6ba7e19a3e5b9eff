"""A corpus is scored and searched for slips one stretch at a time.

Stretches are cut by the lengths of the lines, so the shards, the files and the workers have no
say in the result. Each is read with some rows around it, so that a slip may cross its ends.
"""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from enc2dec.audit.scoring.arrays import Floats, batches, firsts
from enc2dec.audit.scoring.pair_model import PairModel
from enc2dec.audit.scoring.slips.runs import Run, find_runs
from enc2dec.corpus.shards import ShardedCorpus
from enc2dec.ragged import Ints

STRETCH = 2**24
"""Characters of both sides, with `OVERHEAD` more for each pair: about 65,000 captions."""
OVERHEAD = 128
CONTEXT = 512
"""Source rows on each side of a stretch that are aligned with it."""
MARGIN = 4096
"""Target rows on each side of where a stretch's translations are expected."""


@dataclass(frozen=True, eq=False)
class Stretch:
    start: int
    stop: int
    first: int
    """Where its context starts."""
    rough: Ints
    """The offset that each row seems to have, from the context's start to its end."""


@dataclass(frozen=True, eq=False)
class Scanned:
    measures: list[Floats]
    """An `Alignment`'s evidence, missing and flaws, for these rows."""
    runs: list[Run]


def cut(sizes: tuple[Ints, Ints], rough: Ints) -> list[Stretch]:
    stretches = []
    for part in batches(sizes[0] + sizes[1] + OVERHEAD, STRETCH):
        first = max(part.start - CONTEXT, 0)
        stretches.append(Stretch(part.start, part.stop, first, rough[first : part.stop + CONTEXT]))
    return stretches


def scan(
    stretch: Stretch, corpus: ShardedCorpus, model: PairModel, counts: tuple[int, int]
) -> Scanned:
    """`counts` is each side's number of lines."""
    rows = stretch.first + np.arange(len(stretch.rough))
    model = model.over(corpus, rows, _targets(stretch, len(corpus)))
    src, trg = model.passage.places(rows, rows)
    words, stems = model.lexicon.compare(src, trg), model.passage.stems
    evidence = words.evidence + model.lengths.evidence(src, trg)
    missing = words.missing / ((stems.src.lengths[src] + stems.trg.lengths[trg]) / 2 + 1)
    flaws = model.lengths.misfit(src, trg) - 2 * words.numbers

    real = rows < counts[0]
    found = find_runs(model, rows[real], evidence[real], stretch.rough[real], counts)
    runs = [
        replace(run, start=max(run.start, stretch.start), stop=min(run.stop, stretch.stop))
        for run in found
        if run.start < stretch.stop and run.stop > stretch.start
    ]
    own = slice(stretch.start - stretch.first, stretch.stop - stretch.first)
    return Scanned([of[own].astype(np.float32) for of in (evidence, missing, flaws)], runs)


def _targets(stretch: Stretch, count: int) -> Ints:
    """The rows around the stretch's own, and around where each rough offset points."""
    spans = {0: (0, len(stretch.rough))}
    for start, stop in pairwise([*np.flatnonzero(firsts(stretch.rough)), len(stretch.rough)]):
        if offset := int(stretch.rough[start]):
            spans[offset] = spans.get(offset, (start + offset,))[0], stop + offset
    parts, reached = [], 0
    for start, stop in sorted(spans.values()):
        stop = min(stretch.first + stop + MARGIN, count)
        parts.append(np.arange(max(stretch.first + start - MARGIN, reached), stop))
        reached = max(reached, stop)
    return np.concatenate(parts)
