"""The map of both limits, and the ledger of what they lose."""

from typing import get_args

import numpy as np

from enc2dec.analysis.ledger import Entry, Ledger
from enc2dec.analysis.limit_map import LimitMap
from enc2dec.charts.cells import label
from enc2dec.charts.tables import table_view
from enc2dec.charts.view import Data, View
from enc2dec.config import Overflow
from enc2dec.pipeline import Pipeline
from enc2dec.ragged import Ints
from enc2dec.text import byte_size, percent

LISTED = 50
MAX_CHIPS = 12


def map_view(found: LimitMap, budget: int, now: tuple[int | None, int | None]) -> View:
    """Picking a cell emits its [src_max, trg_max]."""
    peaks = [cell.peak_bytes for cell in found.cells.values()] or [0]
    # At least a fifth of the peak, or nearly equal figures would span all the colours.
    spread = max(1, max(peaks) - min(peaks), max(peaks) // 5)
    most_lost = max((cell.token_share for cell in found.cells.values()), default=0) or 1
    chosen = now[0] or found.src_limits[-1], now[1] or found.trg_limits[-1]

    def drawn(limits: tuple[int, int]) -> Data | None:
        if (cell := found.cells.get(limits)) is None:
            return None
        return {
            "peak": byte_size(cell.peak_bytes),
            "figures": [cell.peak_bytes, cell.token_share, cell.pair_share],
            "heat": (cell.peak_bytes - min(peaks)) / spread,
            "lost": percent(cell.token_share),
            "share": cell.token_share / most_lost,
            "pairs": percent(cell.pair_share),
            "over": cell.peak_bytes > budget,
            "now": limits == chosen,
        }

    src, trg = found.src_limits, found.trg_limits[::-1]
    return View(
        "limits", {"src": src, "trg": trg, "cells": [[drawn((s, t)) for s in src] for t in trg]}
    )


def ledger_view(ledger: Ledger, opened: Entry, unit: str) -> View:
    """Picking an entry emits its [mode, cause]."""

    def row(entry: Entry) -> Data:
        tokens = int(entry.src_tokens.sum()), int(entry.trg_tokens.sum())
        figures = [len(entry.lines), *tokens, entry.ends, entry.early_ends]
        return {"cause": entry.cause, "figures": figures, "open": entry is opened}

    modes = [
        {
            "mode": mode,
            "lost": percent(ledger.tokens_lost(mode) / ledger.total_tokens),
            "rows": list(map(row, ledger.under(mode))),
        }
        for mode in get_args(Overflow)
    ]
    header = [
        f"{unit.capitalize()}s",
        "Source tokens",
        "Target tokens",
        "<end> lost",
        "<end> early",
    ]
    return View("ledger", {"header": header, "modes": modes})


def entry_view(entry: Entry, pipe: Pipeline) -> View:
    """The lines that lose the most, with the very tokens that they lose."""

    def lost(side: str, ids: Ints, count: int) -> Data:
        tokens = pipe.side(side).tok.ids_to_tokens(ids[len(ids) - count :][:MAX_CHIPS].tolist())
        labels = [*map(label, tokens), *["…"] * (count > MAX_CHIPS)]
        return {"tokens": [{"label": text, "role": "cut"} for text in labels]}

    src, trg, body = pipe.sequences.src_tokens, pipe.sequences.trg_tokens, []
    for at in np.argsort(-(entry.src_tokens + entry.trg_tokens), kind="stable")[:LISTED].tolist():
        example, counts = entry.examples[at], (int(entry.src_tokens[at]), int(entry.trg_tokens[at]))
        chips = lost("src", src[example], counts[0]), lost("trg", trg[example], counts[1])
        body.append(({"line": int(entry.lines[at])}, sum(counts), *chips))
    return table_view(["Line", "Tokens", "Lost from the source", "Lost from the target"], body)


def entry_csv(entry: Entry) -> str:
    rows = np.column_stack([entry.lines, entry.src_tokens, entry.trg_tokens]).tolist()
    return "line,src_tokens_lost,trg_tokens_lost\n" + "".join(f"{a},{b},{c}\n" for a, b, c in rows)


def culprits_view(examples: Ints, pipe: Pipeline) -> View:
    """Examples with their lengths. A document is shown by its first pair."""
    sequences = pipe.sequences
    pairs = [(at, pipe.corpus[sequences.indices[at]]) for at in examples[:LISTED].tolist()]
    body = [
        ({"line": p.line}, int(sequences.src_cells[at]), p.src, int(sequences.trg_cells[at]), p.trg)
        for at, p in pairs
    ]
    return table_view(["Line", "Cells", "Source", "Cells", "Target"], body)
