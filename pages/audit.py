"""What is wrong with a corpus, where, and what cleaning it would cost."""

import streamlit as st

from enc2dec.ui import draw
from enc2dec.ui.audit.bar import choices, downloads, still_reading
from enc2dec.ui.audit.bench import fetch, show_code
from enc2dec.ui.audit.clean import clean_tab
from enc2dec.ui.audit.tabs import findings_tab, scores_tab, slips_tab

TABS = {
    "Findings": findings_tab,
    "Translation scores": scores_tab,
    "Alignment slips": slips_tab,
    "Clean": clean_tab,
}

draw.heading(
    "Audit",
    "A model learns whatever is in its data. See what is wrong with a corpus, and on which lines.",
)
bar = st.container(horizontal=True, vertical_alignment="center", key="audit_bar")
with bar:
    choices()

tabs = st.tabs(list(TABS), key="audit_tab", on_change="rerun")
tab, fill = next((tab, fill) for tab, fill in zip(tabs, TABS.values(), strict=True) if tab.open)
with tab:
    audit = None if still_reading() else fetch()
    if audit:
        fill(audit)
        with bar:
            downloads(audit)
    else:
        show_code("print(report)")
