"""An audit, or a cleaning, for `json_pieces`. Keys may be added; other changes take a version."""

import math
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

import numpy as np

from enc2dec.audit import Cleaned
from enc2dec.audit.access import AnyCorpus, digest_of
from enc2dec.audit.columns import row_type, steps
from enc2dec.audit.numbering import Numbering
from enc2dec.audit.records import Finding, Report, Sample
from enc2dec.errors import SEVERITIES
from enc2dec.ragged import Ints
from enc2dec.workers import INLINE, Workers

VERSION = 1

Record = dict[str, Any]


def report_record(report: Report, corpus: AnyCorpus, workers: Workers = INLINE) -> Record:
    severities = [finding.severity for finding in report.findings]
    return {
        "format": "enc2dec-audit",
        "version": VERSION,
        "corpus": _corpus(corpus, workers),
        "against": [_corpus(other) for other in report.against],
        "summary": {severity: severities.count(severity) for severity in SEVERITIES},
        "findings": [_finding(finding) for finding in report.findings],
        "slips": [asdict(slip) for slip in report.slips],
        "scores_sample": _sample(report),
        "lines": _lines(corpus, np.arange(len(corpus), dtype=row_type(len(corpus)))),
        "scores": (  # JSON has no infinity
            [round(s, 4) if math.isfinite(s) else None for s in report.scores[step].tolist()]
            for step in steps(len(report.scores))
        ),
    }


def cleaning_record(cleaned: Cleaned, report: Report, workers: Workers = INLINE) -> Record:
    corpus = cleaned.corpus
    rules = [
        {
            "name": effect.name,
            "kind": effect.kind,
            "repaired": effect.changed,
            "rejected": effect.rejected,
            "alone": effect.only,
            "lines": _lines(corpus, effect.rows),
        }
        for effect in cleaned.effects
    ]
    return {
        "format": "enc2dec-clean",
        "version": VERSION,
        "corpus": _corpus(corpus, workers),
        **dict(zip(("kept", "repaired", "rejected"), cleaned.counts, strict=True)),
        "rules": rules,
        "scores_sample": _sample(report),
    }


def _sample(report: Report) -> Record | None:
    return None if report.sample == Sample() else asdict(report.sample)


def _lines(corpus: AnyCorpus, rows: Ints) -> Iterator[list[int]]:
    index = Numbering.of(corpus).index
    return (index.lines_of(rows[step]).tolist() for step in steps(len(rows)))


def _corpus(corpus: AnyCorpus, workers: Workers = INLINE) -> Record:
    return {
        "name": corpus.name,
        "paths": list(dict.fromkeys(corpus.paths)),
        "files": [
            {"paths": list(dict.fromkeys(part.paths)), "lines_before": part.lines_before}
            for part in Numbering.of(corpus).parts
        ],
        "pairs": len(corpus),
        "line_counts": corpus.line_counts,
        "digest": digest_of(corpus, workers),
        "notes": [
            {"code": note.code, "message": str(note), "path": note.path, "lines": note.lines}
            for note in corpus.notes
        ],
    }


def _finding(finding: Finding) -> Record:
    return {
        "code": finding.code,
        "severity": finding.severity,
        "heuristic": finding.heuristic,
        "count": finding.count,
        "message": finding.message,
        "remedy": finding.remedy,
        "locations": (
            [{"path": path, "line": line, "side": place.side} for path, line in some]
            for place in (*finding.places, *finding.elsewhere)
            for some in place.located()
        ),
        "examples": [asdict(example) for example in finding.examples],
    }
