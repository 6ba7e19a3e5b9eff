"""The half of the audit that learns from the corpus itself: scores, languages and slips."""

import operator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from enc2dec.audit.access import AnyCorpus, sharded
from enc2dec.audit.columns import rows_of, stacked, stepwise
from enc2dec.audit.records import Finding, Sample, Slip
from enc2dec.audit.scoring import findings, unrelated
from enc2dec.audit.scoring.alignment import Alignment, align
from enc2dec.audit.scoring.arrays import Floats
from enc2dec.audit.scoring.language import Spelling
from enc2dec.audit.scoring.letters import line_lengths
from enc2dec.audit.scoring.spelling import spell_corpus
from enc2dec.audit.scoring.strays import find_strays
from enc2dec.corpus.shards import Shard, ShardedCorpus
from enc2dec.progress import Progress, silent
from enc2dec.ragged import Bools, Ints
from enc2dec.workers import INLINE, Workers

MIN_PAIRS = 100
"""With fewer distinct pairs than this, every pair is scored but none is called a bad one."""
_DOUBT = 3.0  # nats of evidence at which a pair is as likely wrong as right
# A pair that lacks most of its usual words loses as much as a doubtful one. Good pairs have odd
# lengths, numbers and spellings too, so those only order pairs that are otherwise alike.
_MISSING, _FLAW = 4, 1 / 6
_STRAY = 5.0  # nats off the score of a copy, or of a line in the wrong language


@dataclass(frozen=True, eq=False)
class Judgement:
    scores: NDArray[np.float64]
    """One per pair, as it stands in the file: 0 at best, and lower is worse."""
    slips: tuple[Slip, ...]
    findings: tuple[Finding, ...]
    blank: Ints
    sample: Sample


def judge(corpus: AnyCorpus, progress: Progress = silent, workers: Workers = INLINE) -> Judgement:
    """Score every pair, and find slips, wrong languages and bad translations. All are guesses.

    >>> from enc2dec import Corpus
    >>> pairs = [(f"room {n}", f"chambre {n}") for n in range(100, 200)]
    >>> pairs[40] = ("room 140", "il pleut")
    >>> int(judge(Corpus.from_pairs(pairs)).scores.argmin())
    40
    """
    big = sharded(corpus)
    outlines = workers.map(_outline, big.shards, progress=progress, task="Measuring the lines")
    src_sizes, trg_sizes, copied, blank = stacked(outlines, len(big))
    sizes = src_sizes, trg_sizes
    # The rules report copies and empty sides, and each fault is told once.
    open_rows = ~(copied | blank)
    if not open_rows.any():
        return Judgement(np.where(blank, -_STRAY, 0.0), (), (), rows_of(blank), Sample())
    with ThreadPoolExecutor(1) as pool:
        # One shard leaves a core idle, and NumPy lets go of the GIL, so the two run side by side.
        beside = pool.submit(spell_corpus, big, sizes) if len(big.shards) == 1 else None
        aligned = align(big, sizes, workers, progress)
        spelt = beside.result() if beside else spell_corpus(big, sizes, workers, progress)
    progress("Ranking the pairs", 0)
    strays = find_strays(spelt.src, spelt.trg, aligned.evidence, open_rows)
    scores = _scores(aligned, spelt.src, spelt.trg)
    sample = Sample(aligned.sampled, spelt.sampled)
    del spelt
    scores[strays.any | copied] -= _STRAY
    scores[blank] = scores.min() - 1
    slips = tuple(Slip.of(big, run.start, run.stop - 1, run.offset) for run in aligned.runs)
    for run in aligned.runs:
        open_rows[run.start : run.stop] = False
    found = [
        *([findings.slip_finding(big, slips)] if slips else []),
        findings.swapped_finding(big, strays),
        findings.language_finding(big, strays, scores),
        *_bad_translations(big, aligned, scores, open_rows & ~strays.any, sizes, workers),
    ]
    progress("Ranking the pairs", 1)
    found = [finding for finding in found if finding.count]
    return Judgement(scores, slips, tuple(found), rows_of(blank), sample)


def _outline(shard: Shard) -> list[NDArray[Any]]:
    """Each side's lengths, and which pairs are copies or have an empty side."""
    corpus = shard.read()
    sizes = [line_lengths(side).astype(np.int32) for side in (corpus.src, corpus.trg)]
    copied = np.fromiter(map(operator.eq, corpus.src, corpus.trg), bool, len(corpus))
    return [*sizes, copied, corpus.blank]


def _scores(aligned: Alignment, src: Spelling, trg: Spelling) -> NDArray[np.float64]:
    """The log-probability that the sides are related, less a little for each flaw.

    Evidence alone would rank a long pair that is half right above a short one that is perfect.
    So it counts only until the sides are surely related, and the flaws then decide.
    """

    def score(evidence: Floats, missing: Floats, flaws: Floats, strange: Floats) -> Floats:
        related = -np.logaddexp(0, _DOUBT - evidence.astype(np.float64))
        return np.asarray(related + _MISSING * missing - _FLAW * (flaws + strange.clip(0, 8)))

    strange = np.maximum(src.strangeness(), trg.strangeness())
    return stepwise(score, np.float64, aligned.evidence, aligned.missing, aligned.flaws, strange)


def _bad_translations(
    corpus: ShardedCorpus,
    aligned: Alignment,
    scores: NDArray[np.float64],
    open_rows: Bools,
    sizes: tuple[Ints, Ints],
    workers: Workers,
) -> list[Finding]:
    rows = rows_of(open_rows)
    evidence = np.sort(aligned.evidence[rows])
    if np.count_nonzero(np.diff(evidence)) + 1 < MIN_PAIRS:
        return []
    chance = unrelated.by_chance(corpus, aligned.model, rows, workers)
    if unrelated.all_unrelated(corpus, aligned.model, rows, sizes, evidence, chance, workers):
        return [findings.unrelated_finding(corpus, rows)] if 2 * len(rows) > len(corpus) else []
    bad = open_rows & (aligned.evidence <= unrelated.cutoff(evidence, chance))
    return [findings.translation_finding(corpus, bad, scores, aligned.sampled)]
