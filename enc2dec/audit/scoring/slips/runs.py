"""Stretches of a corpus in which the target is a fixed number of lines ahead or behind."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from enc2dec.audit.scoring.arrays import Floats, firsts
from enc2dec.audit.scoring.pair_model import PairModel
from enc2dec.audit.scoring.slips.candidates import bounded, candidates
from enc2dec.audit.scoring.slips.chain import JUMP, best_chain
from enc2dec.ragged import Ints

_MAX_GAP = 32  # more unmatched lines than this on both sides are junk, and belong to no run


@dataclass(frozen=True)
class Run:
    """Source rows from `start` up to `stop` are translated `offset` rows further on."""

    start: int
    stop: int
    offset: int


def find_runs(
    model: PairModel, rows: Ints, own: Floats, rough: Ints, counts: tuple[int, int]
) -> list[Run]:
    """The runs among some consecutive source rows, in order, with those that are in step.

    `own` is the evidence of the pairs as they stand, and `counts` each side's number of lines.
    """
    targets = model.passage.trg_rows[model.passage.trg_rows < counts[1]]
    if not len(rows) or not len(targets):
        return []
    own = bounded(own)
    src, trg, evidence = candidates(model, rows, own, rough, targets)
    if not _any_gain(src, trg, evidence - own[src - rows[0]]):
        sound = rows[np.convolve(own, np.ones(_MAX_GAP))[: len(own)] > 2 * JUMP]
        return [Run(int(sound[0]), int(sound[-1]) + 1, 0)] if len(sound) else []
    paired = rows < counts[1]
    src, trg = np.append(src, rows[paired]), np.append(trg, rows[paired])
    evidence, grid = np.append(evidence, own[paired]), (len(rows), len(targets))
    places = src - rows[0], np.searchsorted(targets, trg)
    chain = best_chain(*places, evidence, grid, counts[0] / len(rows))
    src, offsets, evidence = src[chain], (trg - src)[chain], evidence[chain]
    runs = []
    for first, end in pairwise([*np.flatnonzero(firsts(offsets)).tolist(), len(chain)]):
        run = Run(int(src[first]), int(src[end - 1]) + 1, int(offsets[first]))
        gain = evidence[first:end].sum()
        if run.offset:
            believed = gain - max(own[src[first:end] - rows[0]].sum(), 0) > _price(run, counts)
        else:  # a few pairs that fit by chance do not cut a slip in two
            inside = first > 0 and end < len(chain) and offsets[first - 1] == offsets[end]
            believed = gain > 2 * JUMP or not inside
        if believed:
            runs.append(run)
    top, bottom = _ends(counts)
    runs = [top] * bool(rows[0] == 0) + runs + [bottom] * bool(rows[-1] == counts[0] - 1)
    return [run for run in _close_gaps(model, runs) if run.stop > run.start]


def join_runs(runs: Iterable[Run], counts: tuple[int, int]) -> list[Run]:
    """The slips among the runs of all stretches. No two share a source row or a target row.

    >>> join_runs([Run(0, 5, 0), Run(5, 50, 2), Run(50, 90, 2), Run(90, 99, 1)], (99, 100))
    [Run(start=5, stop=90, offset=2), Run(start=91, stop=99, offset=1)]
    """
    top, bottom = _ends(counts)
    joined = [top]
    for run in [*runs, bottom]:
        while joined:
            last = joined[-1]
            shared = last.stop + last.offset - run.start - run.offset  # targets that both claim
            if last.offset == run.offset:
                run = replace(run, start=joined.pop().start)
            elif shared <= 0:
                break
            elif last.stop - last.start >= run.stop - run.start:  # the longer run keeps them
                run = replace(run, start=run.start + shared)
                break
            elif shared < last.stop - last.start:
                joined[-1] = replace(last, stop=last.stop - shared)
            else:
                joined.pop()
        if run.stop > run.start:
            joined.append(run)
    return [run for run in joined if run.offset]


def _ends(counts: tuple[int, int]) -> tuple[Run, Run]:
    """Empty runs, for the two places where the files' offset is known."""
    return Run(0, 0, 0), Run(counts[0], counts[0], counts[1] - counts[0])


def _any_gain(src: Ints, trg: Ints, gains: Floats) -> bool:
    """Whether any stretch could pay for a jump. In a clean corpus, the search ends here."""
    totals = np.cumsum(np.append(0, gains[np.lexsort((src, trg - src))]))
    return bool((totals - np.minimum.accumulate(totals)).max() > JUMP)


def _price(run: Run, counts: tuple[int, int]) -> float:
    """The evidence that a slip needs: a jump in, a jump out, and more for having looked far."""
    reaches_end = run.stop == counts[0] or run.stop + run.offset == counts[1]
    expected = reaches_end and run.offset == counts[1] - counts[0]
    return JUMP if expected else 2 * JUMP + 2 * float(np.log(abs(run.offset)))


def _close_gaps(model: PairModel, runs: list[Run]) -> list[Run]:
    """Share out the doubtful lines between neighbouring runs, and join runs of one offset."""
    closed = runs[:1]
    for run in runs[1:]:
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
