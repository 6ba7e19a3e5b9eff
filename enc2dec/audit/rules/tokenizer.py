"""Checks of what the tokenizers and the limits would do to this corpus."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from enc2dec.audit.measuring.evidence import Encoded, Evidence
from enc2dec.audit.places import Side
from enc2dec.audit.rules.check import Hits
from enc2dec.audit.rules.text import difference
from enc2dec.batching.limits import apply_limits, count_losses
from enc2dec.batching.sequences import Markers, Sequences
from enc2dec.ragged import Ints
from enc2dec.text import counted, percent, quoted
from enc2dec.tokenization import Tokenizer

_NAMES = {"src": "source", "trg": "target"}


def encode(texts: Sequence[str], tok: Tokenizer) -> Encoded:
    """Encode a side, and decode it again. A line with <unk> is known to differ already."""
    ids, changed = tok.encode_all(texts), {}
    for row, text in enumerate(texts):
        tokens = ids[row].tolist()
        if tok.unk_index not in tokens and (back := tok.decode(tokens)) != text:
            changed[row] = "".join(back.split()) != "".join(text.split())
    return Encoded(tok, ids, changed)


def unknown_tokens(evidence: Evidence) -> Hits:
    rows: dict[Side, Ints] = {}
    tally: Counter[str] = Counter()
    for side, encoded in evidence.encoded.items():
        unknown = encoded.ids.rows_with(encoded.tok.unk_index)
        rows[side] = np.unique(unknown)
        tally.update({f"{side} unknown": len(unknown), side: len(encoded.ids.ids)})

    def detail(row: int, side: Side) -> str:
        tok, text = evidence.encoded[side].tok, evidence.columns[side].texts[row]
        return quoted(
            " ".join(text[p.start : p.end] for p in tok.pieces(text) if p.id == tok.unk_index)
        )

    return Hits(rows, detail, tally=tally)


def unknown_rates(hits: Hits) -> Hits:
    rates = {side: hits.tally[f"{side} unknown"] / max(1, hits.tally[side]) for side in hits.rows}
    shares = " and ".join(f"{percent(rate)} of {_NAMES[s]} tokens" for s, rate in rates.items())
    return replace(hits, remark=f"<unk> is {shares}.", share=max(rates.values(), default=0))


def changed_text(evidence: Evidence) -> Hits:
    return _round_trips(evidence, beyond_spaces=True)


def changed_spacing(evidence: Evidence) -> Hits:
    return _round_trips(evidence, beyond_spaces=False)


def over_limits(evidence: Evidence) -> Hits:
    settings = evidence.batching
    if settings is None or len(evidence.encoded) < 2:
        return Hits({})
    if not (settings.src_max or settings.trg_max or settings.max_tokens):
        return Hits({})
    src, trg = evidence.encoded["src"], evidence.encoded["trg"]
    sequences = Sequences.of(evidence.corpus, src.ids, trg.ids, Markers.of(src.tok, trg.tok))
    lengths_only = settings.model_copy(update={"max_memory": None})  # there is no model here
    losses = count_losses(sequences, apply_limits(sequences, lengths_only))
    left_out = np.union1d(losses.dropped, losses.over_budget)

    def detail(row: int, side: Side) -> str:
        fate = "left out" if evidence.corpus.lines[row] in left_out else "cut"
        return f"{fate}: it needs {sequences.src_cells[row]} and {sequences.trg_cells[row]} cells"

    tally = Counter(cut=len(losses.cut), left_out=len(left_out), no_end=len(losses.no_end))
    tally.update(lost=losses.src_tokens + losses.trg_tokens, tokens=losses.total_tokens)
    rows = np.searchsorted(evidence.corpus.lines, np.union1d(losses.cut, left_out))
    return Hits({"both": rows}, detail, tally=tally)


def limit_losses(hits: Hits) -> Hits:
    tally = hits.tally
    remark = (
        f"The limits cut {tally['cut']:,}, leave out {tally['left_out']:,} and leave "
        f"{counted(tally['no_end'], 'target')} without <end>: "
        f"{percent(tally['lost'] / max(1, tally['tokens']))} of all tokens are lost."
    )
    return replace(hits, remark=remark)


def _round_trips(evidence: Evidence, *, beyond_spaces: bool) -> Hits:
    def detail(row: int, side: Side) -> str:
        encoded = evidence.encoded[side]
        return difference(evidence.columns[side].texts[row], encoded.tok.decode(encoded.ids[row]))

    rows = {
        side: np.array([r for r, kind in encoded.changed.items() if kind == beyond_spaces], int)
        for side, encoded in evidence.encoded.items()
    }
    return Hits(rows, detail)
