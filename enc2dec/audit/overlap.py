"""Checks for text that is also in a validation or test set, whichever way that set translates."""

from collections.abc import Callable
from functools import reduce

import numpy as np

from enc2dec.audit.evidence import Evidence, Hits
from enc2dec.audit.pair_rules import pair_keys
from enc2dec.audit.records import Place, Side
from enc2dec.errors import name_lines
from enc2dec.ragged import Ints
from enc2dec.text import percent

SHORTEST_ALONE = 15
"""Letters. A shorter sentence, such as "Thank you.", is in any two corpora by chance."""


def whole_pairs(evidence: Evidence) -> Hits:
    return _leaks(evidence, _same_row)


def one_side(evidence: Evidence) -> Hits:
    def only_one(ours: Evidence, theirs: Evidence) -> Ints:
        alone = _same_sentence(ours, theirs, SHORTEST_ALONE)
        return np.where(_same_row(ours, theirs) < 0, alone, -1)

    return _leaks(evidence, only_one)


def _leaks(evidence: Evidence, match: Callable[[Evidence, Evidence], Ints]) -> Hits:
    """`match` gives, for each row of one corpus, a row of the other that it repeats, or -1."""
    twins = [(other.corpus, match(evidence, other)) for other in evidence.against]
    places, remarks, worst = [], [], 0.0
    for other, (_, twin) in zip(evidence.against, twins, strict=True):
        if (twin >= 0).any():
            rows = np.union1d(np.flatnonzero(match(other, evidence) >= 0), twin[twin >= 0])
            place, share = Place.of(other.corpus, other.whole, rows), len(rows) / len(other.corpus)
            lines = name_lines(place.lines.tolist())
            remarks.append(f"That is {percent(share)} of {other.corpus.name}: {lines}.")
            places.append(place)
            worst = max(worst, share)

    def detail(row: int, side: Side) -> str:
        found = [f"{c.name}, line {c.lines[twin[row]]}" for c, twin in twins if twin[row] >= 0]
        return f"also in {' and '.join(found)}"

    leaked = np.flatnonzero(np.any([twin >= 0 for _, twin in twins], axis=0))
    return Hits({evidence.whole: leaked}, detail, " ".join(remarks), tuple(places), worst)


def _same_row(ours: Evidence, theirs: Evidence) -> Ints:
    if ours.corpus.monolingual or theirs.corpus.monolingual:
        return _same_sentence(ours, theirs, 1)
    src, trg = _keys(theirs, 1)
    keys = pair_keys(*_keys(ours, 1))
    return np.maximum(_find(keys, pair_keys(src, trg)), _find(keys, pair_keys(trg, src)))


def _same_sentence(ours: Evidence, theirs: Evidence, shortest: int) -> Ints:
    found = [_find(a, b) for a in _keys(ours, shortest) for b in _keys(theirs, shortest)]
    return reduce(np.maximum, found)


def _keys(evidence: Evidence, shortest: int) -> list[Ints]:
    """Each side's keys, with 0 for the lines that are not to be matched."""
    sides = [column.measures for column in evidence.columns.values()]
    return [side.key * (evidence.usable & (side.size >= shortest)) for side in sides]


def _find(keys: Ints, among: Ints) -> Ints:
    """
    >>> _find(np.array([7, 5, 0]), np.array([0, 7, 7])).tolist()
    [1, -1, -1]
    """
    order = np.argsort(among, kind="stable")
    at = order[np.searchsorted(among[order], keys).clip(max=len(among) - 1)]
    return np.where((among[at] == keys) & (keys != 0), at, -1)
