"""The views of one text or one pair: its journey, its tokens and its shift."""

from difflib import SequenceMatcher

from enc2dec.analysis.journey import Journey
from enc2dec.charts.cells import grids, passage
from enc2dec.charts.memory import moments_view
from enc2dec.charts.view import Data, View
from enc2dec.text import byte_size, visible
from enc2dec.tokenization import Tokenizer

MAX_STEPS = 128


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
            "decoded": _marked_changes(text, decoded),
            "exact": decoded == text,
        },
    )


def shift_view(journey: Journey, src_tok: Tokenizer, trg_tok: Tokenizer) -> View:
    batch = journey.batch
    assert batch is not None
    tensors = grids(journey, src_tok, trg_tok)
    first = tensors["src"]["first_row"]
    window = (slice(first, first + len(tensors["src"]["ids"])), slice(MAX_STEPS))
    masks = {
        "causal": batch.causal_mask[:MAX_STEPS, :MAX_STEPS],
        "padding": batch.src_mask[window],
        "loss": batch.trg_mask[window],
    }
    drawn = {name: mask.astype(int).tolist() for name, mask in masks.items()}
    return View("shift", {"tensors": tensors, "masks": drawn, "max_steps": MAX_STEPS})


def _marked_changes(text: str, decoded: str) -> list[tuple[str, str]]:
    """The decoded text as ("same" | "lost" | "added", text) runs."""
    if decoded == text:
        return [("same", visible(text))]
    runs = []
    for tag, a, b, c, d in SequenceMatcher(None, text, decoded).get_opcodes():
        if tag == "equal":
            runs.append(("same", visible(text[a:b])))
        else:
            runs += [("lost", visible(text[a:b], "␣")), ("added", visible(decoded[c:d], "␣"))]
    return [run for run in runs if run[1]]
