"""Memory as stacked bars, and against what a limit loses."""

from collections.abc import Mapping

from enc2dec.analysis.limits import LimitCost, Tradeoff
from enc2dec.charts.figure import Figure, columns, figure, how_far, line, rule
from enc2dec.charts.palette import ACCENT, ROLES
from enc2dec.charts.view import Data, View
from enc2dec.memory import MemoryFigure
from enc2dec.text import byte_size


def _bar(title: str, parts: Mapping[str, int]) -> Data:
    return {
        "title": title,
        "bytes": sum(parts.values()),
        "total": byte_size(sum(parts.values())),
        "parts": [{"name": k, "bytes": n, "text": byte_size(n)} for k, n in parts.items() if n],
    }


def memory_view(figures: Mapping[str, MemoryFigure]) -> View:
    """Each figure at its peak. The legend itemises the last."""
    bars = [_bar(title, memory.parts) for title, memory in figures.items()]
    return View("memory", {"bars": bars, "legend": bars[-1]["parts"]})


def moments_view(memory: MemoryFigure) -> View:
    """One step at both of its moments. The legend gives each part at its largest."""
    bars = [_bar(f"At the {moment}", parts) for moment, parts in memory.moments.items()]
    largest = {name: max(at[name] for at in memory.moments.values()) for name in memory.parts}
    return View("memory", {"bars": bars, "legend": _bar("", largest)["parts"]})


def tradeoff_figure(tradeoff: Tradeoff, now: LimitCost) -> Figure:
    sweep, saved = tradeoff.sweep, tradeoff.saved
    x, limits = [saved(cost) for cost in sweep], [cost.src_max for cost in sweep]
    series = {
        "pairs": ("pair_share", ROLES["cut"], "solid"),
        "&lt;end&gt;s": ("end_share", ROLES["end"], "dot"),
        "tokens": ("token_share", ACCENT, "dash"),
    }
    hover = "limit %{customdata}: %{y:.1%}"
    traces = [
        line(name, x, [getattr(cost, field) for cost in sweep], colour, dash)
        | {"customdata": limits, "hovertemplate": hover, "mode": "lines+markers"}
        | columns({"limit": "customdata", "share of memory saved": "x", "share cut or lost": "y"})
        for name, (field, colour, dash) in series.items()
    ]
    return figure(
        traces,
        x={"title": f"memory saved ({tradeoff.unlimited.label})", "tickformat": ".0%"},
        y={"title": "cut or lost", "tickformat": ".0%", "rangemode": "tozero"},
        shapes=[rule(saved(now), "now", ROLES["pad"], how_far(saved(now), min(x), max(x)))],
    )
