"""What is wrong with a batch from any pipeline, and in which cells."""

import streamlit as st

from enc2dec.charts.check import check_view
from enc2dec.errors import Enc2DecError
from enc2dec.text import counted
from enc2dec.ui import check_bench, draw

draw.heading(
    "Batch check",
    "Most data bugs give valid tensors and no exception. See what is wrong with a batch.",
)
bench = check_bench.bench()
with st.container(horizontal=True, vertical_alignment="center"):
    check_bench.choices(bench)

if bench.upload:
    results = st.container()
else:
    left, results = st.columns([9, 16])
    with left:
        check_bench.editor(bench)
with results:
    try:
        findings = bench.check()
    except Enc2DecError as error:
        findings = None
        draw.say(f"Error: {error}", "error")
    if findings is not None:
        rows = counted(len(next(iter(findings.subject.ids.values()))), "row")
        if findings:
            marked = counted(findings[0].count, "cell")
            which = f"{'The first' if len(findings) > 1 else 'It'} is in {marked}, ringed below"
            draw.takeaway(f"{findings.summary} in a batch of {rows}. {which}.")
        elif bench.example and bench.example.code:
            draw.takeaway(f"Repaired: no fault is left in these {rows}.")
        else:
            draw.takeaway(f"No fault found in {rows}.")
        draw.view(check_view(findings), "check")
        if findings.assumed:
            draw.say(" ".join(findings.assumed))
check_bench.show_code(bench)
