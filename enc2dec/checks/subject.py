"""The batch as the rules see it: whole numbers, [rows, width], and True where the model may look.

A fault of form, such as floats or swapped axes, is put right here and remembered. So it is
reported once, and does not set off every other rule.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from enc2dec.checks import mask_roles, masks
from enc2dec.checks.arrays import Array, among, as_ids, first, last, later, rows_with, span
from enc2dec.checks.axes import swapped_axes
from enc2dec.checks.conventions import commonest
from enc2dec.checks.names import ID_TENSORS, Given
from enc2dec.checks.options import Options
from enc2dec.checks.specials import Reading, Side, settle
from enc2dec.ragged import Bools, Ints
from enc2dec.vocab import IGNORE_INDEX


@dataclass(frozen=True, eq=False)
class Subject:
    given: Given
    options: Options
    reading: Reading
    ids: Mapping[str, Ints]
    masks: Mapping[str, Bools]
    """A causal mask is [any number, steps, steps]."""
    turned: frozenset[str]
    """The tensors that were given as [width, rows]."""
    swapped: frozenset[str]
    """Those whose axes were not in the order that the caller said."""

    @classmethod
    def of(cls, given: Given, options: Options, reading: Reading | None = None) -> Self:
        options = options.over(given.options)
        given = mask_roles.by_shape(given)
        ids = {name: as_ids(given.tensors[name]) for name in ID_TENSORS if name in given.tensors}
        reading = reading or settle(given, ids, options)
        given = mask_roles.by_padding(given, ids, reading.trg.pad, options)
        turned = set(ids) if options.batch_first is False else set()
        swapped = swapped_axes({n: i.T if n in turned else i for n, i in ids.items()}, reading)
        turned ^= swapped
        ids = {name: cells.T if name in turned else cells for name, cells in ids.items()}
        seen = {}
        for role, over in masks.MASKED.items():
            if role in given.tensors and (name := next((n for n in over[::-1] if n in ids), None)):
                means = masks.true_means(given, role, options)
                mask = masks.visible_cells(masks.flat(given.tensors[role]), means)
                pad = (reading.src if name == "src" else reading.trg).pad
                seen[role], turn = masks.fitted(mask, ~among(ids[name], pad) & (ids[name] >= 0))
                turned |= {role} if turn else set()
        if options.batch_first is None and swapped == set(ids) and _for_torch(given, seen, turned):
            remark = "Read as time-major, since the padding masks lie as nn.Transformer's then do."
            given, swapped = replace(given, remarks=(*given.remarks, remark)), set()
        if (causal := given.tensors.get("causal_mask")) is not None:
            square = causal.ndim > 1 and causal.shape[-1] == causal.shape[-2]
            means = masks.true_means(given, "causal_mask", options) if square else "keep"
            allowed = masks.visible_cells(np.atleast_2d(causal), means)
            seen["causal_mask"] = allowed.reshape(-1, *allowed.shape[-2:])
        return cls(given, options, reading, ids, seen, frozenset(turned), frozenset(swapped))

    def side(self, name: str) -> Side:
        return self.reading.src if name.startswith("src") else self.reading.trg

    def name(self, role: str) -> str:
        return self.given.names[role]

    def as_given(self, role: str, cells: Array) -> Array:
        return cells.T if role in self.turned else cells

    @cached_property
    def assumed(self) -> tuple[str, ...]:
        """What was guessed or left unchecked, in sentences."""
        unshifted = "With no decoder input, the shift and <start> were not checked."
        left = [unshifted] * ("trg_in" not in self.ids and "trg_out" in self.ids)
        return (*self.given.remarks, *self.reading.sentences, *left)

    @cached_property
    def filled(self) -> dict[str, Bools]:
        """The cells that hold neither the pad nor what a loss ignores."""
        ignored = (IGNORE_INDEX, min(self.reading.ignore or 0, 0) or None)
        return {n: ~among(ids, self.side(n).pad, *ignored) for n, ids in self.ids.items()}

    @cached_property
    def real(self) -> dict[str, Bools]:
        """Each row from its first token to its last, markers included."""
        real = {name: span(filled) for name, filled in self.filled.items()}
        for name in ("src", "trg_out"):
            if name in real and self.side(name).pads_with_end:
                real[name] = real[name] | self._ends_among_pads(name, real[name])
        if "trg_in" in real and self.start == self.reading.trg.pad:
            real["trg_in"] = span(real["trg_in"] | self.opening)
        return real

    def _ends_among_pads(self, name: str, words: Bools) -> Bools:
        """Where the pad is <end>, the first after the words is real. A source need not have one."""
        ends = among(self.ids[name], self.side(name).eos)
        closing: Bools = ends & (later(last(words)) | (first(ends) & ~rows_with(words)))
        mask = self.masks.get("src_mask")
        if name == "src":
            return closing & (mask if mask is not None and mask.shape == ends.shape else False)
        return closing

    @cached_property
    def opening(self) -> Bools:
        """The cell of each row that the decoder reads first. It may hold the pad, as in T5."""
        inputs = self.filled["trg_in"]
        if "trg_out" not in self.ids or self.ids["trg_out"].shape != inputs.shape:
            return first(inputs | (self.reading.trg.pad in self.reading.starts))
        scored = self.filled["trg_out"]
        opening = first(inputs | scored)
        if self.reading.trg.pad in self.reading.starts:  # its first labels may be left unscored
            early = opening & ~scored & ~among(self.ids["trg_in"], *self.reading.starts)
            early[:, 0] = False
            opening = (opening & ~early) | later(early, -1)
        opening[:, 0] |= ~opening.any(1)
        return opening

    @cached_property
    def start(self) -> int | None:
        """The decoder's first id, of those that it may rightly be."""
        opening = self.ids["trg_in"][self.opening]
        found = commonest(opening[among(opening, *self.reading.starts)])
        return next(iter(self.reading.starts), None) if found is None else found

    @cached_property
    def lengths(self) -> dict[str, Ints]:
        return {name: real.sum(1, keepdims=True) for name, real in self.real.items()}


def _for_torch(given: Given, padding_masks: Mapping[str, Bools], turned: set[str]) -> bool:
    """nn.Transformer takes ids as [width, rows] by default, but its padding masks never so."""
    return any("padding_mask" in given.names[role] and role not in turned for role in padding_masks)
