"""An audit, or a cleaning, as plain data. Keys may be added; any other change takes a version."""

import math
from dataclasses import asdict
from typing import Any

from enc2dec.audit import Cleaned
from enc2dec.audit.records import SEVERITIES, Finding, Report
from enc2dec.corpus import Corpus

VERSION = 1

Record = dict[str, Any]


def report_record(report: Report, corpus: Corpus) -> Record:
    severities = [finding.severity for finding in report.findings]
    return {
        "format": "enc2dec-audit",
        "version": VERSION,
        "corpus": _corpus(corpus),
        "against": [_corpus(other) for other in report.against],
        "summary": {severity: severities.count(severity) for severity in SEVERITIES},
        "findings": [_finding(finding) for finding in report.findings],
        "slips": [asdict(slip) for slip in report.slips],
        "lines": corpus.lines.tolist(),
        # JSON has no infinity.
        "scores": [round(s, 4) if math.isfinite(s) else None for s in report.scores.tolist()],
    }


def cleaning_record(cleaned: Cleaned, corpus: Corpus) -> Record:
    rules = [
        {
            "name": effect.name,
            "kind": effect.kind,
            "repaired": effect.changed,
            "rejected": effect.rejected,
            "alone": effect.only,
            "lines": corpus.lines[effect.rows].tolist(),
        }
        for effect in cleaned.effects
    ]
    return {
        "format": "enc2dec-clean",
        "version": VERSION,
        "corpus": _corpus(corpus),
        "kept": len(cleaned.kept),
        "repaired": len(cleaned.changes),
        "rejected": len(cleaned.rejected),
        "rules": rules,
    }


def _corpus(corpus: Corpus) -> Record:
    return {
        "name": corpus.name,
        "paths": list(dict.fromkeys(corpus.paths)),
        "pairs": len(corpus),
        "line_counts": corpus.line_counts,
        "digest": corpus.digest,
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
        "locations": [
            {"path": place.path, "line": place.line, "side": place.side}
            for place in finding.locations
        ],
        "examples": [asdict(example) for example in finding.examples],
    }
