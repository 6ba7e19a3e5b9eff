"""Learn the words from the alignment, and the alignment from the words, in turns."""

from dataclasses import dataclass

import numpy as np

from enc2dec.audit.scoring.arrays import Floats
from enc2dec.audit.scoring.evidence import PairModel
from enc2dec.audit.scoring.letters import line_lengths
from enc2dec.audit.scoring.lexicon import Words
from enc2dec.audit.scoring.rough import rough_offsets
from enc2dec.audit.scoring.runs import Run, slipped_runs
from enc2dec.audit.scoring.stems import Stems
from enc2dec.corpus import Corpus
from enc2dec.progress import Progress
from enc2dec.ragged import Ints

_TURNS = 3
_SETTLED = 0.01  # learn again only if more than this share of the pairs has moved


@dataclass(frozen=True, eq=False)
class Alignment:
    model: PairModel
    words: Words
    evidence: Floats
    """These two are for the pairs as they stand in the file."""
    runs: list[Run]


def align(corpus: Corpus, progress: Progress) -> Alignment:
    progress("Reading words", 0)
    stems = Stems.of(corpus.src, corpus.trg)
    sizes = line_lengths(corpus.src), line_lengths(corpus.trg)
    rows = np.arange(len(corpus))
    counts = _line_counts(corpus)
    offsets = rough_offsets(sizes[0][: counts[0]], sizes[1][: counts[1]])
    for turn in range(_TURNS):
        progress("Learning which words translate which", 0.2 + 0.2 * turn)
        model = PairModel.fit(stems, sizes, *_usable(offsets, sizes))
        progress("Scoring pairs and looking for slips", 0.3 + 0.2 * turn)
        words = model.lexicon.compare(rows, rows)
        evidence = words.evidence + model.lengths.evidence(rows, rows)
        runs = slipped_runs(model, evidence, offsets, counts)
        earlier, offsets = offsets, np.zeros_like(offsets)
        for run in runs:
            offsets[run.start : run.stop] = run.offset
        if np.mean(offsets != earlier) <= _SETTLED:
            break
    return Alignment(model, words, evidence, runs)


def _line_counts(corpus: Corpus) -> tuple[int, int]:
    """Each side's rows, without the empty ones that fill up the shorter of two files."""
    src, trg = corpus.line_counts or (0, 0)
    return len(corpus) - max(trg - src, 0), len(corpus) - max(src - trg, 0)


def _usable(offsets: Ints, sizes: tuple[Ints, Ints]) -> tuple[Ints, Ints]:
    """The pairs to learn from: each source row and its target, if both have text."""
    src = np.flatnonzero(sizes[0][: len(offsets)])
    trg = np.clip(src + offsets[src], 0, len(sizes[1]) - 1)
    filled = sizes[1][trg] > 0
    if offsets.any() and not filled.any():
        return _usable(np.zeros_like(offsets), sizes)
    return src[filled], trg[filled]
