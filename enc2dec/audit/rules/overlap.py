"""Checks for text that is also in a validation or test set, whichever way that set translates."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial, reduce

import numpy as np

from enc2dec.audit.columns import among, places_in, stepwise
from enc2dec.audit.measuring.ledger import Ledger, pair_keys
from enc2dec.audit.places import Place, Side
from enc2dec.audit.rules.check import Hits
from enc2dec.errors import name_lines
from enc2dec.ragged import Ints
from enc2dec.text import percent

SHORTEST_ALONE = 15
"""Letters. A shorter sentence, such as "Thank you.", is in any two corpora by chance."""


def whole_pairs(ledger: Ledger) -> Hits:
    return _leaks(ledger, _same_row)


def one_side(ledger: Ledger) -> Hits:
    def only_one(ours: Ledger, theirs: Ledger) -> Ints:
        alone = _same_sentence(ours, theirs, SHORTEST_ALONE)
        return np.where(_same_row(ours, theirs) < 0, alone, -1)

    return _leaks(ledger, only_one)


def _leaks(ledger: Ledger, match: Callable[[Ledger, Ledger], Ints]) -> Hits:
    """`match` gives, for each row of one corpus, a row of the other that it repeats, or -1."""
    suspects = _suspects(ledger)
    if not len(suspects):
        return Hits({})
    ledger = replace(ledger, entries=ledger.entries[suspects], usable=ledger.usable[suspects])
    twins = [(other.corpus, match(ledger, other)) for other in ledger.against]
    places, remarks, worst = [], [], 0.0
    for other, (_, twin) in zip(ledger.against, twins, strict=True):
        if (twin >= 0).any():
            rows = np.union1d(np.flatnonzero(match(other, ledger) >= 0), twin[twin >= 0])
            place, share = Place.of(other.corpus, other.whole, rows), len(rows) / len(other.corpus)
            lines = name_lines(place.lines.tolist())
            remarks.append(f"That is {percent(share)} of {other.corpus.name}: {lines}.")
            places.append(place)
            worst = max(worst, share)

    def detail(row: int, side: Side) -> str:
        at = np.searchsorted(suspects, row)
        found = [f"{c.name}, line {c[twin[at]].line}" for c, twin in twins if twin[at] >= 0]
        return f"also in {' and '.join(found)}"

    leaked = suspects[np.any([twin >= 0 for _, twin in twins], axis=0)]
    return Hits({ledger.whole: leaked}, detail, " ".join(remarks), tuple(places), worst)


def _suspects(ledger: Ledger) -> Ints:
    """The rows with a sentence that any held-out set has. No other can match."""
    held_out = [keys for other in ledger.against for keys in _keys(other, 1)]
    if not held_out:
        return np.empty(0, np.int64)
    known = np.unique(np.concatenate(held_out))
    sides = (side["key"] for side in ledger.sides.values())
    found = [stepwise(partial(among, known), bool, keys) for keys in sides]
    return np.flatnonzero(found[0] | found[-1])


def _same_row(ours: Ledger, theirs: Ledger) -> Ints:
    if ours.corpus.monolingual or theirs.corpus.monolingual:
        return _same_sentence(ours, theirs, 1)
    src, trg = _keys(theirs, 1)
    keys = pair_keys(*_keys(ours, 1))
    return np.maximum(_find(keys, pair_keys(src, trg)), _find(keys, pair_keys(trg, src)))


def _same_sentence(ours: Ledger, theirs: Ledger, shortest: int) -> Ints:
    found = [_find(a, b) for a in _keys(ours, shortest) for b in _keys(theirs, shortest)]
    return reduce(np.maximum, found)


def _keys(ledger: Ledger, shortest: int) -> list[Ints]:
    """Each side's keys, with 0 for the lines that are not to be matched."""
    sides = ledger.sides.values()
    return [side["key"] * (ledger.usable & (side["size"] >= shortest)) for side in sides]


def _find(keys: Ints, known: Ints) -> Ints:
    """Where each key first is among the `known` ones, or -1. The key 0 matches nothing.

    >>> _find(np.array([7, 5, 0]), np.array([0, 7, 7])).tolist()
    [1, -1, -1]
    """
    order = np.argsort(known, kind="stable")
    at = order[places_in(known[order], keys)]
    return np.where((known[at] == keys) & (keys != 0), at, -1)
