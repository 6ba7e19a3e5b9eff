"""How much better than chance the words of one line explain the words of another."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from enc2dec.audit.scoring.arrays import Floats, batches, hashed, owners, ranges, sample, sums
from enc2dec.audit.scoring.links import learn_links
from enc2dec.audit.scoring.stems import NUMBER, Stems
from enc2dec.ragged import Ints, Ragged

MAX_MEETINGS = 2**23
"""The most (source stem, target stem) meetings that are learnt from, which bounds memory."""
_WEAKEST = 0.04  # a link that explains less than this share of either stem is chance
_SUREST = 0.95  # no word is translated every time


class Words(NamedTuple):
    """What the words of some pairs say, in nats. Both sides count, each for half."""

    evidence: Floats
    """The log of how much likelier they are in a translation than in lines paired at random."""
    missing: Floats
    """The part of that, below zero, from stems whose usual translation is absent."""
    numbers: Floats
    """The part of `missing` that is from numbers."""


@dataclass(frozen=True, eq=False)
class Lexicon:
    """Links between stems, and for each stem what to expect on the other side."""

    stems: Stems
    left: Ints
    right: Ints
    """Each link's source stem and target stem, weakest link first."""
    lifts: Floats
    """How many times more often than by chance each link occurs."""
    unexplained: tuple[Floats, Floats]
    """For each side and stem, how often nothing on the other side accounts for it."""
    copy_rates: Floats
    """For each class, how often a rare stem is its own translation."""
    learnt_from: int
    sampled: bool
    """How many pairs it learnt from, and whether it was given too many to use all."""

    @classmethod
    def fit(cls, stems: Stems, src_rows: Ints, trg_rows: Ints) -> "Lexicon":
        size = len(stems.classes)
        distinct = _distinct(stems, src_rows, trg_rows)
        costs = stems.src.lengths[src_rows] * stems.trg.lengths[trg_rows]
        chosen = distinct[sample(costs[distinct], MAX_MEETINGS)]
        src, trg = stems.src.take(src_rows[chosen]), stems.trg.take(trg_rows[chosen])
        src_seen, trg_seen = (np.bincount(s.ids, minlength=size).clip(1) for s in (src, trg))
        links = learn_links(src, trg)
        strong = links.counts > _WEAKEST * np.minimum(src_seen[links.src], trg_seen[links.trg])
        strong &= links.src != links.trg
        left = np.concatenate([links.src[strong], np.arange(size)])
        right = np.concatenate([links.trg[strong], np.arange(size)])
        copies, rates = _copies(src, trg, stems.classes)
        counts = np.concatenate([links.counts[strong], copies])
        src_gaps, trg_gaps = (
            1 - np.minimum(np.bincount(ids, counts) / seen, _SUREST)
            for ids, seen in ((left, src_seen), (right, trg_seen))
        )
        order = np.argsort(counts / (src_seen[left] + trg_seen[right]), kind="stable")
        left, right, counts = left[order], right[order], counts[order]
        lifts = counts * len(chosen) / (src_seen[left] * trg_seen[right])
        gaps, sampled = (src_gaps, trg_gaps), len(chosen) < len(distinct)
        return cls(stems, left, right, lifts, gaps, rates, len(chosen), sampled)

    def over(self, stems: Stems) -> "Lexicon":
        """For other lines, whose numbering continues ours. A new stem can only be copied."""
        new = np.arange(len(self.stems.classes), len(stems.classes))
        rates = self.copy_rates[stems.classes[new]]
        src, trg = (np.append(gaps, 1 - np.minimum(rates, _SUREST)) for gaps in self.unexplained)
        left, right = np.append(new, self.left), np.append(new, self.right)
        lifts = np.append(rates * self.learnt_from, self.lifts)
        return replace(
            self, stems=stems, left=left, right=right, lifts=lifts, unexplained=(src, trg)
        )

    @cached_property
    def best(self) -> Ints:
        """Each source stem's likeliest translation, which is its last link."""
        best = np.arange(len(self.stems.classes))
        best[self.left] = self.right
        return best

    @cached_property
    def _table(self) -> tuple[Ints, Floats]:
        """A hash table of the links' keys and lifts. Where two want one slot, the last is kept."""
        wanted = self.left * len(self.stems.classes) + self.right
        bits = (8 * len(wanted)).bit_length()
        keys, lifts = np.full(2**bits, -1), np.zeros(2**bits, np.float32)
        slots = hashed(wanted, bits)
        keys[slots], lifts[slots] = wanted, self.lifts
        return keys, lifts

    def compare(self, src_rows: Ints, trg_rows: Ints) -> Words:
        """Each of these source lines against the target line beside it."""
        totals = np.zeros((len(Words._fields), len(src_rows)))
        costs = self.stems.src.lengths[src_rows] * self.stems.trg.lengths[trg_rows]
        for part in batches(costs + 8, 2**16):
            src, trg = self.stems.src.take(src_rows[part]), self.stems.trg.take(trg_rows[part])
            for side, logs in zip((src, trg), self._explain(src, trg), strict=True):
                missing = np.minimum(logs, 0)
                numbers = missing * (self.stems.classes[side.ids] == NUMBER)
                totals[:, part] += [sums(of, side.lengths) / 2 for of in (logs, missing, numbers)]
        return Words(*totals)

    def _explain(self, src: Ragged, trg: Ragged) -> list[Floats]:
        """For each stem of each side, the log of how much likelier the other side makes it."""
        rows = owners(src.lengths)
        at_src, at_trg = owners(trg.lengths[rows]), ranges(trg.offsets[rows], trg.lengths[rows])
        keys = (src.ids.astype(np.int64) * len(self.best)).take(at_src) + trg.ids.take(at_trg)
        known, lifts = self._table
        slots = hashed(keys, len(known).bit_length() - 1)
        hits = np.flatnonzero(known.take(slots) == keys)
        lifts = lifts.take(slots[hits])
        return [
            np.log(gaps[side.ids] + np.bincount(at[hits], lifts, len(side.ids)))
            for side, at, gaps in zip((src, trg), (at_src, at_trg), self.unexplained, strict=True)
        ]


def _distinct(stems: Stems, src_rows: Ints, trg_rows: Ints) -> Ints:
    """One of each group of pairs with the same stems, or a pair's copy would vouch for it."""
    codes = np.random.default_rng(0).integers(2**52, size=(2, len(stems.classes)))
    src = sums(codes[0][stems.src.ids], stems.src.lengths)
    trg = sums(codes[1][stems.trg.ids], stems.trg.lengths)
    return np.sort(np.unique(src[src_rows] + trg[trg_rows], return_index=True)[1])


def _copies(src: Ragged, trg: Ragged, classes: Ints) -> tuple[Floats, Floats]:
    """How often each stem is its own translation, as names and numbers are.

    One witness is left out here too. In its place goes the rate for rare stems of its class.
    """
    size = len(classes)
    tagged = np.sort(np.concatenate([owners(s.lengths) * size + s.ids for s in (src, trg)]))
    both = np.bincount(tagged[1:][tagged[1:] == tagged[:-1]] % size, minlength=size)
    seen = np.bincount(tagged % size, minlength=size) / 2
    rare = seen <= 2
    copied, met = (np.bincount(classes, of * rare, NUMBER + 1) for of in (both, seen))
    rates = (copied + 0.5) / (met + 1)
    return np.maximum(both - 1, 0) + rates[classes], rates
