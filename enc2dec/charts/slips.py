"""Slips along the file, and the lines at both ends of each, before and after the repair."""

from enc2dec.audit import realigned
from enc2dec.audit.access import AnyCorpus
from enc2dec.audit.columns import marked
from enc2dec.audit.records import Report, Slip
from enc2dec.charts.audit import audit_view, shown_pairs, ticks
from enc2dec.charts.view import Data, View
from enc2dec.text import visible
from enc2dec.workers import INLINE, Workers

MAX_SLIPS = 100
INSIDE = 3
"""How many lines are shown within each end of a slip."""


def slips_view(report: Report, corpus: AnyCorpus, workers: Workers = INLINE) -> View:
    order, matched = realigned(len(corpus), report.slips)
    used = marked(len(corpus), [order[matched]])
    longest = sorted(report.slips, key=lambda slip: slip.first_row - slip.last_row)[:MAX_SLIPS]
    ends = [row for slip in longest for row in _both_ends(slip, len(corpus))]
    pairs = shown_pairs(corpus, [*ends, *order[ends].tolist()], workers)

    def line(row: int) -> Data:
        moved = int(order[row])
        return {
            "row": row,
            "line": pairs[row]["line"],
            "src": pairs[row]["src"],
            "before": pairs[row]["trg"],
            "used": bool(used[row]),
            "after": pairs[moved]["trg"] if matched[row] else None,
            "from": moved,
        }

    slips = [
        {
            "title": describe(slip),
            "offset": slip.offset,
            "start": slip.first_row / len(corpus),
            "share": (slip.last_row + 1 - slip.first_row) / len(corpus),
            "lines": [line(row) for row in _both_ends(slip, len(corpus))],
        }
        for slip in sorted(longest, key=lambda slip: slip.first_row)
    ]
    return audit_view("slips", slips=slips, total=len(report.slips), ticks=ticks(corpus))


def describe(slip: Slip) -> str:
    return visible(slip.description[0].upper() + slip.description[1:])


def _both_ends(slip: Slip, rows: int) -> list[int]:
    outside = min(abs(slip.offset), 5) + 1
    start = range(slip.first_row - outside, slip.first_row + INSIDE)
    end = range(slip.last_row + 1 - INSIDE, slip.last_row + 1 + outside)
    return sorted({row for row in (*start, *end) if 0 <= row < rows})
