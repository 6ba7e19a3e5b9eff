"""How lengths are spread, and where a limit cuts."""

import numpy as np

from enc2dec.charts.figure import Figure, axis, columns, figure, how_far, rule
from enc2dec.charts.palette import ROLES
from enc2dec.ragged import Ints

BARS = 60


def lengths_figure(
    src: Ints,
    trg: Ints,
    *,
    unit: str = "tokens",
    src_max: int | None = None,
    trg_max: int | None = None,
    max_tokens: int | None = None,
    height: int = 260,
) -> Figure:
    """The source's histogram over the target's. Whatever is over a limit is hatched as cut."""
    shortest, longest = int(min(src.min(), trg.min())), int(max(src.max(), trg.max()))
    step = longest // BARS + 1
    traces: list[Figure] = []
    rules: list[Figure] = []
    for name, side, lengths, limit in (
        ("source", "src", src, src_max),
        ("target", "trg", trg, trg_max),
    ):
        bound = f"{side}_max"
        if max_tokens and max_tokens < (limit or longest):
            bound, limit = "max_tokens", max_tokens
        over = lengths > (limit or longest)
        y = "y2" if side == "src" else "y"
        traces.append(_bars(name, name, lengths[~over], step, {"color": ROLES[side]}, y))
        if over.any():
            hatched = {"color": ROLES["cut"], "pattern": {"shape": "/", "size": 4, "solidity": 0.6}}
            cut = _bars("over the limit", name, lengths[over], step, hatched, y)
            traces.append(cut | {"showlegend": not rules})
            at, text = (limit or 0) + 0.5, f"{bound} {limit}"
            far = how_far(at, shortest, longest)
            rules.append(rule(at, text, ROLES["cut"], far, f"{y} domain", "above"))

    # The long tail is the point of this chart, and a linear axis would flatten it out of sight.
    decades = 1 if len(src) < 10**5 else 2
    count = {"type": "log", "dtick": decades, "range": [-0.3, None], "title": "lines (log)"}
    tall = 0.41 if rules else 0.47  # a limit's label stands over its panel, clear of the bars
    return figure(
        traces,
        x={"title": f"length in {unit}"},
        y={**count, "domain": [0, tall]},
        yaxis2=axis({**count, "domain": [0.51, 0.51 + tall]}),
        shapes=rules,
        height=height,
        barmode="stack",
        bargap=0.1,
        hovermode="closest",
    )


def _bars(name: str, side: str, lengths: Ints, step: int, marker: Figure, y: str) -> Figure:
    counts = np.bincount(lengths // step)
    bins = np.flatnonzero(counts)
    starts = (bins * step).tolist()
    ends = [start + step - 1 for start in starts]
    return {
        "type": "bar",
        "name": name,
        "x": [start + (step - 1) / 2 for start in starts],
        "y": counts[bins].tolist(),
        "width": 0.88 * step,
        "customdata": [f"{at}" if step == 1 else f"{at} to {at + step - 1}" for at in starts],
        "hovertemplate": "%{y:,} of length %{customdata}",
        "marker": marker,
        "yaxis": y,
        **columns({"side": [side] * len(bins), "shortest": starts, "longest": ends, "lines": "y"}),
    }
