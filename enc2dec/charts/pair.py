"""The views of one text or one pair: its journey, its tokens and its shift."""

from enc2dec.analysis.journey import Journey
from enc2dec.charts.cells import grids, passage
from enc2dec.charts.changes import all_changes
from enc2dec.charts.memory import moments_view
from enc2dec.charts.view import Data, View
from enc2dec.text import byte_size
from enc2dec.tokenization import Tokenizer

MIN_STEPS, MAX_STEPS = 24, 128
SPARE_STEPS = 3
"""In a wide batch, this much of the followed row's padding is enough to show what padding does."""


def journey_view(journey: Journey, src_tok: Tokenizer, trg_tok: Tokenizer) -> View:
    src, trg = journey.src, journey.trg
    data: Data = {
        "src": passage(src.text, src.pieces, src_tok, "src", src.kept),
        "trg": passage(trg.text, trg.pieces, trg_tok, "trg", trg.kept),
        "left_out": journey.left_out,
    }
    if journey.batch and journey.row is not None and journey.memory:
        data["tensors"] = grids(journey, src_tok, trg_tok)
        data["memory"] = moments_view(journey.memory).data
        data["peak"] = byte_size(journey.memory.peak_bytes)
        data["peak_label"] = journey.memory.label
    return View("journey", data)


def tokens_view(text: str, tok: Tokenizer, side: str) -> View:
    pieces = tok.pieces(text)
    decoded = tok.decode([piece.id for piece in pieces])
    return View(
        "tokens",
        {
            "side": side,
            "passage": passage(text, pieces, tok, side),
            "decoded": all_changes(text, decoded),
            "exact": decoded == text,
        },
    )


def shift_view(journey: Journey, src_tok: Tokenizer, trg_tok: Tokenizer) -> View:
    batch = journey.batch
    assert batch is not None
    tensors = grids(journey, src_tok, trg_tok)
    src = tensors["src"]
    rows = slice(src["first_row"], src["first_row"] + len(src["ids"]))
    longer = int(max(batch.src_lengths[journey.row], batch.trg_lengths[journey.row]))
    columns = min(max(longer + SPARE_STEPS, MIN_STEPS), MAX_STEPS)
    # A wide tensor is drawn from where the followed row begins, if that is far from the left.
    skipped = {
        side: max(0, min(grid["leading"][journey.row - rows.start], len(grid["ids"][0]) - columns))
        for side, grid in (("src", src), ("trg", tensors["trg_in"]))
    }
    read, steps = (slice(first, first + columns) for first in skipped.values())
    masks = {
        "causal": batch.causal_mask[steps, steps],
        "padding": batch.src_mask[rows, read],
        "loss": batch.trg_mask[rows, steps],
    }
    drawn = {name: mask.astype(int).tolist() for name, mask in masks.items()}
    data = {"tensors": tensors, "masks": drawn, "max_steps": columns, "skipped": skipped}
    return View("shift", data)
