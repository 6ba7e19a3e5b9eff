"""An audit's findings along the file, and its scores. `web/audit.js` draws every audit view."""

from collections.abc import Iterable, Mapping
from pathlib import PurePath

import numpy as np

from enc2dec.audit.access import AnyCorpus, pairs_at
from enc2dec.audit.numbering import Numbering
from enc2dec.audit.places import united
from enc2dec.audit.records import Finding, Report
from enc2dec.charts.view import Data, View
from enc2dec.corpus import Corpus, Pair
from enc2dec.ragged import Ints
from enc2dec.text import visible
from enc2dec.workers import INLINE, Workers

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


def findings_view(report: Report, corpus: AnyCorpus, workers: Workers = INLINE) -> View:
    """One row a finding, with a mark wherever in the file it occurs. A row opens its pairs."""
    listed = [_listed(finding) for finding in report.findings]
    pairs = shown_pairs(corpus, (row for rows in listed for row in rows), workers)
    findings = [
        _finding(finding, {row: pairs[row] for row in rows}, len(corpus))
        for finding, rows in zip(report.findings, listed, strict=True)
    ]
    stretches = min(STRETCHES, len(corpus))
    return audit_view("findings", findings=findings, stretches=stretches, ticks=ticks(corpus))


def scores_view(report: Report, corpus: AnyCorpus, workers: Workers = INLINE) -> View:
    """The histogram of the scores over the worst pairs. A bar opens its own pairs."""
    order = worst_first(report)
    causes = np.full(len(corpus), len(CAUSES), np.int8)
    for number, codes in enumerate(CAUSES.values()):
        causes[rows_with(report, *codes)] = number
    counts, edges = np.histogram(report.scores[order], BARS)
    stops = np.cumsum(counts).tolist()
    spans = list(zip([0, *stops], stops, strict=False))
    firsts = [order[:WORST], *(order[start:stop][:PER_BAR] for start, stop in spans)]
    shown = shown_pairs(corpus, np.concatenate(firsts).tolist(), workers)

    def pairs(start: int, stop: int) -> list[Data]:
        return [
            {**shown[row], "score": f"{report.scores[row]:.2f}", "cause": int(causes[row])}
            for row in order[start:stop].tolist()
        ]

    bars = [
        {
            "range": f"{edges[at]:z.2f} to {edges[at + 1]:z.2f}",
            "count": stop - start,
            "parts": np.bincount(causes[order[start:stop]], minlength=len(CAUSES) + 1).tolist(),
            "pairs": pairs(start, min(stop, start + PER_BAR)),
        }
        for at, (start, stop) in enumerate(spans)
    ]
    marks = [[at / BARS, f"{edges[at]:z.1f}"] for at in range(0, BARS + 1, BARS // 6)]
    return audit_view("scores", causes=list(CAUSES), bars=bars, ticks=marks, worst=pairs(0, WORST))


def worst_first(report: Report) -> Ints:
    """The rows from the lowest score up. One with an empty side has nothing to be judged by."""
    return np.argsort(report.scores, kind="stable")[len(report.blank) :]  # those score lowest


def rows_with(report: Report, *codes: str) -> Ints:
    return united(at for found in report.findings if found.code in codes for at in found.places)


def audit_view(kind: str, **data: object) -> View:
    return View("audit", {"kind": kind, **data})


def clipped(text: str) -> str:
    return visible(text[:MAX_CHARACTERS]) + "…" * (len(text) > MAX_CHARACTERS)


def pair_data(corpus: Corpus, row: int, **more: object) -> Data:
    return _pair(corpus[row], corpus.monolingual) | more


def shown_pairs(corpus: AnyCorpus, rows: Iterable[int], workers: Workers) -> dict[int, Data]:
    """The data of these rows. Among several files, a line is labelled as in "b.en:12"."""
    numbering, pairs = Numbering.of(corpus), pairs_at(corpus, rows, workers)
    shown = {row: _pair(pair, corpus.monolingual) for row, pair in pairs.items()}
    if numbering.several:
        names = _short_names(numbering)
        for data, (path, line) in zip(shown.values(), numbering.locate(list(shown)), strict=True):
            data["line"] = f"{names[path]}:{line}"
    return shown


def label_width(corpus: AnyCorpus) -> int:
    """The most characters that a line's label may have."""
    numbering = Numbering.of(corpus)
    digits = len(str(numbering.index.lines_of(np.array([len(corpus) - 1]))[0]))
    return digits + numbering.several * (max(map(len, _short_names(numbering).values())) + 1)


def _short_names(numbering: Numbering) -> dict[str, str]:
    """The source files, without their folders unless only those tell them apart."""
    paths = [part.paths[0] for part in numbering.parts]
    names = [PurePath(path).name for path in paths]
    return dict(
        zip(paths, map(visible, names if len({*names}) == len(paths) else paths), strict=True)
    )


def _pair(pair: Pair, monolingual: bool) -> Data:
    trg = None if monolingual else clipped(pair.trg)
    return {"line": pair.line, "src": clipped(pair.src), "trg": trg}


def ticks(corpus: AnyCorpus) -> list[tuple[float, str]]:
    """Round line numbers, each with how far along the file it is.

    >>> ticks(Corpus.from_pairs([("a", "b")] * 50))[:3]
    [(0.0, '1'), (0.18, '10'), (0.38, '20')]
    """
    index = Numbering.of(corpus).index
    first, last = index.lines_of(np.array([0, len(corpus) - 1])).tolist()
    steps = (unit * 10**power for power in range(12) for unit in (1, 2, 5))
    step = next(step for step in steps if (last - first) / step <= 6)
    lines = [first, *(n for n in range(step, last + 1, step) if n - first > step / 2)]
    return [(index.row_from(n) / len(corpus), f"{n:,}") for n in lines]


def _listed(finding: Finding) -> list[int]:
    rows = [*(e.row for e in finding.examples), *united(finding.places)[:LISTED].tolist()]
    return list(dict.fromkeys(rows))[:LISTED]


def _finding(finding: Finding, shown: Mapping[int, Data], count: int) -> Data:
    pairs = dict(shown)
    for example in reversed(finding.examples):
        pairs[example.row] = shown[example.row] | {
            "side": example.side,
            "detail": clipped(example.detail),
        }
    rows, stretches = united(finding.places), min(STRETCHES, count)
    numbering, sides = finding.places[0].numbering, {place.side for place in finding.places}
    side = "trg" if sides == {"trg"} else "src"
    starts = -(-np.arange(1, stretches) * count // stretches)
    marks = [
        {
            "at": at,
            "count": len(some),
            "lines": visible(numbering.name(some, side, 3)),
        }
        for at, some in enumerate(np.split(rows, np.searchsorted(rows, starts.astype(rows.dtype))))
        if len(some)
    ]
    return {
        "code": finding.code,
        "severity": finding.severity,
        "heuristic": finding.heuristic,
        "count": finding.count,
        "message": visible(finding.message),
        "remedy": visible(finding.remedy),
        "elsewhere": [
            visible(f"{p.path}, {p.numbering.name(p.rows, shown=20)}") for p in finding.elsewhere
        ],
        "marks": marks,
        "pairs": list(pairs.values()),
    }
