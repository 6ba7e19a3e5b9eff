"""`trg_mask`, `tgt_mask` and `src_mask` each name two things, depending on the toolkit.

One is a padding mask, [rows, width]. The other says which step may look at which, [width, width].
"""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from enc2dec.checks.arrays import Array, among
from enc2dec.checks.masks import MASKED, flat, has_torch_names, visible_cells
from enc2dec.checks.names import Given
from enc2dec.checks.options import Options
from enc2dec.ragged import Ints
from enc2dec.vocab import IGNORE_INDEX

_EITHER = ("tgt_mask", "decoder_mask")
"""The causal mask's names that some give to a padding mask."""


def by_shape(given: Given) -> Given:
    """Each mask in the role that its shape shows."""
    for role, other in (("trg_mask", "causal_mask"), ("causal_mask", "trg_mask")):
        movable = role in given.tensors and other not in given.tensors
        if movable and given.names[role] != "causal_mask" and _role(role, given.tensors) == other:
            given = _moved(given, role, other)
            break
    mask, src = given.tensors.get("src_mask"), given.tensors.get("src")
    if mask is None or src is None or mask.size == src.size or not _is_square(mask, src):
        return given
    if mask.ndim > 2:  # a padding mask, repeated for every step that looks
        return replace(given, tensors={**given.tensors, "src_mask": mask[..., 0, :]})
    return given if mask.any() else _moved(given, "src_mask", None)  # nn.Transformer's, unused


def by_padding(given: Given, ids: Mapping[str, Ints], pad: int | None, options: Options) -> Given:
    """A square mask that hides nothing is the right padding mask for square ids with no padding."""
    name = given.names.get("causal_mask")
    if name not in _EITHER or "trg_mask" in given.tensors or has_torch_names(given):
        return given
    mask = given.tensors["causal_mask"]
    targets = [ids[role] for role in MASKED["trg_mask"] if role in ids]
    unpadded = any(  # T5's rows open with the pad
        cells.shape == mask.shape and not among(cells[:, 1:], pad, IGNORE_INDEX).any()
        for cells in targets
    )
    if not (unpadded and visible_cells(mask, options.true_means or "keep").all()):
        return given
    remark = (
        f"{name} hides nothing, and was read as the padding mask of a target with no padding. "
        "If it is meant to hide the future, name it causal_mask."
    )
    return replace(_moved(given, "causal_mask", "trg_mask"), remarks=(*given.remarks, remark))


def _role(named: str, tensors: Mapping[str, Array]) -> str:
    mask, target = tensors[named], tensors.get("trg_in", tensors.get("trg_out"))
    if target is None:
        return named
    if sorted(flat(mask).shape) != sorted(target.shape):
        return "causal_mask" if _is_square(mask, target) else named
    if named == "causal_mask" and _is_square(mask, target):  # as many rows as steps
        return "trg_mask" if _follows_padding(flat(mask), tensors) else named
    return "trg_mask"


def _is_square(mask: Array, ids: Array) -> bool:
    return mask.ndim > 1 and mask.shape[-1] == mask.shape[-2] and mask.shape[-1] in ids.shape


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


def _moved(given: Given, role: str, other: str | None) -> Given:
    """With one tensor in another role, or in none."""
    tensors, names = dict(given.tensors), dict(given.names)
    tensor, name = tensors.pop(role), names.pop(role)
    if other:
        tensors[other], names[other] = tensor, name
    return replace(given, tensors=tensors, names=names)
