"""Where two files of unequal length part."""

from collections.abc import Sequence

import numpy as np

from enc2dec.audit.evidence import Evidence
from enc2dec.audit.pair_rules import length_gaps
from enc2dec.audit.records import Finding, Side, Slip
from enc2dec.text import counted

WORST_GAP = 4
"""Gaps are capped, so that one wild pair cannot move the answer."""


def true_rows(evidence: Evidence) -> dict[Side, int]:
    """How many rows each side has without the empty ones that filled up the shorter file."""
    src, trg = evidence.corpus.line_counts or (0, 0)
    rows = len(evidence.corpus)
    return {"src": rows - max(0, trg - src), "trg": rows - max(0, src - trg)}


def uneven_files(evidence: Evidence, slips: Sequence[Slip]) -> Finding | None:
    corpus, rows = evidence.corpus, true_rows(evidence)
    extra = rows["trg"] - rows["src"]
    if not extra or corpus.line_counts is None:
        return None
    shared = min(rows.values())
    # A slip that closes again, with aligned rows after it, does not explain the difference.
    lasting = _last_run(slips) if slips and slips[-1].offset == extra else None
    row = _by_length(evidence, shared, extra) if lasting is None else lasting.first_row
    if row == shared:
        where = f"They seem to agree until the shorter one ends, before line {corpus.lines[row]}"
    else:
        where = f"They seem to part at line {corpus.lines[row]}"
    src, trg = corpus.line_counts
    message = (
        f"{corpus.paths[0]} has {counted(src, 'line')} but {corpus.paths[1]} has {trg:,}. "
        f"{where}, judging by {'the words' if lasting else 'line lengths alone'} (a heuristic)."
    )
    remedy = "Look there for a missing, split or joined line. Training needs equal line counts."
    return Finding.at(corpus, {"both": np.array([row])}, "uneven", "error", message, remedy)


def _last_run(slips: Sequence[Slip]) -> Slip:
    """The first of the slips that follow one another to the end, as several lost lines cause."""
    at = len(slips) - 1
    while at and slips[at].first_row - slips[at - 1].last_row <= 10:
        at -= 1
    return slips[at]


def _by_length(evidence: Evidence, shared: int, extra: int) -> int:
    """The row before which the files fit best counted from the top, and after it from the end."""
    if not shared:
        return 0
    src = evidence.src.measures.size[: shared + max(0, -extra)]
    trg = evidence.trg.measures.size[: shared + max(0, extra)]
    ratio = float((trg.mean() + 1) / (src.mean() + 1))
    from_top = length_gaps(src[:shared], trg[:shared], ratio)[1].clip(max=WORST_GAP)
    from_end = length_gaps(src[-shared:], trg[-shared:], ratio)[1].clip(max=WORST_GAP)
    return int(np.argmin(np.concatenate([[0], np.cumsum(from_top**2 - from_end**2)])))
