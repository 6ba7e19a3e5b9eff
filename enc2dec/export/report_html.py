"""An audit as one HTML file, drawn by the same script as the app's page.

Users' text is only ever escaped or JSON, and the file's own policy forbids every request and
every script but ours.
"""

import hashlib
import json
from base64 import b64encode
from html import escape

from enc2dec.audit.access import AnyCorpus
from enc2dec.audit.records import Report
from enc2dec.charts.audit import findings_view, label_width, scores_view
from enc2dec.charts.slips import slips_view
from enc2dec.charts.view import script, stylesheet
from enc2dec.export.report_text import reading_notes, report_text, sampling, verdict
from enc2dec.text import visible
from enc2dec.workers import INLINE, Workers

_MOUNT = """
for (const source of document.querySelectorAll("section > script")) {
  const data = new TextEncoder().encode(source.textContent);
  mount({ parentElement: source.parentElement, data });
}
"""
_STYLE = """
:root { color-scheme: light dark; --st-text-color: #1b2333; --st-background-color: #fff; }
@media (prefers-color-scheme: dark) {
  :root { --st-text-color: #e8ecf4; --st-background-color: #10141d; }
}
body { max-width: 1100px; margin: 24px auto; padding: 0 24px; overflow-wrap: anywhere; }
body { font: 15px/1.4 system-ui, sans-serif; }
body { color: var(--st-text-color); background: var(--st-background-color); }
h1 { margin: 0; font-size: 26px; }
h2 { margin: 28px 0 6px; font-size: 19px; }
pre { white-space: pre-wrap; }
.verdict { padding: 8px 12px; border-left: 4px solid #6366f1; background: #6366f11c; }
.verdict { border-radius: 4px; font-size: 17px; font-weight: 500; }
"""


def report_html(report: Report, corpus: AnyCorpus, workers: Workers = INLINE) -> str:
    """Only the pairs that it shows are read."""
    sections = [
        ("Findings", findings_view, len(report.findings)),
        ("Alignment slips", slips_view, len(report.slips)),
        ("Translation scores", scores_view, len(report.scores)),
    ]
    views = {title: view(report, corpus, workers).data for title, view, found in sections if found}
    code = script("audit") + _MOUNT
    digest = b64encode(hashlib.sha256(code.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'"
    against = ", ".join(other.name for other in report.against)
    notes = reading_notes(corpus, report)
    return "\n".join(
        [
            '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">',
            f'<meta http-equiv="Content-Security-Policy" content="{policy}">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            _text("title", f"Audit of {corpus.name}"),
            f"<style>{stylesheet('audit')}{_STYLE}</style>",
            f"<style>:root {{ --line-width: clamp(54px, {label_width(corpus)}ch, 28ch); }}</style>",
            _text("h1", f"Audit of {corpus.name}"),
            _text("p", f"Made by enc2dec. Held-out sets: {against or 'none'}."),
            _text("p", verdict(report, corpus), ' class="verdict"'),
            *(_text("p", said) for said in [sampling(report)] if said),
            f"<noscript><pre>{escape(report_text(report, corpus))}</pre></noscript>",
            *(_section(title, data) for title, data in views.items()),
            *([_text("h2", "How the files were read")] if notes else []),
            *(_text("p", note) for note in notes),
            f'<script type="module">{code}</script>\n</html>\n',
        ]
    )


def _text(tag: str, text: str, attributes: str = "") -> str:
    return f"<{tag}{attributes}>{escape(visible(text))}</{tag}>"


def _section(title: str, data: dict[str, object]) -> str:
    # With no "<" in it, no text can end the element that holds it.
    inert = json.dumps({**data, "saved": True}, ensure_ascii=False).replace("<", "\\u003c")
    return f'<section><h2>{title}</h2><script type="application/json">{inert}</script></section>'
