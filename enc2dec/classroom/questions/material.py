"""A pair from the corpus that is short enough to work through in one's head."""

from dataclasses import dataclass
from random import Random

import numpy as np

from enc2dec.errors import Enc2DecError
from enc2dec.pipeline import Pipeline
from enc2dec.tokenization import Tokenizer

FEWEST, MOST = 4, 6
"""Tokens. With fewer, different slips would give the same answer."""
MIN_POOL = 20


@dataclass(frozen=True)
class Target:
    """A pair, and what the real collation makes of its target."""

    pair: tuple[str, str]
    tokens: list[str]
    trg_in: list[str]
    trg_out: list[str]


def short_pair(rng: Random, pipe: Pipeline, side: str) -> tuple[str, str]:
    """One whose `side` has the wanted length. If few have, a longer one is cut short."""
    lengths, usable = pipe.side(side).ids.lengths, np.flatnonzero(~pipe.sequences.empty)
    rows = usable[lengths[usable] >= FEWEST]
    if not len(rows):
        cause = f"this question needs a line of {FEWEST} tokens, and this corpus has none"
        raise Enc2DecError(cause, "Skip it, or open a corpus of sentences.")
    shortest = rows[np.argsort(lengths[rows], kind="stable")]
    pool = max(MIN_POOL, int((lengths[rows] <= MOST).sum()))
    pair = pipe.corpus[int(shortest[rng.randrange(min(pool, len(rows)))])]
    return _beginning(pair.src, pipe.src_tok), _beginning(pair.trg, pipe.trg_tok)


def follow_target(pipe: Pipeline, pair: tuple[str, str]) -> Target:
    journey, tok = pipe.follow(*pair), pipe.trg_tok
    batch, row = journey.batch, journey.row
    assert batch is not None
    trg_in, trg_out = (
        tok.ids_to_tokens(ids[row][batch.trg_mask[row]]) for ids in (batch.trg_in, batch.trg_out)
    )
    return Target(pair, [piece.token for piece in journey.trg.pieces], trg_in, trg_out)


def _beginning(text: str, tok: Tokenizer) -> str:
    text = text.strip()
    pieces = tok.pieces(text)
    return text[: max(piece.end for piece in pieces[:MOST])] if len(pieces) > MOST else text
