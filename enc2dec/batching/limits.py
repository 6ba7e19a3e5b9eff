"""What the length limits do to each example. It takes only their lengths to tell."""

from dataclasses import dataclass

import numpy as np

from enc2dec.batching.sequences import Sequences
from enc2dec.config import BatchSettings
from enc2dec.errors import Note, name_lines
from enc2dec.ragged import Bools, Ints
from enc2dec.text import counted
from enc2dec.tokenization.base import Template


@dataclass(frozen=True, eq=False)
class Fit:
    """One entry per example. For the target `a b c d` and trg_max=3:

    overflow       trg_in        trg_out      trg_cells  trg_tokens  has_end
    cut            <start> a b   a b c        3          3           False
    cut-keep-end   <start> a b   a b <end>    3          2           True
    drop           (left out)                 0          0           False

    A template's markers fill cells too. Those that close a source go the way of <end>.
    """

    src_cells: Ints
    trg_cells: Ints
    src_tokens: Ints
    """How many of the source's own tokens are still read."""
    trg_tokens: Ints
    """How many of the target's own tokens are still predicted."""
    src_has_end: Bools
    has_end: Bools
    dropped: Bools
    """Left out for being over a limit."""
    over_budget: Bools
    """Left out because even a batch of its own would be over max_tokens."""
    kept: Bools


@dataclass(frozen=True, eq=False)
class Losses:
    """What never reaches the model. The arrays hold line numbers."""

    empty: Ints
    dropped: Ints
    over_budget: Ints
    cut: Ints
    """Kept, with tokens or <end> missing."""
    no_end: Ints
    """Kept without <end>, so nothing teaches the model to stop there."""
    src_tokens: int
    trg_tokens: int
    total_tokens: int
    """Both sides before any limit, for scale. Pairs with an empty side are not in it."""
    unit: str
    """What is counted: "pair" or "document"."""

    @property
    def token_share(self) -> float:
        return (self.src_tokens + self.trg_tokens) / max(1, self.total_tokens)

    @property
    def notes(self) -> tuple[Note, ...]:
        fates = {
            "empty": (self.empty, "left out for an empty side"),
            "over-budget": (self.over_budget, "left out for being wider than max_tokens"),
            "dropped": (self.dropped, "dropped for being over a limit"),
            "cut": (self.cut, "cut to fit a limit"),
            "no-end": (self.no_end, "left without <end>"),
        }
        return tuple(
            Note(
                f"{counted(len(at), self.unit)} {fate} ({name_lines(at.tolist())}).", code, lines=at
            )
            for code, (at, fate) in fates.items()
            if len(at)
        )


def apply_limits(sequences: Sequences, settings: BatchSettings) -> Fit:
    src, trg = sequences.src.lengths, sequences.trg_cells
    src_cells, trg_cells = src.clip(0, settings.src_max), trg.clip(0, settings.trg_max)
    too_long = (src_cells < src) | (trg_cells < trg)

    usable = ~sequences.empty
    dropped = usable & too_long & (settings.overflow == "drop")
    too_wide = np.maximum(src_cells, trg_cells) > (settings.max_tokens or np.inf)
    over_budget = usable & ~dropped & too_wide
    kept = usable & ~dropped & ~over_budget

    keep_end, markers = settings.overflow == "cut-keep-end", sequences.markers
    src_end, trg_end = (
        kept & ((src_cells == src) | keep_end),
        kept & ((trg_cells == trg) | keep_end),
    )
    src_cells, trg_cells = src_cells * kept, trg_cells * kept
    src_tokens = _own_tokens(src_cells, src_end, markers.src, sequences.src_tokens.lengths)
    trg_tokens = _own_tokens(trg_cells, trg_end, markers.trg, sequences.trg_tokens.lengths)
    return Fit(
        src_cells, trg_cells, src_tokens, trg_tokens, src_end, trg_end, dropped, over_budget, kept
    )


def _own_tokens(cells: Ints, has_end: Bools, template: Template, lengths: Ints) -> Ints:
    tokens: Ints = (cells - len(template.before) - has_end * len(template.after)).clip(0, lengths)
    return tokens


def count_losses(sequences: Sequences, fit: Fit) -> Losses:
    usable = ~sequences.empty
    src, trg = sequences.src_tokens.lengths * usable, sequences.trg_tokens.lengths * usable
    shortened = (fit.src_cells < sequences.src.lengths) | (fit.trg_cells < sequences.trg_cells)
    lines = sequences.lines
    return Losses(
        empty=lines[sequences.empty],
        dropped=lines[fit.dropped],
        over_budget=lines[fit.over_budget],
        cut=lines[fit.kept & shortened],
        no_end=lines[fit.kept & ~fit.has_end],
        src_tokens=int((src - fit.src_tokens).sum()),
        trg_tokens=int((trg - fit.trg_tokens).sum()),
        total_tokens=int(src.sum() + trg.sum()),
        unit=sequences.unit,
    )
