"""A bug in a batch raises no error. Here it trains a real model, beside a healthy twin."""

import streamlit as st

from enc2dec.ui import draw, snippet
from enc2dec.ui.lab import live, panel
from enc2dec.ui.lab.bench import Bench, choices
from enc2dec.ui.lab.code import lab_code
from enc2dec.ui.lab.stepping import stepper

chosen = choices()
draw.heading(
    "Lab",
    "Break the batches of a tiny model, and train it beside a healthy twin with the same seed.",
)
panel.fault_picker()
with st.container(horizontal=True, vertical_alignment="center"):
    switch = st.container(width=110)
    panel.run_controls()

task = chosen.open_task()
bench = Bench(task, chosen.settings)
busy = bench.watcher.busy
runs = {fault: run for fault, run in bench.runs().items() if run}
trained = sum(run.finished for run in runs.values()) == len(bench.twins)
if busy:
    switch.button(
        "Stop", "lab_stop", on_click=bench.watcher.stop, icon=":material/stop:", width="stretch"
    )
elif switch.button(
    "Trained" if trained else "Train",
    "lab_train",
    type="secondary" if trained else "primary",
    icon=":material/check:" if trained else ":material/play_arrow:",
    disabled=trained,
    width="stretch",
):
    bench.start()
    if bench.watcher.jobs:
        st.rerun()

live.watch(bench, busy)
draw.view(bench.feed_view(), "feed")
draw.say(f"A long, a middling and a short row of the first batch. {task.note}")
text = stepper(task, {} if busy else runs)
snippet.show_code(*lab_code(chosen.task, bench.experiment.settings, trained, text))
