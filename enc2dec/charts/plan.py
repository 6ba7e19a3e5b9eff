"""A plan's two budgets side by side, and its curve over other sizes of memory."""

from collections.abc import Sequence

from enc2dec.charts.figure import Figure, axis, figure, how_far, line, rule
from enc2dec.charts.palette import ACCENT, PARTS, ROLES
from enc2dec.charts.view import Data, View
from enc2dec.planning import Choice, CurvePoint, TrainingPlan
from enc2dec.planning.summary import name_budget, name_limits
from enc2dec.text import GIB, byte_size, percent

COLOURS = {"tokens": ACCENT, "memory": PARTS["activations"]}
TITLES = {"tokens": "Token budget", "memory": "Memory budget"}


def plan_view(plan: TrainingPlan) -> View:
    """Picking a card emits "tokens" or "memory"."""
    return View("plan", {"cards": [_card(choice, plan) for choice in plan.choices.values()]})


def _card(choice: Choice, plan: TrainingPlan) -> Data:
    worst = choice.worst
    sizes = {"tensors": worst.peak_bytes, "headroom": worst.headroom_bytes}
    free = plan.capacity - sum(sizes.values())
    sizes |= {"free": free} if free >= 2**20 else {}
    return {
        "by": choice.by,
        "chosen": choice.by == plan.by,
        "colour": COLOURS[choice.by],
        "title": TITLES[choice.by],
        "budget": name_budget(choice),
        "settings": f"{name_limits(choice.settings)}, {choice.settings.order} order",
        "figures": {
            "tokens lost": percent(choice.losses.token_share),
            "padding": percent(choice.padding_share),
            "batches": f"{choice.batches:,}",
            f"{choice.losses.unit}s in each": f"{choice.rows:,.0f}",
        },
        "worst": f"Worst batch ({worst.label})",
        "parts": [{"name": k, "bytes": n, "text": byte_size(n)} for k, n in sizes.items() if n],
    }


def curve_figure(curve: Sequence[CurvePoint], capacity: int, label: str, unit: str) -> Figure:
    """What a batch holds, over what is lost. Left of the first point, nothing fits."""
    x = [point.capacity / GIB for point in curve]
    traces = []
    for by, prefix, dash in (("tokens", "", "solid"), ("memory", "memory_", "dash")):
        rows = [getattr(point, f"{prefix}rows") for point in curve]
        lost = [getattr(point, f"{prefix}lost_share") for point in curve]
        name, colour = TITLES[by].lower(), COLOURS[by]
        holds, loses = f"up to %{{y:,.0f}} {unit}s", "%{y:.1%} lost"
        if by == "tokens":
            holds, loses = f"{holds} in %{{customdata[0]:,}} tokens", f"{loses}, %{{customdata[1]}}"
        data = {"customdata": [(point.max_tokens, name_limits(point)) for point in curve]}
        traces += [
            line(name, x, rows, colour, dash) | data | {"yaxis": "y2", "hovertemplate": holds},
            line(name, x, lost, colour, dash)
            | data
            | {"showlegend": False, "hovertemplate": loses},
        ]
    most = max(0.01, *(point.lost_share for point in curve))
    too_small = {
        "type": "rect",
        **{"x0": 0, "x1": x[0], "y0": 0, "y1": 1, "yref": "paper"},
        **{"fillcolor": ROLES["pad"], "opacity": 0.18, "line": {"width": 0}, "layer": "below"},
    }
    yours = capacity / GIB
    left = max(0, min(x[0], yours) - (x[-1] - x[0]) / 8)
    remark = {"text": "nothing<br>fits", "x": (left + x[0]) / 2, "y": 0.55, "yref": "paper"}
    return figure(
        traces,
        x={"title": f"the device's memory in GiB ({label})", "range": [left, x[-1]]}
        | {"hoverformat": ".2f"},
        y={"title": "tokens lost", "tickformat": ".1~%", "domain": [0, 0.3]}
        | {"range": [-0.08 * most, 1.1 * most], "nticks": 3},
        yaxis2=axis(
            {"title": f"{unit}s a batch can hold", "rangemode": "tozero", "domain": [0.4, 1]}
        ),
        shapes=[too_small, rule(yours, "yours", ROLES["pad"], how_far(yours, left, x[-1]))],
        annotations=[remark | {"showarrow": False}] if x[0] - left > (x[-1] - left) / 14 else [],
        hoversubplots="axis",
        height=330,
    )
