"""Memory across an epoch against a device's line, and against length by part."""

import numpy as np

from enc2dec.analysis.growth import Growth
from enc2dec.charts.figure import Figure, columns, figure, how_far, line, rule
from enc2dec.charts.palette import ACCENT, PARTS, ROLES
from enc2dec.memory import EpochMemory
from enc2dec.ragged import Ints
from enc2dec.text import GIB, byte_size

MAX_BARS = 400


def batches_to_a_bar(memory: EpochMemory) -> int:
    return -(-len(memory.plan) // MAX_BARS)


def epoch_figure(memory: EpochMemory, budget: int) -> Figure:
    """A bar for each batch. In a long epoch, a bar is the dearest of a few neighbours."""
    peaks, step = memory.peak_bytes, batches_to_a_bar(memory)
    groups = np.pad(peaks, (0, -len(peaks) % step)).reshape(-1, step)
    shown = step * np.arange(len(groups)) + groups.argmax(axis=1)
    over = peaks[shown] > budget
    hatched = {"color": ROLES["unk"], "pattern": {"shape": "/", "size": 5, "solidity": 0.75}}
    kinds: dict[str, tuple[Ints, Figure]] = {
        "fits": (shown[~over], {"color": ACCENT}),
        "overflows": (shown[over], hatched),
    }
    shape = ("batch", "rows", "source width", "target width")
    named = {name: f"customdata.{at}" for at, name in enumerate(shape)}
    traces = [
        {
            "type": "bar",
            "name": name,
            "x": (batches // step * step + (step - 1) / 2).tolist(),
            "y": (peaks[batches] / GIB).tolist(),
            "width": step * (0.8 if len(groups) < 120 else 1),
            "customdata": [[at, *memory.plan.shape(at)] for at in batches.tolist()],
            "hovertemplate": "batch %{customdata[0]}: %{y:.2f} GiB<br>%{customdata[1]} rows, "
            "%{customdata[2]} + %{customdata[3]} wide<extra></extra>",
            "marker": {**marker, "line": {"width": 0}},
            **columns({**named, "GiB of tensors": "y"}),
        }
        for name, (batches, marker) in kinds.items()
        if len(batches)
    ]
    name = f"room for tensors: {byte_size(budget)}"
    ends = [-0.5, step * len(groups) - 0.5]
    traces.append(
        line(name, ends, [budget / GIB] * 2, ROLES["unk"], "dash") | {"hoverinfo": "skip"}
    )
    return figure(
        traces,
        x={"title": "batch", "range": ends, "tickformat": ",d"},
        y={"title": "GiB of tensors", "rangemode": "tozero"},
        hovermode="closest",
        barmode="overlay",
        height=300,
    )


def growth_figure(growth: Growth, longest: int) -> Figure:
    """Each part's share of the peak, stacked. Hovering gives the bytes."""
    at = _samples(growth)
    lengths = growth.lengths[at].tolist()
    order = sorted(growth.parts, key=lambda part: part != "attention")
    traces = [
        line(part, lengths, growth.parts[part][at].tolist(), PARTS[part])
        | {"stackgroup": "all", "groupnorm": "fraction", "fillcolor": PARTS[part]}
        | {"line": {"width": 0, "color": PARTS[part]}, "hovertemplate": "%{customdata}"}
        | {"customdata": list(map(byte_size, growth.parts[part][at].tolist()))}
        | columns({"length": "x", "bytes": "y"})
        for part in order
        if growth.parts[part].any()
    ]
    y = {"title": "share of the peak", "tickformat": ".0%", "range": [0, 1]}
    return figure(traces, x=_length_axis(growth), y=y, shapes=_marks(growth, longest), height=270)


def total_figure(growth: Growth, budget: int) -> Figure:
    at = _samples(growth)
    lengths, total = growth.lengths[at].tolist(), np.sum(list(growth.parts.values()), 0)[at] / GIB
    traces = [
        line("peak", lengths, total.tolist(), ACCENT) | {"hovertemplate": "%{y:,.2f} GiB"},
        line("room for tensors", lengths, [budget / GIB] * len(at), ROLES["unk"], "dash")
        | {"hoverinfo": "skip"},
    ]
    y = {"title": "GiB (log)", "type": "log", "dtick": 1}
    return figure(traces, x=_length_axis(growth), y=y, height=180)


def _samples(growth: Growth) -> Ints:
    """Enough of its places for a smooth curve on a log axis."""
    wanted = np.geomspace(growth.lengths[0], growth.lengths[-1], 90).round()
    return np.unique(growth.lengths.searchsorted(wanted))


def _length_axis(growth: Growth) -> Figure:
    ticks = [2**power for power in range(2, 14)]
    ends = np.log10(growth.lengths[[0, -1]]).tolist()
    title = f"length of both sides, in a batch of {growth.rows:,} (log)"
    return {"title": title, "type": "log", "tickvals": ticks, "range": ends, "tickformat": ",d"}


def _marks(growth: Growth, longest: int) -> list[Figure]:
    """They lie over the parts' colours, so theirs do not follow the theme."""

    def mark(at: int, text: str, colour: str, place: str) -> Figure:
        far = how_far(at, growth.lengths[0], growth.lengths[-1], log=True)
        drawn = rule(at, text, colour, far, place=place)
        return drawn | {"label": drawn["label"] | {"font": {"color": colour}}}

    marks = [mark(longest, "your longest", "#111827", "top")]
    if growth.takeover:
        marks.append(mark(growth.takeover, "attention leads", "#ffffff", "bottom"))
    return marks
