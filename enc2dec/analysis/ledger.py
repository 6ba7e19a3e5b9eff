"""What each limit loses under each overflow mode, in the model's tokens, line by line."""

from dataclasses import dataclass
from typing import get_args

import numpy as np

from enc2dec.batching.budget import MaxRows
from enc2dec.batching.limits import apply_limits
from enc2dec.batching.sequences import Sequences
from enc2dec.config import BatchSettings, Overflow
from enc2dec.ragged import Ints


@dataclass(frozen=True, eq=False)
class Entry:
    """The examples that lose something for one cause. Each array has a value per example."""

    mode: Overflow
    cause: str
    examples: Ints
    lines: Ints
    src_tokens: Ints
    """How many are lost, from the end."""
    trg_tokens: Ints
    ends: int
    """Targets whose <end> is never predicted."""
    early_ends: int
    """Targets whose <end> now comes before their last token, which teaches stopping too soon."""


@dataclass(frozen=True, eq=False)
class Ledger:
    """An example is in at most one entry of each mode, so a mode's entries add up to its losses."""

    entries: tuple[Entry, ...]
    total_tokens: int

    def under(self, mode: Overflow) -> list[Entry]:
        return [entry for entry in self.entries if entry.mode == mode]

    def tokens_lost(self, mode: Overflow) -> int:
        return sum(int(e.src_tokens.sum() + e.trg_tokens.sum()) for e in self.under(mode))


def keep_ledger(sequences: Sequences, settings: BatchSettings, max_rows: MaxRows) -> Ledger:
    usable = ~sequences.empty
    src, trg = sequences.src_tokens.lengths, sequences.trg_tokens.lengths
    over_src = sequences.src_cells > (settings.src_max or np.inf)
    over_trg = sequences.trg_cells > (settings.trg_max or np.inf)
    entries = []
    for mode in get_args(Overflow):
        # Not validated: a mode that would leave no pair cannot be run, but it can be counted.
        fit = apply_limits(sequences, settings.model_copy(update={"overflow": mode}), max_rows)
        limited = usable & ~fit.over_budget
        causes = {
            "src_max": limited & over_src & ~over_trg,
            "trg_max": limited & over_trg & ~over_src,
            "both limits": limited & over_src & over_trg,
            "max_tokens": fit.over_budget & ~fit.over_memory,
            "max_memory": fit.over_memory,
        }
        for cause, chosen in causes.items():
            if len(at := np.flatnonzero(chosen)):
                lost = src[at] - fit.src_tokens[at], trg[at] - fit.trg_tokens[at]
                has_end = fit.has_end[at]
                ends = int((~has_end).sum()), int((has_end & (lost[1] > 0)).sum())
                entries.append(Entry(mode, cause, at, sequences.lines[at], *lost, *ends))
    return Ledger(tuple(entries), int((src + trg)[usable].sum()))
