"""Length, rare tokens and parameters against vocabulary size; shared against separate."""

from collections.abc import Sequence

import numpy as np

from enc2dec.analysis.sizes import Point, Sweep
from enc2dec.charts.figure import Figure, axis, columns, figure, how_far, line, rule
from enc2dec.charts.palette import ACCENT, PARTS, ROLES
from enc2dec.charts.view import View
from enc2dec.ragged import Ints
from enc2dec.text import percent

POINTS = 240
EDGE = 0.25
"""The share of the axis that a label may need."""
ARRANGEMENTS = {False: ("separate", PARTS["activations"]), True: ("shared", ACCENT)}


def sweep_figure(sweep: Sweep, yours: int) -> Figure:
    """Three panels over one axis, so that one pointer reads them all."""
    best = sweep.suggestion
    first = min(int(sweep.src.sizes[0]), int(sweep.trg.sizes[0]))
    last = int(sweep.sizes[-1])
    sizes = _spread(first, last, (yours, best.size, int(sweep.sizes[0])))
    traces = []
    for name, side, curve in (("source", "src", sweep.src), ("target", "trg", sweep.trg)):
        x = sizes[sizes >= curve.sizes[0]]
        lengths, rare = curve.length[curve.steps(x)], curve.rare_share(best.bar)[curve.steps(x)]
        traces.append(_curve(name, x, lengths.tolist(), ROLES[side], "y3", "%{y:.1f} tokens"))
        if not sweep.shared:
            traces.append(_curve(name, x, rare.tolist(), ROLES[side], "y2", "%{y:.1%} rare"))
    x = sizes[sizes >= sweep.sizes[0]]
    if sweep.shared:
        traces.append(_curve("shared", x, rare.tolist(), ACCENT, "y2", "%{y:.1%} rare"))
    costs = sweep.parameters(x).tolist()
    traces.append(_curve("embeddings", x, costs, PARTS["gradients"], "y", "%{y:,} parameters"))
    for trace in traces:
        trace["showlegend"] = trace["yaxis"] == "y3"

    return figure(
        traces,
        x=_log_axis("vocabulary size", first, last),
        y={"title": "embedding<br>parameters", "domain": [0, 0.26], "rangemode": "tozero"},
        yaxis2=axis(
            {
                "title": f"tokens seen<br>under {best.bar} times",
                **{"domain": [0.32, 0.6], "tickformat": ".0%", "range": [0, 1.03], "dtick": 0.5},
            }
        ),
        yaxis3=axis({"title": "tokens in<br>a line", "domain": [0.66, 1], "rangemode": "tozero"}),
        shapes=_marks(best.size, yours, first, last),
        height=440,
        hoversubplots="axis",
    )


def sharing_figure(points: dict[Sweep, Point]) -> Figure:
    """Length against parameters, which is the fair scale: two vocabularies need two tables."""
    traces, ends = [], []
    for sweep, point in points.items():
        name, colour = ARRANGEMENTS[sweep.shared]
        sizes = _spread(int(sweep.sizes[0]), int(sweep.sizes[-1]), (point.size,))
        costs = sweep.parameters(sizes).tolist()
        ends += [costs[0], costs[-1]]
        below = sweep.shared and point.parameters > 1.4 * costs[0]  # unless the axis is in the way
        hover = "size %{customdata:,}: %{y:.1f} tokens, %{x:,} parameters"
        curve = line(name, costs, sweep.pair_length(sizes).tolist(), colour)
        curve |= columns({"size": "customdata", "parameters": "x", "tokens in a pair": "y"})
        traces.append(curve | {"customdata": sizes.tolist(), "hovertemplate": hover})
        traces.append(
            {
                **{"type": "scatter", "mode": "markers+text", "showlegend": False},
                **{"x": [point.parameters], "y": [point.pair_length], "hoverinfo": "skip"},
                "text": [f"1 × {point.size:,}" if sweep.shared else f"2 × {point.size:,}"],
                "textposition": "bottom left" if below else "top right",
                "textfont": {"size": 14},
                "cliponaxis": False,
                "marker": {"color": colour, "size": 12},
            }
        )
    return figure(
        traces,
        x=_log_axis("embedding parameters", min(ends), max(ends)) | {"tickformat": "~s"},
        y={"title": "tokens in a pair", "rangemode": "tozero"},
        height=420,
        hovermode="closest",
    )


def points_view(points: dict[str, Point]) -> View:
    """A column of figures for each named point."""
    rows = {
        "Size": [f"{p.size:,}" for p in points.values()],
        "Source tokens a line": [f"{p.src_length:.1f}" for p in points.values()],
        "Target tokens a line": [f"{p.trg_length:.1f}" for p in points.values()],
        "Rare, source": [percent(p.src_rare) for p in points.values()],
        "Rare, target": [percent(p.trg_rare) for p in points.values()],
        "Parameters": [f"{p.parameters:,}" for p in points.values()],
    }
    return View("points", {"header": list(points), "rows": list(rows.items())})


def _marks(suggested: int, yours: int, first: int, last: int) -> list[Figure]:
    """The labels face away from each other. By an edge they cannot, so one is a line lower."""
    labels = {suggested: (f"suggested {suggested:,}", ACCENT)}
    if first <= yours <= last:
        labels.setdefault(yours, (f"<br> yours {yours:,}", ROLES["pad"]))
    far = {at: how_far(at, first, last, log=True) for at in labels}
    if len(far) == 2 and all(EDGE < share < 1 - EDGE for share in far.values()):
        far = {min(far): 1, max(far): 0}
    return [rule(at, *label, far[at]) for at, label in labels.items()]


def _spread(first: int, last: int, marked: Sequence[int]) -> Ints:
    sizes = np.geomspace(first, last, POINTS).round().astype(int)
    return np.union1d(sizes, np.clip(marked, first, last))


def _curve(name: str, x: Ints, y: list[float], colour: str, panel: str, hover: str) -> Figure:
    mode = "lines" if len(x) > 1 else "markers"
    return line(name, x.tolist(), y, colour) | {
        "yaxis": panel,
        "hovertemplate": hover,
        "mode": mode,
    }


def _log_axis(title: str, low: int, high: int) -> Figure:
    """Plotly would label the small ticks of a log axis with bare digits."""
    round_numbers = [digit * 10**power for power in range(11) for digit in (1, 2, 5)]
    ticks = [tick for tick in round_numbers if low <= tick <= high]
    ticks = ticks if len(ticks) > 1 else [low, high]
    return {"title": title, "type": "log", "tickvals": ticks, "tickformat": ","}
