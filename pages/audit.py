"""What is wrong with a corpus, where, and what cleaning it would cost."""

import streamlit as st

from enc2dec.ui import audit_bar, audit_tabs, audits, draw
from enc2dec.ui.clean_tab import clean_tab

TABS = {
    "Findings": audit_tabs.findings_tab,
    "Translation scores": audit_tabs.scores_tab,
    "Alignment slips": audit_tabs.slips_tab,
    "Clean": clean_tab,
}

draw.heading(
    "Audit",
    "A model learns whatever is in its data. See what is wrong with a corpus, and on which lines.",
)
bar = st.container(horizontal=True, vertical_alignment="center", key="audit_bar")
with bar:
    audit_bar.choices()

tabs = st.tabs(list(TABS), key="audit_tab", on_change="rerun")
tab, fill = next((tab, fill) for tab, fill in zip(tabs, TABS.values(), strict=True) if tab.open)
with tab:
    audit = None if audit_bar.still_reading() else audits.fetch()
    if audit:
        fill(audit)
        with bar:
            audit_bar.downloads(audit)
    else:
        audits.show_code("print(report)")
