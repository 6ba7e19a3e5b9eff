"""Faults in a tensor's type, shape or ids."""

from enc2dec.checks.faults.row import SLICES, Fault
from enc2dec.checks.rules import ids

FAULTS = (
    Fault(
        ids.float_ids,
        "error",
        "nn.Embedding refuses floats, and half precision rounds large ids to other tokens.",
        "Build them with dtype=torch.long. torch.zeros and torch.Tensor make floats.",
    ),
    Fault(
        ids.axes_swapped,
        "error",
        "Attention runs across sentences, so the loss stays high and the output is nonsense.",
        "Transpose them, or pad with batch_first=True. If the model does expect them this way, "
        "tell the check with batch_first.",
    ),
    Fault(
        ids.shape_mismatch,
        "error",
        "The loss raises an error, or after flattening, compares each step with the wrong token.",
        f"Give every tensor one row a pair. {SLICES}",
    ),
    Fault(
        ids.ignored_in_input,
        "error",
        "The embedding raises an IndexError, or a device-side assert on a GPU.",
        "-100 belongs in the labels only. Copy them before writing it, and give inputs the pad.",
    ),
    Fault(
        ids.out_of_range,
        "error",
        "The embedding or the loss raises an IndexError, or a device-side assert on a GPU.",
        "Size the model by the tokenizer that made the ids, special tokens included, and give the "
        "loss the ignore_index that the labels use.",
    ),
)
