"""Which other target lines are worth comparing with a source line.

Comparing every line with every other would take for ever. So where pairs look wrong, their words
vote for offsets; the winners are tried on a block of rows, and on its neighbours while they pay.
"""

from collections.abc import Iterator

import numpy as np

from enc2dec.audit.columns import among
from enc2dec.audit.scoring.arrays import Floats, batches, owners, ranges
from enc2dec.audit.scoring.pair_model import PairModel
from enc2dec.ragged import Ints

BLOCK = 8
NEAR = np.array([-3, -2, -1, 1, 2, 3])
"""Offsets so common that they stand even with no word's vote."""
_NEIGHBOURS = 4  # a stem votes for this many of its translation's occurrences in each direction
_WINNERS = 2
_PROMISING = 3.0  # nats
_MAX_GROWTH = 64  # rounds
# A (block, offset) is one number, which sorts by block.
_HALF = 2**31
_STRIDE = 2 * _HALF * np.arange(1, 5)  # four blocks on, to get past lines that say little
_NOTHING: tuple[Ints, Ints, Floats] = np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0)


def bounded(evidence: Floats) -> Floats:
    """Limit one line's say: any file has a few bad pairs, and a few lines that recur."""
    return np.clip(evidence, -4, 12)


def candidates(
    model: PairModel, rows: Ints, own: Floats, rough: Ints, targets: Ints
) -> tuple[Ints, Ints, Floats]:
    """Source rows, other rows among `targets`, and their evidence.

    `rows` are consecutive, and each has the evidence for its `own` target, and a `rough` offset.
    """
    moved, tried = np.flatnonzero(rough), set[int]()
    hinted = np.unique(_key(rows[moved] // BLOCK, rough[moved]))
    found = [_NOTHING, *_grow(model, rows, own, targets, hinted, tried)]
    # Rows that a rough offset explains need no vote. In a long slip, that is most of the work.
    best = own.copy()
    for src, _, evidence in found:
        np.maximum.at(best, src - rows[0], evidence)
    found += _grow(model, rows, best, targets, _elect(model, rows, best, targets[-1]), tried)
    src, trg, evidence = map(np.concatenate, zip(*found, strict=True))
    return src, trg, evidence


def _grow(
    model: PairModel, rows: Ints, rival: Floats, targets: Ints, todo: Ints, tried: set[int]
) -> Iterator[tuple[Ints, Ints, Floats]]:
    """Try these blocks at their offsets, and their neighbours while they beat the `rival`."""
    for _ in range(_MAX_GROWTH):
        todo = np.array(sorted(set(todo.tolist()) - tried), np.int64)
        if not len(todo):
            break
        tried.update(todo.tolist())
        blocks, offsets = _unkey(todo)
        src = blocks[:, None] * BLOCK + np.arange(BLOCK)
        trg = src + offsets[:, None]
        real = (src >= rows[0]) & (src <= rows[-1]) & among(targets, trg)
        evidence = bounded(model.evidence(src[real], trg[real]))
        yield src[real], trg[real], evidence
        gains = np.zeros(src.shape)
        gains[real] = evidence - np.maximum(rival[src[real] - rows[0]], 0)
        up = todo[gains.cumsum(axis=1).max(axis=1) > _PROMISING]
        down = todo[gains[:, ::-1].cumsum(axis=1).max(axis=1) > _PROMISING]
        todo = np.append(up[:, None] - _STRIDE, down[:, None] + _STRIDE)


def _elect(model: PairModel, rows: Ints, best: Floats, last_target: int) -> Ints:
    """The likeliest offsets of each block that has a run of weak pairs."""
    weak = best < max(_PROMISING, float(np.median(best)) / 2)
    rows = rows[weak & (np.convolve(weak, np.ones(5))[2:-2] >= 2)]
    if not len(rows):
        return rows
    passage = model.passage
    src, trg = passage.stems.src, passage.stems.trg
    places = trg.ids.astype(np.int64) * len(trg) + owners(trg.lengths)
    places.sort()
    elected = []
    for part in batches(src.lengths[passage.places(rows, rows)[0]] + 1, 2**15):
        voters, offsets, weights = _votes(model, places, rows[part])
        near_rows, near = np.repeat(rows[part], len(NEAR)), np.tile(NEAR, len(rows[part]))
        keys = _key(np.append(voters, near_rows) // BLOCK, np.append(offsets, near))
        nearby = passage.places(near_rows, np.minimum(near_rows + near, last_target))
        keys, ballots = np.unique(keys, return_inverse=True)
        tally = np.bincount(ballots, np.append(weights, bounded(model.lengths.evidence(*nearby))))
        keys, tally = keys[tally > _PROMISING], tally[tally > _PROMISING]
        keys = keys[np.lexsort((-tally, _unkey(keys)[0]))]
        blocks = _unkey(keys)[0]
        elected.append(keys[np.arange(len(keys)) - np.searchsorted(blocks, blocks) < _WINNERS])
    return np.concatenate(elected)


def _votes(model: PairModel, places: Ints, rows: Ints) -> tuple[Ints, Ints, Floats]:
    """Each stem votes for the passage's nearest target lines that hold its translation.

    `places` is every (target stem, line), sorted. A vote weighs the log of how far apart those
    lines are: a word that is on every line points to none of them.
    """
    passage, count = model.passage, len(model.passage.trg_rows)
    src, trg = passage.places(rows, rows)
    stems = passage.stems.src.take(src)
    voters, beside = np.repeat(rows, stems.lengths), np.repeat(trg, stems.lengths)
    wanted = model.lexicon.best[stems.ids] * count
    first, here, end = (np.searchsorted(places, wanted + line) for line in (0, beside, count))
    low, high = np.maximum(here - _NEIGHBOURS, first), np.minimum(here + _NEIGHBOURS, end)
    weights = np.log(count / np.maximum(end - first, 1)) / 2
    votes = owners(high - low)
    offsets = passage.trg_rows[places[ranges(low, high - low)] % count] - voters[votes]
    votes, offsets = votes[offsets != 0], offsets[offsets != 0]
    return voters[votes], offsets, weights[votes]


def _key(blocks: Ints, offsets: Ints) -> Ints:
    return blocks * (2 * _HALF) + offsets + _HALF


def _unkey(keys: Ints) -> tuple[Ints, Ints]:
    return keys // (2 * _HALF), keys % (2 * _HALF) - _HALF
