"""The repairs, made to some rows: one shard's, or the few that are shown."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import cycle, islice

import numpy as np

from enc2dec.audit.cleaning.table import BITS, CLEANING
from enc2dec.audit.measuring.evidence import Evidence
from enc2dec.audit.rules.check import Lines
from enc2dec.audit.rules.table import CHECKS
from enc2dec.corpus import Corpus
from enc2dec.ragged import Bools, Ints

ROUNDS = 10


def exchanged(corpus: Corpus, swapped: Bools) -> Corpus:
    src, trg = list(corpus.src), list(corpus.trg)
    for row in np.flatnonzero(swapped).tolist():
        src[row], trg[row] = trg[row], src[row]
    return replace(corpus, src=tuple(src), trg=tuple(trg))


def repaired(evidence: Evidence, rules: Sequence[str]) -> tuple[Corpus, Ints]:
    """The texts that the checks flag are repaired. Each row gets the bits of the rules it took.

    >>> corpus = Corpus.from_pairs([("sun", "sol"), ("R&amp;D", "I+D")])
    >>> mended, bits = repaired(Evidence.of(corpus), ["escapes", "mojibake"])
    >>> mended.src, bits.tolist() == [0, BITS["escapes"]]
    (('sun', 'R&D'), True)
    """
    fixes = {name: fix for name in rules if (fix := CLEANING[name].fix)}
    checks = [check for name in fixes if isinstance(check := CHECKS[name], Lines)]
    flagged = [check.find(evidence).rows for check in checks]
    changed = np.zeros(len(evidence.corpus), np.uint32)
    texts = {side: list(column.texts) for side, column in evidence.columns.items()}
    for side, column in texts.items():
        for row in {row for rows in flagged for row in rows[side].tolist()}:
            column[row], used = _fixed(column[row], fixes)
            changed[row] |= sum(BITS[name] for name in used)
    src, trg = tuple(texts["src"]), tuple(texts.get("trg", texts["src"]))
    return replace(evidence.corpus, src=src, trg=trg), changed


def _fixed(text: str, fixes: Mapping[str, Callable[[str], str]]) -> tuple[str, set[str]]:
    """One repair can uncover work for another, so they go round until none finds any."""
    used, idle = set(), 0
    for name, fix in islice(cycle(fixes.items()), ROUNDS * len(fixes)):
        before, text = text, fix(text)
        idle = idle + 1 if text == before else 0
        if not idle:
            used.add(name)
        elif idle == len(fixes):
            break
    return text, used
