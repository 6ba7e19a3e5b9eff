"""Masks in every toolkit's shape and polarity, read as True where the model may look."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from enc2dec.checks.arrays import Array
from enc2dec.checks.names import Given
from enc2dec.checks.options import Options
from enc2dec.ragged import Bools, Ints

MASKED = {"src_mask": ("src",), "trg_mask": ("trg_in", "trg_out")}
"""The tensors that each padding mask lies over."""
BLOCKING = -1000
"""Added to an attention score, anything lower leaves it no weight."""


def true_means(given: Given, role: str, options: Options) -> str | None:
    """`src_key_padding_mask` and its kin are nn.Transformer's, where True means ignore."""
    if options.true_means:
        return options.true_means
    if role != "causal_mask":
        return "ignore" if "padding_mask" in given.names[role] else "keep"
    for_torch = any("padding_mask" in name for name in given.names.values())
    return "ignore" if for_torch and given.names[role] == "tgt_mask" else None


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
        agreement = [abs((lying == filled).mean() - 0.5) for lying in (mask, mask.T)]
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
            lying = [m for m in (mask, mask.T) if m.shape == ids[name].shape]
            under = ids[name][~lying[0]] if lying else under
        hidden.append(under[under >= 0])
    return hidden


def sorted_by_shape(given: Given) -> Given:
    """`trg_mask`, `tgt_mask` and `src_mask` each name two things. Their shapes tell which."""
    tensors, names = dict(given.tensors), dict(given.names)
    target = tensors.get("trg_in", tensors.get("trg_out"))
    for role, other in (("trg_mask", "causal_mask"), ("causal_mask", "trg_mask")):
        if target is not None and role in tensors and other not in tensors:
            shape = tensors[role].shape
            square = len(shape) > 1 and shape[-1] == shape[-2] and shape[-1] in target.shape
            over_ids = sorted(flat(tensors[role]).shape) == sorted(target.shape)
            causal = square if role == "causal_mask" else square and not over_ids
            if causal and over_ids:  # as many rows as steps, so only its cells can tell
                causal = not _follows_padding(flat(tensors[role]), tensors)
            if (
                (causal or over_ids)
                and causal != (role == "causal_mask")
                and names[role] != "causal_mask"
            ):
                tensors[other], names[other] = tensors.pop(role), names.pop(role)
                break
    mask, src = tensors.get("src_mask"), tensors.get("src")
    if mask is not None and src is not None and mask.size != src.size and mask.ndim > 1:
        square = mask.shape[-1] == mask.shape[-2] and mask.shape[-1] in src.shape
        if square and mask.ndim > 2:  # a padding mask, repeated for every step that looks
            tensors["src_mask"] = mask[..., 0, :]
        elif square and not mask.any():  # nn.Transformer's src_mask, which hides nothing
            del tensors["src_mask"], names["src_mask"]
    return replace(given, tensors=tensors, names=names)


def _follows_padding(mask: Array, tensors: Mapping[str, Array]) -> bool:
    """Whether it hides one id of the target, wherever that is, and is no causal triangle."""
    shown = visible_cells(mask, "keep")
    if shown.all() or not shown[:, 0].all() or (shown == np.tri(len(shown))).all():
        return False
    targets = (tensors[name] for name in MASKED["trg_mask"] if name in tensors)
    return any(
        ((ids != ids[~shown][0]) == shown)[:, 1:].all()  # T5's rows open with the pad
        for ids in targets
        if ids.shape == shown.shape
    )
