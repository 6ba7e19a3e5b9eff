"""The built-in sample is clean, so this spoils a copy, to give the audit something to find."""

import html
import random
import re
import unicodedata
from collections.abc import Callable
from dataclasses import replace

from enc2dec.corpus import Corpus, sample_corpus

Texts = tuple[str, str]

HELD_OUT = 40
LEAKED = 3
SLIPPED = 70

# How many pairs each fault spoils, and how. One that leaves a pair as it was tries another.
_FAULTS: list[tuple[int, Callable[[str, str], Texts]]] = [
    (9, lambda src, trg: (src, trg.encode().decode("cp1252", "ignore"))),
    (6, lambda src, trg: (src, html.escape(trg).replace("&#x27;", "&apos;"))),
    (5, lambda src, trg: (src.replace(" ", "\u200b ", 1), trg)),
    (4, lambda src, trg: (src, unicodedata.normalize("NFD", trg))),
    (4, lambda src, trg: (src, src)),
    (3, lambda src, trg: (src, re.sub(r"\d+", lambda number: str(int(number[0]) + 7), trg))),
    (2, lambda src, trg: (src, "")),
]


def dirtied_sample(seed: int = 0) -> tuple[Corpus, Corpus]:
    """The sample with common faults at seeded places, and a test set that leaks from it."""
    chance, pairs = random.Random(seed), [(pair.src, pair.trg) for pair in sample_corpus()]
    pairs, test = pairs[:-HELD_OUT], pairs[-HELD_OUT:]

    # One target goes missing, and another is cut in two: between them, the sides are out of step.
    first = chance.randrange(len(pairs) // 3, len(pairs) // 2)
    slip = range(first, first + SLIPPED)
    *targets, last = [pairs[row][1] for row in slip[1:]]
    head, _, tail = last.rpartition(" ")
    for row, trg in zip(slip, [*targets, head or tail, tail], strict=True):
        pairs[row] = (pairs[row][0], trg)

    rows = [row for row in range(len(pairs)) if row not in slip]
    chance.shuffle(rows)
    for count, spoil in _FAULTS:
        for row in [row for row in rows if spoil(*pairs[row]) != pairs[row]][:count]:
            pairs[row] = spoil(*pairs[row])
            rows.remove(row)
    for _ in range(8):
        pairs[rows.pop()] = pairs[rows.pop()]
    for _ in range(6):
        row = rows.pop()
        pairs[row] = (pairs[row][0], pairs[rows.pop()][1])
    test += [pairs[rows.pop()] for _ in range(LEAKED)]
    return _named(pairs, "Dirtied sample (en-fr)"), _named(test, "the sample's test set")


def _named(pairs: list[Texts], name: str) -> Corpus:
    return replace(Corpus.from_pairs(pairs), name=name, paths=(name, name), notes=())
