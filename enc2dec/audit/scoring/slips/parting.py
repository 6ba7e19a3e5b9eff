"""Where two files part, if their words do not say.

Counted from the top, the lines' lengths fit until the first fault, and counted from the end, back
to the last. Failing that, the files part where the scores fall.
"""

import numpy as np

from enc2dec.audit.columns import stepwise
from enc2dec.audit.rules.pairs import length_gaps
from enc2dec.audit.scoring.arrays import Floats
from enc2dec.ragged import Ints

WORST_GAP = 3
"""Gaps are capped, so that one wild pair cannot move the answer."""
TELLING = 0.1
"""Below this squared signal-to-noise ratio of a row, lengths are of no use."""
UNUSUAL = 0.05
"""After a fall, the usual score is one that fewer than this share of the rows before it had."""
DOUBT = 3
CONVINCING = 12
"""The log odds that it takes to believe in a second fault, or to propose a slip."""


def by_length(src: Ints, trg: Ints) -> tuple[int, int | None] | None:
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


def by_scores(scores: Floats) -> int:
    """The row from which the scores are clearly lower, or else their count.

    >>> by_scores(np.repeat([2.0, -1.0], [30, 40])), by_scores(np.ones(70))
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
