"""What enc2dec clean prints: each rule's losses, and a few pairs before and after."""

import numpy as np

from enc2dec.audit import CLEANING, Change, Cleaned, Rejected, Report
from enc2dec.audit.cleaning import Outcome
from enc2dec.cli import output
from enc2dec.export.report_text import outcome
from enc2dec.text import quoted, visible

SHOWN_CHARACTERS = 110


def examples_of(cleaned: Cleaned, count: int) -> Outcome:
    """The first rows that each rule changed, and the first that it rejected."""
    rows = [np.empty(0, np.int64)]
    for effect in cleaned.effects:
        kept = cleaned.fates.reasons[effect.rows] == 0
        rows += [effect.rows[which][:count].copy() for which in (kept, ~kept)]
    return cleaned.outcome(np.unique(np.concatenate(rows)))


def print_cleaning(cleaned: Cleaned, shown: Outcome, guesses: set[str], examples: int) -> None:
    corpus = cleaned.corpus
    print(f"{visible(corpus.name)}: {outcome(cleaned)}\n")
    effects = [effect for effect in cleaned.effects if len(effect.rows)]
    if effects:
        names = {e.name: e.name + " (heuristic)" * (e.name in guesses) for e in effects}
        rows = [(names[e.name], e.kind, e.changed, e.rejected, e.only) for e in effects]
        output.print_table(["rule", "kind", "repaired", "rejected", "by it alone"], rows)
        print()
    sides = {"src": "text"} if corpus.monolingual else {"src": "source", "trg": "target"}
    for name in (effect.name for effect in effects):
        for change in [c for c in shown.changes if name in c.rules][:examples]:
            print(f"{name} repairs {_line(change)}")
            for side, title in sides.items():
                before, after = getattr(change.before, side), getattr(change.after, side)
                if before != after:
                    print(f"  {title} before  {_from_difference(before, after)}")
                    print(f"  {title} after   {_from_difference(after, before)}")
        for pair in [r for r in shown.rejected if name in r.reasons][:examples]:
            print(f"{name} rejects {_line(pair)}")
            for side, title in sides.items():
                print(f"  {title}  {quoted(getattr(pair, side), SHOWN_CHARACTERS)}")
    if effects and examples:
        print()


def left_in(report: Report, rules: set[str]) -> list[str]:
    """The findings that a rule would answer, had it been chosen."""
    unused = CLEANING.keys() - rules
    left = [f"{found.code} ({found.count:,})" for found in report.findings if found.code in unused]
    advice = f"The audit also found {', '.join(left)}. Their rules are off: --add turns one on."
    return [advice] if left else []


def _line(row: Change | Rejected) -> str:
    return f"line {row.line}" + f" of {visible(row.path)}" * bool(row.path)


def _from_difference(text: str, other: str) -> str:
    """A long text is shown from shortly before the place where the other differs."""
    same = next((at for at, (a, b) in enumerate(zip(text, other, strict=False)) if a != b), None)
    at = min(len(text), len(other)) if same is None else same
    start = at - 30 if at > SHOWN_CHARACTERS - 20 else 0
    return quoted("…" * (start > 0) + text[start:], SHOWN_CHARACTERS)
