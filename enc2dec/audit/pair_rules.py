"""Checks that compare a pair's two sides, or a pair with the others."""

import numpy as np
from numpy.typing import NDArray

from enc2dec.audit.characters import Kind
from enc2dec.audit.evidence import Evidence, Hits
from enc2dec.audit.numbers import unmatched
from enc2dec.audit.records import Side
from enc2dec.ragged import Ints
from enc2dec.text import quoted

RATIO_DEVIATIONS = 5
RATIO_FACTOR = 2
"""An outlier is this many deviations from the corpus's ratio, and also this many times off."""
FEWEST_FOR_RATIO = 5


def duplicates(evidence: Evidence) -> Hits:
    rows, first, _ = _repeats(evidence)
    return _repeating(evidence, rows[first != rows], first[first != rows], "repeats")


def near_duplicates(evidence: Evidence) -> Hits:
    rows, first, first_alike = _repeats(evidence)
    # Lines of nothing but punctuation all have the same key.
    near = (first == rows) & (first_alike != rows) & (evidence.src.measures.size[rows] > 0)
    return _repeating(evidence, rows[near], first_alike[near], "resembles")


def copies(evidence: Evidence) -> Hits:
    if evidence.corpus.monolingual:
        return Hits({})
    src, trg = evidence.src, evidence.trg
    return Hits(
        {"both": np.flatnonzero((src.measures.key == trg.measures.key) & src.has(Kind.LETTER))}
    )


def length_ratios(evidence: Evidence) -> Hits:
    rows = np.flatnonzero(evidence.usable)
    if evidence.corpus.monolingual or len(rows) < FEWEST_FOR_RATIO:
        return Hits({})
    src, trg = evidence.src.measures.size[rows], evidence.trg.measures.size[rows]
    off, gaps = length_gaps(src, trg, usual_ratio(src, trg))
    # 1.48 median deviations make one standard deviation, which the outliers cannot inflate.
    limit = RATIO_DEVIATIONS * max(1.48 * float(np.median(gaps)), 0.5)
    far = np.flatnonzero((gaps > limit) & (np.maximum(off, 1 / off) > RATIO_FACTOR))

    def detail(row: int, side: Side) -> str:
        times = off[np.searchsorted(rows, row)]
        side_name = "target" if times > 1 else "source"
        return f"the {side_name} is {max(times, 1 / times):.1f} times as long as is usual here"

    return Hits({"both": rows[far[np.argsort(-gaps[far], kind="stable")]]}, detail)


def usual_ratio(src: Ints, trg: Ints) -> float:
    return float(np.median((trg + 1) / (src + 1)))


def length_gaps(
    src: Ints, trg: Ints, ratio: float
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """How many times too long each target is, and how surprising that is.

    As in Gale and Church's aligner, the spread of a difference grows with the root of the length.
    """
    ours, theirs = (src + 1) * ratio**0.5, (trg + 1) / ratio**0.5
    return theirs / ours, abs(theirs - ours) / np.sqrt((ours + theirs) / 2)


def numbers(evidence: Evidence) -> Hits:
    if evidence.corpus.monolingual:
        return Hits({})
    src, trg = evidence.src, evidence.trg
    suspects = np.flatnonzero(evidence.usable & (src.has(Kind.DIGIT) | trg.has(Kind.DIGIT)))
    rows = [row for row in suspects.tolist() if any(unmatched(src.texts[row], trg.texts[row]))]

    def detail(row: int, side: Side) -> str:
        found = unmatched(src.texts[row], trg.texts[row])
        return " against ".join(quoted("; ".join(n)) if n else "no number" for n in found)

    return Hits({"both": np.array(rows, np.int64)}, detail)


def pair_keys(src: Ints, trg: Ints) -> Ints:
    """One hash for two. The odd factor keeps (a, b) apart from (b, a)."""
    keys: Ints = src * np.uint64(0x9E3779B97F4A7C15) + trg
    return keys


def _repeats(evidence: Evidence) -> tuple[Ints, Ints, Ints]:
    """The rows that share their key, and for each the first with its text, and with its key."""
    src, trg, rows = evidence.src, evidence.trg, np.flatnonzero(evidence.usable)
    keys = pair_keys(src.measures.key[rows], trg.measures.key[rows])
    _, first, group, sizes = np.unique(keys, True, True, True)
    shared = sizes[group] > 1
    seen: dict[tuple[str, str], int] = {}
    same = [seen.setdefault((src.texts[r], trg.texts[r]), r) for r in rows[shared].tolist()]
    return rows[shared], np.array(same, np.int64), rows[first[group[shared]]]


def _repeating(evidence: Evidence, rows: Ints, originals: Ints, verb: str) -> Hits:
    def detail(row: int, side: Side) -> str:
        return f"{verb} line {evidence.corpus.lines[originals[np.searchsorted(rows, row)]]}"

    return Hits({evidence.whole: rows}, detail)
