"""Rules about masks: they must hide the padding and the future, and nothing else."""

from collections.abc import Iterator

import numpy as np

from enc2dec.checks.arrays import last, later, rows_with
from enc2dec.checks.masks import MASKED, true_means
from enc2dec.checks.records import Seen
from enc2dec.checks.rules import wording
from enc2dec.checks.subject import Subject
from enc2dec.ragged import Bools


def _padding_masks(batch: Subject) -> Iterator[tuple[str, Bools, Bools, Bools]]:
    """Each mask of the right shape, with the cells that it must show and those it must hide.

    Some are free: a decoder's mask may follow its input or its target, which differ by <end>.
    """
    for role, names in MASKED.items():
        over = [name for name in names if name in batch.ids]
        mask = batch.masks.get(role)
        if mask is not None and mask.shape == batch.ids[over[0]].shape:
            show = np.logical_and.reduce([batch.real[name] for name in over])
            show &= batch.filled[over[0]] | batch.filled[over[-1]] | last(show)
            if "trg_in" in over and "trg_out" in over:
                show &= batch.filled["trg_in"] | batch.opening
                show &= batch.filled["trg_out"] | batch.opening | last(show)
            hide = ~np.logical_or.reduce([batch.real[name] for name in over])
            yield role, mask, show, hide & rows_with(show)


def _is_inverted(mask: Bools, show: Bools, hide: Bools) -> bool:
    return bool(show.any() and not (mask & show).any() and mask[hide].all())


def mask_shape(batch: Subject) -> Seen | None:
    wanted = {role: batch.ids[n].shape for role in MASKED for n in MASKED[role] if n in batch.ids}
    wanted["causal_mask"] = wanted.get("trg_mask", (0, 0))[1:] * 2
    for role, mask in batch.masks.items():
        shape = mask.shape[1:] if role == "causal_mask" else mask.shape
        if shape != wanted[role] and all(wanted[role]):
            message = f"{batch.name(role)} is {list(batch.given.tensors[role].shape)}"
            marks = {role: np.ones(shape, np.bool_)} if len(shape) == 2 else {}
            return Seen(f"{message}, but its ids need {list(wanted[role])}.", marks)
    return None


def mask_inverted(batch: Subject) -> Seen | None:
    marks = {role: mask for role, mask, *rest in _padding_masks(batch) if _is_inverted(mask, *rest)}
    if not marks:
        return None
    means = true_means(batch.given, next(iter(marks)), batch.options)
    message = f"{wording.tensors(batch, marks)}: the tokens are hidden and the padding is shown"
    everything = {role: np.ones_like(mask) for role, mask in marks.items()}
    return Seen(f"{message}, given that True or 1 means {means}.", everything)


def masked_row(batch: Subject) -> Seen | None:
    marks = {
        role: rows_with(show) & ~rows_with(mask) & ~mask
        for role, mask, show, hide in _padding_masks(batch)
        if not _is_inverted(mask, show, hide)
    }
    if (causal := _causal(batch)) is not None and not np.triu(causal, 1).any():
        blind = ~rows_with(np.asarray(causal.any(0))) & ~causal[0]
        marks["causal_mask"] = blind & rows_with(batch.real[_target(batch)].T)
    if not (marks := wording.marked(marks)):
        return None
    where = (f"{wording.rows(cells)} of {batch.name(role)}" for role, cells in marks.items())
    return Seen(f"Everything is hidden in {' and '.join(where)}.", marks)


def mask_mismatch(batch: Subject) -> Seen | None:
    marks, faults, serious = {}, [], False
    for role, mask, show, hide in _padding_masks(batch):
        if not _is_inverted(mask, show, hide):
            hidden, shown = show & ~mask & rows_with(mask), hide & mask
            if role == "src_mask" and batch.reading.src.pads_with_end:
                shown &= ~later(last(show))
            marks[role] = hidden | shown
            for cells, fault in ((hidden, "hides real tokens"), (shown, "shows padding")):
                if cells.any():
                    faults.append(f"{batch.name(role)} {fault} in {wording.rows(cells)}")
            # The causal mask already keeps a decoder from the padding on its right.
            serious |= bool(hidden.any() or (shown.any() and role == "src_mask"))
    if not faults:
        return None
    return Seen(f"{'; '.join(faults)}.", wording.marked(marks), None if serious else "warning")


def length_mismatch(batch: Subject) -> Seen | None:
    given, real = batch.given.tensors["src_lengths"].reshape(-1, 1), batch.real["src"]
    name = batch.name("src_lengths")
    if len(given) != len(real):
        return Seen(f"{name} has {len(given):,} entries for {len(real):,} rows.", {"src": real})
    excess = given - batch.lengths["src"]
    wrong = real & (excess != 0) & ~((excess == 1) & batch.reading.src.pads_with_end)
    if not wrong.any():
        return None
    return Seen(f"{name} is not the number of tokens in {wording.rows(wrong)}.", {"src": wrong})


def _target(batch: Subject) -> str:
    return "trg_in" if "trg_in" in batch.ids else "trg_out"


def _causal(batch: Subject) -> Bools | None:
    mask, ids = batch.masks.get("causal_mask"), batch.ids.get(_target(batch))
    fits = mask is not None and ids is not None and mask.shape[1:] == ids.shape[1:] * 2
    return mask if fits else None


def causal_leak(batch: Subject) -> Seen | None:
    mask = batch.masks["causal_mask"]
    if mask.shape[1] != mask.shape[2] or not (leaks := np.triu(mask.any(0), 1)).any():
        return None
    step, seen = np.argwhere(leaks)[0]
    marks = {"causal_mask": leaks}
    message = f"{batch.name('causal_mask')} shows the future in {wording.cells(marks)}"
    return Seen(f"{message}: step {step} may look at step {seen}.", marks)
