"""Which tensor is which: by its name in any toolkit, or by its place in a tuple."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from enc2dec.checks.arrays import Array, as_array, as_rows
from enc2dec.checks.options import OPTIONS, Options
from enc2dec.errors import Enc2DecError
from enc2dec.text import quoted

ID_TENSORS = ("src", "trg_in", "trg_out")
# Where a batch has two names of one row, the earlier wins.
NAMES = {
    "src": "src input_ids src_tokens source src_ids src_seqs source_ids encoder_input enc_input "
    "encoder_inputs enc_inputs encoder_input_data",
    "trg_in": "trg_in decoder_input_ids prev_output_tokens trg_input tgt_in tgt_input trg_seqs "
    "decoder_input dec_input target_in target_input decoder_inputs dec_inputs decoder_input_data",
    "trg_out": "trg_out labels tgt_out tgt_output trg_output tgt_y trg_y label decoder_target "
    "decoder_output target_out target targets target_ids trg tgt trg_ids tgt_ids "
    "decoder_outputs dec_outputs decoder_target_data",
    "src_mask": "src_key_padding_mask src_padding_mask src_pad_mask "
    "memory_key_padding_mask attention_mask src_mask encoder_mask",
    "trg_mask": "tgt_key_padding_mask tgt_padding_mask trg_padding_mask decoder_attention_mask "
    "trg_mask",
    "causal_mask": "causal_mask tgt_mask decoder_mask look_ahead_mask subsequent_mask",
    "src_lengths": "src_lengths src_length src_lens src_len",
}
ROLES = {name: role for role, names in NAMES.items() for name in names.split()}
MAX_ENTRIES = 200
BLOCKING = -1000
"""Added to an attention score, anything lower leaves it no weight."""
_PLACED = "tensor "
"""With a number after it, this names a tensor that came with no name."""
_NAME_THEM = (
    "Name the tensors src, trg_in and trg_out: in a dict, before each print, or with fields= for "
    "a loader."
)


@dataclass(frozen=True, eq=False)
class Given:
    tensors: Mapping[str, Array]
    """By role, with their axes as they were given."""
    names: Mapping[str, str]
    """What the caller calls each role."""
    options: Options
    """Those that came inside the batch."""
    remarks: tuple[str, ...]


def entries(batch: Any) -> dict[str, Any]:
    """All that a batch holds, by name, however it was nested."""
    found = list(islice(_entries(batch), MAX_ENTRIES + 1))
    if len(found) > MAX_ENTRIES:
        raise Enc2DecError(f"this has over {MAX_ENTRIES} entries, so is not one batch", _NAME_THEM)
    return dict(found)


def identify(batch: Any, named: Mapping[str, Any]) -> Given:
    found, remarks = entries(batch), []
    found |= {name: value for name, value in named.items() if value is not None}
    options = {name: found.pop(name) for name in OPTIONS if name in found}
    if "vocab" in found:
        options["tokenizer"] = found.pop("vocab")
    known = {ROLES.get(name) for name in found} & set(ID_TENSORS)
    unnamed = [name for name, v in found.items() if name.startswith(_PLACED) and _is_matrix(v)]
    if not known:
        placed = _by_place({name: value for name, value in found.items() if name not in ROLES})
        found = {name: value for name, value in found.items() if name in ROLES} | placed
        remarks.append(f"The tensors were taken by their order, as {', '.join(placed)}.")
    elif known == {"src", "trg_in"} and unnamed:  # Keras yields ({inputs by name}, labels)
        found["trg_out"] = found.pop(unnamed[0])
        remarks.append("The tensor with no name was taken as trg_out.")
    if "trg" in found and "trg_y" in found:  # The Annotated Transformer calls its input trg
        found["trg_in"] = found.pop("trg")
    if "tgt" in found and "tgt_y" in found:
        found["tgt_in"] = found.pop("tgt")
    names = {role: name for name, role in reversed(ROLES.items()) if name in found}
    names = {role: names[role] for role in NAMES if role in names}
    tensors = {role: as_array(name, found[name]) for role, name in names.items()}
    tensors |= {role: as_rows(names[role], tensors[role]) for role in ID_TENSORS if role in names}
    if unread := [quoted(n) for n, v in found.items() if n not in ROLES and _is_matrix(v)]:
        remarks.append(f"Not checked, as their names are unknown: {', '.join(unread[:8])}.")
    return Given(tensors, names, Options.of(options), tuple(remarks))


def _entries(batch: Any, depth: int = 0) -> Iterator[tuple[str, Any]]:
    if batch is None:
        return
    if hasattr(batch, "layout") and hasattr(batch, "trg_in"):  # our own Batch or Arrays
        yield from ((name, getattr(batch, name)) for name in (*ID_TENSORS, "src_mask", "trg_mask"))
        yield "batch_first", not batch.layout.time_major
    elif hasattr(batch, "_asdict"):
        yield from _entries(batch._asdict())
    elif isinstance(batch, Mapping):
        for name, value in batch.items():
            if isinstance(value, Mapping) and name not in (*OPTIONS, "vocab") and depth < 3:
                yield from _entries(value, depth + 1)  # fairseq's net_input
            elif value is not None:
                yield str(name).lower(), value
    elif isinstance(batch, Sequence) and not isinstance(batch, str | bytes):
        if _are_alike(batch):
            cause = "this is a list of examples or of batches"
            raise Enc2DecError(cause, "Pass one collated batch, or give many to check_loader.")
        for place, value in enumerate(batch):
            if depth < 3 and _is_group(value, batch):  # Keras's (inputs, labels)
                for name, inner in _entries(value, depth + 1):
                    yield name.replace(_PLACED, f"{_PLACED}{place}."), inner
            else:
                yield f"{_PLACED}{place}", value
    elif hasattr(batch, "__dict__") and not hasattr(batch, "shape"):
        yield from _entries(vars(batch))
    else:
        raise Enc2DecError(f"one {type(batch).__name__} is not a batch", _NAME_THEM)


def _are_alike(batch: Sequence[Any]) -> bool:
    """Whether these are dicts with the same keys, as a dataset's examples are."""
    ends = [*islice(batch, 1), *islice(reversed(batch), 1)]
    return sum(isinstance(end, Mapping) for end in ends) == 2 and set(ends[0]) == set(ends[1])


