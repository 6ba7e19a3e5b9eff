"""Plotly figures in one style. They are plain dicts, which is Plotly's own data format."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

Figure = dict[str, Any]

_FONT = {"size": 13}
_LEGEND = {"traceorder": "normal", "font": _FONT}


def figure(
    traces: list[Figure],
    *,
    x: Figure,
    y: Figure,
    height: int = 260,
    **layout: Any,
) -> Figure:
    return {
        "data": traces,
        "layout": {
            "height": height,
            "margin": {"l": 0, "r": 8, "t": 28, "b": 0},
            "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", **_LEGEND},
            "hovermode": "x unified",
            "dragmode": False,
            "xaxis": axis(x, standoff=8),
            "yaxis": axis(y),
            **layout,
        },
    }


def line(
    name: str, x: Sequence[float], y: Sequence[float], colour: str, dash: str = "solid"
) -> Figure:
    style = {"color": colour, "width": 2.5, "dash": dash}
    return {"type": "scatter", "mode": "lines", "name": name, "x": x, "y": y, "line": style}


def columns(sources: Mapping[str, str | list[Any]]) -> Figure:
    """Name a trace's columns in the downloaded CSV, where its axes' titles would not do.

    A source is "x", "y", "customdata", a place in it such as "customdata.0", or the values.

    >>> columns({"limit": "customdata"})
    {'meta': {'columns': [['limit', 'customdata']]}}
    """
    return {"meta": {"columns": [list(column) for column in sources.items()]}}


def axis(settings: Figure, standoff: int = 14) -> Figure:
    title = {"text": settings.get("title"), "standoff": standoff}
    return {"automargin": True, "tickfont": _FONT, **settings, "title": title}


def how_far(at: float, low: float, high: float, log: bool = False) -> float:
    """Where a value lies on an axis: 0 at its left end, and 1 at its right.

    >>> how_far(3, 2, 6), how_far(10, 1, 100, log=True)
    (0.25, 0.5)
    """
    if log:
        at, low, high = map(math.log, (at, low, high))
    return (at - low) / (high - low) if high > low else 0


def rule(
    at: float, text: str, colour: str, far: float, along: str = "paper", place: str = "top"
) -> Figure:
    """A labelled vertical line, as tall as the figure or as one axis's domain.

    `far` is its `how_far`. Plotly clips a label at the edge, so it goes on the side with more room.
    Its `place` is at the line's "top" or "bottom", or "above" it.
    """
    return {
        "type": "line",
        **{"x0": at, "x1": at, "y0": 0, "y1": 1, "yref": along},
        "line": {"color": colour, "width": 2, "dash": "dot"},
        "label": {
            **{"text": f" {text} ", "textangle": 0, "font": _FONT},
            "textposition": "start" if place == "bottom" else "end",
            "xanchor": "right" if far > 0.5 else "left",
            "yanchor": "top" if place == "top" else "bottom",
        },
    }
