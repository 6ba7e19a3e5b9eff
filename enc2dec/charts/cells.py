"""Tokens and tensors as the records that `web/cells.js` draws.

A token's key, such as "trg3", is the same in its text span, its chip and its tensor cells. That is
all that linked hover needs.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby

from enc2dec.analysis.journey import Journey
from enc2dec.batching.collate import Arrays
from enc2dec.charts.view import Data
from enc2dec.text import visible
from enc2dec.tokenization import Piece, Tokenizer
from enc2dec.tokenization.bpe.sizing import BYTES

MAX_TOKENS = 600
MAX_COLUMNS = 600
MAX_CELLS = 20_000
TENSORS = {"src": "Encoder input", "trg_in": "Decoder input", "trg_out": "Target"}


@lru_cache(maxsize=2**14)
def label(token: str) -> str:
    """
    >>> label(" the"), label("<0xF0>")
    ('␣the', '0xF0')
    """
    return token[1:-1] if token in BYTES else visible(token, space="␣")


def passage(
    text: str, pieces: Sequence[Piece], tok: Tokenizer, side: str, kept: int | None = None
) -> Data:
    """A text as groups of tokens. The bytes of one character form one group, under its text."""
    groups, cursor = [], 0
    shown = enumerate(pieces[:MAX_TOKENS])
    for (start, end), members in groupby(shown, key=lambda item: (item[1].start, item[1].end)):
        tokens = list(members)
        records = [
            {
                "label": label(piece.token),
                "id": piece.id,
                "role": _role(piece.id, tok, side) if kept is None or at < kept else "cut",
                "key": f"{side}{at}",
                "byte": piece.token in BYTES or (len(tokens) > 1 and start < end),
            }
            for at, piece in tokens
        ]
        gap, span = visible(text[cursor:start]), visible(text[start:end])
        groups.append({"gap": gap, "text": span, "tokens": records})
        cursor = end
    return {"groups": groups, "hidden": max(0, len(pieces) - MAX_TOKENS)}


def grid(
    batch: Arrays, tensor: str, tok: Tokenizer, rows: range | None = None, linked: int | None = None
) -> Data:
    """Some rows of one tensor. The `linked` row's cells get their tokens' keys.

    A pair is drawn as a row in any layout, and the caption gives the tensor's true shape.
    """
    time_major, batch = batch.layout.time_major, batch.batch_first
    ids, side = getattr(batch, tensor), tensor[:3]
    lengths = batch.src_lengths if side == "src" else batch.trg_lengths
    left = batch.layout.src_left if side == "src" else batch.layout.trg_left
    width = min(ids.shape[1], MAX_COLUMNS)
    widest = min(max(batch.src.shape[1], batch.trg_in.shape[1]), MAX_COLUMNS)
    rows = (rows or range(len(ids)))[: MAX_CELLS // widest]
    shown = ids[rows.start : rows.stop, :width]
    template = tok.src_template if side == "src" else tok.trg_template
    distinct = sorted(set(shown.ravel().tolist()))
    return {
        "title": TENSORS[tensor],
        "side": side,
        "shape": list(ids.shape),
        "time_major": time_major,
        "first_row": rows.start,
        "ids": shown.tolist(),
        "lengths": lengths[rows.start : rows.stop].tolist(),
        "leading": ((ids.shape[1] - lengths[rows.start : rows.stop]) * left).tolist(),
        "labels": {index: label(tok.id_to_token(index)) for index in distinct},
        "roles": {index: _role(index, tok, side) for index in distinct},
        "linked": linked,
        "starts": tensor == "trg_in",
        "shift": (tensor == "trg_in") + len(template.before),
    }


def grids(
    journey: Journey, src_tok: Tokenizer, trg_tok: Tokenizer, count: int = 4
) -> dict[str, Data]:
    """All three tensors, cut down to a few rows around the one being followed."""
    batch, around = journey.batch, journey.row
    assert batch is not None
    assert around is not None
    first = max(0, min(around - 1, len(batch.src) - count))
    rows = range(first, min(first + count, len(batch.src)))
    toks = {"src": src_tok, "trg_in": trg_tok, "trg_out": trg_tok}
    laid = {"time_major": journey.time_major}
    return {name: grid(batch, name, tok, rows, around) | laid for name, tok in toks.items()}


def _role(index: int, tok: Tokenizer, side: str) -> str:
    # One id can have several roles: GPT-2's <end> is also its <start> and its <unk>.
    if index == tok.eos_index or index in tok.src_template.after:
        return "end"
    if index == tok.bos_index or index in tok.src_template.before:
        return "start"
    return "unk" if index == tok.unk_index else side
