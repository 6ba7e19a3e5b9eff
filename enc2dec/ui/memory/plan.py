"""The Plan tab: the settings that fit a device, why, and the files to take away."""

from dataclasses import replace
from functools import partial
from typing import get_args

import streamlit as st

from enc2dec.charts.plan import curve_figure, plan_view
from enc2dec.export.plan import SCRIPTS, plan_archive, script
from enc2dec.export.toolkits import CAVEAT, toolkit_limits
from enc2dec.pipeline import Pipeline
from enc2dec.planning import By, CurvePoint, DoesNotFit, TrainingPlan, plan_training
from enc2dec.planning.summary import name_limits
from enc2dec.text import GIB, byte_size
from enc2dec.ui import controls, draw, snippet, state
from enc2dec.ui.memory import machine
from enc2dec.ui.memory.panel import overflow_picker, working
from enc2dec.ui.work import background

CAPACITIES = [int(gib * GIB) for gib in (1, 1.5, 2, 3, 4, 6, 8, 12, 16, 24, 32, 40, 48, 80)]


def plan_tab() -> None:
    you = state.visitor()
    picture, panel = st.columns([3.6, 1], gap="medium")
    capacity = you.pipe.config.memory.capacity or machine.USUAL_CAPACITY
    with panel:
        cleared = _controls(capacity)
    with picture, working(you.pipe, "Planning"):
        plan = _planned(you.pipe, capacity, cleared)
    config = you.pipe.config.replace(memory={"capacity": capacity}, batching=dict.fromkeys(cleared))
    if isinstance(plan, DoesNotFit):
        with picture:
            _no_room(plan, capacity)
        lines = [
            "try:",
            "    plan_training(pipe)",
            "except Enc2DecError as error:",
            "    print(error)",
        ]
        snippet.show_code("from enc2dec import Enc2DecError, plan_training", *lines, config=config)
        return

    plan = replace(plan, by=st.session_state.get("plan_by") or plan.by)
    with picture:
        _summary(plan)
        if you.sample:
            draw.notes(
                ["This plan is for the sample. enc2dec plan makes one for the whole corpus."]
            )
        draw.view(plan_view(plan), "plan_cards", on_pick=_pick)
        _curve(plan.curve, capacity)
    with panel:
        _actions(plan)
    draw.say("Why", "name")
    draw.notes(plan.reasons)
    draw.lines_behind("Cut", plan.chosen.losses.cut, "plan_cut")
    draw.lines_behind("Dropped", plan.chosen.losses.dropped, "plan_dropped")
    _elsewhere(plan)
    snippet.show_code(
        "from enc2dec import plan_training",
        f"plan = plan_training(pipe, by={plan.by!r})",
        "print(plan)",
        "# plan.loader() yields the batches, and enc2dec.export_plan(plan, folder) saves it.",
        config=config,
    )


def _controls(capacity: int) -> tuple[str, ...]:
    """Draws them, and returns the batch settings that the planner is free to choose."""
    you = state.visitor()
    controls.show(
        st.select_slider,
        "The device's memory",
        sorted({capacity, *CAPACITIES}),
        format_func=lambda size: byte_size(size).replace(".00", ""),
        **controls.setting("memory", "capacity", capacity),
    )
    machine.device_picker()
    machine.model_picker()
    box = st.popover("More", width="stretch", key="machine", on_change="rerun")
    if box.open:
        with box, st.container(key="side_panel"):
            machine.model_details()
            overflow_picker()

    budgets, batching = ("batch_size", "max_tokens", "max_memory"), you.pipe.config.batching
    # Limits that came from "Use this plan" are the planner's own, and must not bind the next plan.
    yours = name_limits(batching) not in ("no limits", st.session_state.get("plan_limits"))
    about = f"The plan may go below {name_limits(batching)}, but not above."
    if yours and st.toggle("Keep my limits", True, key="plan_keep", help=about):
        return budgets
    return (*budgets, "src_max", "trg_max")


def _planned(pipe: Pipeline, capacity: int, cleared: tuple[str, ...]) -> TrainingPlan | DoesNotFit:
    """The last answer is kept, so that opening a panel or picking a card does not plan again."""
    key, steps = (pipe, capacity, cleared), background.steps()
    if "plan" not in steps or steps["plan"][0] != key:
        try:
            answer: TrainingPlan | DoesNotFit = plan_training(
                pipe.replace(batching=dict.fromkeys(cleared), memory={"capacity": capacity})
            )
        except DoesNotFit as error:
            answer = error
        steps["plan"] = key, answer
    kept: TrainingPlan | DoesNotFit = steps["plan"][1]
    return kept


def _summary(plan: TrainingPlan) -> None:
    """On a small corpus memory may decide nothing, so a device on which it would is offered."""
    budget = plan.choices["tokens"].settings.max_tokens or 0
    tight = [point.capacity for point in plan.curve if point.max_tokens < budget]
    smaller = [size for size in CAPACITIES if tight and tight[0] <= size <= tight[-1]]
    if smaller and budget < plan.choices["tokens"].safe_tokens:
        change = partial(state.visitor().change, memory={"capacity": smaller[-1]})
        draw.offer(plan.summary, "Try a smaller device", change)
    else:
        draw.takeaway(plan.summary)


def _pick(by: By) -> None:
    if by in get_args(By):
        st.session_state.plan_by = by


def _curve(curve: tuple[CurvePoint, ...], capacity: int) -> None:
    pipe = state.pipeline()
    figure = curve_figure(curve, capacity, pipe.cost.figure(1, 1, 1).label, pipe.sequences.unit)
    draw.chart(figure, "plan_curve", "What a batch holds, and what is lost, at each size of memory")


def _no_room(error: DoesNotFit, capacity: int) -> None:
    draw.takeaway(f"{error.cause[0].upper()}{error.cause[1:]}. {error.remedy}")
    with st.container(horizontal=True):
        for name, changes in ((a.name, a.changes) for a in error.alternatives if a.changes):
            st.button(f"Use {name}", on_click=state.visitor().change, kwargs=changes)
    _curve(error.curve, capacity)


def _actions(plan: TrainingPlan) -> None:
    you, settings = state.visitor(), plan.chosen.settings

    def use() -> None:
        if name_limits(settings) != name_limits(plan.asked.config.batching):
            st.session_state.plan_limits = name_limits(settings)
        you.change(batching=settings, memory=plan.config.memory)

    in_use = you.config == plan.config
    st.button(
        "This plan is in use" if in_use else "Use this plan",
        on_click=use,
        disabled=in_use,
        type="primary",
        width="stretch",
        help="Every page then shows its batches.",
    )
    st.download_button(
        "Download",
        partial(plan_archive, plan),
        "enc2dec-plan.zip",
        "application/zip",
        help="enc2dec.toml, both tokenizers and the training scripts, with your pairs if needed.",
        icon=":material/download:",
        on_click="ignore",
        width="stretch",
    )


def _elsewhere(plan: TrainingPlan) -> None:
    box = st.expander("In fairseq, JoeyNMT and eole", key="plan_toolkits", on_change="rerun")
    if box.open:
        with box:
            draw.say(CAVEAT)
            for toolkit in toolkit_limits(plan):
                draw.say(f"{toolkit.name}. {toolkit.counts}", "name")
                st.code(toolkit.settings, language=None)
    for title, name in zip(("In PyTorch", "In transformers"), SCRIPTS, strict=True):
        box = st.expander(f"{title}: `{name}`", key=f"plan_{name}", on_change="rerun")
        if box.open:
            box.code(script(name), language="python")
