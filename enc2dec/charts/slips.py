"""Slips along the file, and the lines at both ends of each, before and after the repair."""

import numpy as np

from enc2dec.audit import realigned
from enc2dec.audit.records import Report, Slip
from enc2dec.charts.audit import audit_view, clipped, ticks
from enc2dec.charts.view import Data, View
from enc2dec.corpus import Corpus
from enc2dec.text import counted

MAX_SLIPS = 100
INSIDE = 3
"""How many lines are shown within each end of a slip."""


def slips_view(report: Report, corpus: Corpus) -> View:
    order, matched = realigned(len(corpus), report.slips)
    used = np.zeros(len(corpus), bool)
    used[order[matched]] = True

    def line(row: int) -> Data:
        moved = int(order[row])
        return {
            "row": row,
            "line": corpus[row].line,
            "src": clipped(corpus.src[row]),
            "before": clipped(corpus.trg[row]),
            "used": bool(used[row]),
            "after": clipped(corpus.trg[moved]) if matched[row] else None,
            "from": moved,
        }

    longest = sorted(report.slips, key=lambda slip: slip.first_row - slip.last_row)[:MAX_SLIPS]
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
    """
    >>> describe(Slip("a.de", 951, 1022, 1, 950, 1021))
    'From line 951 to 1022 the target is one line ahead'
    """
    lines = "one line" if abs(slip.offset) == 1 else counted(abs(slip.offset), "line")
    way = "ahead" if slip.offset > 0 else "behind"
    return f"From line {slip.first_line} to {slip.last_line} the target is {lines} {way}"


def _both_ends(slip: Slip, rows: int) -> list[int]:
    outside = min(abs(slip.offset), 5) + 1
    start = range(slip.first_row - outside, slip.first_row + INSIDE)
    end = range(slip.last_row + 1 - INSIDE, slip.last_row + 1 + outside)
    return sorted({row for row in (*start, *end) if 0 <= row < rows})
