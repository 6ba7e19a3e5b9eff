"""Rules about teacher forcing: the decoder must read each target token exactly one step late."""

from enc2dec.checks.arrays import among, later, rows_with
from enc2dec.checks.records import Seen
from enc2dec.checks.rules import wording
from enc2dec.checks.subject import Subject
from enc2dec.ragged import Bools

WRONG_LAGS = (0, 2, -1, -2)
AGREEING = 0.8


def _compare(batch: Subject, lag: int) -> tuple[Bools, Bools]:
    """The cells of trg_in that equal the target `lag` steps before them, and those that differ.

    Padding, <unk> and impossible ids are left out: other rules speak of those.
    """
    side, usable = batch.reading.trg, {}
    for name in ("trg_in", "trg_out"):
        ids = batch.ids[name]
        usable[name] = batch.filled[name] & (ids >= 0) & (ids < (side.size or 2**62))
        if "unk" not in batch.reading.guessed:
            usable[name] &= ~among(ids, side.unk)
    both = usable["trg_in"] & later(usable["trg_out"], lag)
    equal = batch.ids["trg_in"] == later(batch.ids["trg_out"], lag)
    return both & equal, both & ~equal


def _wrong_lag(batch: Subject) -> tuple[int | None, Bools]:
    """The one lag that best explains the rows that are not one step late, and its cells."""
    right, wrong = _compare(batch, 1)
    broken = rows_with(wrong)
    best, cells, most = None, wrong, int((right & broken).sum())
    for lag in WRONG_LAGS if broken.any() else ():
        same, different = (found & broken for found in _compare(batch, lag))
        if same.sum() > most and same.sum() >= AGREEING * (same | different).sum():
            best, cells, most = lag, same, int(same.sum())
    return best, cells


def _lagging(batch: Subject, lags: tuple[int, ...], message: str) -> Seen | None:
    lag, cells = _wrong_lag(batch)
    if lag is None or lag not in lags:
        return None
    names = {"trg_in": batch.name("trg_in"), "trg_out": batch.name("trg_out")}
    marks = {"trg_in": cells, "trg_out": later(cells, -lag)}
    return Seen(f"In {wording.rows(cells)}, {message.format(**names)}.", marks)


def no_shift(batch: Subject) -> Seen | None:
    return _lagging(batch, (0,), "{trg_in} holds the very token that {trg_out} asks for")


def double_shift(batch: Subject) -> Seen | None:
    return _lagging(batch, (2,), "{trg_in} is two steps behind {trg_out}, where one is right")


def reversed_shift(batch: Subject) -> Seen | None:
    return _lagging(batch, (-1, -2), "{trg_in} runs ahead of {trg_out}, where it should follow")


def shift_mismatch(batch: Subject) -> Seen | None:
    lag, cells = _wrong_lag(batch)
    if lag is not None or not cells.any():
        return None
    message = f"{batch.name('trg_in')} is not {batch.name('trg_out')} one step late"
    marks = {"trg_in": cells, "trg_out": later(cells, -1)}
    return Seen(f"In {wording.rows(cells)}, {message}, and no other shift explains it.", marks)
