"""Several tokenizers, a row each: on one text, and on a corpus."""

from collections.abc import Mapping
from itertools import groupby

import numpy as np

from enc2dec.analysis.comparison import Score, SideScore
from enc2dec.charts.cells import passage
from enc2dec.charts.changes import marked_changes
from enc2dec.charts.figure import Figure, columns, figure, line
from enc2dec.charts.palette import ACCENT, ROLES
from enc2dec.charts.view import Data, View
from enc2dec.errors import Enc2DecError
from enc2dec.text import percent, visible
from enc2dec.tokenization import Tokenizer

BINS = 40


def rivals_view(text: str, toks: Mapping[str, Tokenizer | Enc2DecError | None], side: str) -> View:
    """None stands for a tokenizer that is not ready yet."""
    rows = [
        {"name": visible(name)}
        | (_rival(text, tok, side) if isinstance(tok, Tokenizer) else _absent(tok))
        for name, tok in toks.items()
    ]
    return View("rivals", {"rows": rows})


def _rival(text: str, tok: Tokenizer, side: str) -> Data:
    try:
        pieces = tok.pieces(text)
        decoded = tok.decode([piece.id for piece in pieces])
    except Enc2DecError as error:  # a vocabulary with no <unk> can refuse a text
        return _absent(error)
    drawn = passage(text, pieces, tok, side)
    # A token's keys are its characters, so hovering it lights whatever spells them in other rows.
    spans = (span for span, _ in groupby((piece.start, piece.end) for piece in pieces))
    for group, (start, end) in zip(drawn["groups"], spans, strict=False):
        for token in group["tokens"]:
            token["key"] = " ".join(f"c{at}" for at in range(start, end)) or None
            token["tip"] = f"id {token['id']}"
    changes = None if decoded == text else marked_changes(text, decoded)
    return {"size": len(tok), "count": len(pieces), "passage": drawn, "changes": changes}


def _absent(error: Enc2DecError | None) -> Data:
    return {"waiting": True} if error is None else {"error": visible(f"Error: {error}")}


def scores_view(scores: Mapping[str, Score | Enc2DecError | None], opened: str | None) -> View:
    """Picking a row emits its name."""

    def figures(side: SideScore) -> list[tuple[float, str]]:
        a_line = side.tokens / len(side.lengths)
        return [
            (side.tokens_per_word, f"{side.tokens_per_word:.2f}"),
            (a_line, f"{a_line:.1f}"),
            (side.unk_rate, percent(side.unk_rate)),
            (side.changed_share, percent(side.changed_share)),
        ]

    def measured(score: Score) -> Data:
        return {
            "sizes": list(dict.fromkeys([len(score.src.tok), len(score.trg.tok)])),
            "src": figures(score.src),
            "trg": figures(score.trg),
            "ratio": f"{score.length_ratio:.2f}",
        }

    rows = [
        {"id": name, "name": visible(name), "open": name == opened}
        | (measured(score) if isinstance(score, Score) else _absent(score))
        for name, score in scores.items()
    ]
    titles = ["Tokens per word", "Tokens a line", "<unk> rate", "Lines changed"]
    return View("scores", {"columns": titles, "rows": rows})


def losses_view(score: Score) -> View:
    rows = [
        {"line": loss.line, "side": name, "changes": marked_changes(loss.text, loss.decoded)}
        for name, side in (("src", score.src), ("trg", score.trg))
        for loss in side.losses
    ]
    return View("losses", {"rows": sorted(rows, key=lambda row: row["line"])})


def pair_lengths_figure(score: Score) -> Figure:
    """Every pair, counted in squares. One above the diagonal has the longer target."""
    src, trg = score.src.lengths, score.trg.lengths
    longest = int(max(src.max(), trg.max()))
    step = longest // BINS + 1
    counts = np.bincount(trg // step * BINS + src // step, minlength=BINS**2).reshape(BINS, BINS)
    centres = (np.arange(BINS) * step + (step - 1) / 2).tolist()
    red, green, blue = bytes.fromhex(ACCENT[1:])
    squares = {
        **{"type": "heatmap", "x": centres, "y": centres, "showscale": False, "hoverongaps": False},
        # On a linear scale, only the few most common squares could be seen.
        "z": [[float(np.log1p(n)) if n else None for n in row] for row in counts.tolist()],
        "zmin": 0,
        "customdata": counts.tolist(),
        "colorscale": [[0, f"rgba({red},{green},{blue},0.1)"], [1, ACCENT]],
        "hovertemplate": "%{customdata:,} near %{x:.0f} and %{y:.0f}<extra></extra>",
        **columns({"source tokens": "x", "target tokens": "y", "pairs": "customdata"}),
    }
    equal = line("equal lengths", [0, longest], [0, longest], ROLES["pad"], "dot")
    span = [-0.5, longest + step]
    return figure(
        [squares, equal | {"hoverinfo": "skip", "showlegend": True}],
        x={"title": "source tokens", "range": span},
        y={"title": "target tokens", "range": span},
        height=340,
        hovermode="closest",
    )
