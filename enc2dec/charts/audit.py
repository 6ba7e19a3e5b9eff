"""An audit's findings along the file, and its scores. `web/audit.js` draws every audit view."""

import numpy as np

from enc2dec.audit.records import Finding, Report
from enc2dec.charts.view import Data, View
from enc2dec.corpus import Corpus
from enc2dec.errors import name_lines
from enc2dec.ragged import Ints
from enc2dec.text import visible

MAX_CHARACTERS = 300
LISTED = 100
STRETCHES = 120
BARS = 48
WORST = 30
PER_BAR = 10
CAUSES = {
    "bad translation": ("bad-translation",),
    "in a slip": ("slip",),
    "copy or wrong language": ("copy", "wrong-language", "swapped-sides"),
}
"""Why a score is low, by the codes of the findings that say so."""


def findings_view(report: Report, corpus: Corpus) -> View:
    """One row a finding, with a mark wherever in the file it occurs. A row opens its pairs."""
    findings = [_finding(finding, corpus) for finding in report.findings]
    stretches = min(STRETCHES, len(corpus))
    return audit_view("findings", findings=findings, stretches=stretches, ticks=ticks(corpus))


def scores_view(report: Report, corpus: Corpus) -> View:
    """The histogram of the scores over the worst pairs. A bar opens its own pairs."""
    order = worst_first(report, corpus)
    causes = np.full(len(corpus), len(CAUSES))
    for number, codes in enumerate(CAUSES.values()):
        causes[rows_with(report, *codes)] = number
    counts, edges = np.histogram(report.scores[order], BARS)
    stops = np.cumsum(counts).tolist()

    def pairs(start: int, stop: int) -> list[Data]:
        return [
            pair_data(corpus, row, score=f"{report.scores[row]:.2f}", cause=int(causes[row]))
            for row in order[start:stop].tolist()
        ]

    bars = [
        {
            "range": f"{edges[at]:z.2f} to {edges[at + 1]:z.2f}",
            "count": stop - start,
            "parts": np.bincount(causes[order[start:stop]], minlength=len(CAUSES) + 1).tolist(),
            "pairs": pairs(start, min(stop, start + PER_BAR)),
        }
        for at, (start, stop) in enumerate(zip([0, *stops], stops, strict=False))
    ]
    marks = [[at / BARS, f"{edges[at]:z.1f}"] for at in range(0, BARS + 1, BARS // 6)]
    return audit_view("scores", causes=list(CAUSES), bars=bars, ticks=marks, worst=pairs(0, WORST))


def worst_first(report: Report, corpus: Corpus) -> Ints:
    """The rows from the lowest score up. One with an empty side has nothing to be judged by."""
    order = np.argsort(report.scores, kind="stable")
    return order[~corpus.blank[order]]


def rows_with(report: Report, *codes: str) -> Ints:
    found = (finding.rows for finding in report.findings if finding.code in codes)
    return np.concatenate([np.empty(0, np.int64), *found])


def audit_view(kind: str, **data: object) -> View:
    return View("audit", {"kind": kind, **data})


def clipped(text: str) -> str:
    return visible(text[:MAX_CHARACTERS]) + "…" * (len(text) > MAX_CHARACTERS)


def pair_data(corpus: Corpus, row: int, **more: object) -> Data:
    pair = corpus[row]
    trg = None if corpus.monolingual else clipped(pair.trg)
    return {"line": pair.line, "src": clipped(pair.src), "trg": trg, **more}


def ticks(corpus: Corpus) -> list[tuple[float, str]]:
    """Round line numbers, each with how far along the file it is.

    >>> ticks(Corpus.from_pairs([("a", "b")] * 50))[:3]
    [(0.0, '1'), (0.18, '10'), (0.38, '20')]
    """
    first, last = int(corpus.lines[0]), int(corpus.lines[-1])
    steps = (unit * 10**power for power in range(12) for unit in (1, 2, 5))
    step = next(step for step in steps if (last - first) / step <= 6)
    lines = [first, *(n for n in range(step, last + 1, step) if n - first > step / 2)]
    return [(int(np.searchsorted(corpus.lines, n)) / len(corpus), f"{n:,}") for n in lines]


def _finding(finding: Finding, corpus: Corpus) -> Data:
    examples = {example.row: example for example in reversed(finding.examples)}
    rows = dict.fromkeys([*(e.row for e in finding.examples), *finding.rows[:LISTED].tolist()])
    pairs = [
        pair_data(corpus, row, side=examples[row].side, detail=clipped(examples[row].detail))
        if row in examples
        else pair_data(corpus, row)
        for row in list(rows)[:LISTED]
    ]
    stretches = finding.rows * min(STRETCHES, len(corpus)) // len(corpus)
    lines = finding.lines.tolist()
    marks = [
        {"at": int(at), "count": int(n), "lines": name_lines(lines[first : first + n], 3)}
        for at, first, n in zip(*np.unique(stretches, True, return_counts=True), strict=True)
    ]
    return {
        "code": finding.code,
        "severity": finding.severity,
        "heuristic": finding.heuristic,
        "count": finding.count,
        "message": visible(finding.message),
        "remedy": visible(finding.remedy),
        "elsewhere": [
            visible(f"{p.path}, {name_lines(p.lines.tolist(), 20)}") for p in finding.elsewhere
        ],
        "marks": marks,
        "pairs": pairs,
    }
