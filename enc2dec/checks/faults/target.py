"""Faults in the shift, <start> and <end>."""

from enc2dec.checks.faults.row import BOTH, OUT, SHAPE, SHIFT, SLICES, Fault
from enc2dec.checks.rules import ids, markers, shift

_NEVER_STOPS = "The model gets the beginning right, and then never stops."

FAULTS = (
    Fault(
        shift.no_shift,
        "error",
        "The loss drops to almost 0 at once, as the model learns to copy. It translates nothing.",
        SLICES,
        BOTH,
        SHAPE,
    ),
    Fault(
        shift.double_shift,
        "error",
        "The model learns to predict two tokens ahead, so its output skips or repeats words.",
        "Shift, and add <start>, in one place only. A transformers model shifts its labels itself.",
        BOTH,
        SHAPE,
    ),
    Fault(
        shift.reversed_shift,
        "error",
        "The loss drops to almost 0, as the model repeats what it has read. It translates nothing.",
        f"Swap the two. {SLICES}",
        BOTH,
        SHAPE,
    ),
    Fault(
        shift.shift_mismatch,
        "error",
        "The decoder reads one sentence and is scored on another, so the loss stays high.",
        f"Sort, shuffle and cut before you shift. {SLICES}",
        BOTH,
        SHAPE,
    ),
    Fault(
        ids.empty_row,
        "error",
        "Attention over nothing, or a mean over no labels, is NaN, which spreads to every weight.",
        "Drop pairs with an empty side before batching, and after any filtering of tokens.",
    ),
    Fault(
        markers.missing_start,
        "error",
        "Training looks fine. Generation begins from an unfamiliar token, and goes astray.",
        "Put the start id in front of each target before shifting. If yours is another id, give it "
        "as decoder_start_index.",
        ("trg_in",),
        SHIFT,
    ),
    Fault(
        markers.pad_is_end,
        "error",
        _NEVER_STOPS,
        "Give the pad an id of its own, or mask by length and never by comparing ids with the pad.",
        OUT,
        SHIFT,
    ),
    Fault(
        markers.end_not_scored,
        "error",
        _NEVER_STOPS,
        "Ignore only the padding. A target's length counts its <end>.",
        OUT,
        (*SHIFT, "pad-is-end"),
    ),
    Fault(
        markers.missing_end,
        "error",
        _NEVER_STOPS,
        "Append <end> to each target before padding it.",
        OUT,
        (*SHIFT, "pad-is-end", "end-not-scored"),
    ),
    Fault(
        markers.cut_without_end,
        "note",
        "Such rows do not teach the model to stop. That is right for a sentence that goes on.",
        "If there are many, raise the limit or drop long pairs. If none was cut, append <end>.",
        OUT,
        (*SHIFT, "pad-is-end", "end-not-scored", "missing-end"),
    ),
    Fault(
        markers.unknown_markers,
        "note",
        "If the targets have no <end>, the model will never stop.",
        "Give bos_index and eos_index, or the tokenizer, so that the markers can be checked.",
        OUT,
    ),
    Fault(
        markers.doubled_special,
        "warning",
        "The model learns to expect both, and does worse when it is later given one.",
        "Add markers once. The tokenizer may add them already: try add_special_tokens=False.",
        unless=SHIFT,
    ),
)
