"""Plotly figures in one style. They are plain dicts, which is Plotly's own data format."""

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
            "xaxis": axis(x),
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


def axis(settings: Figure) -> Figure:
    title = {"text": settings.get("title"), "standoff": 8}
    return {"automargin": True, "tickfont": _FONT, **settings, "title": title}


def rule(
    at: float, text: str, colour: str, along: str = "paper", low: bool = False, left: bool = False
) -> Figure:
    """A labelled vertical line, as tall as the figure or as one axis's domain.

    The label is at its top right, unless `low` or `left` moves it.
    """
    label = {"text": f" {text} ", "textangle": 0, "textposition": "start" if low else "end"}
    return {
        "type": "line",
        **{"x0": at, "x1": at, "y0": 0, "y1": 1, "yref": along},
        "line": {"color": colour, "width": 2, "dash": "dot"},
        "label": {
            **label,
            "xanchor": "right" if left else "left",
            "yanchor": "bottom" if low else "top",
        },
    }
