"""Rules about <start> and <end>."""

import numpy as np

from enc2dec.checks.arrays import among, last, later, rows_with
from enc2dec.checks.records import Seen
from enc2dec.checks.rules import wording
from enc2dec.checks.subject import Subject
from enc2dec.ragged import Bools


def unknown_markers(batch: Subject) -> Seen | None:
    if batch.reading.trg.eos is not None:
        return None
    message = (
        f"No id was recognised as <end>: the rows of {batch.name('trg_out')} close differently."
    )
    return Seen(message, {"trg_out": last(batch.real["trg_out"])})


def missing_start(batch: Subject) -> Seen | None:
    ids, opening = batch.ids["trg_in"], batch.opening
    if batch.start is None:
        return None
    wrong = opening & ~among(ids, batch.start) & (ids >= 0) & rows_with(batch.filled["trg_in"])
    if "trg_out" in batch.ids:  # mBART moves a language id from after <end> to the front
        labels, closing = batch.ids["trg_out"], last(batch.real["trg_out"])
        language = closing & later(among(labels, batch.reading.trg.eos))
        wrong &= ~rows_with(language & (labels == (ids * opening).sum(1, keepdims=True)))
    if not wrong.any():
        return None
    message = f"{batch.name('trg_in')} does not open with the start id {batch.start}"
    return Seen(f"In {wording.rows(wrong)}, {message}.", {"trg_in": wrong})


def _endless(batch: Subject) -> tuple[Bools, Bools]:
    """The last cells of the target rows that have no <end>: the whole ones, and the cut ones."""
    real, lengths = batch.real["trg_out"], batch.lengths["trg_out"]
    closing = last(real)
    ends = among(batch.ids["trg_out"], batch.reading.trg.eos) & (closing | later(closing, -1))
    endless = closing & ~rows_with(ends & real) & (batch.reading.trg.eos is not None)
    limit = batch.options.trg_max or real.shape[1]
    longest = rows_with(endless) & (lengths == lengths.max())
    if not batch.options.trg_max and limit % 8 == 0 and ends.any() and longest.sum() > 1:
        limit = lengths.max()  # cut first, and then padded to a round width
    return endless & (lengths < limit), endless & (lengths >= limit)


def _where_end_belongs(closing: Bools) -> Bools:
    cells: Bools = later(closing)
    cells[:, -1] |= closing[:, -1]
    return cells


def pad_is_end(batch: Subject) -> Seen | None:
    side, ignore = batch.reading.trg, batch.reading.ignore
    if not side.pads_with_end:
        return None
    shared = f"The pad and <end> are both {side.eos}"
    ends = last(batch.real["trg_out"]) & among(batch.ids["trg_out"], side.eos)
    mask = batch.masks.get("trg_mask")
    if mask is not None and mask.shape != ends.shape:
        mask = None
    if ignore == side.eos and ends.any():
        return Seen(f"{shared}, so ignoring the pad ignores every <end> too.", {"trg_out": ends})
    if (whole := _endless(batch)[0]).any():
        message = f"{shared}, and <end> went out with the padding in {wording.rows(whole)}."
        return Seen(message, {"trg_out": _where_end_belongs(whole)})
    if ignore is None and mask is None and ends.any():
        message = f"{shared}, and neither a mask nor -100 tells them apart."
        return Seen(message, {"trg_out": ends}, "warning")
    if mask is not None and (ends & ~mask).any() and (mask == batch.filled["trg_out"]).all():
        message = f"{shared}, so {batch.name('trg_mask')} hides <end> along with the padding."
        return Seen(message, {"trg_out": ends})
    return None


def end_not_scored(batch: Subject) -> Seen | None:
    eos, labels = batch.reading.trg.eos, batch.ids["trg_out"]
    if eos == batch.reading.ignore and (ends := among(labels, eos)).any():
        return Seen(f"The loss ignores {eos}, which is <end>.", {"trg_out": ends})
    whole = _endless(batch)[0]
    if "trg_in" not in batch.ids or not (later(whole, 2) & among(batch.ids["trg_in"], eos)).any():
        return None
    message = f"<end> is in {batch.name('trg_in')}, but {batch.name('trg_out')} skips it"
    return Seen(f"{message} in {wording.rows(whole)}.", {"trg_out": _where_end_belongs(whole)})


def missing_end(batch: Subject) -> Seen | None:
    whole, full = _endless(batch)
    if not whole.any():
        return None
    if not among(batch.ids["trg_out"], batch.reading.trg.eos).any():
        whole = whole | full  # then the longest rows are not cut either
    message = f"{batch.name('trg_out')} stops without <end> (id {batch.reading.trg.eos})"
    message = f"In {wording.rows(whole)}, {message}, though there is room for it."
    return Seen(message, {"trg_out": _where_end_belongs(whole)})


def cut_without_end(batch: Subject) -> Seen | None:
    cut = _endless(batch)[1]
    if not cut.any():
        return None
    message = f"{batch.name('trg_out')} reaches the limit without <end>, as if it was cut"
    return Seen(f"In {wording.rows(cut)}, {message}.", {"trg_out": cut})


def doubled_special(batch: Subject) -> Seen | None:
    marks, doubled = {}, set()
    for name, ids in batch.ids.items():
        side, marks[name] = batch.side(name), np.zeros(ids.shape, np.bool_)
        for token, index in (("<start>", side.bos), ("<end>", side.eos)):
            cells = among(ids, index) & batch.filled[name]
            # BART and fairseq start with <end>. BERT starts with [CLS], which its labels have too.
            if name == "trg_in" and (index == side.eos or batch.reading.convention == "bert"):
                cells &= ~batch.opening
            if (twice := cells & later(cells)).any():
                marks[name] |= twice
                doubled.add(token)
    if not (marks := wording.marked(marks)):
        return None
    tokens = " and ".join(sorted(doubled, reverse=True))
    return Seen(f"{wording.tensors(batch, marks)}: {tokens} twice in a row.", marks)
