"""Checks that compare a pair's two sides, or a pair with the others."""

import numpy as np
from numpy.typing import NDArray

from enc2dec.audit.columns import STEP, row_type, rows_of, stepwise
from enc2dec.audit.measuring.characters import Kind
from enc2dec.audit.measuring.evidence import Evidence
from enc2dec.audit.measuring.ledger import Ledger, pair_keys
from enc2dec.audit.numbering import Numbering
from enc2dec.audit.places import Side
from enc2dec.audit.rules.check import Hits
from enc2dec.audit.rules.numbers import unmatched
from enc2dec.ragged import Bools, Ints
from enc2dec.text import quoted

RATIO_DEVIATIONS = 5
RATIO_FACTOR = 2
"""An outlier is this many deviations from the corpus's ratio, and also this many times off."""
FEWEST_FOR_RATIO = 5
_BUCKETS = 16  # of keys, each sorted alone, since a sort takes several times its input's memory


def duplicates(ledger: Ledger) -> Hits:
    same, _ = _repeats(ledger)
    return _repeating(ledger, same >= 0, same, "repeats")


def near_duplicates(ledger: Ledger) -> Hits:
    same, alike = _repeats(ledger)
    # Lines of nothing but punctuation all have the same key.
    near = (same < 0) & (alike >= 0) & (ledger.entries["src"]["size"] > 0)
    return _repeating(ledger, near, alike, "resembles")


def copies(evidence: Evidence) -> Hits:
    if evidence.corpus.monolingual:
        return Hits({})
    src, trg = evidence.src, evidence.trg
    return Hits(
        {"both": np.flatnonzero((src.measures.key == trg.measures.key) & src.has(Kind.LETTER))}
    )


def length_ratios(ledger: Ledger) -> Hits:
    usable = ledger.usable
    if ledger.corpus.monolingual or np.count_nonzero(usable) < FEWEST_FOR_RATIO:
        return Hits({})
    src, trg = ledger.entries["src"]["size"], ledger.entries["trg"]["size"]
    ratios = stepwise(lambda ours, theirs: (theirs + 1) / (ours + 1), np.float32, src, trg)
    ratio = float(np.median(ratios[usable], overwrite_input=True))
    gaps = stepwise(lambda ours, theirs: length_gaps(ours, theirs, ratio)[1], np.float32, src, trg)
    # 1.48 median deviations make one standard deviation, which the outliers cannot inflate.
    limit = RATIO_DEVIATIONS * max(1.48 * float(np.median(gaps[usable], overwrite_input=True)), 0.5)
    far = rows_of(usable & (gaps > limit))
    off = ratios[far] / ratio
    far = far[np.maximum(off, 1 / off) > RATIO_FACTOR]

    def detail(row: int, side: Side) -> str:
        times = ratios[row] / ratio
        side_name = "target" if times > 1 else "source"
        return f"the {side_name} is {max(times, 1 / times):.1f} times as long as is usual here"

    return Hits({"both": far[np.argsort(-gaps[far], kind="stable")]}, detail)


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


def _repeats(ledger: Ledger) -> tuple[Ints, Ints]:
    """For each row, the first earlier one with its text, and the first with its key, or -1."""
    entries = ledger.entries
    src, trg = entries["src"]["key"], entries["trg"]["key"]
    same, alike = np.full((2, len(entries)), -1, row_type(len(entries)))
    count = min(_BUCKETS, len(entries) // STEP + 1)
    buckets = stepwise(lambda *keys: (pair_keys(*keys) >> 32) % count, np.uint8, src, trg)
    for bucket in range(count):
        rows = np.flatnonzero((buckets == bucket) & ledger.usable)
        keys = pair_keys(src[rows], trg[rows])
        shared = _point_to_firsts(alike, rows, keys)
        rows = rows[shared]
        _point_to_firsts(same, rows, pair_keys(keys[shared], entries["form"][rows]))
    return same, alike


def _point_to_firsts(earlier: Ints, rows: Ints, keys: Ints) -> Bools:
    """Set `earlier` for the rows whose key came before. Returns those that share their key."""
    _, first, group, sizes = np.unique(
        keys, return_index=True, return_inverse=True, return_counts=True
    )
    originals = rows[first[group]]
    earlier[rows] = np.where(originals == rows, -1, originals)
    shared: Bools = sizes[group] > 1
    return shared


def _repeating(ledger: Ledger, flagged: Bools, originals: Ints, verb: str) -> Hits:
    def detail(row: int, side: Side) -> str:
        return f"{verb} {Numbering.of(ledger.corpus).name([int(originals[row])])}"

    return Hits({ledger.whole: rows_of(flagged)}, detail)
