"""What each batch costs, what a limit loses and saves, and a plan that fits a device."""

import streamlit as st

from enc2dec.ui import draw, state
from enc2dec.ui.memory import both_limits, by_length, epoch, ledger, machine, panel, truncation
from enc2dec.ui.work import background

TABS = {
    "Truncation": truncation,
    "Every batch": epoch,
    "Both limits": both_limits,
    "By length": by_length,
    "Ledger": ledger,
}

pipe = state.pipeline()
draw.heading(
    "Truncation and memory",
    "The one worst batch decides how much memory a run needs. A length limit trades data for room.",
)
*tabs, planning = st.tabs([*TABS, "Plan"], key="memory_tab", on_change="rerun")
opened = next((at for at, tab in enumerate(tabs) if tab.open), 0)
if planning.open:
    with planning:
        from enc2dec.ui.memory.plan import plan_tab

        plan_tab()
else:
    shown = list(TABS.values())[opened]
    if shown not in (epoch, both_limits):
        background.stop()
    with tabs[opened]:
        picture, controls = st.columns([3.4, 1], gap="medium")
        with controls:
            panel.limits(pipe)
            machine.machine_button()
        with picture:
            if pipe.cost.caveat:
                draw.say(pipe.cost.caveat)
            shown.tab(pipe)
        shown.below(pipe)
