"""What the length limits do to each example. It takes only their lengths to tell."""

from dataclasses import dataclass

import numpy as np

from enc2dec.batching.budget import MaxRows, over_memory
from enc2dec.batching.layout import Layout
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
    """Left out because even a batch of its own would be over max_tokens or max_memory."""
    kept: Bools
    over_memory: Bools
    """Those of `over_budget` that max_tokens would have let in."""
    src_width: Ints
    """The narrowest tensor that may hold it: its cells, rounded up by pad_to_multiple_of."""
    trg_width: Ints
    layout: Layout


@dataclass(frozen=True, eq=False)
class Losses:
    """What never reaches the model. The arrays hold line numbers."""

    empty: Ints
    dropped: Ints
    over_budget: Ints
    over_memory: Ints
    """Those of `over_budget` that max_tokens would have let in."""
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
        too_wide = np.setdiff1d(self.over_budget, self.over_memory, assume_unique=True)
        fates = {
            "empty": (self.empty, "left out for an empty side"),
            "over-budget": (too_wide, "left out for being wider than max_tokens"),
            "over-memory": (self.over_memory, "left out for needing more than max_memory alone"),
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


def apply_limits(
    sequences: Sequences, settings: BatchSettings, max_rows: MaxRows | None = None
) -> Fit:
    src, trg = sequences.src_cells, sequences.trg_cells
    src_cells, trg_cells = src.clip(0, settings.src_max), trg.clip(0, settings.trg_max)
    too_long = (src_cells < src) | (trg_cells < trg)

    usable = ~sequences.empty
    dropped = usable & too_long & (settings.overflow == "drop")
    src_width = rounded_up(src_cells, settings.pad_to_multiple_of, settings.src_max)
    trg_width = rounded_up(trg_cells, settings.pad_to_multiple_of, settings.trg_max)
    wanted = kept = usable & ~dropped
    if settings.max_tokens:
        kept = kept & (src_width <= settings.max_tokens) & (trg_width <= settings.max_tokens)
    too_big = kept & over_memory(src_width, trg_width, settings, max_rows)
    kept = kept & ~too_big

    keep_end, markers = settings.overflow == "cut-keep-end", sequences.markers
    src_end, trg_end = (
        kept & ((src_cells == src) | keep_end),
        kept & ((trg_cells == trg) | keep_end),
    )
    if not kept.all():
        src_cells, trg_cells = src_cells * kept, trg_cells * kept
    src_tokens = _own_tokens(src_cells, src_end, markers.src, sequences.src_tokens.lengths)
    trg_tokens = _own_tokens(trg_cells, trg_end, markers.trg, sequences.trg_tokens.lengths)
    return Fit(
        src_cells,
        trg_cells,
        src_tokens,
        trg_tokens,
        src_end,
        trg_end,
        dropped,
        over_budget=wanted & ~kept,
        kept=kept,
        over_memory=too_big,
        src_width=src_width,
        trg_width=trg_width,
        layout=Layout.of(settings),
    )


def rounded_up(cells: Ints, multiple: int | None, limit: int | None) -> Ints:
    """A limit that is no multiple wins: rounding it down would cut text only to align a tensor.

    >>> rounded_up(np.array([3, 8, 9, 17]), multiple=8, limit=20).tolist()
    [8, 8, 16, 20]
    """
    if not multiple:
        return cells
    widths: Ints = ((cells + (multiple - 1)) // multiple * multiple).clip(0, limit)
    return widths


def _own_tokens(cells: Ints, has_end: Bools, template: Template, lengths: Ints) -> Ints:
    tokens: Ints = (cells - len(template.before) - has_end * len(template.after)).clip(0, lengths)
    return tokens


def count_losses(sequences: Sequences, fit: Fit) -> Losses:
    usable = ~sequences.empty
    src, trg = sequences.src_tokens.lengths * usable, sequences.trg_tokens.lengths * usable
    shortened = (fit.src_cells < sequences.src_cells) | (fit.trg_cells < sequences.trg_cells)
    lines = sequences.lines
    return Losses(
        empty=lines[sequences.empty],
        dropped=lines[fit.dropped],
        over_budget=lines[fit.over_budget],
        over_memory=lines[fit.over_memory],
        cut=lines[fit.kept & shortened],
        no_end=lines[fit.kept & ~fit.has_end],
        src_tokens=int((src - fit.src_tokens).sum()),
        trg_tokens=int((trg - fit.trg_tokens).sum()),
        total_tokens=int(src.sum() + trg.sum()),
        unit=sequences.unit,
    )
