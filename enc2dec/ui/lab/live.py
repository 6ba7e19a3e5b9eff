"""The takeaway and the curves, drawn again and again while anything trains."""

from collections.abc import Mapping

import streamlit as st

from enc2dec.charts.lab import twins_view
from enc2dec.lab.faults import FAULTS
from enc2dec.lab.records import Run
from enc2dec.lab.settings import FaultName
from enc2dec.lab.verdict import judge
from enc2dec.text import counted, percent
from enc2dec.ui import draw
from enc2dec.ui.lab.bench import Bench
from enc2dec.ui.serving.hosting import poll_seconds


def watch(bench: Bench, busy: bool) -> None:
    @st.fragment(run_every=max(0.5, poll_seconds()) if busy else None)
    def redraw() -> None:
        if busy and not bench.watcher.busy:
            st.rerun()
        runs = bench.runs()
        if bench.error:
            draw.say(f"Error: {bench.error}", "error")
        else:
            draw.takeaway(_takeaway(bench, runs, busy))
        draw.view(twins_view(bench.experiment, runs), "twins")

    redraw()


def _takeaway(bench: Bench, runs: Mapping[FaultName, Run | None], busy: bool) -> str:
    settings = bench.experiment.settings
    healthy, faulty, about = runs["none"], runs[settings.fault], FAULTS[settings.fault].about
    if healthy and faulty and healthy.finished and faulty.finished:
        if settings.fault != "none":
            return judge(bench.experiment.task, healthy, faulty).text
        return (
            f"After {counted(settings.steps, 'step')}, {percent(healthy.exact_match)} of answers "
            "to sources it never saw are exactly right. Now switch on a fault."
        )
    step = min(len(run.losses) if run else 0 for run in runs.values())
    if not busy and not step:
        return f"{about} Press Train to see what comes of it."
    if not busy:
        return f"Stopped at step {step:,} of {settings.steps:,}. Train starts again from the first."
    if step:
        return f"{about} Step {step:,} of {settings.steps:,}…"
    if healthy and not faulty:  # a shared server gives a visitor one job at a time
        return f"{about} The healthy twin goes first: step {len(healthy.losses):,}…"
    starting = (job.status[0] for job in bench.watcher.jobs.values() if job.latest is None)
    return f"{about} {next(starting, 'Starting')}…"
