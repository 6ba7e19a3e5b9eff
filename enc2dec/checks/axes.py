"""Telling [rows, width] from [width, rows], by shapes and by where the markers lie."""

import numpy as np

from enc2dec.checks.arrays import among, first, last, later, share_of_rows, span
from enc2dec.checks.conventions import Tensors
from enc2dec.checks.specials import Reading
from enc2dec.ragged import Ints

CLEARLY = 0.6


def swapped_axes(ids: Tensors, reading: Reading) -> set[str]:
    """The tensors that make sense only when they are transposed."""
    targets = {name: cells for name, cells in ids.items() if name != "src"}
    # Turning the targets must be clearly better than not, and turning only one, clearly again.
    choices = [set(), set(targets), *({name} for name in targets)]
    order = {}
    for number, names in enumerate(choices):
        turned = {name: cells.T if name in names else cells for name, cells in targets.items()}
        if len({cells.shape for cells in turned.values()}) == 1:
            order[number] = (
                _order(turned, reading) - CLEARLY * (number > 0) - CLEARLY * (number > 1)
            )
    if not order:
        return set()
    swapped = choices[max(order, key=order.__getitem__)]
    if "src" not in ids:
        return swapped

    src, (name, trg) = ids["src"], next(iter(targets.items()))
    rows, width = trg.T.shape if name in swapped else trg.shape
    gain = _holes(src, reading.src.pad) - _holes(src.T, reading.src.pad)
    if src.shape == (rows, rows):
        return (
            swapped | {"src"}
            if gain > 0.5 or (len(swapped) == len(targets) and gain >= 0)
            else swapped
        )
    if len(src) != rows and gain >= 0:
        if src.shape[1] == rows:
            return swapped | {"src"}
        # Only the second axes agree, and the target has nothing against being turned.
        if src.shape[1] == width and not swapped and order[1] + CLEARLY >= order[0]:
            return set(ids)
    return swapped


def _order(targets: Tensors, reading: Reading) -> float:
    """How much these look like sentences: opened, closed, unbroken, one a step behind the other."""
    pad, score = reading.trg.pad, 0.0
    filled = {name: ~among(ids, pad) & (ids >= 0) for name, ids in targets.items()}
    for name, ids in targets.items():
        if name == "trg_in":
            opening = first(filled[name] | (pad in reading.starts[:1]))
            score += share_of_rows(opening & among(ids, *reading.starts))
        else:
            score += share_of_rows(last(filled[name]) & among(ids, reading.trg.eos))
        score -= _holes(ids, pad)
    if len(targets) == 2:
        both = filled["trg_in"] & later(filled["trg_out"])
        same = both & (targets["trg_in"] == later(targets["trg_out"]))
        same &= targets["trg_in"] != targets["trg_out"]  # a run of one id agrees with any shift
        score += 2 * int(same.sum()) / int(np.maximum(1, both.sum()))
    return score


def _holes(ids: Ints, pad: int | None) -> float:
    """The share of rows with padding between their tokens."""
    filled = ~among(ids, pad) & (ids >= 0)
    return share_of_rows(span(filled) & ~filled)
