"""The half of the audit that learns from the corpus itself: scores, languages and slips."""

import operator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from enc2dec.audit.records import Finding, Slip
from enc2dec.audit.scoring import findings, unrelated
from enc2dec.audit.scoring.alignment import Alignment, align
from enc2dec.audit.scoring.language import Spelling, spell
from enc2dec.audit.scoring.strays import find_strays
from enc2dec.corpus import Corpus
from enc2dec.progress import Progress, silent
from enc2dec.ragged import Bools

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


def judge(corpus: Corpus, progress: Progress = silent) -> Judgement:
    """Score every pair, and find slips, wrong languages and bad translations. All are guesses.

    >>> pairs = [(f"room {n}", f"chambre {n}") for n in range(100, 200)]
    >>> pairs[40] = ("room 140", "il pleut")
    >>> int(judge(Corpus.from_pairs(pairs)).scores.argmin())
    40
    """
    copied = np.fromiter(map(operator.eq, corpus.src, corpus.trg), bool, len(corpus))
    if (copied | corpus.blank).all():
        return Judgement(np.where(corpus.blank, -_STRAY, 0.0), (), ())
    with ThreadPoolExecutor(1) as pool:  # NumPy lets go of the GIL, so the two run side by side
        spelt = pool.submit(spell, corpus.src, corpus.trg)
        aligned = align(corpus, progress)
        progress("Comparing languages", 0.9)
        spellings = spelt.result()
    # The rules report copies and empty sides, and each fault is told once.
    open_rows = ~(copied | corpus.blank)
    strays = find_strays(*spellings, aligned.evidence, open_rows)
    scores = _scores(aligned, spellings) - _STRAY * (strays.any | copied)
    scores[corpus.blank] = scores.min() - 1
    slips = tuple(findings.as_slip(corpus, run) for run in aligned.runs)
    for run in aligned.runs:
        open_rows[run.start : run.stop] = False
    found = [
        *([findings.slip_finding(corpus, slips)] if slips else []),
        findings.swapped_finding(corpus, strays),
        findings.language_finding(corpus, strays, scores),
        *_bad_translations(corpus, aligned, scores, open_rows & ~strays.any),
    ]
    progress("Comparing languages", 1)
    return Judgement(scores, slips, tuple(finding for finding in found if finding.count))


def _scores(aligned: Alignment, spellings: tuple[Spelling, Spelling]) -> NDArray[np.float64]:
    """The log-probability that the sides are related, less a little for each flaw.

    Evidence alone would rank a long pair that is half right above a short one that is perfect.
    So it counts only until the sides are surely related, and the flaws then decide.
    """
    stems, rows = aligned.model.lexicon.stems, np.arange(len(aligned.evidence))
    related = -np.logaddexp(0, _DOUBT - aligned.evidence)
    missing = aligned.words.missing / ((stems.src.lengths + stems.trg.lengths) / 2 + 1)
    strange = np.maximum(*(spelling.strangeness() for spelling in spellings)).clip(0, 8)
    flaws = strange + aligned.model.lengths.misfit(rows, rows) - 2 * aligned.words.numbers
    return np.asarray(related + _MISSING * missing - _FLAW * flaws, np.float64)


def _bad_translations(
    corpus: Corpus, aligned: Alignment, scores: NDArray[np.float64], open_rows: Bools
) -> list[Finding]:
    rows = np.flatnonzero(open_rows)
    evidence = aligned.evidence[rows]
    if len(np.unique(evidence)) < MIN_PAIRS:
        return []
    chance = unrelated.by_chance(aligned.model, rows)
    if unrelated.all_unrelated(aligned.model, rows, evidence, chance):
        return [findings.unrelated_finding(corpus, rows)] if 2 * len(rows) > len(corpus) else []
    bad = open_rows & (aligned.evidence <= unrelated.cutoff(evidence, chance))
    return [findings.translation_finding(corpus, bad, scores, aligned.model.lexicon.sampled)]