def _is_group(value: Any, batch: Sequence[Any]) -> bool:
    """Whole tensors kept together, and not the [1, width] rows of one tensor."""
    if isinstance(value, list | tuple) and value and getattr(value[0], "ndim", 0) == 2:
        return isinstance(value, tuple) or len(value[0]) > 1 or hasattr(batch[-1], "ndim")
    return isinstance(value, Mapping)


def _is_matrix(value: Any) -> bool:
    """Lengths, indices and raw text travel in batches too."""
    if isinstance(value, list | tuple) and value:
        row = value[0]
        numbers = isinstance(row, list | tuple) and not any(isinstance(x, str) for x in row[:1])
        return numbers or getattr(row, "ndim", 0) > 0
    return getattr(value, "ndim", 0) > 1


def _by_place(found: Mapping[str, Any]) -> dict[str, Array]:
    """Ids come as (src, trg) or (src, trg_in, trg_out), and a mask belongs to ids of its size."""
    arrays = [as_array(quoted(name), value) for name, value in found.items() if _is_matrix(value)]
    ids = [array for array in arrays if not _is_mask(array)]
    if len(found) == len(arrays) == 1:
        return {"src": arrays[0]}
    if len(ids) not in (2, 3):
        cause = f"a batch needs two or three tensors of ids, and this has {len(ids)} with no name"
        raise Enc2DecError(cause, _NAME_THEM)
    placed = dict(zip(ID_TENSORS if len(ids) == 3 else ("src", "trg_out"), ids, strict=True))
    for mask in filter(_is_mask, arrays):
        sizes = {"src_mask": ids[0].size, "trg_mask": ids[-1].size, "causal_mask": mask.size}
        free = [role for role, size in sizes.items() if size == mask.size and role not in placed]
        if not free:
            raise Enc2DecError("it is not clear what each mask is for", _NAME_THEM)
        placed[free[0]] = mask
    return placed


def _is_mask(array: Array) -> bool:
    return bool(((array == 0) | (array == 1) | (array.astype(np.float64) < BLOCKING)).all())
