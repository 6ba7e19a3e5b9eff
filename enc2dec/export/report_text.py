"""An audit in a few lines of plain text."""

from collections import Counter
from collections.abc import Iterator
from pathlib import PurePath

import numpy as np

from enc2dec.audit import Cleaned
from enc2dec.audit.access import AnyCorpus
from enc2dec.audit.numbering import Numbering
from enc2dec.audit.places import united
from enc2dec.audit.records import Example, Finding, Report
from enc2dec.errors import SEVERITIES, Note
from enc2dec.text import counted, percent, quoted, visible

INDENT = " " * 9
EXAMPLES = {"error": 2, "warning": 1, "note": 0}


def verdict(report: Report, corpus: AnyCorpus) -> str:
    """How much is wrong, in one sentence."""
    whole = _size(corpus, len(corpus))
    if not report.findings:
        return f"Nothing was found in {whole}."
    counts = Counter(finding.severity for finding in report.findings)
    *most, last = [
        counted(counts[severity], severity) for severity in SEVERITIES if counts[severity]
    ]
    kinds = f"{', '.join(most)} and {last}" if most else last
    serious = [at for found in report.findings if found.severity != "note" for at in found.places]
    if not serious:
        return f"No error or warning in {whole}, only {kinds}."
    touched = len(united(serious))
    return (
        f"{kinds}. An error or warning touches {touched:,} of {whole} "
        f"({percent(touched / report.pairs)})."
    )


def sampling(report: Report) -> str:
    """What to say about scores whose model has not seen the whole corpus. Otherwise nothing."""
    words, spelling = report.sample.words, report.sample.spelling
    learnt = [f"words from {counted(words, 'pair')}"] * bool(words)
    learnt += [f"spelling from {counted(spelling, 'sentence')}"] * bool(spelling)
    return bool(learnt) * (
        f"The scores' model was fitted on a seeded sample: {' and '.join(learnt)}. "
        f"All {report.pairs:,} pairs were scored."
    )


def outcome(cleaned: Cleaned) -> str:
    """What cleaning does, in one sentence."""
    kept, changed, rejected = cleaned.counts
    return (
        f"Of {_size(cleaned.corpus, kept + rejected)}, cleaning keeps {kept:,}, repairing "
        f"{changed:,} of them, and rejects {rejected:,} "
        f"({percent(rejected / (kept + rejected))})."
    )


def report_text(report: Report, corpus: AnyCorpus, examples: int | None = None) -> str:
    """Unless a number of `examples` is given, the more serious a finding, the more it shows."""
    lines = [f"{corpus.name}: {verdict(report, corpus)}", *filter(None, [sampling(report)])]
    paths = {path for read in (corpus, *report.against) for path in read.paths}
    short = {path: PurePath(path).name for path in paths}
    names = short if len(set(short.values())) == len(paths) else {}
    for finding in report.findings:
        shown = EXAMPLES[finding.severity] if examples is None else examples
        lines += ["", *_finding(finding, shown, names, corpus.monolingual)]
    return "\n".join(map(visible, lines))


def reading_notes(corpus: AnyCorpus, report: Report) -> list[Note]:
    """What reading guessed about each file, without what a finding says better."""
    notes = [note for read in (corpus, *report.against) for note in read.notes]
    notes = [note for note in notes if note.code not in ("empty-side", "uneven", "parts")]
    if (numbering := Numbering.of(corpus)).several:
        first, last = numbering.parts[0].paths[0], numbering.parts[-1].paths[0]
        message = (
            f"Read {len(numbering.parts):,} parts as one corpus, from {first} to {last}. "
            "A line number with no file's name counts on from one to the next."
        )
        notes.insert(0, Note(message, "parts", first))
    return notes


def _size(corpus: AnyCorpus, rows: int) -> str:
    return counted(rows, "line" if corpus.monolingual else "pair")


def _finding(
    finding: Finding, examples: int, names: dict[str, str], monolingual: bool
) -> Iterator[str]:
    guess = " (heuristic)" * (finding.heuristic and "heuristic" not in finding.message)
    yield f"{finding.severity:<{len(INDENT)}}{finding.code}{guess}: {finding.message}"
    for place in (*finding.places, *finding.elsewhere):
        side = {"src": " (source)", "trg": " (target)", "both": ""}[place.side] * (not monolingual)
        lines = place.numbering.name(np.sort(place.rows), place.side)
        where = f"{names.get(place.path, place.path)}{side}, " * (not place.numbering.several)
        yield f"{INDENT}{where}{lines}"
    for example in finding.examples[:examples]:
        file = f"{example.path}, line " * finding.places[0].numbering.several
        yield f"{INDENT}{file}{example.line}: {_example(example, monolingual)}"
    yield f"{INDENT}Remedy: {finding.remedy}"


def _example(example: Example, monolingual: bool) -> str:
    side = "src" if monolingual else example.side
    texts = [example.src, example.trg] if side == "both" else [getattr(example, side)]
    shown = " | ".join(quoted(text, 90 // len(texts)) for text in texts)
    return f"{shown} ({example.detail})" if example.detail else shown
