"""Where two files of unequal length part.

The slips found from the words say it best. But they need the scores, and can fail.
So lengths have a second try: counted from the top, the files fit until the first fault, and
counted from the end, back to the last. Failing that, the files part where the scores fall.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from enc2dec.audit.evidence import Evidence
from enc2dec.audit.pair_rules import length_gaps
from enc2dec.audit.records import Finding, Slip
from enc2dec.ragged import Ints
from enc2dec.text import counted

WORST_GAP = 3
"""Gaps are capped, so that one wild pair cannot move the answer."""
NEAR = 10
"""Rows. Faults as close as this cannot be told apart."""
TELLING = 0.1
"""Below this squared signal-to-noise ratio of a row, lengths are of no use."""
UNUSUAL = 0.05
"""After a fall, the usual score is one that fewer than this share of the rows before it had."""
DOUBT = 3
CONVINCING = 12
"""The log odds that it takes to believe in a second fault, or to propose a slip."""


def uneven_files(
    evidence: Evidence, slips: Sequence[Slip], scores: NDArray[np.float64]
) -> tuple[list[Finding], list[Slip]]:
    """The finding, if the files differ in length, and the slips, with any that lengths add."""
    corpus, src, trg = evidence.corpus, evidence.rows_read("src"), evidence.rows_read("trg")
    if src == trg or corpus.line_counts is None:
        return [], list(slips)
    if slips and slips[-1].offset == trg - src and slips[-1].last_row >= src - NEAR:
        row, basis = _start_of_last_run(slips), "their words"
    elif found := _by_length(evidence, src, trg):
        (row, rejoined), basis = found, "line lengths"
        if rejoined is not None:
            first, last = int(corpus.lines[rejoined]), int(corpus.lines[src - 1])
            tail = Slip(corpus.paths[1], first, last, trg - src, rejoined, src - 1)
            slips = [*(slip for slip in slips if slip.last_row < rejoined), tail]
    else:
        row, basis = _fall(scores[: min(src, trg)]), "the scores" if len(scores) else ""
    where = "only where the shorter one ends, at" if row == min(src, trg) else "near"
    verdict = (
        f"Judging by {basis}, which is a heuristic, they part {where} line {corpus.lines[row]}."
        if basis
        else "Line lengths do not show where they part, but the scores may."
    )
    message = (
        f"{corpus.paths[0]} has {counted(corpus.line_counts[0], 'line')} "
        f"but {corpus.paths[1]} has {corpus.line_counts[1]:,}. {verdict}"
    )
    remedy = "Find the missing, split or joined line: training needs equal line counts."
    rest = np.arange(row, len(corpus))
    return [Finding.at(corpus, {"both": rest}, "uneven", "error", message, remedy)], list(slips)


def _fall(scores: NDArray[np.float64]) -> int:
    """The row from which the scores are clearly lower, or else their count.

    >>> _fall(np.repeat([2.0, -1.0], [30, 40])), _fall(np.ones(70))
    (30, 70)
    """
    if len(scores) < 2:
        return len(scores)
    before = np.arange(1, len(scores))
    excess = np.cumsum(scores - scores.mean())[:-1] / (scores.std() + 1e-9)
    nats = excess.clip(0) ** 2 / (before * before[::-1] / len(scores)) / 2
    row = int(nats.argmax()) + 1
    # In a corpus sorted by length the scores drift too, but not this far.
    steep = np.median(scores[row:]) < np.quantile(scores[:row], UNUSUAL)
    return row if steep and nats.max() > CONVINCING else len(scores)


def _start_of_last_run(slips: Sequence[Slip]) -> int:
    """Each lost line starts a new slip, so the files part where the first of the chain starts."""
    at = len(slips) - 1
    while at and slips[at].first_row - slips[at - 1].last_row <= NEAR:
        at -= 1
    return max(0, slips[at].first_row + min(0, slips[at].offset))


def _by_length(evidence: Evidence, src_rows: int, trg_rows: int) -> tuple[int, int | None] | None:
    """The row where the files part, and the source row from which their ends match, if they do.

    Nothing if lengths cannot tell, as in a corpus that is sorted by length.
    """
    shared = min(src_rows, trg_rows)
    if not shared:
        return None
    src, trg = evidence.src.measures.size[:src_rows], evidence.trg.measures.size[:trg_rows]
    ratio = float((trg.mean() + 1) / (src.mean() + 1))
    heads, tails = (src[:shared], trg[:shared]), (src[-shared:], trg[-shared:])
    lead = np.cumsum(np.append(0, _misfit(*tails, ratio) - _misfit(*heads, ratio)))
    best = int(lead.argmax())  # the likeliest place for a single fault

    # Taking fits as normal, about 0 for strangers and about `usual` for translations, these are
    # running sums of the log odds that the rows are translations.
    top, end = _fit(*heads, ratio), _fit(*tails, ratio)
    fits = np.concatenate([top[:best], end[best:]])
    usual = max(0.0, float(fits.mean()))
    nats = usual / (fits.var() + 1e-9)
    if usual * nats < TELLING:
        return None
    top, end = (np.cumsum(np.append(0, fit - usual / 2)) * nats for fit in (top, end))
    lead = (lead - lead[best]) * nats
    if top[: best + 1].max() - top[best] + end[best] - end[best:].min() > CONVINCING:
        parted, rejoined = _likely(top[: best + 1])[0], best + _likely(-end[best:])[-1]
    elif lead[-1] > -DOUBT:
        return shared, None
    else:
        parted, rejoined = _likely(lead)[0], _likely(lead)[-1]
    if lead[rejoined] - lead[-1] < CONVINCING:
        return parted, None
    return parted, rejoined + src_rows - shared


def _likely(nats: NDArray[np.float64]) -> list[int]:
    """The places that are nearly as likely as the best. The rows among them are not trusted."""
    return np.flatnonzero(nats > nats.max() - DOUBT).tolist()


def _fit(src: Ints, trg: Ints, ratio: float) -> NDArray[np.float64]:
    """How much better each source's length suits its own target than those nearby."""
    nearby = [_misfit(src, np.roll(trg, shift), ratio) for shift in (-23, -17, 17, 23)]
    fit: NDArray[np.float64] = np.mean(nearby, axis=0) - _misfit(src, trg, ratio)
    return fit


def _misfit(src: Ints, trg: Ints, ratio: float) -> NDArray[np.float64]:
    gaps: NDArray[np.float64] = length_gaps(src, trg, ratio)[1].clip(max=WORST_GAP)
    return gaps**2
