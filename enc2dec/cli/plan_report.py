"""A plan and its verification, as text and as JSON."""

import sys
from dataclasses import asdict
from shutil import get_terminal_size
from textwrap import fill
from typing import Any

from enc2dec.cli import output
from enc2dec.export.toolkits import CAVEAT, toolkit_limits
from enc2dec.planning import Choice, TrainingPlan
from enc2dec.planning.verify import Verification
from enc2dec.text import byte_size, percent

TOO_ALIKE = 0.1
"""A size within this share of yours is not worth a row."""


def _say(text: str, bullet: str = "") -> None:
    width = min(100, get_terminal_size().columns) if sys.stdout.isatty() else sys.maxsize
    print(fill(text, width, initial_indent=bullet, subsequent_indent=" " * len(bullet)))


def _limit(value: int | None) -> int | str:
    return value or "none"


def print_plan(plan: TrainingPlan) -> None:
    _say(plan.summary)
    print()
    columns = {
        f"{by} budget".replace("tokens", "token") + " (the plan)" * (by == plan.by): _column(choice)
        for by, choice in plan.choices.items()
    }
    names = next(iter(columns.values()))
    output.print_table(["", *columns], ([n, *(c[n] for c in columns.values())] for n in names))
    print()
    for reason in plan.reasons:
        _say(reason, "- ")

    print(f"\nWith other memory ({plan.chosen.worst.label}), if no batch were padded:")
    unit = plan.chosen.losses.unit
    titles = ["memory", "src_max", "trg_max", "max_tokens", "tokens lost", f"{unit}s a batch"]
    rows = [
        (
            byte_size(at.capacity) + " (yours)" * (at.capacity == plan.capacity),
            *(_limit(at.src_max), _limit(at.trg_max), at.max_tokens),
            *(percent(at.lost_share), round(at.rows)),
            f"{percent(at.memory_lost_share)} lost, {at.memory_rows:,.0f} a batch",
        )
        for number, at in enumerate(plan.curve)
        if at.capacity == plan.capacity
        or (number % 3 == 0 and abs(at.capacity / plan.capacity - 1) > TOO_ALIKE)
    ]
    output.print_table([*titles, "under a memory budget"], rows)
    print()
    _say(f"In other toolkits. {CAVEAT}")
    limits = [(t.name, t.src_limit, t.trg_limit, t.counts) for t in toolkit_limits(plan)]
    for name, src, trg, counts in limits:
        _say(f"{name}: source {src:,}, target {trg:,}. {counts}", "- ")
    output.print_notes(plan.asked.input_notes)


def _column(choice: Choice) -> dict[str, object]:
    settings, worst = choice.settings, choice.worst
    return {
        "src_max": _limit(settings.src_max),
        "trg_max": _limit(settings.trg_max),
        "max_tokens": _limit(settings.max_tokens),
        "max_memory": byte_size(settings.max_memory) if settings.max_memory else "none",
        "order": settings.order,
        "tokens lost": percent(choice.losses.token_share),
        "padding": percent(choice.padding_share),
        "batches": choice.batches,
        "worst batch": " x ".join(map(str, choice.worst_shape)),
        f"its tensors ({worst.label})": byte_size(worst.peak_bytes),
        "its headroom": byte_size(worst.headroom_bytes),
    }


def print_verification(checked: Verification, plan: TrainingPlan) -> None:
    predicted, measured = checked.predicted, checked.measured
    print(f"\nThe worst batch, {' x '.join(map(str, checked.shape))}, on {measured.device}:")
    figures = (predicted.peak_bytes, measured.peak_bytes)
    rows = [("tensors", *map(byte_size, figures)), ("in bytes", *figures)]
    output.print_table(["", f"predicted ({predicted.label})", "measured"], rows)
    verdict = "fits" if checked.fits else "does NOT fit"
    print(
        f"The prediction is {abs(checked.error):.3%} {'under' if checked.error < 0 else 'over'}. "
        f"With its headroom, the measured step {verdict} {byte_size(plan.capacity)}."
    )


def plan_record(plan: TrainingPlan) -> dict[str, Any]:
    cost = plan.search.cost
    return {
        "by": plan.by,
        **_choice_record(plan.chosen),
        "device": cost.device,
        "verified": cost.verified,
        "capacity": plan.capacity,
        "tensor_budget": plan.tensor_bytes,
        "target_cost": plan.target_cost,
        "summary": plan.summary,
        "reasons": plan.reasons,
        "choices": {by: _choice_record(choice) for by, choice in plan.choices.items()},
        "curve": [asdict(point) for point in plan.curve],
        "toolkits": [asdict(toolkit) for toolkit in toolkit_limits(plan)],
        "config": plan.config.model_dump(mode="json", exclude_none=True),
        "notes": output.note_records([*plan.asked.input_notes, *plan.chosen.losses.notes]),
    }


def _choice_record(choice: Choice) -> dict[str, Any]:
    shown = {"src_max", "trg_max", "overflow", "max_tokens", "max_memory", "batch_size", "order"}
    losses, worst = choice.losses, choice.worst
    return {
        **choice.settings.model_dump(include=shown),
        "batches": choice.batches,
        "padding_share": choice.padding_share,
        "lost_tokens": losses.src_tokens + losses.trg_tokens,
        "lost_share": losses.token_share,
        "worst_shape": choice.worst_shape,
        "peak_bytes": worst.peak_bytes,
        "headroom_bytes": worst.headroom_bytes,
        "ceiling_bytes": choice.ceiling_bytes,
        "label": worst.label,
    }


def verification_record(checked: Verification) -> dict[str, Any]:
    return {
        "shape": checked.shape,
        "predicted_bytes": checked.predicted.peak_bytes,
        "measured_bytes": checked.measured.peak_bytes,
        "error": checked.error,
        "fits": checked.fits,
    }
