"""Learn the words from the alignment, and the alignment from the words, in turns."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from enc2dec.audit.columns import row_type, rows_of, stacked
from enc2dec.audit.numbering import Numbering
from enc2dec.audit.scoring import stretches
from enc2dec.audit.scoring.arrays import Floats, sample
from enc2dec.audit.scoring.pair_model import PairModel
from enc2dec.audit.scoring.passage import Passage
from enc2dec.audit.scoring.slips.rough import rough_offsets
from enc2dec.audit.scoring.slips.runs import Run, join_runs
from enc2dec.corpus.shards import ShardedCorpus
from enc2dec.progress import Progress
from enc2dec.ragged import Ints
from enc2dec.workers import Workers

MAX_READ = 2**24
"""The most characters that are read to learn from, counting 32 more for each pair."""
_TURNS = 3
# Learn again only if more than this share of the pairs has moved. A sample is large enough to
# bear more, and another turn over its corpus is dear.
_SETTLED, _SETTLED_SAMPLE = 0.01, 0.1


@dataclass(frozen=True, eq=False)
class Alignment:
    model: PairModel
    sampled: int
    """How many pairs the words were learnt from, if there were too many to use all. Otherwise 0."""
    evidence: Floats
    """This and the next two are for the pairs as they stand in the file."""
    missing: Floats
    """The nats a stem that are lost to usual translations that are absent."""
    flaws: Floats
    """The nats lost to an odd length and unmatched numbers."""
    runs: list[Run]


def align(
    corpus: ShardedCorpus, sizes: tuple[Ints, Ints], workers: Workers, progress: Progress
) -> Alignment:
    """`sizes` holds each side's lengths in characters."""
    progress("Comparing the lines' lengths", 0)
    counts, passage = _line_counts(corpus), None
    offsets = np.zeros(len(corpus), row_type(len(corpus)))
    offsets[: counts[0]] = rough_offsets(sizes[0][: counts[0]], sizes[1][: counts[1]])
    for _ in range(_TURNS):
        progress("Learning which words translate which", 0)
        src, trg, whole = learning_pairs(*_usable(offsets, sizes), sizes)
        parts = stretches.cut(sizes, offsets)
        if passage is None or not passage.holds(src, trg):
            # A corpus of one stretch is read whole, and then serves every turn's scan as well.
            rows = (np.arange(len(corpus)),) * 2 if len(parts) == 1 else (src, trg)
            passage = Passage.read(corpus, rows[0], rows[1], workers=workers)
        model = PairModel.fit(passage, src, trg)
        task = "Scoring pairs and looking for slips"
        scans = workers.map(
            stretches.scan, parts, corpus, model, counts, progress=progress, task=task
        )
        (evidence, missing, flaws), runs = _gathered(scans, len(corpus), counts)
        earlier, offsets = offsets, np.zeros_like(offsets)
        for run in runs:
            offsets[run.start : run.stop] = run.offset
        moved = np.mean((offsets != earlier)[: counts[0]])
        if moved <= (_SETTLED if whole else _SETTLED_SAMPLE):
            break
    learnt = model.lexicon.learnt_from
    sampled = learnt if model.lexicon.sampled or not whole else 0
    return Alignment(model, sampled, evidence, missing, flaws, runs)


def learning_pairs(src: Ints, trg: Ints, sizes: tuple[Ints, Ints]) -> tuple[Ints, Ints, bool]:
    """As many of these pairs of rows as may be read, and whether that is all of them."""
    chosen = sample((sizes[0][src] + sizes[1][trg] + 32).clip(max=MAX_READ // 100), MAX_READ)
    return src[chosen], trg[chosen], len(chosen) == len(src)


def _line_counts(corpus: ShardedCorpus) -> tuple[int, int]:
    """Each side's rows, without the empty ones at the corpus's end that fill up a shorter file."""
    last = [files.ends for files in Numbering.of(corpus).uneven() if files.stop == len(corpus)]
    return last[0] if last else (len(corpus), len(corpus))


def _usable(offsets: Ints, sizes: tuple[Ints, Ints]) -> tuple[Ints, Ints]:
    """The pairs to learn from: each source row and its target, if both have text."""
    src = rows_of(sizes[0])
    trg = np.clip(src + offsets[src], 0, len(sizes[1]) - 1)
    filled = sizes[1][trg] > 0
    if offsets.any() and not filled.any():
        return _usable(np.zeros_like(offsets), sizes)
    return src[filled], trg[filled]


def _gathered(
    scans: Iterator[stretches.Scanned], rows: int, counts: tuple[int, int]
) -> tuple[list[Floats], list[Run]]:
    runs: list[Run] = []

    def arrays() -> Iterator[list[Floats]]:
        for scanned in scans:
            runs.extend(scanned.runs)
            yield scanned.measures

    return stacked(arrays(), rows), join_runs(runs, counts)
