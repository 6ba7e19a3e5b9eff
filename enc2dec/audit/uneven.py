"""Where two files of unequal length part.

The slips found from the words say it best. But they need the scores, and can fail.
So lengths have a second try: counted from the top, the files fit until the first fault, and
counted from the end, back to the last. Failing that, the files part where the scores fall.
"""

from collections.abc import Sequence

import numpy as np

from enc2dec.audit.access import AnyCorpus, rows_read
from enc2dec.audit.columns import rows_of, stepwise
from enc2dec.audit.numbering import Numbering
from enc2dec.audit.pair_rules import length_gaps
from enc2dec.audit.records import Finding, Slip
from enc2dec.audit.scoring.arrays import Floats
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
    corpus: AnyCorpus, sizes: tuple[Ints, Ints], slips: Sequence[Slip], scores: Floats
) -> tuple[Finding, tuple[Slip, ...]]:
    """The finding for files that differ in length, and the slips, with any that lengths add."""
    (src, trg), counts = rows_read(corpus), corpus.line_counts or (0, 0)
    if slips and slips[-1].offset == trg - src and slips[-1].last_row >= src - NEAR:
        row, basis = _start_of_last_run(slips), "their words"
    elif found := _by_length(sizes[0][:src], sizes[1][:trg]):
        (row, rejoined), basis = found, "line lengths"
        if rejoined is not None:
            tail = Slip.of(corpus, rejoined, src - 1, trg - src)
            slips = [*(slip for slip in slips if slip.last_row < rejoined), tail]
    else:
        row, basis = _fall(scores[: min(src, trg)]), "the scores" if len(scores) else ""

    # Before they part for good, the files may part and meet again. What is in step is not flagged.
    apart = np.zeros(len(corpus), bool)
    apart[row:] = True
    for slip in slips:
        if slip.first_row < row - NEAR:
            apart[_start(slip) : slip.last_row + 1] = True
    rows, name = rows_of(apart), Numbering.of(corpus).name
    where = "only where the shorter one ends, at" if rows[0] == min(src, trg) else "near"
    verdict = (
        f"Judging by {basis}, which is a heuristic, they part {where} {name(rows[:1])}."
        + f" They part for the last time near {name([row])}." * (not apart[rows[0] :].all())
        if basis
        else "Line lengths do not show where they part, but the scores may."
    )
    message = (
        f"{corpus.paths[0]} has {counted(counts[0], 'line')} "
        f"but {corpus.paths[1]} has {counts[1]:,}. {verdict}"
    )
    remedy = "Find the missing, split or joined line: training needs equal line counts."
    return Finding.at(corpus, {"both": rows}, "uneven", "error", message, remedy), tuple(slips)


def _fall(scores: Floats) -> int:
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
    while at and _between(slips[at - 1], slips[at]) <= NEAR:
        at -= 1
    return _start(slips[at])


def _between(slip: Slip, later: Slip) -> int:
    """The rows that could be in step: sources whose targets were lost are not among them."""
    return later.first_row - slip.last_row + min(0, later.offset - slip.offset)


def _start(slip: Slip) -> int:
    return max(0, slip.first_row + min(0, slip.offset))


def _by_length(src: Ints, trg: Ints) -> tuple[int, int | None] | None:
    """The row where the files part, and the source row from which their ends match, if they do.

    Nothing if lengths cannot tell, as in a corpus that is sorted by length.
    """
    shared = min(len(src), len(trg))
    if not shared:
        return None
    ratio = float((trg.mean() + 1) / (src.mean() + 1))
    heads, tails = (src[:shared], trg[:shared]), (src[-shared:], trg[-shared:])
    lead = _running(_misfit(*tails, ratio) - _misfit(*heads, ratio))
    best = int(lead.argmax())  # the likeliest place for a single fault

    # Taking fits as normal, about 0 for strangers and about `usual` for translations, these are
    # running sums of the log odds that the rows are translations.
    top, end = _fit(*heads, ratio), _fit(*tails, ratio)
    fits = np.concatenate([top[:best], end[best:]])
    usual = max(0.0, float(fits.mean()))
    nats = usual / (float(fits.var()) + 1e-9)
    if usual * nats < TELLING:
        return None
    top, end = (_running((fit - usual / 2) * nats) for fit in (top, end))
    lead -= lead[best]
    lead *= nats
    if top[: best + 1].max() - top[best] + end[best] - end[best:].min() > CONVINCING:
        parted, rejoined = _likely(top[: best + 1])[0], best + _likely(-end[best:])[-1]
    elif lead[-1] > -DOUBT:
        return shared, None
    else:
        parted, rejoined = _likely(lead)[0], _likely(lead)[-1]
    if lead[rejoined] - lead[-1] < CONVINCING:
        return parted, None
    return parted, rejoined + len(src) - shared


def _running(values: Floats) -> Floats:
    sums = np.zeros(len(values) + 1)
    sums[1:] = values
    return np.cumsum(sums, out=sums)


def _likely(nats: Floats) -> tuple[int, int]:
    """The first and last place nearly as likely as the best. The rows between are not trusted."""
    places = np.flatnonzero(nats > nats.max() - DOUBT)
    return int(places[0]), int(places[-1])


def _fit(src: Ints, trg: Ints, ratio: float) -> Floats:
    """How much better each source's length suits its own target than those nearby."""
    nearby = sum(_misfit(src, np.roll(trg, shift), ratio) for shift in (-23, -17, 17, 23))
    return nearby / 4 - _misfit(src, trg, ratio)


def _misfit(src: Ints, trg: Ints, ratio: float) -> Floats:
    def squared(src: Ints, trg: Ints) -> Floats:
        gaps: Floats = length_gaps(src, trg, ratio)[1].clip(max=WORST_GAP)
        return gaps**2

    return stepwise(squared, np.float32, src, trg)
