"""Every fault that is looked for. A new one is a rule and a row of this table."""

from collections.abc import Callable
from dataclasses import dataclass

from enc2dec.checks import id_rules, marker_rules, mask_rules, shift_rules
from enc2dec.checks.records import Seen, Severity
from enc2dec.checks.subject import Subject


@dataclass(frozen=True)
class Fault:
    rule: Callable[[Subject], Seen | None]
    severity: Severity
    symptom: str
    remedy: str
    needs: tuple[str, ...] = ()
    """The tensors without which the rule is not run."""
    unless: tuple[str, ...] = ()
    """Faults higher in the table that would set this rule off, so that it is not run after them."""

    @property
    def code(self) -> str:
        return self.rule.__name__.replace("_", "-")


_OUT, _BOTH = ("trg_out",), ("trg_in", "trg_out")
_SHAPE = ("shape-mismatch",)
_SHIFT = (*_SHAPE, "no-shift", "double-shift", "reversed-shift")
_SLICES = "From trg = <start> … <end>, take trg_in = trg[:, :-1] and trg_out = trg[:, 1:]."
_NEVER_STOPS = "The model gets the beginning right, and then never stops."

FAULTS = (
    Fault(
        id_rules.float_ids,
        "error",
        "nn.Embedding refuses floats, and half precision rounds large ids to other tokens.",
        "Build them with dtype=torch.long. torch.zeros and torch.Tensor make floats.",
    ),
    Fault(
        id_rules.axes_swapped,
        "error",
        "Attention runs across sentences, so the loss stays high and the output is nonsense.",
        "Transpose them, or pad with batch_first=True. If the model does expect them this way, "
        "tell the check with batch_first.",
    ),
    Fault(
        id_rules.shape_mismatch,
        "error",
        "The loss raises an error, or after flattening, compares each step with the wrong token.",
        f"Give every tensor one row a pair. {_SLICES}",
    ),
    Fault(
        id_rules.ignored_in_input,
        "error",
        "The embedding raises an IndexError, or a device-side assert on a GPU.",
        "-100 belongs in the labels only. Copy them before writing it, and give inputs the pad.",
    ),
    Fault(
        id_rules.out_of_range,
        "error",
        "The embedding or the loss raises an IndexError, or a device-side assert on a GPU.",
        "Size the model by the tokenizer that made the ids, special tokens included, and give the "
        "loss the ignore_index that the labels use.",
    ),
    Fault(
        shift_rules.no_shift,
        "error",
        "The loss drops to almost 0 at once, as the model learns to copy. It translates nothing.",
        _SLICES,
        _BOTH,
        _SHAPE,
    ),
    Fault(
        shift_rules.double_shift,
        "error",
        "The model learns to predict two tokens ahead, so its output skips or repeats words.",
        "Shift, and add <start>, in one place only. A transformers model shifts its labels itself.",
        _BOTH,
        _SHAPE,
    ),
    Fault(
        shift_rules.reversed_shift,
        "error",
        "The loss drops to almost 0, as the model repeats what it has read. It translates nothing.",
        f"Swap the two. {_SLICES}",
        _BOTH,
        _SHAPE,
    ),
    Fault(
        shift_rules.shift_mismatch,
        "error",
        "The decoder reads one sentence and is scored on another, so the loss stays high.",
        f"Sort, shuffle and cut before you shift. {_SLICES}",
        _BOTH,
        _SHAPE,
    ),
    Fault(
        id_rules.empty_row,
        "error",
        "Attention over nothing, or a mean over no labels, is NaN, which spreads to every weight.",
        "Drop pairs with an empty side before batching, and after any filtering of tokens.",
    ),
    Fault(
        marker_rules.missing_start,
        "error",
        "Training looks fine. Generation begins from an unfamiliar token, and goes astray.",
        "Put the start id in front of each target before shifting. If yours is another id, give it "
        "as decoder_start_index.",
        ("trg_in",),
        _SHIFT,
    ),
    Fault(
        marker_rules.pad_is_end,
        "error",
        _NEVER_STOPS,
        "Give the pad an id of its own, or mask by length and never by comparing ids with the pad.",
        _OUT,
        _SHIFT,
    ),
    Fault(
        marker_rules.end_not_scored,
        "error",
        _NEVER_STOPS,
        "Ignore only the padding. A target's length counts its <end>.",
        _OUT,
        (*_SHIFT, "pad-is-end"),
    ),
    Fault(
        marker_rules.missing_end,
        "error",
        _NEVER_STOPS,
        "Append <end> to each target before padding it.",
        _OUT,
        (*_SHIFT, "pad-is-end", "end-not-scored"),
    ),
    Fault(
        marker_rules.cut_without_end,
        "note",
        "Such rows do not teach the model to stop. That is right for a sentence that goes on.",
        "If there are many, raise the limit or drop long pairs. If none was cut, append <end>.",
        _OUT,
        (*_SHIFT, "pad-is-end", "end-not-scored", "missing-end"),
    ),
    Fault(
        marker_rules.unknown_markers,
        "note",
        "If the targets have no <end>, the model will never stop.",
        "Give bos_index and eos_index, or the tokenizer, so that the markers can be checked.",
        _OUT,
    ),
    Fault(
        marker_rules.doubled_special,
        "warning",
        "The model learns to expect both, and does worse when it is later given one.",
        "Add markers once. The tokenizer may add them already: try add_special_tokens=False.",
        unless=_SHIFT,
    ),
    Fault(
        id_rules.padding_in_loss,
        "error",
        "The loss looks better than it is, as padding is easy. With much of it, learning slows.",
        "Give the loss the pad as its ignore_index, or write -100 over the labels' padding.",
        _OUT,
        ("end-not-scored", "reversed-shift"),
    ),
    Fault(
        id_rules.padding_inside,
        "error",
        "Lengths and masks no longer agree, and tokens are lost or sit at shifting positions.",
        "Add markers and join pieces first, and pad last. See that no word has the pad's id.",
    ),
    Fault(
        mask_rules.mask_shape,
        "error",
        "Attention raises an error, or broadcasts the mask over the wrong cells.",
        "Make each mask from the tensor that it is used with, after shifting and cutting.",
        unless=_SHAPE,
    ),
    Fault(
        mask_rules.mask_inverted,
        "error",
        "The model sees only padding. Rows without any give NaN, and the rest ignore their input.",
        "Negate it. True means ignore in nn.Transformer, but keep in transformers and in "
        "scaled_dot_product_attention. Tell the check which with true_means.",
        unless=_SHAPE,
    ),
    Fault(
        mask_rules.masked_row,
        "error",
        "A softmax over nothing is NaN, which spreads to every weight.",
        "Leave each row a cell to look at. A causal mask lets a step see itself.",
        unless=_SHAPE,
    ),
    Fault(
        mask_rules.mask_mismatch,
        "error",
        "Nothing shows in training, but a sentence's output depends on how much padding it gets.",
        "Make the mask from the lengths of this batch, after adding markers, cutting and sorting.",
        unless=(*_SHIFT, "pad-is-end", "missing-end", "end-not-scored"),
    ),
    Fault(
        mask_rules.length_mismatch,
        "error",
        "Packing or masking by these lengths drops real tokens, or reads padding.",
        "Measure lengths after adding markers and cutting, and sort them with their rows.",
        ("src", "src_lengths"),
    ),
    Fault(
        mask_rules.causal_leak,
        "error",
        "The loss drops to almost 0, as each step reads its answer. Generation has none to read.",
        "Hide everything above the diagonal: torch.ones(n, n).triu(1).bool() for nn.Transformer, "
        "or .tril().bool() where True means keep.",
        ("causal_mask",),
    ),
    Fault(
        id_rules.unk_flood,
        "warning",
        "The loss looks good, as <unk> is easy to guess, and the output is full of it.",
        "Use the vocabulary of this side, with the same casing and splitting, or use subwords.",
    ),
    Fault(
        id_rules.heavy_padding,
        "note",
        "Most of the time and memory of each step goes on cells that teach nothing.",
        "Pad to the longest row of each batch, and batch rows of similar length together.",
        unless=("empty-row",),
    ),
)
