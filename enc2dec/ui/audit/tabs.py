"""The Audit page's tabs that only show: findings, scores and slips."""

from functools import partial

from enc2dec.charts.audit import findings_view, rows_with, scores_view, worst_first
from enc2dec.charts.slips import describe, slips_view
from enc2dec.export.report_text import reading_notes, sampling, verdict
from enc2dec.text import counted, percent
from enc2dec.ui import draw
from enc2dec.ui.audit.bench import Audit, bench, show_code

SCORES = (
    "The score is a heuristic, learnt from this corpus alone: how well each side's words, length "
    "and numbers explain the other's. Higher is better. It ranks pairs for a person to read, and "
    "those with an empty side are left out."
)
ONE_SIDE = "One text file has no translations, so there is nothing to score or to align."


def findings_tab(audit: Audit) -> None:
    report, corpus = audit.report, audit.corpus
    draw.takeaway(f"{corpus.name}: {verdict(report, corpus)}")
    audit.draw_report(findings_view, "audit_findings")
    if bench().subject == "example":
        draw.say(
            "These faults were put into a copy of the built-in sample on purpose, from a fixed "
            "seed. Load your own on the Corpus page, and it is audited here.",
            "note",
        )
    draw.notes(reading_notes(corpus, report))
    show_code(
        "print(report.pairs)",
        "for finding in report.findings:",
        "    print(finding.severity, finding.code, finding.count)",
    )


def scores_tab(audit: Audit) -> None:
    report, corpus = audit.report, audit.corpus
    order = worst_first(report)
    if not len(order):
        draw.takeaway(ONE_SIDE if corpus.monolingual else "No pair has a score.")
        return show_code("print(len(report.scores))")
    flagged = len(rows_with(report, "bad-translation"))
    draw.takeaway(
        f"Line {corpus.lines[order[0]]} looks least like a translation. "
        f"Flagged as bad translations: {flagged:,} of {counted(len(corpus), 'pair')} "
        f"({percent(flagged / len(corpus))})."
    )
    audit.draw_report(scores_view, "audit_scores")
    draw.say(f"{SCORES} {sampling(report)}".rstrip())
    show_code(
        "order = report.scores.argsort(kind='stable')",
        "for row in order[~corpus.blank[order]][:10]:",
        "    print(corpus[row].line, f'{report.scores[row]:.2f}')",
    )


def slips_tab(audit: Audit) -> None:
    report, corpus = audit.report, audit.corpus
    if report.slips:
        longest = max(report.slips, key=lambda slip: slip.last_row - slip.first_row)
        rows = sum(slip.last_row + 1 - slip.first_row for slip in report.slips)
        others = len(report.slips) - 1
        more = f" With {counted(others, 'other slip')}, that" if others else " That"
        draw.takeaway(f"{describe(longest)}.{more} puts {counted(rows, 'pair')} out of step.")
        audit.draw_report(slips_view, "audit_slips")
    else:
        none = f"No slip was found in {counted(len(corpus), 'pair')}."
        example = partial(setattr, bench(), "subject", "example")
        draw.offer(ONE_SIDE if corpus.monolingual else none, "See one in the sample", example)
        draw.say(
            "A slip is a stretch in which every translation lies some lines from its source, "
            "because a line was lost or split."
        )
    show_code(
        "for slip in report.slips:", "    print(slip.first_line, slip.last_line, slip.offset)"
    )
