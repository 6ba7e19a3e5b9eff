"""Which stems translate which: IBM Model 1 (Brown and others, 1993), both directions at once."""

from dataclasses import dataclass

import numpy as np

from enc2dec.audit.scoring.arrays import Floats, batches, firsts, owners, ranges, sums
from enc2dec.ragged import Ints, Ragged

ROUNDS = 4
_LOW = 2**32 - 1


@dataclass(frozen=True, eq=False)
class Links:
    """Source stem `src[k]` was translated by `trg[k]` about `counts[k]` times."""

    src: Ints
    trg: Ints
    counts: Floats


def learn_links(src: Ragged, trg: Ragged) -> Links:
    """Count the links between stems, leaving out the pair that did most for each.

    A model that has seen a pair finds it a perfect translation, whatever it says. With each
    link's best witness left out, no pair can vouch for itself.

    >>> src = Ragged.from_lists([[0, 1], [0, 2], [3], [4], [5]])
    >>> trg = Ragged.from_lists([[10, 11], [10, 12], [13], [14], [15]])
    >>> links = learn_links(src, trg)
    >>> links.src.tolist(), links.trg.tolist()
    ([0], [10])
    """
    at_src, at_trg, met = _meetings(src, trg)
    starts = np.cumsum(met) - met
    src_ids, trg_ids = src.ids[at_src[starts]], trg.ids[at_trg[starts]]
    if not len(met):
        return Links(src_ids, trg_ids, np.empty(0))
    src_seen, trg_seen = np.bincount(src.ids)[src_ids], np.bincount(trg.ids)[trg_ids]
    counts = met * (met - 1) / np.maximum(src_seen, trg_seen)  # a head start of a round or two
    # The pull of "no word translates this". A small corpus lacks most true links, and needs more.
    nothing = min(0.25, 8 / len(src) ** 0.5)
    for _ in range(ROUNDS):
        forward, backward = counts / (src_seen + 1), counts / (trg_seen + 1)
        # Each word shares one unit of credit among the words of the other side that explain it.
        # A meeting earns the geometric mean of its two shares, so the directions must agree.
        trg_total = np.bincount(at_trg, np.repeat(forward, met)) + nothing
        src_total = np.bincount(at_src, np.repeat(backward, met)) + nothing
        shares = (trg_total**-0.5).astype(np.float32).take(at_trg)
        shares *= (src_total**-0.5).astype(np.float32).take(at_src)
        agreed = np.sqrt(forward * backward)
        counts = agreed * np.add.reduceat(shares, starts)
    return Links(src_ids, trg_ids, counts - agreed * np.maximum.reduceat(shares, starts))


def _meetings(src: Ragged, trg: Ragged) -> tuple[Ints, Ints, Ints]:
    """Where in `src.ids` and `trg.ids` two stems meet, link by link, and how often each does.

    Stems that meet once are left out, since that is their one witness. So are those that meet no
    more often than chance has it, such as "the" and anything, which are most of the meetings.
    """
    src_seen, trg_seen = np.bincount(src.ids, minlength=1), np.bincount(trg.ids)
    # Sorting numbers is several times faster than argsort, so positions ride in the low bits.
    by_stem = np.sort(src.ids.astype(np.int64) << 32 | np.arange(len(src.ids))) & _LOW
    rows, ends = owners(src.lengths)[by_stem], np.cumsum(src_seen)
    tagged = trg.ids.astype(np.int64) << 32
    found = []
    for stems in batches(sums(trg.lengths[rows], src_seen), 2**17):
        part = slice(ends[stems.start] - src_seen[stems.start], ends[stems.stop - 1])
        partners = trg.lengths[rows[part]]
        at_src = np.repeat(by_stem[part], partners)
        at_trg = ranges(trg.offsets[rows[part]], partners)
        cells = np.sort(tagged.take(at_trg) | np.arange(len(at_trg)))
        order = cells & _LOW
        left, right = np.repeat(src.ids[by_stem[part]], partners).take(order), cells >> 32
        starts = np.flatnonzero(firsts(left) | firsts(right))
        met = np.diff(starts, append=len(cells))
        src_share, trg_share = src_seen[left[starts]] / len(src), trg_seen[right[starts]] / len(src)
        chance = len(src) * src_share * trg_share
        kept = (met > 1) & (met >= chance + 2 * np.sqrt(chance * (1 - src_share) * (1 - trg_share)))
        order = order[np.repeat(kept, met)]
        found.append((at_src.take(order), at_trg.take(order), met[kept]))
    at_src, at_trg, met = map(np.concatenate, zip(*found, strict=True))
    return at_src, at_trg, met
