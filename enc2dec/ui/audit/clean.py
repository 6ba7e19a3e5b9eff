"""The Audit page's last tab: choose repairs and filters, see what they cost, take the files."""

from functools import partial

import streamlit as st

from enc2dec.audit import CLEANING, Report
from enc2dec.corpus import Upload
from enc2dec.export.cleaned import formats_for
from enc2dec.export.spellings import Format
from enc2dec.ui import controls, draw
from enc2dec.ui.audit import jobs
from enc2dec.ui.audit.bench import Audit, bench, result, show_code
from enc2dec.ui.readers import read_uploads
from enc2dec.ui.state import visitor
from enc2dec.ui.work import background

KINDS = {"repair": "Repairs", "filter": "Filters"}
FORMATS = {"aligned": "Two aligned files", "tsv": "TSV", "jsonl": "JSONL", "text": "Plain text"}


def clean_tab(audit: Audit) -> None:
    picture, panel = st.columns([2.3, 1], gap="medium")
    with panel:
        rules = _choose_rules(audit.report)
        formats = formats_for(audit.corpus)
        format: Format = st.selectbox(
            "Format",
            formats,
            format_func=FORMATS.__getitem__,
            key=f"audit_format_{formats[0]}",
            persist_state="session",
        )
    run = partial(jobs.clean, audit.corpus, audit.report, rules, format)
    with picture:
        task = background.Task(("clean", audit.key, rules, format), run)
        if cleaning := result("Cleaning", task, audit.corpus):
            _outcome(cleaning, audit)
            _downloads(cleaning)
            draw.notes(cleaning.notes)
            audit.draw(cleaning.view, "audit_cleaning")
    show_code(
        f"rules = {list(rules)!r}",
        "cleaned = clean_corpus(corpus, report, rules)",
        "print(len(cleaned.kept), len(cleaned.changes), len(cleaned.rejected))",
        "for effect in cleaned.effects:",
        "    print(effect.name, effect.changed, effect.rejected, effect.only)",
        imports=", clean_corpus",
    )


def _choose_rules(report: Report) -> tuple[str, ...]:
    """Only the rules that answer a finding are offered at first. The others stay as they were."""
    defaults = {name for name, rule in CLEANING.items() if rule.default}
    chosen: set[str] = st.session_state.setdefault("audit_rules", defaults)

    def choose(offered: list[str], picked: list[str]) -> None:
        chosen.difference_update(offered)
        chosen.update(picked)

    pickers = st.container()
    every = st.toggle("Offer every rule", key="audit_every_rule", persist_state="session")
    wanted = set(CLEANING) if every else {finding.code for finding in report.findings}
    wanted |= {"slip"} if report.slips else set()  # that of unequal files has no finding of its own
    for kind, title in KINDS.items():
        if names := [n for n, rule in CLEANING.items() if rule.kind == kind and n in wanted]:
            picked = [name for name in names if name in chosen]
            tie = controls.bound(f"audit_{kind}s", picked, partial(choose, names))
            controls.show(pickers.pills, title, names, selection_mode="multi", wrap=True, **tie)
    return tuple(name for name in CLEANING if name in chosen)


def _outcome(cleaning: jobs.Cleaning, audit: Audit) -> None:
    you = visitor()
    if you.sample and audit.corpus is you.sample.corpus:
        draw.takeaway(cleaning.takeaway)
        draw.notes(["These files hold only the sample. enc2dec clean cleans all the text."])
    elif cleaning.settings and bench().subject != "example":
        draw.offer(cleaning.takeaway, "Use the cleaned corpus", partial(_use, cleaning))
    else:
        draw.takeaway(cleaning.takeaway)


def _use(cleaning: jobs.Cleaning) -> None:
    """As if the files were saved and then uploaded, so "Show the code" names those files."""
    assert cleaning.settings
    uploads = [Upload(name, cleaning.file(name)) for name in cleaning.settings.paths]
    visitor().load(cleaning.settings, partial(read_uploads, uploads, cleaning.settings))


def _downloads(cleaning: jobs.Cleaning) -> None:
    with st.container(horizontal=True, gap="xsmall"):
        for name in cleaning.packed:
            st.download_button(
                name,
                partial(cleaning.file, name),
                name,
                icon=":material/download:",
                type="secondary" if name in jobs.REJECTS else "primary",
                on_click="ignore",
            )
