"""Which other target lines are worth comparing with a source line.

Comparing every line with every other would take for ever. So where pairs look wrong, their words
vote for offsets; the winners are tried on a block of rows, and on its neighbours while they pay.
"""

import numpy as np

from enc2dec.audit.scoring.arrays import Floats, batches, owners, ranges
from enc2dec.audit.scoring.evidence import PairModel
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


def bounded(evidence: Floats) -> Floats:
    """Limit one line's say: any file has a few bad pairs, and a few lines that recur."""
    return np.clip(evidence, -4, 12)


def candidates(
    model: PairModel, own: Floats, rough: Ints, trg_count: int
) -> tuple[Ints, Ints, Floats]:
    """Source rows, other target rows and their evidence, given that of each row's `own` target."""
    moved = np.flatnonzero(rough)
    todo = np.union1d(_elect(model, own, trg_count), _key(moved // BLOCK, rough[moved]))
    tried: set[int] = set()
    found: list[tuple[Ints, Ints, Floats]] = [
        (np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0))
    ]
    for _ in range(_MAX_GROWTH):
        if not len(todo):
            break
        tried.update(todo.tolist())
        blocks, offsets = _unkey(todo)
        src = blocks[:, None] * BLOCK + np.arange(BLOCK)
        trg = src + offsets[:, None]
        real = (src >= 0) & (src < len(own)) & (trg >= 0) & (trg < trg_count)
        evidence = bounded(model.evidence(src[real], trg[real]))
        found.append((src[real], trg[real], evidence))
        gains = np.zeros(src.shape)
        gains[real] = evidence - np.maximum(own[src[real]], 0)
        up = todo[gains.cumsum(axis=1).max(axis=1) > _PROMISING]
        down = todo[gains[:, ::-1].cumsum(axis=1).max(axis=1) > _PROMISING]
        grown = np.append(up[:, None] - _STRIDE, down[:, None] + _STRIDE)
        todo = np.array(sorted(set(grown.tolist()) - tried), np.int64)
    src, trg, evidence = map(np.concatenate, zip(*found, strict=True))
    return src, trg, evidence


def _elect(model: PairModel, own: Floats, trg_count: int) -> Ints:
    """The likeliest offsets of each block that has a run of weak pairs."""
    weak = own < max(_PROMISING, float(np.median(own)) / 2)
    rows = np.flatnonzero(weak & (np.convolve(weak, np.ones(5))[2:-2] >= 2))
    if not len(rows):
        return rows
    src, trg = model.lexicon.stems.src, model.lexicon.stems.trg
    places = trg.ids.astype(np.int64) * len(trg) + owners(trg.lengths)
    places.sort()
    elected = []
    for part in batches(src.lengths[rows] + 1, 2**15):
        voters, offsets, weights = _votes(model, places, rows[part])
        near_rows, near = np.repeat(rows[part], len(NEAR)), np.tile(NEAR, len(rows[part]))
        keys = _key(np.append(voters, near_rows) // BLOCK, np.append(offsets, near))
        lengths = model.lengths.evidence(near_rows, np.clip(near_rows + near, 0, trg_count - 1))
        keys, ballots = np.unique(keys, return_inverse=True)
        tally = np.bincount(ballots, np.append(weights, bounded(lengths)))
        keys, tally = keys[tally > _PROMISING], tally[tally > _PROMISING]
        keys = keys[np.lexsort((-tally, _unkey(keys)[0]))]
        blocks = _unkey(keys)[0]
        elected.append(keys[np.arange(len(keys)) - np.searchsorted(blocks, blocks) < _WINNERS])
    return np.concatenate(elected)


def _votes(model: PairModel, places: Ints, rows: Ints) -> tuple[Ints, Ints, Floats]:
    """Each stem votes for the nearest target lines that hold its translation, however far off.

    `places` is every (target stem, row), sorted. A vote weighs the log of how far apart those
    lines are: a word that is on every line points to none of them.
    """
    count = len(model.lexicon.stems.trg)
    stems = model.lexicon.stems.src.take(rows)
    voters, wanted = np.repeat(rows, stems.lengths), model.lexicon.best[stems.ids] * count
    first, here, end = (np.searchsorted(places, wanted + row) for row in (0, voters, count))
    low, high = np.maximum(here - _NEIGHBOURS, first), np.minimum(here + _NEIGHBOURS, end)
    weights = np.log(count / np.maximum(end - first, 1)) / 2
    votes = owners(high - low)
    offsets = places[ranges(low, high - low)] % count - voters[votes]
    votes, offsets = votes[offsets != 0], offsets[offsets != 0]
    return voters[votes], offsets, weights[votes]


def _key(blocks: Ints, offsets: Ints) -> Ints:
    return blocks * (2 * _HALF) + offsets + _HALF


def _unkey(keys: Ints) -> tuple[Ints, Ints]:
    return keys // (2 * _HALF), keys % (2 * _HALF) - _HALF
