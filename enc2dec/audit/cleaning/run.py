"""Cleaning: repair first, and then filter what the repairs have left. It writes no file."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from difflib import get_close_matches
from typing import Any

import numpy as np
from numpy.typing import NDArray

from enc2dec.audit.access import AnyCorpus, pool_of, sharded
from enc2dec.audit.cleaning.mending import repaired
from enc2dec.audit.cleaning.outcome import Cleaned, Fates, Outcome
from enc2dec.audit.cleaning.realign import realigned
from enc2dec.audit.cleaning.records import Effect
from enc2dec.audit.cleaning.table import BITS, CLEANING
from enc2dec.audit.columns import marked, rows_of, stacked
from enc2dec.audit.measuring.evidence import Evidence
from enc2dec.audit.measuring.ledger import Ledger, entries_of
from enc2dec.audit.records import Report
from enc2dec.audit.rules.check import Lines, Whole
from enc2dec.audit.rules.table import CHECKS
from enc2dec.corpus.shards import ShardedCorpus
from enc2dec.errors import Enc2DecError
from enc2dec.progress import Progress, silent
from enc2dec.ragged import Bools, Ints
from enc2dec.text import quoted
from enc2dec.workers import Workers


def clean_corpus(
    corpus: AnyCorpus,
    report: Report,
    rules: Iterable[str] | None = None,
    *,
    workers: Workers | int | None = 1,
    progress: Progress = silent,
) -> Cleaned:
    """Apply the named rules of `CLEANING`, or its defaults, to the corpus that was audited.

    >>> from enc2dec import Corpus, audit_corpus
    >>> corpus = Corpus.from_pairs([("it&apos;s", "c'est"), ("it's", "c'est")])
    >>> cleaned = clean_corpus(corpus, audit_corpus(corpus, scores=False))
    >>> cleaned.kept.src, [(row.line, row.reasons) for row in cleaned.rejected]
    (("it's",), [(2, ('duplicate',))])
    """
    big = sharded(corpus)
    if not isinstance(report, Report):
        raise Enc2DecError(f"{quoted(report)} is not a report", "Pass what audit_corpus returns.")
    if report.digest != big.fingerprint:
        raise Enc2DecError("the report is on another corpus", "Audit this one.", big.name)
    names = _choose(rules)
    order, matched = realigned(len(big), report.slips if "slip" in names else ())
    rows = np.arange(len(big), dtype=order.dtype)
    swapped = _reported(report, "swapped-sides", order) & ("swapped-sides" in names)
    changed = _bits(order != rows, "slip") | _bits(swapped, "swapped-sides")
    fates = Fates(rows, order, changed, _bits(~matched, "slip"))
    with pool_of(workers) as pool:
        parts = pool.map(
            _judge, fates.by_shard(big), big, names, progress=progress, task="Cleaning"
        )
        changed, reasons, entries = stacked(parts, len(big))
    fates = Fates(rows, order, changed, reasons)

    ledger = replace(Ledger.of(big, entries, report.against), padded=False)
    for name in (name for name in names if CLEANING[name].kind == "filter"):
        if isinstance(check := CHECKS.get(name), Whole):
            # Of equal pairs, the first that is still there stays. These rules are the last.
            gone = reasons > 0 if name.endswith("duplicate") else ~matched
            hits = check.find(replace(ledger, usable=ledger.usable & ~gone))
            reasons[marked(len(big), hits.rows.values()) & matched] |= BITS[name]
            del hits
        elif not _judged_in_shards(name):
            reasons[_reported(report, name, order) & ~swapped] |= BITS[name]
    if (reasons & BITS["uneven"]).all() and not len(report.scores):
        cause = "line lengths do not show where the files part, so every pair would be rejected"
        raise Enc2DecError(cause, "Audit them with scores, which find the place.", big.name)
    changed[reasons > 0] = 0
    return Cleaned(big, fates, tuple(_effect(name, fates) for name in names))


def _choose(names: Iterable[str] | None) -> list[str]:
    if names is None:
        return [name for name, rule in CLEANING.items() if rule.default]
    names = list(names) if isinstance(names, Iterable) and not isinstance(names, str) else [names]
    for name in names:
        if not isinstance(name, str) or name not in CLEANING:
            close = get_close_matches(str(name), CLEANING, 1)
            remedy = f"Did you mean {close[0]}?" if close else f"Choose from {', '.join(CLEANING)}."
            raise Enc2DecError(f"there is no cleaning rule {quoted(name)}", remedy)
    return [name for name in CLEANING if name in names]


def _judge(fates: Fates, corpus: ShardedCorpus, names: Sequence[str]) -> list[NDArray[Any]]:
    """One shard's repairs, its reasons for rejection so far, and its entries for the ledger."""
    evidence = Evidence.of(Outcome.read(fates, corpus).turned)
    mended, changed = repaired(evidence, names)
    evidence = Evidence.of(mended) if changed.any() else evidence
    reasons = fates.reasons.copy()
    for name in names:
        if _judged_in_shards(name) and isinstance(check := CHECKS[name], Lines):
            flagged = marked(len(reasons), check.find(evidence).rows.values())
            reasons[flagged & (fates.reasons == 0)] |= BITS[name]
    return [fates.changed | changed, reasons, entries_of(evidence)]


def _judged_in_shards(name: str) -> bool:
    """There is no tokenizer here, so its filters use the report's rows."""
    check = CHECKS.get(name)
    return (
        CLEANING[name].kind == "filter" and isinstance(check, Lines) and check.group != "tokenizer"
    )


def _reported(report: Report, code: str, order: Ints) -> Bools:
    """The rows of a finding that cannot be made again here, after the targets have moved.

    What was said of a sentence follows it. What was said of a pair lapses when the pair is parted.
    """
    marks = np.zeros(len(order), bool)
    for place in (p for found in report.findings if found.code == code for p in found.places):
        flagged = marked(len(order), [place.rows])
        intact = flagged & (order == np.arange(len(order), dtype=order.dtype))
        marks |= {"src": flagged, "trg": flagged[order], "both": intact}[place.side]
    return marks


def _bits(marks: Bools, name: str) -> Ints:
    return marks * np.uint32(BITS[name])


def _effect(name: str, fates: Fates) -> Effect:
    fixed, lost = fates.changed & BITS[name] > 0, fates.reasons & BITS[name] > 0
    counts = (int(np.count_nonzero(of)) for of in (fixed, lost, fates.reasons == BITS[name]))
    changed, rejected, only = counts
    return Effect(name, CLEANING[name].kind, changed, rejected, only, rows_of(fixed | lost))
