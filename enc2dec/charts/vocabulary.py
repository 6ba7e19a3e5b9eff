"""Coverage against size, and the most frequent tokens."""

import html

import numpy as np

from enc2dec.analysis.coverage import Coverage
from enc2dec.charts.cells import label
from enc2dec.charts.figure import Figure, columns, figure, how_far, line, rule
from enc2dec.charts.palette import ROLES
from enc2dec.tokenization import Tokenizer

POINTS = 160
TOP = 14


def coverage_figure(coverage: Coverage, size: int, side: str, unit: str) -> Figure:
    at = np.unique(np.geomspace(1, len(coverage.sizes), POINTS).round().astype(int)) - 1
    sizes = coverage.sizes[at].tolist()
    traces = [
        line("the text it was built from", sizes, coverage.seen[at].tolist(), ROLES["pad"], "dot")
    ]
    if coverage.held_out is not None:
        traces.append(line("held-out text", sizes, coverage.held_out[at].tolist(), ROLES[side]))
    far = how_far(size, sizes[0], sizes[-1], log=True)
    return figure(
        traces,
        x={
            "title": f"size of a whole-{unit} vocabulary",
            "type": "log",
            "dtick": 1,
            "tickformat": ",",
        },
        y={
            "title": f"{unit}s that have an id",
            "tickformat": ".0%",
            "hoverformat": ".1%",
            "range": [0, 1.02],
        },
        shapes=[rule(size, f"{size:,}", ROLES[side], far, place="bottom")],
        height=300,
    )


def counts_figure(coverage: Coverage, tok: Tokenizer, side: str) -> Figure:
    top = np.argsort(-coverage.token_counts, kind="stable")[:TOP]
    ids = top[coverage.token_counts[top] > 0].tolist()
    # Plotly reads tags in labels, and merges "1" with "01". So it gets positions and escaped text.
    tokens = [label(tok.id_to_token(i)) for i in ids]
    labels = [html.escape(_short(token), quote=False) for token in tokens]
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": coverage.token_counts[ids].tolist(),
        "y": list(range(len(ids))),
        "marker": {"color": [ROLES["unk" if i == tok.unk_index else side] for i in ids]},
        "customdata": ids,
        "hovertemplate": "id %{customdata}: %{x:,} times<extra></extra>",
        **columns({"token": tokens, "id": "customdata", "occurrences": "x"}),
    }
    ticks = {
        "tickvals": bars["y"],
        "ticktext": labels,
        "tickfont": {"family": "monospace", "size": 13},
    }
    return figure(
        [bars],
        x={"title": "occurrences"},
        y={**ticks, "autorange": "reversed"},
        height=300,
        hovermode="closest",
    )


def _short(text: str) -> str:
    return text if len(text) <= 16 else f"{text[:15]}…"
