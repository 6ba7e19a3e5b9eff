"""What cleaning keeps, what each rule costs, and the pairs before and after."""

from enc2dec.audit import CHECKS, CLEANING, Change, Cleaned, Report
from enc2dec.charts.audit import LISTED, audit_view, clipped, pair_data
from enc2dec.charts.changes import marked_changes
from enc2dec.charts.view import Data, View
from enc2dec.corpus import Corpus

_MOVES = {"slip", "swapped-sides"}
"""These put another sentence in a text's place, so the words that the two share mean nothing."""


def cleaning_view(cleaned: Cleaned, report: Report, corpus: Corpus) -> View:
    guesses = heuristics(report)
    changes = {change.row: change for change in cleaned.changes}
    rejected = {pair.row: pair for pair in cleaned.rejected}

    def outcome(row: int) -> Data:
        if row in rejected:
            pair = rejected[row]
            moved = {"trg": clipped(pair.trg)} if pair.trg_line != pair.line else {}
            return pair_data(corpus, row, detail=f"rejected: {', '.join(pair.reasons)}") | moved
        return pair_data(corpus, row) | _marked(changes[row], corpus.monolingual)

    rules = [
        {
            "name": effect.name,
            "kind": effect.kind,
            "heuristic": effect.name in guesses,
            "description": CLEANING[effect.name].description,
            "changed": effect.changed,
            "rejected": effect.rejected,
            "only": effect.only,
            "count": len(effect.rows),
            "pairs": [outcome(row) for row in effect.rows[:LISTED].tolist()],
        }
        for effect in cleaned.effects
        if len(effect.rows)
    ]
    totals = [len(cleaned.kept) - len(changes), len(changes), len(rejected)]
    idle = [effect.name for effect in cleaned.effects if not len(effect.rows)]
    touched = [outcome(row) for row in sorted([*changes, *rejected])[:LISTED]]
    return audit_view("cleaning", totals=totals, rules=rules, idle=idle, all=touched)


def heuristics(report: Report) -> set[str]:
    """The names of the rules that act on a guess."""
    checks = {code for code, check in CHECKS.items() if check.heuristic}
    return checks | {finding.code for finding in report.findings if finding.heuristic}


def _marked(change: Change, monolingual: bool) -> Data:
    """The sides that changed, as ("same" | "lost" | "added", text) runs."""
    marked: Data = {"detail": f"repaired: {', '.join(change.rules)}"}
    for side in ("src",) if monolingual else ("src", "trg"):
        before, after = getattr(change.before, side), getattr(change.after, side)
        if before != after:
            whole = [("lost", clipped(before)), ("added", clipped(after))]
            marked[side] = whole if _MOVES & set(change.rules) else marked_changes(before, after)
    return marked
