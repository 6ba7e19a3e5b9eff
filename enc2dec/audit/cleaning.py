"""Cleaning: repair first, and then filter what the repairs have left. It touches no file."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from difflib import get_close_matches
from itertools import cycle, islice

import numpy as np

from enc2dec.audit.checks import CHECKS
from enc2dec.audit.cleaning_rules import CLEANING, Change, Cleaned, CleaningRule, Effect, Rejected
from enc2dec.audit.evidence import Evidence
from enc2dec.audit.realign import realigned
from enc2dec.audit.records import Report
from enc2dec.corpus import Corpus
from enc2dec.errors import Enc2DecError
from enc2dec.ragged import Bools, Ints
from enc2dec.text import quoted

ROUNDS = 10
Marks = dict[str, Bools]
"""For each rule, the rows that it touched."""


def clean_corpus(corpus: Corpus, report: Report, rules: Iterable[str] | None = None) -> Cleaned:
    """Apply the named rules of `CLEANING`, or its defaults, to the corpus that was audited.

    >>> from enc2dec.audit import audit_corpus
    >>> corpus = Corpus.from_pairs([("it&apos;s", "c'est"), ("it's", "c'est")])
    >>> cleaned = clean_corpus(corpus, audit_corpus(corpus, scores=False))
    >>> cleaned.kept.src, [(row.line, row.reasons) for row in cleaned.rejected]
    (("it's",), [(2, ('duplicate',))])
    """
    if report.digest != corpus.digest:
        raise Enc2DecError("the report is on another corpus", "Audit this one.", corpus.name)
    chosen = _choose(rules)
    names, own = [rule.name for rule in chosen], np.arange(len(corpus))
    order, matched = realigned(len(corpus), report.slips if "slip" in names else ())
    moved = replace(corpus, trg=tuple(corpus.trg[row] for row in order.tolist()), line_counts=None)
    swapped = _reported(report, "swapped-sides", order) & ("swapped-sides" in names)
    evidence, changed = _repair(Evidence.of(_exchanged(moved, swapped), report.against), chosen)
    changed = {"slip": order != own, "swapped-sides": swapped, **changed}

    reasons, out = {"slip": ~matched}, ~matched
    for name in (rule.name for rule in chosen if rule.kind == "filter"):
        if name not in CHECKS or CHECKS[name].group == "tokenizer":
            reasons[name] = _reported(report, name, order) & ~swapped
        else:
            # Of equal pairs, the first that is still there stays.
            gone = out if name.endswith("duplicate") else ~matched
            hits = CHECKS[name].find(replace(evidence, usable=evidence.usable & ~gone))
            reasons[name] = _marked(len(corpus), hits.rows.values()) & matched
        out = out | reasons[name]
    if "uneven" in reasons and reasons["uneven"].all() and not len(report.scores):
        cause = "line lengths do not show where the files part, so every pair would be rejected"
        raise Enc2DecError(cause, "Audit them with scores, which find the place.", corpus.name)
    return _results(corpus, order, evidence.corpus, chosen, changed, reasons)


def _choose(names: Iterable[str] | None) -> list[CleaningRule]:
    if names is None:
        return [rule for rule in CLEANING.values() if rule.default]
    names = [names] if isinstance(names, str) else list(names)
    for name in names:
        if name not in CLEANING:
            close = get_close_matches(str(name), CLEANING, 1)
            remedy = f"Did you mean {close[0]}?" if close else f"Choose from {', '.join(CLEANING)}."
            raise Enc2DecError(f"there is no cleaning rule {quoted(name)}", remedy)
    return [rule for rule in CLEANING.values() if rule.name in names]


def _reported(report: Report, code: str, order: Ints) -> Bools:
    """The rows of a finding that cannot be made again here, after the targets have moved.

    What was said of a sentence follows it. What was said of a pair lapses when the pair is parted.
    """
    marks = np.zeros(len(order), bool)
    for place in (p for found in report.findings if found.code == code for p in found.places):
        flagged = _marked(len(order), [place.rows])
        intact = flagged & (order == np.arange(len(order)))
        marks |= {"src": flagged, "trg": flagged[order], "both": intact}[place.side]
    return marks


def _exchanged(corpus: Corpus, swapped: Bools) -> Corpus:
    src, trg = list(corpus.src), list(corpus.trg)
    for row in np.flatnonzero(swapped).tolist():
        src[row], trg[row] = trg[row], src[row]
    return replace(corpus, src=tuple(src), trg=tuple(trg))


def _repair(evidence: Evidence, rules: Iterable[CleaningRule]) -> tuple[Evidence, Marks]:
    """Repair the texts that the checks flag, and measure the result."""
    fixes = {rule.name: rule.fix for rule in rules if rule.fix}
    flagged = [CHECKS[name].find(evidence).rows for name in fixes]
    changed = {name: np.zeros(len(evidence.corpus), bool) for name in fixes}
    texts = {side: list(column.texts) for side, column in evidence.columns.items()}
    for side, column in texts.items():
        for row in {row for rows in flagged for row in rows[side].tolist()}:
            column[row], used = _fixed(column[row], fixes)
            for name in used:
                changed[name][row] = True
    if not any(marks.any() for marks in changed.values()):
        return evidence, changed
    src, trg = tuple(texts["src"]), tuple(texts.get("trg", texts["src"]))
    repaired = Evidence.of(replace(evidence.corpus, src=src, trg=trg))
    return replace(repaired, against=evidence.against), changed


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


def _results(
    corpus: Corpus,
    order: Ints,
    repaired: Corpus,
    rules: Iterable[CleaningRule],
    changed: Marks,
    reasons: Marks,
) -> Cleaned:
    votes = np.sum(list(reasons.values()), axis=0)
    rows, lines, targets = np.flatnonzero(votes == 0), corpus.lines.tolist(), order.tolist()
    src, trg = (tuple(side[r] for r in rows.tolist()) for side in (repaired.src, repaired.trg))
    kept = replace(corpus, src=src, trg=trg, lines=corpus.lines[rows], notes=(), line_counts=None)
    rejected = tuple(
        Rejected(r, lines[r], corpus.src[r], corpus.trg[targets[r]], why, lines[targets[r]])
        for r, why in _by_row(reasons)
    )
    changed = {name: marks & (votes == 0) for name, marks in changed.items()}
    changes = tuple(Change(r, lines[r], corpus[r], repaired[r], how) for r, how in _by_row(changed))

    def effect(rule: CleaningRule) -> Effect:
        none = np.zeros(len(corpus), bool)
        fixed, lost = changed.get(rule.name, none), reasons.get(rule.name, none)
        counts = int(fixed.sum()), int(lost.sum()), int((lost & (votes == 1)).sum())
        return Effect(rule.name, rule.kind, *counts, np.flatnonzero(fixed | lost))

    return Cleaned(kept, rows, rejected, changes, tuple(map(effect, rules)))


def _by_row(marks: Mapping[str, Bools]) -> list[tuple[int, tuple[str, ...]]]:
    names: dict[int, tuple[str, ...]] = {}
    for name, marked in marks.items():
        for row in np.flatnonzero(marked).tolist():
            names[row] = (*names.get(row, ()), name)
    return sorted(names.items())


def _marked(count: int, rows: Iterable[Ints]) -> Bools:
    marks = np.zeros(count, bool)
    for some in rows:
        marks[some] = True
    return marks
