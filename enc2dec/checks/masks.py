"""Masks in every toolkit's shape and polarity, read as True where the model may look."""

from collections.abc import Mapping

import numpy as np

from enc2dec.checks.arrays import Array
from enc2dec.checks.names import BLOCKING, Given
from enc2dec.checks.options import Options
from enc2dec.ragged import Bools, Ints

MASKED = {"src_mask": ("src",), "trg_mask": ("trg_in", "trg_out")}
"""The tensors that each padding mask lies over."""


def true_means(given: Given, role: str, options: Options) -> str | None:
    """`src_key_padding_mask` and its kin are nn.Transformer's, where True means ignore."""
    if options.true_means:
        return options.true_means
    if role != "causal_mask":
        return "ignore" if "padding_mask" in given.names[role] else "keep"
    return "ignore" if has_torch_names(given) and given.names[role] == "tgt_mask" else None


def has_torch_names(given: Given) -> bool:
    return any("padding_mask" in name for name in given.names.values())


def visible_cells(mask: Array, means: str | None) -> Bools:
    """
    >>> visible_cells(np.array([0, -np.inf]), "keep"), visible_cells(np.array([0, 1]), "ignore")
    (array([ True, False]), array([ True, False]))
    """
    values = mask.astype(np.float64)
    # Floats are added to the scores, unless they are ones and zeros to multiply by.
    added = mask.dtype.kind == "f" and (means == "ignore" or not values.any())
    if added or (values < BLOCKING).any():
        return values >= BLOCKING
    on: Bools = values != 0
    if means is None:  # a causal mask lets a step see itself, so its diagonal shows the polarity
        own, future = np.diagonal(on, axis1=-2, axis2=-1), ~np.tri(on.shape[-1], dtype=np.bool_)
        means = "keep" if own.all() or (own.any() and not on[..., future].all()) else "ignore"
    return on if means == "keep" else ~on


def flat(mask: Array) -> Array:
    """Without the axes that broadcast, as in [rows, 1, 1, width]."""
    while mask.ndim > 2 and 1 in mask.shape[:-1]:
        mask = mask.squeeze(1 if mask.shape[1] == 1 else mask.shape.index(1))
    return np.atleast_2d(mask)


def fitted(mask: Bools, filled: Bools) -> tuple[Bools, bool]:
    """The mask as [rows, width], and whether it was turned for that.

    nn.Transformer wants padding masks that way round even for ids that are not.
    """
    if mask.ndim != 2 or mask.T.shape != filled.shape:
        return mask, False
    if mask.shape == filled.shape:
        agreement = [abs((way == filled).mean() - 0.5) for way in (mask, mask.T)]
        if agreement[1] < 0.5 or agreement[0] == 0.5:
            return mask, False
    return mask.T, True


def hidden_ids(given: Given, ids: Mapping[str, Ints], options: Options) -> list[Ints]:
    """The ids under the source's mask and under the target's. They are probably the pad."""
    hidden: list[Ints] = []
    for role, name in (("src_mask", "src"), ("trg_mask", "trg_out")):
        under: Ints = np.zeros(0, np.int64)
        if role in given.tensors and name in ids:
            mask = visible_cells(flat(given.tensors[role]), true_means(given, role, options))
            fitting = [m for m in (mask, mask.T) if m.shape == ids[name].shape]
            under = ids[name][~fitting[0]] if fitting else under
        hidden.append(under[under >= 0])
    return hidden
