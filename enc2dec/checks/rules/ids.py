"""Rules about each tensor alone: its type, its shape, its ids and its padding."""

import numpy as np

from enc2dec.checks.arrays import among, first, later, rows_with, span
from enc2dec.checks.records import Seen
from enc2dec.checks.rules import wording
from enc2dec.checks.subject import Subject
from enc2dec.ragged import Bools
from enc2dec.text import percent
from enc2dec.vocab import IGNORE_INDEX

FLOOD, FLOOD_CELLS = 0.2, 3
GUESSED_FLOOD, GUESSED_FLOOD_CELLS = 0.4, 6
"""An id that is only presumed to be <unk> may be a common word."""
HEAVY = 0.6


def float_ids(batch: Subject) -> Seen | None:
    floats = [name for name in batch.ids if batch.given.tensors[name].dtype.kind == "f"]
    if not floats:
        return None
    marks = {name: np.ones(batch.ids[name].shape, np.bool_) for name in floats}
    return Seen(f"The ids of {wording.tensors(batch, floats)} are floats.", marks)


def axes_swapped(batch: Subject) -> Seen | None:
    names = [name for name in batch.ids if name in batch.swapped]
    if not names:
        return None
    marks = {name: np.indices(batch.ids[name].shape)[0] == 0 for name in names}
    way = "down the columns" if names[0] in batch.turned else "along the rows, not time-major,"
    message = f"Sentences run {way} in {wording.tensors(batch, names)}. The first is marked."
    return Seen(message, marks)


def shape_mismatch(batch: Subject) -> Seen | None:
    rows = min(len(ids) for ids in batch.ids.values())
    width = min((ids.shape[1] for name, ids in batch.ids.items() if name != "src"), default=0)
    marks: dict[str, Bools] = {}
    for name, ids in batch.ids.items():
        row, column = np.indices(ids.shape)
        marks[name] = np.asarray((row >= rows) | ((column >= width) & (name != "src")))
    if not (marks := wording.marked(marks)):
        return None
    shapes = (
        f"{batch.name(name)} is {list(batch.given.tensors[name].shape)}" for name in batch.ids
    )
    return Seen(f"The shapes do not go together: {', '.join(shapes)}.", marks)


def ignored_in_input(batch: Subject) -> Seen | None:
    inputs = {name: ids for name, ids in batch.ids.items() if name != "trg_out"}
    if not (marks := wording.marked({name: ids == IGNORE_INDEX for name, ids in inputs.items()})):
        return None
    return Seen(f"-100 is in {wording.cells(marks)} of {wording.tensors(batch, marks)}.", marks)


def out_of_range(batch: Subject) -> Seen | None:
    marks = {}
    for name, ids in batch.ids.items():
        size = batch.side(name).size
        excused = batch.reading.ignore if name == "trg_out" else IGNORE_INDEX
        marks[name] = ((ids < 0) | (ids >= size if size else False)) & ~among(ids, excused)
    if not (marks := wording.marked(marks)):
        return None
    name = next(iter(marks))
    index, size = batch.ids[name][marks[name]][0], batch.side(name).size
    why = f"ids run from 0 to {size - 1}" if size else "no id is negative"
    why = f"the loss ignores {batch.reading.ignore}" if index == IGNORE_INDEX else why
    where = f"{wording.cells(marks)} of {wording.tensors(batch, marks)}"
    return Seen(f"No token has the id in {where}: one is {index}, and {why}.", marks)


def empty_row(batch: Subject) -> Seen | None:
    sides = {name: real for name, real in batch.real.items() if name != "trg_in"}
    if not (marks := wording.marked({n: ~rows_with(real) & ~real for n, real in sides.items()})):
        return None
    where = (f"{wording.rows(cells)} of {batch.name(name)}" for name, cells in marks.items())
    return Seen(f"There is nothing but padding in {' and '.join(where)}.", marks)


def padding_inside(batch: Subject) -> Seen | None:
    marks = {}
    for name, ids in batch.ids.items():
        if not batch.side(name).pads_with_end:  # if it does, these may be ends of sentences
            pads, inside = among(ids, batch.side(name).pad), span(batch.filled[name])
            marks[name] = pads & inside
            if name == "src":  # padding goes on one side or the other
                marks[name] |= later(first(inside), -1) & pads[:, -1:]
    if not (marks := wording.marked(marks)):
        return None
    where = f"{wording.cells(marks)} of {wording.tensors(batch, marks)}"
    return Seen(f"Padding lies between real tokens, in {where}.", marks)


def padding_in_loss(batch: Subject) -> Seen | None:
    pad, ignore = batch.reading.trg.pad, batch.reading.ignore
    if ignore is None or ignore == pad:
        return None
    labels = batch.ids["trg_out"]
    scored = among(labels, pad) & ~batch.real["trg_out"]
    if not scored.any():
        return None
    share = percent(int(scored.sum()) / int((labels != ignore).sum()))
    message = f"{batch.name('trg_out')} is padded with {pad}, but the loss ignores {ignore}"
    return Seen(f"{message}: {share} of the scored cells are padding.", {"trg_out": scored})


def unk_flood(batch: Subject) -> Seen | None:
    guessed = "unk" in batch.reading.guessed and not batch.options.convention
    limit, least = (GUESSED_FLOOD, GUESSED_FLOOD_CELLS) if guessed else (FLOOD, FLOOD_CELLS)
    marks, shares = {}, []
    for name in ("src", "trg_out" if "trg_out" in batch.ids else "trg_in"):
        if name in batch.ids:
            side, ids = batch.side(name), batch.ids[name]
            words = batch.filled[name] & ~among(ids, side.bos, side.eos)
            unknown = words & among(ids, side.unk)
            if unknown.sum() >= max(least, limit * words.sum()):
                marks[name] = unknown
                shares.append(f"{percent(unknown.sum() / words.sum())} of {batch.name(name)}")
    return Seen(f"<unk> stands for {' and '.join(shares)}.", marks) if marks else None


def heavy_padding(batch: Subject) -> Seen | None:
    marks = {name: ~real for name, real in batch.real.items() if name != "trg_in"}
    if not (marks := {name: cells for name, cells in marks.items() if cells.mean() >= HEAVY}):
        return None
    shares = (f"{percent(cells.mean())} of {batch.name(name)}" for name, cells in marks.items())
    return Seen(f"Padding fills {' and '.join(shares)}.", marks)
