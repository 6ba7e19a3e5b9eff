"""What the length limits do to each example. It takes only their lengths to tell."""

from dataclasses import dataclass

import numpy as np

from enc2dec.batching.budget import MaxRows, over_memory
from enc2dec.batching.fit import Fit
from enc2dec.batching.layout import Layout
from enc2dec.batching.sequences import Sequences
from enc2dec.config import BatchSettings
from enc2dec.errors import Note
from enc2dec.ragged import Bools, Ints
from enc2dec.text import counted
from enc2dec.tokenization.notes import note_on
from enc2dec.tokenization.records import Template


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
            note_on(at, f"{counted(len(at), self.unit)} {fate}", code)
            for code, (at, fate) in fates.items()
            if len(at)
        )


def apply_limits(
    sequences: Sequences, settings: BatchSettings, max_rows: MaxRows | None = None
) -> Fit:
    """Every array here has one entry for each bin of the sequences' histogram."""
    lengths, markers = sequences.histogram, sequences.markers
    src, trg = lengths.src + len(markers.src), lengths.trg + len(markers.trg)
    src_cells, trg_cells = src.clip(0, settings.src_max), trg.clip(0, settings.trg_max)
    too_long = (src_cells < src) | (trg_cells < trg)

    usable = ~lengths.empty
    dropped = usable & too_long & (settings.overflow == "drop")
    src_width = rounded_up(src_cells, settings.pad_to_multiple_of, settings.src_max)
    trg_width = rounded_up(trg_cells, settings.pad_to_multiple_of, settings.trg_max)
    wanted = kept = usable & ~dropped
    if settings.max_tokens:
        kept = kept & (src_width <= settings.max_tokens) & (trg_width <= settings.max_tokens)
    too_big = kept & over_memory(src_width, trg_width, settings, max_rows)
    kept = kept & ~too_big

    keep_end = settings.overflow == "cut-keep-end"
    src_end = kept & ((src_cells == src) | keep_end)
    trg_end = kept & ((trg_cells == trg) | keep_end)
    src_cells, trg_cells = src_cells * kept, trg_cells * kept
    table = {
        "src_cells": src_cells,
        "trg_cells": trg_cells,
        "src_tokens": _own_tokens(src_cells, src_end, markers.src, lengths.src),
        "trg_tokens": _own_tokens(trg_cells, trg_end, markers.trg, lengths.trg),
        "src_has_end": src_end,
        "has_end": trg_end,
        "dropped": dropped,
        "over_budget": wanted & ~kept,
        "kept": kept,
        "over_memory": too_big,
        "src_width": src_width,
        "trg_width": trg_width,
    }
    return Fit(sequences, Layout.of(settings), table)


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
    lengths, markers, fit = sequences.histogram, sequences.markers, fit.by_bin
    src, trg, usable = lengths.src, lengths.trg, lengths.count * ~lengths.empty
    shortened = (fit.src_cells < src + len(markers.src)) | (fit.trg_cells < trg + len(markers.trg))

    def lines(chosen: Bools) -> Ints:
        return sequences.lines[chosen[sequences.bins]] if chosen.any() else np.zeros(0, np.int64)

    return Losses(
        empty=lines(lengths.empty),
        dropped=lines(fit.dropped),
        over_budget=lines(fit.over_budget),
        over_memory=lines(fit.over_memory),
        cut=lines(fit.kept & shortened),
        no_end=lines(fit.kept & ~fit.has_end),
        src_tokens=int((src - fit.src_tokens) @ usable),
        trg_tokens=int((trg - fit.trg_tokens) @ usable),
        total_tokens=int((src + trg) @ usable),
        unit=sequences.unit,
    )
