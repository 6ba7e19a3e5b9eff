"""Stretches of a corpus in which the target is a fixed number of lines ahead or behind."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from enc2dec.audit.scoring.arrays import Floats, firsts
from enc2dec.audit.scoring.candidates import bounded, candidates
from enc2dec.audit.scoring.chain import JUMP, best_chain
from enc2dec.audit.scoring.evidence import PairModel
from enc2dec.ragged import Ints

_MAX_GAP = 32  # more unmatched lines than this on both sides are junk, and belong to no run


@dataclass(frozen=True)
class Run:
    """Source rows from `start` up to `stop` are translated `offset` rows further on."""

    start: int
    stop: int
    offset: int


def slipped_runs(model: PairModel, own: Floats, rough: Ints, counts: tuple[int, int]) -> list[Run]:
    """The runs with an offset, in order. No two share a source row or a target row.

    `own` is the evidence of the pairs as they stand, and `counts` each side's number of lines.
    """
    own = bounded(own[: counts[0]])
    src, trg, evidence = candidates(model, own, rough, counts[1])
    if not _any_gain(src, trg, evidence - own[src]):
        return []
    rows = np.arange(min(counts))
    src, trg, evidence = np.append(src, rows), np.append(trg, rows), np.append(evidence, own[rows])
    chain = best_chain(src, trg, evidence, counts)
    src, offsets, evidence = src[chain], (trg - src)[chain], evidence[chain]
    runs = []
    for first, end in pairwise([*np.flatnonzero(firsts(offsets)).tolist(), len(chain)]):
        run = Run(int(src[first]), int(src[end - 1]) + 1, int(offsets[first]))
        gain = evidence[first:end].sum()
        if run.offset:
            believed = gain - max(own[src[first:end]].sum(), 0) > _price(run, counts)
        else:  # a few pairs that fit by chance do not cut a slip in two
            inside = first > 0 and end < len(chain) and offsets[first - 1] == offsets[end]
            believed = gain > 2 * JUMP or not inside
        if believed:
            runs.append(run)
    return [run for run in _close_gaps(model, runs, counts) if run.offset and run.stop > run.start]


def _any_gain(src: Ints, trg: Ints, gains: Floats) -> bool:
    """Whether any stretch could pay for a jump. In a clean corpus, the search ends here."""
    totals = np.cumsum(np.append(0, gains[np.lexsort((src, trg - src))]))
    return bool((totals - np.minimum.accumulate(totals)).max() > JUMP)


def _price(run: Run, counts: tuple[int, int]) -> float:
    """The evidence that a slip needs: a jump in, a jump out, and more for having looked far."""
    reaches_end = run.stop == counts[0] or run.stop + run.offset == counts[1]
    expected = reaches_end and run.offset == counts[1] - counts[0]
    return JUMP if expected else 2 * JUMP + 2 * float(np.log(abs(run.offset)))


def _close_gaps(model: PairModel, runs: list[Run], counts: tuple[int, int]) -> list[Run]:
    """Share out the doubtful lines between neighbouring runs, and join runs of one offset."""
    closed = [Run(0, 0, 0)]
    for run in [*runs, Run(counts[0], counts[0], counts[1] - counts[0])]:
        last = closed[-1]
        spare = run.start - last.stop + min(run.offset - last.offset, 0)
        if run.offset == last.offset:
            closed[-1] = replace(last, stop=run.stop)
        elif spare > _MAX_GAP:
            closed.append(run)
        else:
            upper, lower = last.stop + np.arange(spare), run.start - spare + np.arange(spare)
            gains = bounded(model.evidence(upper, upper + last.offset))
            gains -= bounded(model.evidence(lower, lower + run.offset))
            taken = spare if run.start == run.stop else int(np.cumsum(np.append(0, gains)).argmax())
            closed[-1] = replace(last, stop=last.stop + taken)
            closed.append(replace(run, start=run.start - spare + taken))
    return closed
