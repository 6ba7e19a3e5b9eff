"""One pair, followed from its text to its row in a batch."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from enc2dec.batching.collate import Arrays, collate
from enc2dec.batching.encoding import encode_corpus
from enc2dec.batching.fit import Fit
from enc2dec.batching.limits import apply_limits
from enc2dec.batching.plan import make_batches
from enc2dec.batching.sequences import Sequences
from enc2dec.config import BatchSettings
from enc2dec.corpus import Corpus
from enc2dec.memory import CostModel, EpochMemory, MemoryFigure
from enc2dec.ragged import Ints
from enc2dec.tokenization import Piece, Tokenizer
from enc2dec.tokenization.sides import Encoded

COMPANIONS = 3
SHORT = 12


@dataclass(frozen=True)
class Passage:
    """One side's text and tokens. The first `kept` tokens reach the model."""

    text: str
    pieces: list[Piece]
    kept: int


@dataclass(frozen=True, eq=False)
class Journey:
    src: Passage
    trg: Passage
    has_end: bool
    left_out: str | None
    """Why it joins no batch, in which case the fields below are None."""
    batch: Arrays | None = None
    """Always [rows, width], so that `row` indexes it."""
    row: int | None = None
    memory: MemoryFigure | None = None
    batch_number: int | None = None
    """The batch's index in the epoch. A typed pair's batch is made up, and has none."""
    time_major: bool = False
    """Whether the loader yields `batch` transposed."""


def follow_example(
    row: int, corpus: Corpus, encoded: Encoded, sequences: Sequences, memory: EpochMemory
) -> Journey:
    """The example that holds a row of the corpus: its pair, or its whole document."""
    example = int(np.searchsorted(sequences.indices, row, side="right")) - 1
    stop = sequences.indices[example + 1] if example + 1 < len(sequences) else len(corpus)
    rows = slice(int(sequences.indices[example]), int(stop))
    plan = memory.plan
    journey = _start(corpus.src[rows], corpus.trg[rows], encoded, plan.fit, example)
    if (place := plan.locate(example)) is None:
        return journey
    number, row = place
    batch = collate(sequences, plan.fit, plan.batches[number]).batch_first
    return replace(journey, batch=batch, row=row, memory=memory[number], batch_number=number)


def follow_text(
    src: str,
    trg: str,
    corpus: Corpus,
    encoded: Encoded,
    settings: BatchSettings,
    cost: CostModel,
) -> Journey:
    others = [corpus[row] for row in _companions(src, corpus, encoded)]
    few = Corpus.from_pairs([(src, trg), *others])
    sequences = encode_corpus(few, encoded.src.tok, encoded.trg.tok, settings.src_end)
    fit = apply_limits(sequences, settings, cost.max_rows)
    journey = _start([src], [trg], encoded, fit, 0)
    if journey.left_out:
        return journey
    # It takes as many of its companions as the budgets leave room for.
    in_turn = settings.replace(order="file", batch_size=len(few))
    batch = collate(sequences, fit, make_batches(fit, in_turn, 0, cost.max_rows)[0]).batch_first
    memory = cost.figure(len(batch.src), batch.src.shape[1], batch.trg_in.shape[1])
    return replace(journey, batch=batch, row=0, memory=memory)


def _companions(src: str, corpus: Corpus, encoded: Encoded) -> list[int]:
    """The first few short pairs, or else the shortest: enough to need padding, and no more."""
    widths: Ints = np.maximum(encoded.src.ids.lengths, encoded.trg.ids.lengths).clip(SHORT)
    usable = np.flatnonzero(~corpus.blank)
    rows: list[int] = usable[np.argsort(widths[usable], kind="stable")[: COMPANIONS + 1]].tolist()
    return ([row for row in rows if corpus.src[row] != src] or rows)[:COMPANIONS]


def _start(
    src: Sequence[str], trg: Sequence[str], encoded: Encoded, fit: Fit, example: int
) -> Journey:
    reason = None
    if fit.dropped[example]:
        reason = "it is over a length limit, and overflow is drop"
    elif fit.over_memory[example]:
        reason = "even alone it needs more than max_memory"
    elif fit.over_budget[example]:
        reason = "it is wider than max_tokens"
    elif not fit.kept[example]:
        reason = "one of its sides is empty"
    return Journey(
        _passage(src, encoded.src.tok, int(fit.src_tokens[example])),
        _passage(trg, encoded.trg.tok, int(fit.trg_tokens[example])),
        bool(fit.has_end[example]),
        reason,
        time_major=fit.layout.time_major,
    )


def _passage(texts: Sequence[str], tok: Tokenizer, kept: int) -> Passage:
    """A document is its sentences' tokens end to end, so nothing stands between their texts."""
    pieces, at = [], 0
    for text in texts:
        pieces += [replace(p, start=p.start + at, end=p.end + at) for p in tok.pieces(text)]
        at += len(text)
    return Passage("".join(texts), pieces, kept)
